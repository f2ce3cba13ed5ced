"""Writing files so that an interruption leaves the old one or the new one, never half of each."""

import os
from pathlib import Path


def write_atomically(path: Path, content: str | bytes, *, private: bool = False) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    # A fixed name, so that the next write takes over whatever a killed one left.
    draft = path.with_name(f".{path.name}.draft")
    try:
        with open(draft, "wb") as file:
            if private:
                os.fchmod(file.fileno(), 0o600)
            file.write(content.encode(errors="replace") if isinstance(content, str) else content)
        draft.replace(path)
    except BaseException:
        draft.unlink(missing_ok=True)
        raise
