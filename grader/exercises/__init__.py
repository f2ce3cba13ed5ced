"""What a course declares its exercises with. docs/authoring.md is the guide."""

from grader.exercises.assignment import Assignment
from grader.exercises.base import Exercise, Mistake, Written
from grader.exercises.choice import Choice
from grader.exercises.code import edited, portable
from grader.exercises.formula import Formula
from grader.exercises.function import Case, Figure, Function, call
from grader.exercises.number import Number
from grader.student.criteria import Close, Curves, Holds, Labelled

__all__ = [
    "Assignment",
    "Case",
    "Choice",
    "Close",
    "Curves",
    "Exercise",
    "Figure",
    "Formula",
    "Function",
    "Holds",
    "Labelled",
    "Mistake",
    "Number",
    "Written",
    "call",
    "edited",
    "portable",
]
