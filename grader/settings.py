"""Reads course.toml, and refuses whatever it does not understand."""

import math
import re
import tomllib
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, fields
from datetime import date, datetime, timedelta, tzinfo
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NoReturn, TypeVar, get_type_hints
from zoneinfo import ZoneInfo, available_timezones

from grader.course_folder import Course
from grader.errors import UserError
from grader.sandbox.limits import Limits
from grader.text import decode
from grader.times import in_utc, parse_time

Value = TypeVar("Value")

MAX_BYTES = 5_000_000


@dataclass(frozen=True)
class LatePolicy:
    grace_minutes: float = 0
    percent_per_day: float = 0
    """Of the score earned, for each 24 hours begun since the deadline."""
    max_percent: float = 100
    assumed_days: float | None = None
    """What to charge when the LMS says that work was late but not by how much."""

    @property
    def grace(self) -> timedelta:
        return timedelta(minutes=self.grace_minutes)


@dataclass(frozen=True)
class Tls:
    ca_file: Path | None = None
    cert_file: Path | None = None
    key_file: Path | None = None


@dataclass(frozen=True)
class Schedule:
    """One assignment's dates, in UTC. Students are named as the instructor wrote them."""

    zone: tzinfo | None = None
    """In which times are shown, and those without a zone are read. None is the computer's."""
    due: datetime | None = None
    extensions: dict[str, datetime] = field(default_factory=dict)
    received: dict[str, datetime] = field(default_factory=dict)

    @property
    def last_deadline(self) -> datetime | None:
        return max(filter(None, [self.due, *self.extensions.values()]), default=None)


@dataclass(frozen=True)
class Settings:
    timezone: tzinfo | None = None
    roster: Path | None = None
    late: LatePolicy = field(default_factory=LatePolicy)
    schedules: dict[str, Schedule] = field(default_factory=dict)
    limits: Limits = field(default_factory=Limits)
    packages: tuple[str, ...] = ()
    tls: Tls = field(default_factory=Tls)

    def schedule(self, assignment: str) -> Schedule:
        return self.schedules.get(assignment, Schedule(self.timezone))


_SECTIONS = {
    "late": [each.name for each in fields(LatePolicy)],
    "limits": [each.name for each in fields(Limits)],
    "sandbox": ["packages"],
    "cluster": [each.name for each in fields(Tls)],
}
_TOP_KEYS = ["version", "timezone", "roster", "due", "extensions", "received", *_SECTIONS]


def read_settings(course: Course) -> Settings:
    top = _table(_load(course.settings_file), "", _TOP_KEYS)
    if top.get("version", 1) not in (1, "1"):
        _refuse("version", "is not 1, the only one that this proxgrade reads. Upgrade proxgrade")
    late, limits, sandbox, cluster = (
        _table(top.get(name, {}), name, keys) for name, keys in _SECTIONS.items()
    )
    zone = _zone(top["timezone"]) if "timezone" in top else None
    return Settings(
        timezone=zone,
        roster=_path(course, top["roster"], "roster") if "roster" in top else None,
        late=LatePolicy(**{key: _late_value(key, value) for key, value in late.items()}),
        schedules=_schedules(course, top, zone),
        limits=Limits(**{key: _limit(key, value) for key, value in limits.items()}),
        packages=_packages(sandbox.get("packages", [])),
        tls=Tls(**{key: _path(course, value, f"cluster.{key}") for key, value in cluster.items()}),
    )


def _load(path: Path) -> dict[str, Any]:
    if path.stat().st_size > MAX_BYTES:
        raise UserError(f"course.toml is over {MAX_BYTES // 10**6} MB. Is it the right file?")
    text = decode(path.read_bytes()).replace("\N{NO-BREAK SPACE}", " ")
    text = re.sub(r"\r\n?", "\n", text)
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise UserError("course.toml is nested too deeply. Is it the right file?") from None
    except ValueError as error:
        place = re.search(r"line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1 if place else -1].strip()
        raise UserError(
            f"course.toml cannot be read at {line[:200]!r}: {error}. "
            'Put dates, text and names with spaces or @ in straight quotes, as "2027-02-05 23:59". '
            "Write decimals with a point, and give each key and [section] once."
        ) from None


def _refuse(where: str, problem: str) -> NoReturn:
    raise UserError(f"course.toml: `{where}` {problem}{'' if problem.endswith('?') else '.'}")


def _table(value: Any, section: str, known: Collection[str]) -> dict[str, Any]:
    table = {}
    for written, item in _items(value, section):
        key = re.sub(r"[-\s]", "_", written.strip().lower())
        where = f"{section}.{written}".lstrip(".")
        if key not in known:
            _refuse(where, f"is not a setting. {_suggestion(key, known)}")
        if key in table:
            _refuse(where, "is given twice. Keep one")
        table[key] = item
    return table


def _items(value: Any, section: str) -> Iterator[tuple[str, Any]]:
    if not isinstance(value, dict):
        _refuse(section, f"must be a section: a line [{section}], with its entries below it")
    return iter(value.items())


def _suggestion(key: str, known: Collection[str]) -> str:
    for section, keys in _SECTIONS.items():
        if key in keys:
            return f"`{key}` belongs under [{section}]"
    if key in ("version", "timezone", "roster"):
        return f"`{key}` belongs at the top, above every [section]"
    close = get_close_matches(key, known, n=1)
    return f"Did you mean `{close[0]}`?" if close else f"Choose from: {', '.join(known)}"


def _number(value: Any, where: str, most: float = 1e9) -> float:
    number = math.nan
    if not isinstance(value, bool):
        with suppress(TypeError, ValueError, OverflowError):
            number = float(value)
    if not 0 <= number <= most:
        _refuse(where, f"must be a number from 0 to {most:,.0f}, not {value!r}")
    return number


def _late_value(key: str, value: Any) -> float:
    where = f"late.{key}"
    if "percent" not in key:
        return _number(value, where, 1e6)
    if isinstance(value, str) and value.strip().endswith("%"):
        return _number(value.strip()[:-1], where, 100)
    percent = _number(value, where, 100)
    if 0 < percent < 1:
        _refuse(where, f'is in percent. Write {100 * percent:g}, or "{percent:g}%" if you mean it')
    return percent


def _limit(key: str, value: Any) -> Any:
    number = _number(value, f"limits.{key}")
    whole = get_type_hints(Limits)[key] is int
    if number == 0 or (whole and not number.is_integer()):
        _refuse(f"limits.{key}", f"must be a {'whole ' * whole}number above 0, not {value!r}")
    return int(number) if number.is_integer() else number


def _packages(value: Any) -> tuple[str, ...]:
    names = value if isinstance(value, list) else [value]
    if not all(isinstance(name, str) and name.strip().isidentifier() for name in names):
        _refuse("sandbox.packages", 'must list names as they are imported, such as ["sklearn"]')
    return tuple(name.strip() for name in names)


def _path(course: Course, value: Any, where: str) -> Path:
    if not isinstance(value, str) or not value.strip():
        _refuse(where, "must be a file name in quotes")
    return course.root / Path(value.strip()).expanduser()


def _zone(value: Any) -> tzinfo:
    name = str(value).strip().replace(" ", "_")
    with suppress(KeyError, ValueError, OSError):
        return ZoneInfo(name)
    zones = {zone.lower(): zone for zone in sorted(available_timezones())}
    if name.lower() in zones:
        return ZoneInfo(zones[name.lower()])
    close = [zone for zone in zones if zone.endswith(f"/{name.lower()}")]
    close += get_close_matches(name.lower(), zones, n=1)
    example = zones[close[0]] if close else "America/New_York"
    _refuse("timezone", f'names no time zone: {value!r}. Write one such as "{example}"')


def _moment(value: Any, where: str) -> datetime:
    if not isinstance(value, str | date):
        _refuse(where, 'must be a date and time, such as "2027-02-05 23:59"')
    try:
        moment = parse_time(str(value))
    except ValueError as error:
        _refuse(where, f"= {str(value)!r} {error}")
    if not 1990 <= moment.year <= 2999:
        _refuse(where, f"is in the year {moment.year}. Write the year in full")
    return moment


def _schedules(course: Course, top: dict[str, Any], zone: tzinfo | None) -> dict[str, Schedule]:
    dues = _by_assignment(course, top, "due", _moment)
    extensions = _by_assignment(course, top, "extensions", _by_student)
    received = _by_assignment(course, top, "received", _by_student)
    schedules = {}
    for assignment in {*dues, *extensions, *received}:
        due = dues.get(assignment)
        local = zone or (due.tzinfo if due else None)
        schedules[assignment] = Schedule(
            zone=local,
            due=in_utc(due, local) if due else None,
            extensions={
                student: _extended(value, f"extensions.{assignment}.{student}", due, local)
                for student, value in extensions.get(assignment, {}).items()
            },
            received={
                student: in_utc(_moment(value, f"received.{assignment}.{student}"), local)
                for student, value in received.get(assignment, {}).items()
            },
        )
    return schedules


def _by_assignment(
    course: Course, top: dict[str, Any], section: str, read: Callable[[Any, str], Value]
) -> dict[str, Value]:
    found = {}
    for name, value in _items(top.get(section, {}), section):
        where = f"{section}.{name}"
        try:
            [assignment] = course.assignments(name)
        except UserError as error:
            _refuse(where, f"must name an assignment. {str(error).rstrip('.')}")
        if assignment in found:
            _refuse(where, f"names {assignment} a second time. Keep one")
        found[assignment] = read(value, where)
    return found


def _by_student(table: Any, where: str) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name, value in _items(table, where):
        if isinstance(value, dict):  # TOML takes the dot in an unquoted j.doe for nesting.
            found |= {f"{name}.{rest}": item for rest, item in _by_student(value, where).items()}
        else:
            found[name] = value
    return found


def _extended(value: Any, where: str, due: datetime | None, zone: tzinfo | None) -> datetime:
    """The new deadline, from a date or from a length such as 2 (days) or "36 hours"."""
    length = re.fullmatch(r"\+?(\d+(?:\.\d+)?) *(d|days?|h|hours?)?", str(value).strip().lower())
    if not length:
        deadline = in_utc(_moment(value, where), zone)
        if due and deadline < in_utc(due, zone):
            _refuse(where, "is before the due date. An extension is a later deadline")
        return deadline
    if due is None:
        _refuse(where, "is counted from the due date. Give that under [due], or write a date here")
    days = _number(float(length[1]) / (24 if (length[2] or "d")[0] == "h" else 1), where, 1000)
    # On the wall clock, so that a deadline of 23:59 stays so when the clocks change.
    wall = in_utc(due, zone).astimezone(zone).replace(tzinfo=None)
    return in_utc(wall + timedelta(days=days), zone)
