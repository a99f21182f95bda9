"""What each player is told has happened: his news, and which of his rows were read."""

import math
from collections.abc import Iterator

from rules.reports import ReportQuestion
from rules.slots import EVERY, Slot
from rules.transcript import OpenQuestion, Status
from sheets_sync.campaign import describe
from sheets_sync.campaign.views.view import Note
from sheets_sync.games.game import Replay
from sheets_sync.journal.ledger import Ledger
from sheets_sync.journal.records import Act
from sheets_sync.locale import Joined, Phrase, Wording, _

SETTLED_WITHOUT_ANSWER: dict[Act | None, Phrase] = {
    Act.CLOSING: _("Closed without your answer. {what}."),
    Act.CLOCK: _("The deadline passed without your answer. {what}."),
}
COUNTS, IS_IN, IS_AHEAD = _("(settled)"), _("(in)"), _("(read when its step comes)")


class Recent:
    """The slots of the present round and the one before, and of any battle settled since then."""

    def __init__(self, ledger: Ledger, replay: Replay) -> None:
        self.since = replay.state.present_round - 1
        used = [slot for slot in replay.transcript.trail if isinstance(slot, Slot)]
        lines = {slot: ledger.lines[slot] for slot in used}
        start = min((n for slot, n in lines.items() if slot.round >= self.since), default=math.inf)
        self._late = {(slot.round, slot.player) for slot, n in lines.items() if n > start}
        self.used = [slot for slot in used if slot in self]  # in the order of play

    def __contains__(self, slot: Slot) -> bool:
        return slot.round >= self.since or (slot.round, slot.player) in self._late


def news(ledger: Ledger, replay: Replay, recent: Recent) -> Iterator[Note]:
    transcript = replay.transcript
    for it in replay.position.news_items:
        if it.round >= recent.since:
            yield Note(it.player, Joined(": ", describe.round_title(ledger, it.round), it.text))
    for slot in sorted({slot for slot in recent.used if slot.player}):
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
