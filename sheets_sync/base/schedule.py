"""Wall-clock times in a zone, as moments (C2).

Moments are handed out in UTC, since Python adds and compares times of one zone by the wall clock.
"""

from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

DAY, WEEK = timedelta(days=1), 7


class Deadline(NamedTuple):
    """One item of a list such as "Tuesday 20:00; 2027-01-12 20:00"."""

    day: int | str | None  # a weekday from Monday's 0, an ISO date, or None for every day
    minutes: int  # from that day's start

    def days_around(self, around: date) -> Iterator[date]:
        """Enough of them to hold the last moment before that day, and the first after it."""
        if isinstance(self.day, str):
            yield date.fromisoformat(self.day)
            return
        days = (around + n * DAY for n in range(-WEEK - 1, WEEK + 1))
        yield from (day for day in days if self.day in (None, day.weekday()))


class Schedule(NamedTuple):
    deadlines: Sequence[Deadline]
    zone: ZoneInfo
    paused_until: date | None = None

    def first_from(self, earliest: datetime) -> datetime | None:
        """None once a list of dates has run out."""
        earliest = max(earliest, self._resumes)
        return min((it for it in self._around(earliest) if it >= earliest), default=None)

    def first_after(self, past: datetime) -> datetime | None:
        return self.first_from(past + timedelta(seconds=1))

    def last_until(self, now: datetime) -> datetime | None:
        return max((it for it in self._around(now) if self._resumes <= it <= now), default=None)

    @property
    def _resumes(self) -> datetime:
        if self.paused_until is None:
            return datetime.min.replace(tzinfo=UTC)
        return moment_on(self.paused_until + DAY, 0, self.zone)

    def _around(self, moment: datetime) -> Iterator[datetime]:
        today = moment.astimezone(self.zone).date()
        for deadline in self.deadlines:
            yield from (
                moment_on(day, deadline.minutes, self.zone) for day in deadline.days_around(today)
            )


def moment_on(day: date, minutes: int, zone: ZoneInfo) -> datetime:
    """Python puts a skipped time an hour later, and takes the first of one that comes twice."""
    return (datetime.combine(day, time(), zone) + timedelta(minutes=minutes)).astimezone(UTC)
