"""What closing a step gives to those who are late."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from rules.slots import Settled, Slot
from rules.transcript import OpenQuestion, Transcript
from sheets_sync.campaign import describe
from sheets_sync.campaign.gm.request import DecisionNeeded, SyncRequest, player_number
from sheets_sync.journal.ledger import Ledger
from sheets_sync.journal.records import Act
from sheets_sync.locale import Wording, _


class Intervention(NamedTuple):
    """What one act of the GM or the clock settles, and what the GM is told of it."""

    act: Act
    answers: dict[Slot, Settled]
    remarks: list[Wording]
    time: datetime | None = None  # if the clock did it


def close(request: SyncRequest, ledger: Ledger, transcript: Transcript) -> Intervention:
    """Give defaults to those who are awaited now, and not to those who come up next."""
    named = [player_number(ledger.context, name) for name in request.close_for]
    hit: list[OpenQuestion] = []
    remarks: list[Wording] = []
    bad_rows = transcript.submissions.bad_rows
    due = {question.slot for question in transcript.due}
    for question in transcript.awaited:
        slot = question.slot
        if ledger.game.form_of[slot.step].closed_by != request.close:
            continue
        if (named and slot.player not in named) or not request.concerns(slot):
            continue
        what = describe.slot_title(ledger, slot)
        unseen = [s.player for s in question.closing if bad_rows.has_tab_of(s)]
        if slot not in due and not named:
            remarks.append(
                _("Not closed, since it is postponed: {what}.", what=what).with_cure(
                    _("To close it, name a player with --for."),
                    on_a_page=_("Its own Close button closes it."),
                )
            )
        elif not question.closing:
            remarks.append(
                _("Not closed, since the reports disagree: {what}.", what=what).with_cure(
                    _("Use --uphold."), on_a_page=_("Uphold one of the reports.")
                )
            )
        elif set(unseen) <= set(named):
            hit.append(question)
            if slot.player in unseen:
                remarks.append(_("Closed although his rows could not be read: {what}.", what=what))
        else:
            remarks.append(
                _("Not closed, since rows could not be read: {what}.", what=what).with_cure(
                    _(
                        "To close it all the same, add --for and the name: {players}.",
                        players=[ledger.names[player] for player in unseen],
                    ),
                    on_a_page=_("Its own Close button closes it."),
                )
            )
    answers = _answers(_confirmed(ledger, transcript, hit, request))
    told = _("Would be closed: {what}.") if request.dry_run else _("Closed: {what}.")
    closed = [
        told.fill({"what": describe.entry_text(ledger, slot, settled)})
        for slot, settled in answers.items()
        if not settled.origin.is_typed
    ]
    remarks += _played_already(ledger, transcript, answers)
    nothing = _("There was nothing to close.").with_cure(_("See below what is awaited."))
    remarks = [*closed, *remarks] or [_("Nothing was closed.") if hit else nothing]
    return Intervention(Act.CLOSING, answers, remarks)


def _confirmed(
    ledger: Ledger, transcript: Transcript, hit: Sequence[OpenQuestion], request: SyncRequest
) -> Sequence[OpenQuestion]:
    """Return the questions that the GM agrees to close. At a terminal he is asked by round."""
    if request.decisions is None:
        if request.dialogue and hit:
            raise DecisionNeeded
        return hit
    if request.dialogue:
        for round in sorted({question.slot.round for question in hit}):
            answers = _answers(question for question in hit if question.slot.round == round)
            effects = [describe.entry_text(ledger, *it, with_round=False) for it in answers.items()]
            effects += _played_already(ledger, transcript, answers)
            if request.dialogue.about_close(describe.round_title(ledger, round), effects):
                request.decisions.closes.update(answers)
    return [question for question in hit if question.slot in request.decisions.closes]


def _answers(questions: Iterable[OpenQuestion]) -> dict[Slot, Settled]:
    return {slot: it for question in questions for slot, it in question.closing.items()}


def _played_already(
    ledger: Ledger, transcript: Transcript, answers: Mapping[Slot, Settled]
) -> Iterator[Wording]:
    """Warn of each default order that would score a game which has a result already."""
    early = (n.slot for n in transcript.notices if n.fault.code == "result-without-orders")
    reported = {(slot.round, slot.player) for slot in early}
    for slot, settled in answers.items():
        if not reported.isdisjoint([(slot.round, slot.player), (slot.round, settled.against)]):
            yield _(
                "Warning: that game has a result already, which is scored by the default: {what}. "
                "If another order was played, type it and accept the change.",
                what=describe.entry_text(ledger, slot, settled),
            )
