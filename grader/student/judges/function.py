"""Judges a function, or a figure that one draws, by the outcomes of a key's calls."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from ..calls import Call, Outcome, Portable
from ..criteria import Close, Criterion, shaped_like
from ..keys import UNANSWERED, Attempt, FunctionKey, Slip, Trial, Verdict
from ..values import as_array, listing, show
from .symptoms import HINTS, symptom

KEPT_IF_ARGUMENT_CHANGED = 0.75
NO_IDEA = "Work that call through by hand, and compare each step with what your code computes."


class Diagnosis(NamedTuple):
    mistake: str | None
    trial: int
    credit: float = 0.0


def attempt(key: FunctionKey, outcomes: list[Outcome]) -> Attempt:
    passed = [
        all(outcomes[call].kind == "value" for call in trial.calls)
        and trial.criterion.met([outcomes[call].value for call in trial.calls])
        for trial in key.trials
    ]
    return Attempt(outcomes, passed)


def arguments_of(key: FunctionKey, call: Call) -> dict[str, Any]:
    return {**dict(zip(key.parameters, call.args, strict=False)), **call.kwargs}


def _alike(trial: Trial, mine: Attempt, theirs: Attempt) -> bool | None:
    """True for the same wrong values, None for the same kind of failure, else False."""
    own, other = ([each.outcomes[call] for call in trial.calls] for each in (mine, theirs))
    if [(each.kind, each.error) for each in own] != [(each.kind, each.error) for each in other]:
        return False
    if any(each.kind != "value" for each in own):
        # Where every call raises, only the message can tell one cause from another.
        always = all(each.kind == "error" for each in theirs.outcomes)
        return False if always and own[0].gist != other[0].gist else None
    return trial.criterion.alike([each.value for each in own], [each.value for each in other])


class Resemblance(NamedTuple):
    """How a student's failures compare with a declared mistake's. Greater is closer."""

    exact: bool
    same_values: int
    fewer_conflicts: int
    alters_alike: bool
    shared: list[int]


def _altering_call(done: Attempt) -> int | None:
    return next((call for call, outcome in enumerate(done.outcomes) if outcome.changed), None)


def _resemblance(key: FunctionKey, mine: Attempt, theirs: Attempt) -> Resemblance:
    same_values, conflicts, shared = 0, 0, []
    for index, trial in enumerate(key.trials):
        if mine.passed[index] and theirs.passed[index]:
            continue
        alike = mine.passed[index] == theirs.passed[index] and _alike(trial, mine, theirs)
        same_values += alike is True
        if trial.aspect is not None:
            conflicts += alike is False
            shared += [index] * (alike is not False)
    alters_alike = (_altering_call(mine) is None) == (_altering_call(theirs) is None)
    exact = bool(shared) and not conflicts
    return Resemblance(exact, same_values, -conflicts, alters_alike, shared)


def _spotted(key: FunctionKey, slip: Slip, mine: Attempt, failed: list[int]) -> list[int]:
    """The failed trials in whose result the mistake's own test recognises it."""
    found = []
    for index in failed:
        trial = key.trials[index]
        if slip.spot and isinstance(trial.criterion, Close):
            got = shaped_like(mine.outcomes[trial.calls[0]].value, trial.criterion.expected)
            arguments = arguments_of(key, key.calls[trial.calls[0]])
            with np.errstate(all="ignore"):
                if got is not None and slip.spot.function()(
                    got, trial.criterion.expected, arguments
                ):
                    found.append(index)
    return found


def _culprit(trial: Trial, mine: Attempt) -> int:
    """The call to quote: one that failed outright, or else the last."""
    return next(
        (call for call in trial.calls if mine.outcomes[call].kind != "value"), trial.calls[-1]
    )


def _diagnose(key: FunctionKey, mine: Attempt, failed: list[int]) -> Diagnosis:
    """From the surest evidence to the weakest."""
    compared = [
        (_resemblance(key, mine, theirs), slip) for slip in key.slips for theirs in slip.results
    ]
    best, nearest = max(compared, key=lambda pair: pair[0][:-1], default=(None, None))
    if best and nearest and best.exact:
        return Diagnosis(nearest.name, best.shared[0], nearest.credit)
    with_values = [index for index in failed if isinstance(key.trials[index].criterion, Close)]
    if best and nearest and best.same_values and 2 * len(best.shared) >= len(failed):
        return Diagnosis(nearest.name, best.shared[0])
    for slip in key.slips:
        spotted = _spotted(key, slip, mine, failed)
        if spotted and 2 * len(spotted) >= len(with_values):
            return Diagnosis(slip.name, spotted[0])
    first = key.trials[failed[0]]
    seen = symptom(first.criterion, mine.outcomes[_culprit(first, mine)])
    if seen or first.blame:
        vague = seen in (None, "wrong-curves")
        return Diagnosis(first.blame if vague and first.blame else seen, failed[0])
    for index in failed[1:]:
        trial = key.trials[index]
        if seen := symptom(trial.criterion, mine.outcomes[_culprit(trial, mine)]):
            return Diagnosis(seen, index)
    # At an edge, such as a parameter of 0, unrelated slips often give the same values.
    if best and nearest and best.same_values > 1 and 3 * len(best.shared) >= len(failed):
        return Diagnosis(nearest.name, best.shared[0])
    return Diagnosis(None, failed[0])


def _sample_of(array: np.ndarray, criterion: Criterion) -> str:
    """A little of a long result: its worst entry, if that can be told."""
    if (
        isinstance(criterion, Close)
        and criterion.through is None
        and array.shape == criterion.expected.shape
    ):
        errors = np.nan_to_num(np.abs(array - criterion.expected), nan=np.inf)
        place = np.unravel_index(errors.argmax(), array.shape)
        return f", with {show(float(array[place]))} at {[int(index) for index in place]}"
    return f", starting {show(array.ravel()[:4])}"


def _account(key: FunctionKey, trial: Trial, call: int, outcome: Outcome) -> str:
    """What was tried and what came back."""
    if key.draws and outcome.kind == "value":
        return "Your figure is not as the exercise asks."
    tried = listing(
        [
            f"{name} = {'a function' if isinstance(value, Portable) else show(value)}".replace(
                " = an array of shape", " of shape"
            )
            for name, value in arguments_of(key, key.calls[call]).items()
        ]
    )
    if outcome.kind == "value":
        array = as_array(outcome.value)
        result = f"you returned {show(outcome.value)}"
        if array is not None and array.size > 8:
            result += _sample_of(array, trial.criterion)
    elif outcome.kind == "diverged":
        result = "your function blew up"
    elif outcome.kind == "stopped":
        result = f"your function {outcome.detail}"
    else:
        result = f"your function raised {outcome.error}: {outcome.detail.lstrip(', ')}"
    return f"With {tried or 'no arguments'}{f' ({trial.note})' if trial.note else ''} {result}."


def judge_function(key: FunctionKey, outcomes: list[Outcome]) -> Verdict:
    """Each aspect earns its share only if all of its trials pass."""
    if all(outcome.kind == "unanswered" for outcome in outcomes):
        return UNANSWERED
    mine = attempt(key, outcomes)
    hints = {**HINTS, **{slip.name: slip.hint for slip in key.slips}}
    failed = [
        index for index, trial in enumerate(key.trials) if trial.aspect and not mine.passed[index]
    ]
    altering = _altering_call(mine)
    kept = 1.0 if altering is None else KEPT_IF_ARGUMENT_CHANGED
    if not failed:
        if altering is None:
            return Verdict("right", f"Right on {listing(list(key.aspects))}.", 1.0)
        names = list(arguments_of(key, key.calls[altering]))
        changed = listing(
            [name for place, name in enumerate(names) if place in outcomes[altering].changed]
        )
        advice = hints["argument-changed"]
        message = f"The results are right, but {changed} had changed after the call. {advice}"
        return Verdict("wrong", message, kept, "argument-changed", call=altering, advice=advice)

    lost = [
        aspect
        for aspect in key.aspects
        if any(key.trials[index].aspect == aspect for index in failed)
    ]
    earned = 1 - sum(key.aspects[aspect] for aspect in lost) / sum(key.aspects.values())
    mistake, index, credit = _diagnose(key, mine, failed)
    trial = key.trials[index]
    call = _culprit(trial, mine)
    advice = hints[mistake] if mistake else NO_IDEA
    if altering is not None and mistake != "argument-changed":
        advice += " It also alters an argument, which it must leave as it was."
    if passed := [aspect for aspect in key.aspects if aspect not in lost]:
        advice += f" (Right on {listing(passed)}; not on {listing(lost)}.)"
    message = f"{_account(key, trial, call, outcomes[call])} {advice}"
    return Verdict("wrong", message, max(earned, credit) * kept, mistake, call=call, advice=advice)
