"""What one submission may use. These are the keys of `[limits]` in course.toml."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    cell_cpu_seconds: float = 10
    """Computing time for one statement of a cell, or for the tests of one answer."""
    cell_wall_seconds: float = 15
    """Time asleep or blocked, for the same. Waiting for a busy processor does not count."""
    submission_cpu_seconds: float = 180
    submission_wall_seconds: float = 180
    memory_mb: int = 1024
    output_mb: float = 20
    """What one statement may print."""
    disk_mb: float = 100
    files: int = 1000
    processes: int = 32
    """Threads of the student's process. Starting another process is never allowed."""
