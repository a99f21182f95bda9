"""What the campaign file knows of time: when questions opened and fall due, and who was late."""

from collections import defaultdict
from datetime import datetime, timedelta
from typing import NamedTuple

from rules.slots import Slot
from sheets_sync.journal import records
from sheets_sync.journal.records import Key

NOTICE = timedelta(hours=24)  # how long before the due moment a reminder goes out (C5)
MOST_SILENT = 3  # deadlines in a row with no answer from anybody, after which the clock stops
DRIFT = timedelta(minutes=10)  # how far a computer's clock may go back, and hold nothing up


class Timing(NamedTuple):
    """The due moment of one question, and what has happened about it."""

    given: datetime  # when it got this due moment
    due: datetime
    terms: str  # a digest of the settings that gave it
    reminded: datetime | None = None  # when the last reminder went out
    lapsed: datetime | None = None  # the last moment that it missed
    is_shown: bool = False  # a moment that never reached the book binds nobody
    is_quiet: bool = True  # nobody has answered anything since it was given, or last missed

    @property
    def reminder_due(self) -> datetime:
        return max(self.due - NOTICE, self.given + (self.due - self.given) / 2)


class Timetable:
    def __init__(self) -> None:
        self.asked: dict[Key, datetime] = {}  # when each question opened, until it is settled
        self.timings: dict[Key, Timing] = {}
        self.has_had_deadlines = False
        self.latest: datetime | None = None  # the latest time that any sync has run at
        self.graced: set[Key] = set()
        self.heard: set[Slot] = set()
        self.missed: defaultdict[int, set[datetime]] = defaultdict(set)  # since his last answer
        self.silent: set[datetime] = set()  # the deadlines in a row with no answer from anybody

    @property
    def is_shown(self) -> bool:
        return all(timing.is_shown for timing in self.timings.values())

    @property
    def is_stopped(self) -> bool:
        return len(self.silent) >= MOST_SILENT

    def is_ahead_of(self, now: datetime) -> bool:
        """Whether the computer's clock has jumped back since an earlier sync."""
        return self.latest is not None and self.latest - now > DRIFT

    def apply(self, record: records.Dated) -> None:
        time = record.time
        match record:
            case records.Opened():
                self.asked |= dict.fromkeys(record.questions, time)
                return  # this is recorded even with no clock set, so `latest` stays
            case records.Timed(due=None):
                for key in record.questions:
                    self.timings.pop(key, None)
            case records.Timed(due=datetime() as due):
                self.timings |= dict.fromkeys(record.questions, Timing(time, due, record.terms))
                self.has_had_deadlines = True
                self.graced.update(record.questions if record.is_grace else ())
            case records.Reminded():
                for key in record.questions:
                    self.timings[key] = self.timings[key]._replace(reminded=time)
            case records.Lapsed():
                self._lapse(record)
            case records.Heard():
                for slot in record.slots:
                    self.hear(slot)
            case records.Ticked(afresh=True):
                self.timings, self.silent, self.latest = {}, set(), time
        self.latest = max(time, self.latest or time)

    def hear(self, slot: Slot) -> None:
        """Note that a player has answered, which ends his run of missed deadlines (C6)."""
        if slot not in self.heard:
            self.heard.add(slot)
            self.missed.pop(slot.player, None)
            self.silent.clear()
            quiet = [(key, it) for key, it in self.timings.items() if it.is_quiet]
            self.timings |= {key: timing._replace(is_quiet=False) for key, timing in quiet}

    def close(self, key: Key) -> None:
        self.asked.pop(key, None)
        self.timings.pop(key, None)

    def show(self) -> None:
        """Note that every due moment has been published, and so binds."""
        self.timings = {key: it._replace(is_shown=True) for key, it in self.timings.items()}

    def _lapse(self, record: records.Lapsed) -> None:
        for key in record.questions:
            timing = self.timings[key]
            self.missed[key[0].player].add(record.moment)
            if timing.is_quiet:
                self.silent.add(record.moment)
            self.timings[key] = timing._replace(
                reminded=record.time, lapsed=record.moment, is_quiet=True
            )
