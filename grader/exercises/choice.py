"""A choice among lettered options."""

from dataclasses import dataclass

from grader.exercises.base import Exercise, Setting
from grader.student.keys import ChoiceKey, Slip


@dataclass(kw_only=True)
class Choice(Exercise):
    """Answers, a mistake's too, are strings of letters. Only practice is checked at once."""

    options: str
    answer: str
    several: bool = False
    """Whether the student is asked for all that apply."""

    kind = "choice"

    def key(self, setting: Setting) -> ChoiceKey:
        if not self.answer or not set(self.answer) <= set(self.options.lower()):
            raise ValueError(f"the answer must be lower-case letters from {self.options!r}")
        key = ChoiceKey(
            self.id, self.title, self.points, self.options.lower(), self.several, None, []
        )
        if not (setting.public and self.points):
            key.expected = self.answer
            key.slips = [Slip(each.name, each.hint, list(each.answers)) for each in self.mistakes]
        return key
