"""The temporary folder of one server, in which its children work one submission at a time."""

import contextlib
import fcntl
import itertools
import os
import subprocess
import tempfile
from pathlib import Path

PREFIX = "proxgrade-scratch-"


def _remove(*paths: Path) -> None:
    # Unlike shutil.rmtree, these cope with any depth of nesting and any mode.
    for command in (["/bin/chmod", "-R", "u+rwx"], ["/bin/rm", "-rf"]):
        subprocess.run([*command, *paths], stderr=subprocess.DEVNULL, check=False)


def _lock(folder: Path) -> int:
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        os.close(descriptor)
        raise
    return descriptor


def _sweep() -> None:
    """Removes the folders of servers that were killed. A living server holds its folder's lock."""
    for folder in Path(tempfile.gettempdir()).glob(f"{PREFIX}*"):
        with contextlib.suppress(OSError):
            if folder.lstat().st_uid == os.getuid():
                descriptor = _lock(folder)
                _remove(folder)
                os.close(descriptor)


class Scratch:
    def __init__(self) -> None:
        _sweep()
        while True:
            self.root = Path(tempfile.mkdtemp(prefix=PREFIX)).resolve()
            # Another server's sweep may get there before the lock does.
            with contextlib.suppress(BlockingIOError, FileNotFoundError):
                self.lock = _lock(self.root)
                self.work, self.support = self.root / "work", self.root / "support"
                self.work.mkdir()
                self.support.mkdir()
                self.support.chmod(0o755)
                return

    def wipe(self) -> None:
        """Empties the work folder but keeps it, since the Landlock rule is tied to it."""
        while entries := list(self.work.iterdir()):
            _remove(*entries[:500])
            if os.path.lexists(entries[0]):
                raise OSError(f"cannot remove {entries[0]}")

    def remove(self) -> None:
        _remove(self.root)


def usage(work: Path, most_entries: int) -> tuple[int, int]:
    """The bytes and entries in a folder. Whatever cannot be listed counts as too many."""
    size, entries, waiting = 0, 0, [str(work)]
    while waiting and entries <= most_entries:
        try:
            with os.scandir(waiting.pop()) as listing:
                for entry in itertools.islice(listing, most_entries + 1):
                    entries += 1
                    size += entry.stat(follow_symlinks=False).st_size
                    waiting += [entry.path] * entry.is_dir(follow_symlinks=False)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            return size, most_entries + 1
    return size, entries
