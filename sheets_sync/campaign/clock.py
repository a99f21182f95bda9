"""Deadlines: when a question falls due, and what the clock then does (C1, C3 to C6)."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple, TypeVar
from zoneinfo import ZoneInfo

from rules.slots import Fact, Settled, Slot
from rules.transcript import OpenQuestion, Status
from sheets_sync.base.home import digest
from sheets_sync.base.problems import Problem
from sheets_sync.base.schedule import Schedule
from sheets_sync.campaign.gm.interventions import Intervention, closing_remarks, held_orders
from sheets_sync.forms import deadlines
from sheets_sync.forms.common import LINKS_ONLY
from sheets_sync.forms.deadlines import Late
from sheets_sync.forms.form import Setting
from sheets_sync.forms.parsed_input import ParsedInput
from sheets_sync.games.game import Replay
from sheets_sync.journal import records
from sheets_sync.journal.ledger import Ledger, Settlement
from sheets_sync.journal.timetable import MOST_SILENT, Timing
from sheets_sync.locale import _
from sheets_sync.locale.moments import day

LEAST_FOR_AN_ORDER = timedelta(hours=20)
MOST_MISSED = 2  # deadlines in a row, after which the league is told
LAST_HOURS, MOST_DOWNTIME = timedelta(hours=3), timedelta(hours=1)  # for more time (C4)
TICK = timedelta(hours=1)  # how often an idle sync notes the time

NO_ZONE = _("deadlines need the setting {name}, such as Europe/Warsaw. Until then nothing is due.")
JUMPED_BACK = _(
    "This computer's clock has jumped back: it says {now}, and an earlier sync ran at {latest}. "
    "Nobody is closed until then."
).with_cure(
    _("Put the clock right; or if it is right now, sync with --reset-clock."),
    on_a_page=_("Put the clock right; or if it is right now, reset the campaign's clock."),
)
STOPPED = _(
    "The clock has stopped, since nobody has answered anything for {count} deadlines in a row. It "
    "starts again with the next answer."
)
MORE_TIME = _(
    "The pages may have been out of reach before the deadline, so it has moved once for: {players} "
    "(rule C4)."
)

T = TypeVar("T", bound=Hashable)


class Terms(NamedTuple):
    """The settings by which one kind of question falls due."""

    setting: Setting[Fact]  # the one that lists the deadlines
    schedule: Schedule
    least: timedelta  # the time that a player must be given
    late: Late
    is_postponed: bool = False

    @property
    def digest(self) -> str:
        listed, zone, pause = self.schedule
        facts = [*map(tuple, listed)], zone.key, str(pause), self.least.days, self.late.value
        return digest(f"{facts}{self.is_postponed}")[:8]

    def earliest(self, opened: datetime) -> datetime:
        """Return when the least time is over. Days go by the wall clock, and hours as they pass."""
        start = opened.astimezone(self.schedule.zone if self.least.days else UTC)
        return (start + self.least).astimezone(UTC)

    def due(self, now: datetime, old: Timing | None, since: datetime) -> datetime | None:
        """Return the due moment. One shown on older terms stays if it fits and is the sooner."""
        fresh = self.schedule.first_from(self.earliest(now))
        if not (old and old.is_shown and old.due > now and old.due >= self.earliest(since)):
            return fresh
        if self.schedule.first_from(old.due) != old.due:
            return fresh
        return min(old.due, fresh or old.due)


class TimedQuestion(NamedTuple):
    """An awaited question whose due moment was published under the present settings."""

    open: OpenQuestion
    terms: Terms
    timing: Timing


class Clock:
    """The clock at one moment of a campaign. It yields records, which its caller adds."""

    def __init__(self, ledger: Ledger, replay: Replay, parsed: ParsedInput, now: datetime) -> None:
        self._ledger, self._replay, self._parsed = ledger, replay, parsed
        self._timetable, self._transcript = ledger.timetable, replay.transcript
        self._local_now, self._now = now, now.astimezone(UTC)
        self._settings = settings = ledger.settings
        name, pause = settings[deadlines.TIME_ZONE], settings[deadlines.PAUSED_UNTIL]
        self._zone = ZoneInfo(name) if name else None
        self._paused_until = date.fromisoformat(pause) if pause else None
        to_play = timedelta(days=settings[deadlines.DAYS_TO_PLAY])
        self._terms: dict[str | None, Terms] = {}
        for kind, due, least, late in (
            ("orders", deadlines.ORDERS_DUE, LEAST_FOR_AN_ORDER, deadlines.LATE_ORDERS),
            ("results", deadlines.RESULTS_DUE, to_play, ledger.game.late_results),
        ):
            if self._zone and (listed := settings[due]):
                schedule = Schedule(listed, self._zone, self._paused_until)
                self._terms[kind] = Terms(due, schedule, least, settings[late])
        self.is_set = bool(self._terms)

    def terms_of(self, open: OpenQuestion) -> Terms | None:
        terms = self._terms.get(self._ledger.game.form_of[open.slot.step].closed_by)
        if not (terms and open.is_postponed):
            return terms
        late = Late.CLOSE if terms.late is Late.POSTPONE else terms.late  # only once (B23)
        return terms._replace(late=late, is_postponed=True)

    def local(self, moment: datetime) -> datetime:
        return moment.astimezone(self._zone) if self._zone else moment

    def next_sync_at(self) -> datetime | None:
        """Return when a sync will next find something for the clock to do."""
        times: list[datetime | None] = []
        for _open, terms, timing in self._timed():
            times += timing.reminder_due, timing.due
            times.append(terms.schedule.first_after(self._now) if timing.due <= self._now else None)
        return min((time for time in times if time and time > self._now), default=None)

    def openings(self) -> Iterator[records.Opened]:
        """Yield a record of the questions that are awaited for the first time, clock or none."""
        keys = map(key_of, self._transcript.awaited)
        if new := [key for key in keys if key not in self._timetable.asked]:
            yield records.Opened(self._local_now, new)

    def ticks(self, *, is_reset: bool) -> Iterator[records.Dated]:
        """Yield records of the time, and of who has answered. Standing orders don't count (C6)."""
        if not self.is_set:
            return
        latest = self._timetable.latest
        if is_reset or not latest or self._now - latest >= TICK:
            yield records.Ticked(self._now, afresh=is_reset)
        rows = self._transcript.submissions
        answered = (it.slot for it in self._transcript.questions if it.status is Status.ANSWERED)
        typed = [slot for slot in answered if slot in rows or slot.without_subject in rows]
        if new := [slot for slot in typed if slot not in self._timetable.heard]:
            yield records.Heard(self._now, new)

    def overdue(self) -> list[TimedQuestion]:
        """Return the questions that have newly missed a deadline, and have no excuse (C4)."""
        if self._is_held:
            return []
        late = [it for it in self._timed() if self._moment_missed(it) and not self._gets_grace(it)]
        in_time = {open.slot for open in self._transcript.awaited} - {it.open.slot for it in late}
        unreadable = {player for _step, player in self._parsed.bad_rows.tabs}
        unreadable.update(self._parsed.order_book_owners if self._parsed.is_stale else ())

        def is_excused(slot: Slot, step: str) -> bool:
            columns = self._parsed.columns_for(slot.player, self._ledger.game.form_of[step])
            can_answer = columns is not None or self._settings[LINKS_ONLY]
            return slot in in_time or slot.player in unreadable or not can_answer

        return [
            it
            for it in late
            if it.open.can_be_closed  # a dispute has no default, so only the GM can end it
            if not any(is_excused(slot, it.open.slot.step) for slot in it.open.closing)
        ]

    def lapses(self, overdue: Iterable[TimedQuestion]) -> Iterator[records.Lapsed]:
        for moment, keys in _grouped((self._moment_missed(it), it.open) for it in overdue):
            assert moment
            yield records.Lapsed(self._now, moment, keys)

    def intervention(self, overdue: Iterable[TimedQuestion], dry_run: bool) -> Intervention:
        """Return all that the clock closes and postpones, as one act."""
        closed: dict[Slot, Settled] = {}
        postponed: dict[Slot, Settled] = {}
        released: list[Slot] = []
        postponable = self._transcript.postponable.items()
        postponements = {(slot.round, slot.player): {slot: it} for slot, it in postponable}
        for open, terms, _timing in overdue:
            is_reported = any(settled.origin.is_typed for settled in open.closing.values())
            if terms.late is Late.POSTPONE and not is_reported:
                postponed |= postponements.pop((open.slot.round, open.slot.player), {})
                postponements.pop((open.slot.round, open.question.against), None)
            elif terms.late is not Late.REMIND:
                closed |= open.closing
                released += held_orders([open])
        told = _("The clock would settle: {what}.") if dry_run else _("By the clock: {what}.")
        answers = closed | postponed
        remarks = closing_remarks(self._ledger, told, answers, released)
        return Intervention(records.Act.CLOCK, answers, remarks, self.local(self._now), released)

    def timings(self, undone: Sequence[Settlement]) -> Iterator[records.Timed]:
        """Yield new due moments, and drop old ones. `undone` is an undone act of the clock's."""
        timetable, settings = self._timetable, self._ledger.game.all_settings.values()
        unreadable = (it for it in settings if it.slot in self._parsed.bad_rows.slots)
        # Once it runs, the clock goes by the terms in force (W6). It does not start on a guess.
        if not timetable.has_had_deadlines and any(it.is_for_clock for it in unreadable):
            return
        new = []
        # If the computer's clock has gone back, time is counted from the latest that it showed.
        now = max(self._now, timetable.latest or self._now)
        again = {(s.slot.round, p) for s in undone for p in (s.slot.player, s.settled.against)}
        kept = {key_of(it) for it in self._transcript.questions if it.status is Status.ANSWERED}
        kept |= {key_of(it.open) for it in self._timed()}
        for open in self._transcript.due:
            key, terms = key_of(open), self.terms_of(open)
            if key in kept or not terms or timetable.is_stopped:
                continue
            if (open.slot.round, open.slot.player) in again:
                due = terms.schedule.first_after(now)
            else:
                due = terms.due(now, timetable.timings.get(key), timetable.asked.get(key, now))
            if due:
                kept.add(key)
                new.append(((due, terms.digest), open))
        if gone := [key for key in timetable.timings if key not in kept or timetable.is_stopped]:
            yield records.Timed(self._now, None, "", gone)
        for (due, terms_digest), keys in _grouped(new):
            yield records.Timed(now, due, terms_digest, keys)

    def grace(self) -> Iterator[records.Timed]:
        """Yield a later due moment for players who may not have reached their pages (C4)."""
        graced, now = filter(self._gets_grace, self._timed()), self._now
        new = (((it.terms.schedule.first_after(now), it.terms.digest), it.open) for it in graced)
        for (due, terms_digest), keys in _grouped(new):
            yield records.Timed(now, due, terms_digest, keys, is_grace=True)

    def reminders(self) -> Iterator[records.Reminded]:
        keys = [
            key_of(open)
            for open, _terms, timing in self._timed()
            if not timing.reminded and timing.reminder_due <= self._now < timing.due
        ]
        if keys and not self._is_held:
            yield records.Reminded(self._now, keys)

    def problems(self) -> Iterator[Problem]:
        """Yield what keeps the clock from running: no zone, a wrong time, or no dates left."""
        timetable, parsed, now, zone = self._timetable, self._parsed, self._now, deadlines.TIME_ZONE
        lists = [it for it in (deadlines.ORDERS_DUE, deadlines.RESULTS_DUE) if self._settings[it]]
        if lists and not self._zone and zone.slot not in parsed.bad_rows.slots:
            place = parsed.place(zone.slot, "value") or parsed.place(lists[0].slot, "value")
            yield Problem("no-zone", NO_ZONE.fill(name=zone.word), place)
        if not self.is_set or self._replay.state.finished:
            return
        if timetable.latest and timetable.is_ahead_of(now):
            shown, latest = (f"{self.local(it):%Y-%m-%d %H:%M}" for it in (now, timetable.latest))
            yield Problem("clock-jumped-back", JUMPED_BACK.fill(now=shown, latest=latest))
        run_out = {
            terms.setting: None
            for open in self._transcript.due
            if (terms := self.terms_of(open)) and not terms.schedule.first_from(terms.earliest(now))
            if not ((timing := timetable.timings.get(key_of(open))) and timing.due > now)
        }
        for setting in run_out:
            message = _(
                "the dates of {name} have run out, or leave too little time, so nothing more falls "
                "due. Add later ones.",
                name=setting.word,
            )
            yield Problem("no-moment-left", message, parsed.place(setting.slot, "value"))

    def notices(self) -> Iterator[Problem]:
        """Yield the news of a pause, a stopped clock, extra time and repeated lateness."""
        ledger, timetable, now = self._ledger, self._timetable, self._now
        if not self.is_set or self._replay.state.finished:
            return
        if (until := self._paused_until) and self.local(now).date() <= until:
            message = _("A pause: nothing falls due until {day} is over.", day=day(until))
            yield Problem("paused", message)
        if timetable.is_stopped:
            yield Problem("clock-stopped", STOPPED.fill(count=MOST_SILENT))
            return
        graced = (open for open in self._transcript.due if key_of(open) in timetable.graced)
        if players := dict.fromkeys(ledger.names[open.slot.player] for open in graced):
            yield Problem("more-time", MORE_TIME.fill(players=[*players]))
        out = {it.player for it in self._replay.position.standings.players if it.remark}
        late = [
            f"{name} ({count})"
            for player, name in ledger.names.playing.items()
            if (count := len(timetable.missed.get(player, ()))) >= MOST_MISSED and name not in out
        ]
        if late:
            message = _("Deadlines missed in a row: {players}. {leaving}", players=late)
            yield Problem("missed-deadlines", message.fill(leaving=ledger.game.leaving))

    def _gets_grace(self, question: TimedQuestion) -> bool:
        open, terms, timing = question
        if self._is_held or terms.late is Late.REMIND or self._now < timing.due:
            return False
        ledger, inbox = self._ledger, self._ledger.inbox
        was_down = inbox.downtime(timing.due - LAST_HOURS, timing.due) > MOST_DOWNTIME
        # A battle's two players share their time, but one who has reported needs no more.
        late = (s for s, it in open.closing.items() if s == open.slot or not it.origin.is_typed)
        if any(inbox.has_opened(ledger.game, slot.player) for slot in late):
            is_cut_off = was_down or not inbox.was_visited_before(timing.due)
        else:
            is_cut_off = was_down and self._settings[LINKS_ONLY]
        return is_cut_off and key_of(open) not in self._timetable.graced

    def _moment_missed(self, question: TimedQuestion) -> datetime | None:
        _open, terms, timing = question
        if self._now < timing.due:
            return None
        moment = terms.schedule.last_until(self._now) if terms.late is Late.REMIND else timing.due
        return moment if moment != timing.lapsed else None

    @property
    def _is_held(self) -> bool:
        """Whether the time or the answers are in doubt, in which case nobody is closed."""
        lacks_books = self._parsed.is_stale and not self._settings[LINKS_ONLY]
        return lacks_books or self._timetable.is_stopped or self._timetable.is_ahead_of(self._now)

    def _timed(self) -> Iterator[TimedQuestion]:
        for open in self._transcript.due:
            terms, timing = self.terms_of(open), self._timetable.timings.get(key_of(open))
            if terms and timing and timing.is_shown and timing.terms == terms.digest:
                yield TimedQuestion(open, terms, timing)


def key_of(open: OpenQuestion) -> records.Key:
    return open.slot, open.question.against


def _grouped(questions: Iterable[tuple[T, OpenQuestion]]) -> Iterable[tuple[T, list[records.Key]]]:
    groups: defaultdict[T, list[records.Key]] = defaultdict(list)
    for group, open in questions:
        groups[group].append(key_of(open))
    return groups.items()
