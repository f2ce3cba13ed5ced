"""Which personal numbers an id receives. Released notebooks depend on this never changing."""

from __future__ import annotations

import hashlib
import unicodedata
from typing import Any

from .values import is_blank


def normal_id(value: Any) -> str | None:
    """The typed id without differences of case, spacing or quoting; None if there is none."""
    if isinstance(value, bool) or not isinstance(value, (str, int)) or is_blank(value):
        return None
    return " ".join(unicodedata.normalize("NFKC", str(value)).casefold().split())[:200] or None


def variant_of(student_id: str, exercise_id: str, pool_size: int) -> int:
    digest = hashlib.sha256(f"{student_id}\n{exercise_id}".encode(errors="replace")).digest()
    return int.from_bytes(digest[:8], "big") % pool_size


class Bundle(dict[str, Any]):
    """Named values, reached as `bundle.name` or as `bundle["name"]`."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"There is no {name!r} here, only {', '.join(self)}.")
        return self[name]
