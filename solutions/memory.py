"""Refuse a kernel matrix that would not fit, before the system swaps or kills the process."""

from pathlib import Path

# Requests under this many bytes are not worth asking the system about.
SMALL_REQUEST = 2**27
CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def available_bytes() -> int:
    """Free memory, or what a container's limit or `ulimit -v` leaves if that is less."""
    import psutil

    process = psutil.Process()
    used = process.memory_info()
    room = [psutil.virtual_memory().available]
    for path in map(Path, CONTAINER_LIMITS):
        if path.is_file() and (limit := path.read_text().strip()).isdigit():
            room.append(int(limit) - used.rss)
    if hasattr(psutil, "RLIMIT_AS") and (ceiling := process.rlimit(psutil.RLIMIT_AS)[0]) > 0:
        room.append(ceiling - used.vms)
    return min(room)


def has_room(n_entries: float) -> bool:
    """Whether this many more floats fit in memory."""
    return 8 * n_entries < SMALL_REQUEST or 8 * n_entries <= available_bytes()


def require_room(n_rows: int, n_columns: int, copies: float = 1) -> None:
    """Raise a ValueError unless `copies` kernel matrices of this shape fit in memory."""
    n_entries = copies * n_rows * n_columns
    if not has_room(n_entries):
        raise ValueError(
            f"The {n_rows} × {n_columns} kernel matrix is too big for memory: the work needs "
            f"{8e-9 * n_entries:.1f} GB and {1e-9 * available_bytes():.1f} GB is free. "
            "Use fewer rows, or vanilladot(), which needs no kernel matrix."
        )
