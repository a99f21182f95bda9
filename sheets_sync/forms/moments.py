"""Cells that hold days, times and time zones, as people type them in either language."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from rules.slots import Fact
from sheets_sync.base.clock import is_offset
from sheets_sync.base.schedule import WEEK, Deadline
from sheets_sync.base.text import fold, key, nearest, shorten
from sheets_sync.forms.context import Context, Names
from sheets_sync.forms.kinds import Kind, Name, Stored, Text, Unreadable, expect_type
from sheets_sync.forms.numbers import DATE_SERIALS
from sheets_sync.forms.words import spells
from sheets_sync.locale import Joined, Language, Showable, Word, _, current_language
from sheets_sync.locale.moments import MONTHS, WEEKDAYS

DAILY = Word("daily", "codziennie", "everyday", "day", "dzień", "dnia")
SERIAL_ZERO = datetime(1899, 12, 30)
YEARS = range(2000, 2100)

# These patterns are compiled when first used, since a book with no clock never needs them.
_FILLERS = r"\b(?:at|on|by|of|and|every|each|w|we|o|i|do|co|oraz|godz\w*|kazd\w+|r)\b"
_TOKEN = (
    r"(?P<iso>\d{4})[-./](?P<iso_month>\d\d?)[-./](?P<iso_day>\d\d?)t?"
    r"|(?P<first>\d\d?)(?P<mark>[-./])(?P<second>\d\d?)(?P=mark)(?P<year>\d\d(?:\d\d)?)\b"
    r"|(?P<before>\d\d?)(?:st|nd|rd|th)? (?P<month>[a-z]{3,})\.?,? (?P<its_year>\d{4})"
    r"|(?P<month_first>[a-z]{3,})\.? (?P<after>\d\d?)(?:st|nd|rd|th)?,? (?P<that_year>\d{4})"
    r"|(?P<hour>\d\d?)(?:[:.h](?P<minute>\d\d)(?::\d\d)?)?(?!\d) ?(?:(?P<half>[ap])\.?m\b|h\b)?"
    r"|(?P<start>[a-z]+)\.? ?[-\u2013] ?(?P<end>[a-z]+)"
    r"|(?P<word>[a-z]+|[^\s,./&+@-])"
)
_NAMED_TIMES = {
    **dict.fromkeys(["noon", "poludnie", "poludnia"], 12 * 60),
    **dict.fromkeys(["midnight", "polnoc", "polnocy"], 24 * 60),
}
_IN_EUROPE = "Europe/Warsaw", "Europe/London"
_IN_AMERICA = "America/New_York", "America/Chicago", "America/Denver", "America/Los_Angeles"

Days = int | date | None  # a weekday from 0, a date, or every day


class Moments(Kind[tuple[Deadline, ...]]):
    """A list of deadlines, each of them a day with a time."""

    description = _("a list of days with times")

    def parse(self, text: str, context: Context) -> tuple[Deadline, ...]:
        deadlines: list[Deadline] = []
        for item in filter(key, re.split("[;\n]", text)):
            try:
                deadlines += _deadlines_in(item)
            except ValueError:
                message = _(
                    "'{typed}' is not a day with a time. Type it like Tuesday 20:00, daily 21:00 "
                    "or 2027-01-12 20:00, with semicolons between several.",
                    typed=shorten(item),
                )
                raise Unreadable("bad-moment", message) from None
        return tuple(dict.fromkeys(deadlines))

    def dump(self, value: Fact) -> list[str]:
        return [f"{'daily' if day is None else day} {time}" for day, time in _days_and_times(value)]

    def load(self, stored: Stored) -> tuple[Deadline, ...]:
        return tuple(_loaded(*expect_type(item, str).split()) for item in expect_type(stored, list))

    def shown(self, value: Fact, names: Names) -> Showable:
        days: dict[int | str | None, Showable] = {None: DAILY, **dict(enumerate(WEEKDAYS))}
        items = (Joined(" ", days.get(day, day), time) for day, time in _days_and_times(value))
        return Joined("; ", *items)


class Day(Text):
    """A date, which is read as its ISO text."""

    description = _("a date")

    def parse(self, text: str, context: Context) -> str:
        with suppress(ValueError):
            days = [part for part in _parts(text) if isinstance(part, date)]
            if len(days) == 1:
                return days[0].isoformat()
        message = _("'{typed}' is not a date. Type it like 2027-01-06.", typed=shorten(text))
        raise Unreadable("bad-date", message)

    def load(self, stored: Stored) -> str:
        return date.fromisoformat(expect_type(stored, str)).isoformat()


class Zone(Name):
    """A time zone, which is read as its IANA name."""

    description = _("an IANA name")

    def parse(self, text: str, context: Context) -> str:
        # Listing all zones is slow. Letter case is checked first, since some disks ignore it.
        if re.fullmatch(r"[A-Z][a-z]+/[A-Z][a-z]+", text) and _is_zone(text):
            return text
        typed = {"typed": shorten(text)}
        if is_offset(text):
            is_western = re.search(r"^[ecmph]\W?[sd]|[-\u2212]", fold(text))
            message = _(
                "'{typed}' is an abbreviation or a fixed offset, which doesn't say when summer "
                "time applies. Type the zone of a city near you, such as {zones:or}.",
                zones=_IN_AMERICA if is_western else _IN_EUROPE,
            )
            raise Unreadable("unknown-zone", message.fill(typed))
        zones = _zones()
        if zone := zones.get(key(text)):
            return zone
        close = nearest(key(text), zones)
        message = _("'{typed}' is not a time zone. Type a name like Europe/Warsaw.")
        hint = close and _("Did you mean {name}?", name=zones[close])
        raise Unreadable("unknown-zone", Joined(" ", message.fill(typed), hint))

    def load(self, stored: Stored) -> str:
        if not _is_zone(name := expect_type(stored, str)):
            raise KeyError(name)
        return name


def _is_zone(name: str) -> bool:
    with suppress(LookupError, ValueError, OSError):
        return bool(ZoneInfo(name))
    return False


@cache
def _zones() -> dict[str, str]:
    """Return the zones by name and by city."""
    names = sorted(name for name in available_timezones() - {"localtime"} if not is_offset(name))
    cities = {key(name.rpartition("/")[2]): name for name in names}
    return cities | {key(name): name for name in names}


def _days_and_times(deadlines: Fact) -> Iterator[tuple[int | str | None, str]]:
    for item in expect_type(deadlines, tuple):
        day, minutes = expect_type(item, Deadline)
        yield day, "{:02}:{:02}".format(*divmod(minutes, 60))


def _loaded(day: str, time: str) -> Deadline:
    hours, minutes = map(int, time.split(":"))
    minutes += 60 * hours
    if day == "daily":
        return Deadline(None, minutes)
    return Deadline(int(day) if day.isdigit() else str(date.fromisoformat(day)), minutes)


def _serial_as_date(text: str) -> str:
    """Return the text; or its date, if it is the count of days that an unformatted date shows."""
    with suppress(ValueError, OverflowError):
        if int(days := float(text)) in DATE_SERIALS:
            moment = SERIAL_ZERO + timedelta(minutes=round(days * 24 * 60))
            return f"{moment:%Y-%m-%d %H:%M}".removesuffix(" 00:00")
    return text


def _deadlines_in(item: str) -> Iterator[Deadline]:
    """Pair each time with the days before it; or after it, if the item begins with a time."""
    parts = list(_parts(item))
    days: list[Days] = []
    for part in reversed(parts) if parts and isinstance(parts[0], timedelta) else parts:
        if not isinstance(part, timedelta):
            days.append(part)
            continue
        if not days:
            raise ValueError(item)
        minutes = part // timedelta(minutes=1)
        for day in _without_weekdays_of_dates(days):
            yield Deadline(day.isoformat() if isinstance(day, date) else day, minutes)
        days = []
    if days or not parts:
        raise ValueError(item)


def _without_weekdays_of_dates(days: Sequence[Days]) -> Sequence[Days]:
    """Drop the weekday of "Tuesday 12.01.2027", or refuse it if it is not that date's."""
    dates = [day for day in days if isinstance(day, date)]
    if dates and not set(days) <= {*dates, *(day.weekday() for day in dates)}:
        message = _(
            "{date} is a {weekday}. Correct the day or the date.",
            date=str(dates[0]),
            weekday=WEEKDAYS[dates[0].weekday()],
        )
        raise Unreadable("bad-moment", message)
    return dates or days


def _parts(item: str) -> Iterator[Days | timedelta]:
    """Yield the days and times that are typed. Raise ValueError at anything else."""
    for token in re.finditer(_TOKEN, fold(_serial_as_date(item))):
        if token["hour"]:
            yield _time(token)
        elif token["start"]:
            first, last = (_number_of(token[name], WEEKDAYS) for name in ("start", "end"))
            yield from ((first + n) % WEEK for n in range((last - first) % WEEK + 1))
        elif not (word := token["word"]):
            yield _date(token)
        elif word in _NAMED_TIMES:
            yield timedelta(minutes=_NAMED_TIMES[word])
        elif spells(word, DAILY):
            yield None
        elif not re.fullmatch(_FILLERS, word):
            yield _number_of(word, WEEKDAYS)


def _time(token: re.Match[str]) -> timedelta:
    hour, minute = int(token["hour"]), int(token["minute"] or 0)
    may_be_evening = hour <= 12 and not token["minute"]  # such as a bare 8
    may_be_a_date = "." in token[0] and 1 <= minute <= 12  # such as 12.01
    if token["half"] and 1 <= hour <= 12:
        hour = hour % 12 + 12 * (token["half"] == "p")
    elif token["half"] or may_be_evening or may_be_a_date:
        raise ValueError(token[0])
    if minute > 59 or 60 * hour + minute > 24 * 60:
        raise ValueError(token[0])
    return timedelta(hours=hour, minutes=minute)


def _date(token: re.Match[str]) -> date:
    if token["iso"]:
        year, month, day = map(int, token.group("iso", "iso_month", "iso_day"))
    elif name := token["month"] or token["month_first"]:
        year = int(token["its_year"] or token["that_year"])
        day = int(token["before"] or token["after"])
        month = _number_of(name, MONTHS) + 1
    else:
        year = int(token["year"] if len(token["year"]) == 4 else f"20{token['year']}")
        day, month = _day_and_month(token)
    if year not in YEARS:
        raise ValueError(year)
    return date(year, month, day)


def _day_and_month(token: re.Match[str]) -> tuple[int, int]:
    """Return the day and the month. The day is first in Polish, and in any date with dots."""
    first, second = int(token["first"]), int(token["second"])
    if token["mark"] == ".":
        return first, second
    if second > 12:
        return second, first
    if first > 12 or first == second or current_language() is Language.POLISH:
        return first, second
    message = _(
        "in {typed}, day and month could be swapped. Type it as year-month-day, like 2027-01-12.",
        typed=token[0],
    )
    raise Unreadable("ambiguous-date", message)


def _number_of(word: str, names: Sequence[Word]) -> int:
    for number, name in enumerate(names):
        spellings = list(map(key, name.spellings))
        if word in spellings or (len(word) > 2 and any(it.startswith(word) for it in spellings)):
            return number
    raise ValueError(word)
