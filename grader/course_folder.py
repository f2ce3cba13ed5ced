"""Where everything lies in a course folder."""

import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from grader.errors import UserError
from grader.files import write_atomically


@dataclass(frozen=True)
class Course:
    root: Path

    @classmethod
    def find(cls, start: Path | None = None) -> "Course":
        """The course that holds `start`, by default the working directory."""
        start = (start or Path.cwd()).resolve()
        for folder in (start, *start.parents):
            if (folder / "course.toml").is_file():
                return cls(folder)
        raise UserError(
            f"{start} is not a course folder: it has no course.toml. "
            "Change to one, or make one with `proxgrade init DIR`."
        )

    @property
    def settings_file(self) -> Path:
        return self.root / "course.toml"

    @property
    def gradebook_file(self) -> Path:
        return self.root / "gradebook.db"

    @property
    def exercises(self) -> Path:
        return self.root / "exercises"

    @property
    def secret_file(self) -> Path:
        return self.root / ".secret"

    @property
    def cache(self) -> Path:
        """Only what can be made again. It holds hidden inputs, so git ignores it."""
        return self.root / ".cache"

    def declarations(self, assignment: str) -> Path:
        return self.exercises / f"{assignment.replace('-', '_')}.py"

    def source_notebook(self, assignment: str) -> Path:
        return self.root / "source" / assignment / f"{assignment}.ipynb"

    def variants_file(self, assignment: str) -> Path:
        return self.root / "variants" / f"{assignment}.json"

    def release(self, assignment: str) -> Path:
        return self.root / "release" / assignment

    def release_zip(self, assignment: str) -> Path:
        return self.root / "release" / f"{assignment}.zip"

    def submitted(self, student: str, assignment: str) -> Path:
        return self.root / "submitted" / student / assignment

    def autograded_notebook(self, student: str, assignment: str) -> Path:
        return self.root / "autograded" / student / assignment / f"{assignment}.ipynb"

    def feedback_page(self, student: str, assignment: str) -> Path:
        return self.root / "feedback" / student / assignment / f"{assignment}.html"

    def report_page(self, assignment: str) -> Path:
        return self.root / "reports" / f"{assignment}.html"

    def assignments(self, name: str | None = None) -> list[str]:
        """Just the assignment named, or all of them. A unique start, such as `ps1`, will do."""
        folders = sorted(path.name for path in self.root.glob("source/*/"))
        known = [folder for folder in folders if self.source_notebook(folder).is_file()]
        if name is None:
            return known
        wanted = Path(name).name.casefold()
        matches = [each for each in known if each.casefold() == wanted] or [
            each for each in known if each.casefold().startswith(wanted)
        ]
        if len(matches) != 1:
            raise UserError(
                f"There is no assignment {name!r}. Choose from: {', '.join(known) or 'none yet'}. "
                "An assignment A is the notebook source/A/A.ipynb."
            )
        return matches

    def students(self, assignment: str) -> list[str]:
        """Everybody who has a folder for this assignment under `submitted`."""
        everybody = sorted(path.name for path in self.root.glob("submitted/*/"))
        return [name for name in everybody if self.submitted(name, assignment).is_dir()]

    def secret(self) -> str:
        """What hidden inputs derive from. It is made on first use."""
        if not self.secret_file.exists():
            write_atomically(self.secret_file, secrets.token_hex(32), private=True)
        return self.secret_file.read_text().strip()

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Makes commands that write to the course take turns. The same thread may nest it."""
        from filelock import FileLock, Timeout

        self.cache.mkdir(mode=0o700, exist_ok=True)
        lock = FileLock(self.cache / "lock", is_singleton=True)
        try:
            lock.acquire(timeout=0)
        except Timeout:
            print("Waiting for another proxgrade command in this course.", file=sys.stderr)
            lock.acquire()
        try:
            yield
        finally:
            lock.release()
