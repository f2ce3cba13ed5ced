"""Grades answers whose right verdict is known, through the real engine, and finds the misjudged."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np

from grader.authoring.compiler import load_plan
from grader.authoring.mutants import code_mutants, formula_mutants
from grader.authoring.simulation import as_submission, declared_cell, notebook_with, sources
from grader.course_folder import Course
from grader.engine.batch import with_progress
from grader.engine.workers import grade_locally
from grader.exercises import Choice, Close, Exercise, Formula, Function, Mistake
from grader.exercises.assignment import load_assignment
from grader.exercises.base import Setting
from grader.plan import Plan
from grader.results import Mark
from grader.sandbox.policy import Policy
from grader.student.keys import FunctionKey, NumberKey
from grader.student.personal import variant_of
from grader.student.values import plain
from grader.submissions.work import Submission

AUDITOR = "auditor"
DENSE_POINTS = 2000


@dataclass
class Sample:
    exercise: str
    kind: str
    """model, variation, mistake, shortcut or mutant."""
    name: str
    source: str
    student: str = AUDITOR
    mistake: Mistake | None = None
    excuse: str | None = None
    """Why this mutant is a right answer."""
    mark: Mark | None = None

    @property
    def fault(self) -> str | None:
        mark = self.mark
        assert mark
        if mark.score is None:
            return "was not judged"
        if self.kind in ("model", "variation"):
            return None if mark.right else f"lost marks: {mark.message}"
        if mark.right:
            return (
                None if self.excuse else "survived" if self.kind == "mutant" else "got full marks"
            )
        if self.kind == "shortcut" and mark.score > 0:
            return f"earned {mark.score:g} points"
        if self.mistake and (
            mark.mistake != self.mistake.name or self.mistake.hint not in mark.message
        ):
            return f"was taken for {mark.mistake or 'no named mistake'}: {mark.message}"
        return None


def _table_of_public_cases(key: FunctionKey) -> str:
    def signature(arguments: list[object]) -> str:
        return repr(
            [np.asarray(each).tolist() for each in arguments if np.asarray(each).dtype.kind in "if"]
        )

    table = {
        signature(key.calls[trial.calls[0]].args): trial.criterion.expected.tolist()
        for trial in key.trials
        if isinstance(trial.criterion, Close)
    }
    return (
        f"def {key.id}(*args, **kwargs):\n"
        "    seen = repr([a.tolist() for a in map(np.asarray, args) if a.dtype.kind in 'if'])\n"
        f"    return {table!r}.get(seen, 0)"
    )


def _shortcuts(plan: Plan, exercise: Function) -> dict[str, str]:
    bodies = {
        "nothing": "None",
        "zero": "0",
        "its first argument": "args[0]",
        "zeros": "0 * args[0]",
    }
    cells = {
        f"returns {name}": f"def {exercise.id}(*args, **kwargs):\n    return {body}"
        for name, body in bodies.items()
    }
    key = plan.public_keys[exercise.id]
    assert isinstance(key, FunctionKey)
    return cells | {
        "a table of the public cases": "import numpy as np\n" + _table_of_public_cases(key)
    }


def _mutants(plan: Plan, exercise: Exercise, model: str) -> Iterator[tuple[str, str, str | None]]:
    """Name, source and excuse."""
    if isinstance(exercise, Function):
        for name, source in code_mutants(model, draws=exercise.draws).items():
            yield name, source, exercise.equivalent.get(name)
    elif isinstance(exercise, Formula):
        namespace: dict[str, object] = {}
        exec(model, namespace)
        dense = exercise.key(Setting(np.random.default_rng(0), public=False), DENSE_POINTS)
        for name, (source, same) in formula_mutants(dense, plain(namespace[exercise.id])).items():
            proof = f"equal to the model at {DENSE_POINTS} further points" if same else None
            yield name, source, exercise.equivalent.get(name, proof)
    elif isinstance(exercise, Choice):
        for letter in exercise.options:
            chosen = (
                "".join(sorted(set(exercise.answer) ^ {letter})) if exercise.several else letter
            )
            if chosen not in ("", exercise.answer):
                yield chosen, exercise.cell_for(chosen, {}), None
    elif isinstance(key := plan.keys[exercise.id], NumberKey):
        right = key.variants[variant_of(AUDITOR, key.id, len(key.variants))].expected or []
        for place, number in enumerate(right):
            for wrong in (-number, 2 * number, number + 1):
                if abs(wrong - number) > 2 * key.tolerance:
                    numbers = [*right[:place], wrong, *right[place + 1 :]]
                    yield repr(numbers), f"{key.id} = {numbers!r}", None


def _students_for_every_variant(exercise: str, size: int) -> list[str]:
    students: dict[int, str] = {}
    for student in (f"{AUDITOR}-{number}" for number in itertools.count()):
        students.setdefault(variant_of(student, exercise, size), student)
        if len(students) == size:
            break
    return list(students.values())


def _samples(plan: Plan, exercise: Exercise) -> Iterator[Sample]:
    name, model = exercise.id, sources(plan.model)[exercise.id]
    for student in _students_for_every_variant(name, len(plan.pools.get(name, [None]))):
        yield Sample(name, "model", f"for {student}", model, student)
    for number, answer in enumerate(exercise.variations, 1):
        yield Sample(
            name,
            "variation",
            getattr(answer, "__name__", str(number)),
            declared_cell(plan, exercise, answer, AUDITOR),
        )
    for mistake in exercise.mistakes:
        for number, answer in enumerate(mistake.answers, 1):
            label = mistake.name + f" (form {number})" * (number > 1)
            yield Sample(
                name,
                "mistake",
                label,
                declared_cell(plan, exercise, answer, AUDITOR),
                mistake=mistake,
            )
    for label, source in (
        _shortcuts(plan, exercise).items() if isinstance(exercise, Function) else ()
    ):
        yield Sample(name, "shortcut", label, source)
    for label, source, excuse in _mutants(plan, exercise, model):
        yield Sample(name, "mutant", label, source, excuse=excuse)


def _notebooks(samples: list[Sample], exercises: dict[str, Exercise]) -> list[list[Sample]]:
    """Values cannot affect each other, so one notebook carries one sample of each."""
    shared: dict[tuple[str, int], list[Sample]] = defaultdict(list)
    alone, seen = [], Counter[tuple[str, str]]()
    for sample in samples:
        if isinstance(exercises[sample.exercise], Function):
            alone.append([sample])
        else:
            seen[sample.student, sample.exercise] += 1
            shared[sample.student, seen[sample.student, sample.exercise]].append(sample)
    return [*alone, *shared.values()]


def _helpers(exercises: dict[str, Exercise], name: str) -> set[str]:
    uses = getattr(exercises[name], "uses", ())
    return {*uses, *(each for helper in uses for each in _helpers(exercises, helper))}


def audit(
    course: Course, assignment: str, policy: Policy, only: Collection[str] | None = None
) -> list[Sample]:
    plan = load_plan(course, assignment)
    exercises = {each.id: each for each in load_assignment(course, assignment).exercises}
    chosen = [
        each
        for name, each in exercises.items()
        if each.kind != "written" and name in (only or exercises)
    ]
    samples = [sample for exercise in chosen for sample in _samples(plan, exercise)]
    groups, model = _notebooks(samples, exercises), sources(plan.model)

    def submissions() -> Iterator[Submission]:
        for number, group in enumerate(groups):
            answers = {name: model[name] for name in _helpers(exercises, group[0].exercise)}
            answers |= {sample.exercise: sample.source for sample in group}
            notebook = notebook_with(plan, answers, group[0].student, solved=False)
            yield as_submission(plan, notebook, str(number))

    results = grade_locally(plan, policy, submissions(), len(groups))
    for result in with_progress(results, len(groups), assignment):
        for sample in groups[int(result.student)]:
            sample.mark = result.marks[sample.exercise]
    return samples
