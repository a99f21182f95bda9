"""What has happened, in words: the league's Log, and each player's news and receipts."""

import math
from collections import defaultdict
from collections.abc import Iterator

from rules.reports import ReportQuestion
from rules.slots import EVERY, Origin, Slot
from rules.transcript import Event, OpenQuestion, Status, Transcript
from sheets_sync.campaign import describe
from sheets_sync.campaign.views.view import LogLine, Note
from sheets_sync.games.game import Replay
from sheets_sync.journal import records
from sheets_sync.journal.ledger import Ledger, Settlement
from sheets_sync.journal.records import Act, Record
from sheets_sync.locale import Joined, Phrase, Wording, _
from sheets_sync.locale.moments import moment

ACTS = {
    Act.ACCEPTANCE: _("(a change, accepted by the GM)"),
    Act.CLOSING: _("(closed by the GM)"),
    Act.POSTPONING: _("(by the GM)"),
}
ORIGINS = {
    Origin.STANDING: _("(a standing order)"),
    Origin.REPORTED: _("(from a full report)"),
    Origin.UPHELD: _("(upheld by the GM in a dispute, B24)"),
    Origin.OVERRULED: _("(overruled by the GM in a dispute, B24)"),
}
UNDONE = {
    Act.CLOCK: _("The GM took back what the clock did last."),
    Act.ACCEPTANCE: _("The GM took back his last acceptance of changes."),
    Act.CLOSING: _("The GM took back his last close."),
    Act.POSTPONING: _("The GM took back his last postponement."),
    Act.UPHOLDING: _("The GM took back his last decision on a dispute."),
}
SETTLED_WITHOUT_ANSWER: dict[Act | None, Phrase] = {
    Act.CLOSING: _("Closed without your answer. {what}."),
    Act.CLOCK: _("The deadline passed without your answer. {what}."),
}
COUNTS, IS_IN, IS_AHEAD = _("(settled)"), _("(in)"), _("(read when its step comes)")


def log_lines(ledger: Ledger, transcript: Transcript) -> Iterator[LogLine]:
    """Yield every public record in order, with what the rules made of it."""
    game, events = ledger.game, _events_by_line(ledger, transcript)
    for number, (record, text, _check) in enumerate(ledger.log):
        if isinstance(record, records.Answered):
            slot = (settlement := ledger.settlements[number]).slot
            is_play = slot.step in game.player_steps
            sentence = _answer_sentence(ledger, settlement, record)
            yield LogLine(number, slot.round, game.rule_of(slot), sentence, text, is_play)
        else:
            yield LogLine(number, 0, "", _sentence(ledger, record), text, False)
        for event in events.get(number, ()):
            sentence = describe.event_text(ledger, event)
            yield LogLine(number, event.round, event.rule, sentence, None, True)


def _events_by_line(ledger: Ledger, transcript: Transcript) -> dict[int, list[Event]]:
    """Put each event under the last record that it follows from, so the Log only grows."""
    events: dict[int, list[Event]] = defaultdict(list)
    latest: dict[int, int] = defaultdict(int)  # by player; the GM's entries concern everybody
    for item in transcript.trail:
        if not isinstance(item, Event):
            if item in ledger.lines and not ledger.settled[item].sealed:
                latest[item.player] = max(latest[item.player], ledger.lines[item])
        elif not item.audience:
            concerned = [0, *item.about] if item.about else latest
            events[max((latest[player] for player in concerned), default=0)].append(item)
    return events


def _answer_sentence(ledger: Ledger, settlement: Settlement, record: records.Answered) -> Wording:
    slot, settled = settlement.slot, settlement.settled
    by = record.by and ACTS.get(record.by)
    if record.time:
        by = _("(by the clock, {moment})", moment=moment(record.time))
    how: Wording | None = ORIGINS.get(settled.origin) or by
    if not how and settled.origin is Origin.DEFAULT:
        how = _("(automatic)") if slot.round else _("(default)")
    elif settled.origin is Origin.REPORTED:
        how = Joined(" ", how, by)
    entry = describe.entry_text(ledger, slot, settled, with_round=False)
    return Joined(" ", entry, how) if how else entry


def _sentence(ledger: Ledger, record: Record) -> Wording:
    match record:
        case records.Begun():
            return _("The campaign begins: {game}.", game=ledger.game.title)
        case records.Commitment():
            return _(
                "The dice come from a secret, shown at the end. Its hash begins {hash}.",
                hash=record.hash[:16],
            )
        case records.LaidOut():
            return _("The book is ready for its first sync.")
        case records.Replaced():
            return _("{player} has taken another's place.", player=ledger.names[record.player])
        case records.Invited():
            return _("{player} has an order book.", player=ledger.names[record.player])
        case records.Uninvited():
            return _("{player} has an order book no more.", player=ledger.names[record.player])
        case records.SecretShown():
            return _(
                "The dice secret was {secret}. Anybody can check the dice with sheets-sync audit.",
                secret=record.secret,
            )
        case records.Undone():
            return UNDONE[record.by]
        case records.Replayed():
            return describe.replayed_text(ledger, record.round)
    raise ValueError(record)


class Recent:
    """The slots of the present round and the one before, and of any battle settled since then."""

    def __init__(self, ledger: Ledger, replay: Replay) -> None:
        self.since = replay.state.present_round - 1
        lines = {slot: ledger.lines[slot] for slot in replay.transcript.used}
        start = min((n for slot, n in lines.items() if slot.round >= self.since), default=math.inf)
        self._late = {(slot.round, slot.player) for slot, n in lines.items() if n > start}

    def __contains__(self, slot: Slot) -> bool:
        return slot.round >= self.since or (slot.round, slot.player) in self._late


def news(ledger: Ledger, replay: Replay, recent: Recent) -> Iterator[Note]:
    transcript = replay.transcript
    for it in replay.position.news_items:
        if it.round >= recent.since:
            yield Note(it.player, Joined(": ", describe.round_title(ledger, it.round), it.text))
    for slot in sorted(slot for slot in transcript.used if slot in recent and slot.player):
        settled, settlement = ledger.settled[slot], ledger.settlements.get(ledger.lines[slot])
        act = ledger.acts.get(settlement.act) if settlement and settlement.slot == slot else None
        if act in SETTLED_WITHOUT_ANSWER and not settled.origin.is_typed:
            what = describe.entry_text(ledger, slot._replace(player=0), settled)
            yield Note(ledger.names[slot.player], SETTLED_WITHOUT_ANSWER[act].fill(what=what))
    for open in transcript.questions:
        is_recent = open.status is Status.OPTIONAL and open.slot in recent
        if is_recent and (report := opponents_report(ledger, open)):
            advice = _("It counts for you both. If it is wrong, type your own row.")
            title = describe.slot_title(ledger, open.slot._replace(player=0))
            text = Joined(" ", Joined(": ", title, report), advice)
            yield Note(ledger.names[open.slot.player], text, is_about_rows=True)


def opponents_report(ledger: Ledger, open: OpenQuestion) -> Wording | None:
    question = open.question
    if not (isinstance(question, ReportQuestion) and question.opponents_report):
        return None
    report = describe.answer_text(ledger, open.slot, (question.opponents_report,))
    return _("The row of {opponent} says: {report}.", opponent=question.opponent, report=report)


def receipts(ledger: Ledger, replay: Replay) -> Iterator[Note]:
    """Yield a note for each row that was read. Only an order book's rows are quoted."""
    submissions = replay.transcript.submissions
    for slot, fate in _rows_read(ledger, replay):
        name = ledger.names[slot.player]
        submission = submissions.at(slot)
        if slot.player in submissions.order_book_owners or (
            submissions.is_private(slot) and not submission.is_from_page
        ):
            title = describe.slot_title(ledger, slot._replace(player=0))
            answer = describe.answer_text(ledger, slot, submission.answer)
            yield Note(name, Joined(" ", Joined(": ", title, answer), fate), audience=slot.player)
        elif fate is not COUNTS and (submission.overrides_row or not submission.is_from_page):
            title = describe.slot_title(ledger, slot.without_subject._replace(player=0))
            yield Note(name, Joined(" ", title, fate))


def _rows_read(ledger: Ledger, replay: Replay) -> Iterator[tuple[Slot, Wording | None]]:
    """Yield the players' rows that count or may come to, with their state. Faulty ones don't."""
    transcript = replay.transcript
    statuses = {
        slot: it.status
        for it in transcript.questions
        if not it.question.is_ahead
        for slot in (it.slot, it.slot.without_subject)
    }
    used = {slot for it in transcript.used for slot in (it, it.without_subject)}
    faulty = {finding.slot for finding in transcript.problems}
    faulty |= transcript.submissions.bad_rows.slots
    faulty |= {edit.source for edit in transcript.edits}
    # Sorted, since the order of the submissions tells which came from pages.
    for slot in sorted(transcript.submissions.by_slot):
        if slot.step not in ledger.game.player_steps or slot in faulty:
            continue
        is_current = slot.round >= replay.state.present_round
        if slot.round == EVERY:
            yield slot, None
        elif slot in statuses:
            if statuses[slot] is Status.ANSWERED:
                yield slot, IS_IN
        elif is_current and not replay.state.finished:
            yield slot, COUNTS if slot in used else IS_AHEAD
