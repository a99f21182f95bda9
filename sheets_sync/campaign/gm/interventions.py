"""The GM's decisions on a battle under way: upholding (B24), postponing (B23) and closing."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from rules.slots import Settled, Slot
from rules.transcript import OpenQuestion, Transcript
from sheets_sync.base.problems import SyncError
from sheets_sync.campaign import describe
from sheets_sync.campaign.gm.effects import outcome_of, what_follows
from sheets_sync.campaign.gm.request import DecisionNeeded, SyncRequest, player_number
from sheets_sync.journal.ledger import Ledger
from sheets_sync.journal.records import Act
from sheets_sync.locale import Joined, Phrase, Wording, _

OWN_BUTTON = _("Its own Close button closes it.")


class Intervention(NamedTuple):
    """What one act of the GM or the clock settles, and what the GM is told of it."""

    act: Act
    answers: dict[Slot, Settled]
    remarks: list[Wording]
    time: datetime | None = None  # if the clock did it
    released: Sequence[Slot] = ()  # the held orders from pages that count by it (W4)


def close(request: SyncRequest, ledger: Ledger, transcript: Transcript) -> Intervention:
    """Give defaults to those who are awaited now, and not to those who come up next."""
    named = [player_number(ledger.context, name) for name in request.close_for]
    hit: list[OpenQuestion] = []
    remarks: list[Wording] = []
    bad_rows = transcript.submissions.bad_rows
    due = {question.slot for question in transcript.due}
    for question in transcript.awaited:
        slot = question.slot
        is_meant = request.concerns(slot) and (not named or slot.player in named)
        if not is_meant or ledger.game.form_of[slot.step].closed_by != request.close:
            continue
        unseen = [s.player for s in question.closing if bad_rows.has_tab_of(s)]
        if slot not in due and not named:
            remark: Phrase | None = _("Not closed, since it is postponed: {what}.").with_cure(
                _("To close it, name a player with --for."), on_a_page=OWN_BUTTON
            )
        elif not question.can_be_closed:
            remark = _("Not closed, since the reports disagree: {what}.").with_cure(
                _("Use --uphold."), on_a_page=_("Uphold one of the reports.")
            )
        elif set(unseen) <= set(named):
            hit.append(question)
            warning = _("Closed although his rows could not be read: {what}.")
            remark = warning if slot.player in unseen else None
        else:
            names = [ledger.names[it] for it in unseen]
            remark = _("Not closed, since rows could not be read: {what}.").with_cure(
                _("To close it all the same, add --for and the name: {players}.", players=names),
                on_a_page=OWN_BUTTON,
            )
        if remark:
            remarks.append(remark.fill(what=describe.slot_title(ledger, slot)))
    confirmed = _confirmed(ledger, transcript, hit, request)
    answers, released = _answers(confirmed), held_orders(confirmed)
    told = _("Would be closed: {what}.") if request.dry_run else _("Closed: {what}.")
    closed = closing_remarks(ledger, told, answers, released)
    remarks += _played_already(ledger, transcript, answers)
    nothing = _("There was nothing to close.").with_cure(_("See below what is awaited."))
    remarks = [*closed, *remarks] or [_("Nothing was closed.") if hit else nothing]
    return Intervention(Act.CLOSING, answers, remarks, released=released)


def held_orders(questions: Iterable[OpenQuestion]) -> list[Slot]:
    return list(dict.fromkeys(question.held for question in questions if question.held))


def closing_remarks(
    ledger: Ledger, told: Phrase, answers: Mapping[Slot, Settled], released: Iterable[Slot]
) -> list[Wording]:
    """Tell of each default, and of each held order that counts."""
    defaults = ((slot, it) for slot, it in answers.items() if not it.origin.is_typed)
    remarks = (told.fill(what=describe.entry_text(ledger, *it)) for it in defaults)
    return [*remarks, *_released_remarks(ledger, released)]


def _released_remarks(ledger: Ledger, orders: Iterable[Slot]) -> list[Wording]:
    told = _("{what}: closing takes the order from the player's page, and not the row.")
    return [told.fill(what=describe.slot_title(ledger, slot)) for slot in orders]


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
            asked = [question for question in hit if question.slot.round == round]
            answers = _answers(asked)
            effects = [describe.entry_text(ledger, *it, with_round=False) for it in answers.items()]
            effects += _released_remarks(ledger, held_orders(asked))
            effects += _played_already(ledger, transcript, answers)
            effects += what_follows(ledger, outcome_of(ledger, answers, transcript.submissions))
            if request.dialogue.about_close(describe.round_title(ledger, round), effects):
                request.decisions.closes.update(answers, (question.slot for question in asked))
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


def uphold(request: SyncRequest, ledger: Ledger, transcript: Transcript) -> Intervention:
    intervention = Intervention(Act.UPHOLDING, {}, [])
    told = _("Would be upheld: {what}.") if request.dry_run else _("Upheld: {what}.")
    none = _("{player} is in no dispute.").with_cure(
        _("Sync without --uphold to see those that there are.")
    )
    disputes = {slot: dispute for dispute in transcript.disputes for slot in dispute.slots}
    for slot in _slots_meant(request, ledger, request.uphold, [*disputes], none):
        what, upholding = describe.slot_title(ledger, slot), disputes[slot].upholding
        if slot.player not in upholding:
            raise _refusal(_("{what} is not legal as it stands. Mend that row first.", what=what))
        if slot in intervention.answers:
            raise _refusal(_("Only one side of a dispute can be upheld: {what}.", what=what))
        intervention.answers.update(upholding[slot.player])
        # He may have no report of his own, if it is his order that the other's report disputes.
        own = {s: it for s, it in disputes[slot].versions.items() if s.player == slot.player}
        his = (describe.entry_text(ledger, s, Settled(answer)) for s, answer in own.items())
        intervention.remarks.append(told.fill(what=Joined("; ", *his) if own else what))
    return intervention


def postpone(request: SyncRequest, ledger: Ledger, transcript: Transcript) -> Intervention:
    intervention = Intervention(Act.POSTPONING, {}, [])
    told = _("Would be postponed: {what}.") if request.dry_run else _("Postponed: {what}.")
    none = _("{player} has no open battle that can be postponed.")
    for slot in _slots_meant(request, ledger, request.postpone, [*transcript.postponable], none):
        settled = transcript.postponable[slot]
        if slot._replace(player=settled.against) not in intervention.answers:
            what = describe.battle_title(ledger, slot, settled.against)
            intervention.answers[slot] = settled
            intervention.remarks.append(told.fill(what=what))
    return intervention


def _slots_meant(
    request: SyncRequest, ledger: Ledger, names: Iterable[str], slots: Sequence[Slot], none: Phrase
) -> Iterator[Slot]:
    """Yield the named players' slots. Refuse if a player has `none`, or some in several rounds."""
    for player in dict.fromkeys(player_number(ledger.context, name) for name in names):
        his = [slot for slot in slots if slot.player == player and request.concerns(slot)]
        rounds = sorted({slot.round for slot in his})
        if not rounds:
            round = Joined(" ", ledger.game.round, request.round) if request.round else None
            raise _refusal(Joined(": ", round, none.fill(player=ledger.names[player])))
        if len(rounds) > 1:
            raise _refusal(_("Say which with --round: {rounds:or}.", rounds=rounds))
        yield from his


def _refusal(reason: Wording) -> SyncError:
    return SyncError("nothing-to-do", _("Nothing was done: {reason}", reason=reason))
