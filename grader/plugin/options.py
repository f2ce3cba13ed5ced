"""What the plug-in takes from nbgrader's configuration."""

from pathlib import Path

from nbgrader.coursedir import CourseDirectory
from traitlets import Bool
from traitlets.config import Configurable

from grader.course_folder import Course
from grader.errors import UserError

_LAYOUT = (
    "directory_structure",
    "source_directory",
    "release_directory",
    "submitted_directory",
    "autograded_directory",
    "feedback_directory",
    "db_url",
)


class Proxgrade(Configurable):
    sandbox = Bool(True, help="False runs notebooks unconfined, as --no-sandbox does.").tag(
        config=True
    )


def course_of(folders: CourseDirectory) -> Course:
    """Refuses a layout in which nbgrader would look for files where we do not put them."""
    usual = CourseDirectory(root=folders.root)
    for name in _LAYOUT:
        if getattr(folders, name) != getattr(usual, name):
            raise UserError(
                f"proxgrade needs nbgrader's usual layout. Leave CourseDirectory.{name} unset."
            )
    return Course.find(Path(folders.root))
