"""Where things lie in Gradescope's container, and who may read them."""

from dataclasses import dataclass
from pathlib import Path

ENGINE = "engine"
ANSWERS = "answers"
PLAN = f"{ANSWERS}/plan.pickle"
USUAL_ROOT = Path("/autograder")
UPLOADED = Path("/tmp/autograder.zip")
"""Where the image's build may have left the bundle, answers and all."""


@dataclass(frozen=True)
class Layout:
    root: Path

    @property
    def source(self) -> Path:
        """The unpacked bundle."""
        return self.root / "source"

    @property
    def submission(self) -> Path:
        return self.root / "submission"

    @property
    def metadata_file(self) -> Path:
        return self.root / "submission_metadata.json"

    @property
    def results_file(self) -> Path:
        return self.root / "results" / "results.json"

    def hidden(self) -> list[Path]:
        """What holds answers, or is none of the student's business."""
        bundles = [*self.root.glob("*.zip"), *([UPLOADED] if self.root == USUAL_ROOT else [])]
        return [self.source / ANSWERS, self.results_file.parent, self.metadata_file, *bundles]

    def close_to_others(self, packages: list[Path]) -> None:
        """Leaves the hidden paths, and those packages that setup.sh installed, to their owner."""
        installed = [path for path in packages if path.is_relative_to(self.root)]
        for path in filter(Path.exists, [*self.hidden(), *installed]):
            # Python would load a module from its cached bytecode too.
            cached = path.parent.glob(f"__pycache__/{path.stem}.*") if path.is_file() else ()
            for each in (path, *cached):
                each.chmod(each.stat().st_mode & 0o700)
