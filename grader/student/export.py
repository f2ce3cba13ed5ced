"""The public export: the one data file that students receive beside this code."""

from __future__ import annotations

import copy
import gzip
from dataclasses import dataclass
from typing import Any

from . import wire
from .keys import KEY_TYPES, Key
from .personal import Bundle

FILE_NAME = "checks.dat"


@dataclass
class Export:
    keys: dict[str, Key]
    data: dict[str, dict[str, Any]]
    withheld: list[str]

    def to_bytes(self) -> bytes:
        return gzip.compress(wire.dumps(self), 6, mtime=0)

    @classmethod
    def from_bytes(cls, data: bytes) -> Export:
        return wire.loads(gzip.decompress(data), (cls, *KEY_TYPES))

    def key(self, exercise: str) -> Key:
        if exercise not in self.keys:
            raise ValueError(
                f"There is no exercise {exercise!r}. Choose from {', '.join(self.keys)}."
            )
        return self.keys[exercise]

    def data_set(self, name: str) -> Bundle:
        if name not in self.data:
            raise ValueError(f"There is no data set {name!r}. Choose from {', '.join(self.data)}.")
        return Bundle(copy.deepcopy(self.data[name]))
