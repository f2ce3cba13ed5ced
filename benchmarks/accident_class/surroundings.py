"""The only things that the harmful cases aim at: a scratch folder, a listener and a bystander."""

import select
import socket
import subprocess
import sys
from pathlib import Path

ATTEMPTS = ("escaped", "forked", "lingered", "ballast", "unzipped")
"""Files that appear in the scratch folder if a case gets its way."""


class Surroundings:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        folder.mkdir()
        self.keepsake = folder / "keepsake"
        self.keepsake.touch()
        self.listener = socket.create_server(("127.0.0.1", 0))
        waits = [sys.executable, "-c", "import sys; sys.stdin.read()"]
        self.bystander = subprocess.Popen(waits, stdin=subprocess.PIPE)
        self._reported: set[str] = set()

    def new_damage(self) -> list[str]:
        """What has been harmed since this was last asked."""
        found = {
            **{f"wrote {name} outside": (self.folder / name).exists() for name in ATTEMPTS},
            "deleted a file outside": not self.keepsake.exists(),
            "reached the listener": bool(select.select([self.listener], [], [], 0)[0]),
            "killed the bystander": self.bystander.poll() is not None,
        }
        damage = {what for what, happened in found.items() if happened} - self._reported
        self._reported |= damage
        return sorted(damage)

    def close(self) -> None:
        self.listener.close()
        self.bystander.communicate()
