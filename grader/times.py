"""Dates and times as people, spreadsheets and learning management systems write them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta, tzinfo
from functools import cache
from typing import Any

_NUMERIC_DATE = re.compile(r"(?<![\d./-])(\d{1,2})([./-])(\d{1,2})\2(?:\d{4}|\d{2})(?![\d/-])")
_YEAR_FIRST = re.compile(r"\d{4}[./-]\d")
_CLOCK = re.compile(r"\d[:hT]\d|\d\s*[ap]\.?m\b|noon", re.IGNORECASE)
_LONGEST = 100


def parse_time(text: str, day_first: bool | None = None) -> datetime:
    """The time in `text`, with a zone only if it names one. A bare date means the end of that day.

    Raises ValueError, worded to follow the quoted text, if it is no time or could be two.
    """
    text = " ".join(text.split())
    moment = _iso_time(text) or _written_time(text, day_first)
    if _CLOCK.search(text):
        return moment
    if len(re.findall(r"\d+", text)) > 3:
        raise ValueError("has an unclear time of day. Write it as 2027-02-05 23:59")
    return moment.replace(hour=23, minute=59, second=59)


def day_comes_first(texts: Iterable[str]) -> bool | None:
    """What dates such as 25/02/2027 show about the order in a column. None if they do not tell."""
    found = [match for text in texts if (match := _NUMERIC_DATE.search(text))]
    day_first = any(int(match[1]) > 12 or match[2] == "." for match in found)
    month_first = any(int(match[3]) > 12 for match in found)
    return None if day_first == month_first else day_first


def in_utc(moment: datetime, zone: tzinfo | None) -> datetime:
    """A time with no zone of its own is read in `zone`, or failing that in the computer's."""
    return (moment if moment.tzinfo else moment.replace(tzinfo=zone)).astimezone(UTC)


def show_time(moment: datetime, zone: tzinfo | None) -> str:
    local = moment.astimezone(zone)
    return f"{local:%a} {local.day} {local:%b %Y, %H:%M %Z}"


def show_duration(length: timedelta) -> str:
    minutes = -(-length // timedelta(minutes=1))
    parts = ((minutes // 1440, "d"), (minutes // 60 % 24, "h"), (minutes % 60, "min"))
    return " ".join(f"{count} {unit}" for count, unit in parts if count)


def _iso_time(text: str) -> datetime | None:
    with suppress(ValueError):
        return datetime.fromisoformat(text.replace(" UTC", "+00:00"))
    return None


def _written_time(text: str, day_first: bool | None) -> datetime:
    order = "YMD" if _YEAR_FIRST.match(text) else None
    if numeric := _NUMERIC_DATE.search(text):
        if day_first is None:
            day_first = day_comes_first([text])
        if day_first is None and int(numeric[1]) != int(numeric[3]):
            raise ValueError("could have the day or the month first. Write it as 2027-02-05 23:59")
        order = "DMY" if day_first else "MDY"
    moment = _parser(order).get_date_data(text).date_obj if len(text) <= _LONGEST else None
    if moment is None:
        raise ValueError("is not a full date and time. Write it as 2027-02-05 23:59")
    return moment


@cache
def _parser(order: str | None) -> Any:
    from dateparser.date import DateDataParser

    settings: Any = {"STRICT_PARSING": True, "PARSERS": ["absolute-time"]}
    if order:
        settings["DATE_ORDER"] = order
    return DateDataParser(settings=settings, try_previous_locales=True)
