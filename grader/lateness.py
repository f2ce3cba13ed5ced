"""Whether one submission was late, and what that costs."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from math import ceil

from grader.settings import LatePolicy, Schedule
from grader.times import show_duration, show_time

DAY = timedelta(days=1)
TIME_UNKNOWN = "The hand-in time is not known, so no late penalty is applied."


@dataclass(frozen=True)
class Arrival:
    time: datetime | None = None
    marked_late: bool | None = None
    """The verdict of an LMS that gives no time."""
    collected: datetime | None = None
    """The work was in by then."""


@dataclass(frozen=True)
class Lateness:
    late: bool = False
    days: float | None = 0
    """Periods of 24 hours begun since the deadline. None if that is not known."""
    percent: float | None = 0
    """What it costs, of the score earned. None until the instructor has settled it."""
    note: str = ""
    """Worded for the student and the instructor alike."""
    submitted: datetime | None = None
    deadline: datetime | None = None


def lateness(
    arrival: Arrival, extension: datetime | None, schedule: Schedule, policy: LatePolicy
) -> Lateness:
    deadline = extension or schedule.due
    which = "extended deadline" if extension else "deadline"

    def verdict(late: bool, days: float | None, percent: float | None, note: str = "") -> Lateness:
        if percent:
            note += f" That costs {percent:g}% of the score."
        return Lateness(late, days, percent, note, arrival.time, deadline)

    def cost(days: float) -> float:
        return min(days * policy.percent_per_day, policy.max_percent)

    if arrival.time and deadline:
        delay = arrival.time - deadline
        if delay <= policy.grace:
            return verdict(False, 0, 0)
        note = (
            f"Handed in late: {show_duration(delay)} after the {which} of "
            f"{show_time(deadline, schedule.zone)}."
        )
        return verdict(True, ceil(delay / DAY), cost(ceil(delay / DAY)), note)
    if arrival.marked_late:
        note = "Marked late by Canvas, which does not say by how much."
        if extension:
            note += (
                f" It is taken to be within the extension to {show_time(extension, schedule.zone)}."
            )
            return verdict(False, None, 0, note)
        if policy.assumed_days is not None:
            note += f" It counts as {policy.assumed_days:g} day{'s' * (policy.assumed_days != 1)}."
            return verdict(True, None, cost(policy.assumed_days), note)
        return verdict(True, None, None if cost(1) else 0, note)
    in_early = deadline and arrival.collected and arrival.collected <= deadline + policy.grace
    if deadline is None or arrival.marked_late is False or in_early:
        return verdict(False, 0, 0)
    return verdict(False, None, 0, TIME_UNKNOWN)
