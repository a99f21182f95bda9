"""The GM's decisions on a battle under way: upholding (B24), postponing (B23) and closing."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from rules.slots import Slot
from rules.transcript import Transcript
from sheets_sync.base.problems import SyncError
from sheets_sync.campaign import describe
from sheets_sync.campaign.gm.closing import Intervention, close
from sheets_sync.campaign.gm.request import SyncRequest, player_number
from sheets_sync.journal.ledger import Ledger
from sheets_sync.journal.records import Act
from sheets_sync.locale import Joined, Phrase, Wording, _


def interventions(
    request: SyncRequest,
) -> Iterator[Callable[[Ledger, Transcript], Intervention]]:
    """Yield each requested decision. It acts on what the one before left, and is undone alone."""
    if request.uphold:
        yield partial(_uphold, request)
    if request.postpone:
        yield partial(_postpone, request)
    if request.close:
        yield partial(close, request)


def _uphold(request: SyncRequest, ledger: Ledger, transcript: Transcript) -> Intervention:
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
        intervention.remarks.append(told.fill({"what": what}))
    return intervention


def _postpone(request: SyncRequest, ledger: Ledger, transcript: Transcript) -> Intervention:
    intervention = Intervention(Act.POSTPONING, {}, [])
    told = _("Would be postponed: {what}.") if request.dry_run else _("Postponed: {what}.")
    none = _("{player} has no open battle that can be postponed.")
    for slot in _slots_meant(request, ledger, request.postpone, [*transcript.postponable], none):
        settled = transcript.postponable[slot]
        if slot._replace(player=settled.against) not in intervention.answers:
            what = describe.battle_title(ledger, slot, settled.against)
            intervention.answers[slot] = settled
            intervention.remarks.append(told.fill({"what": what}))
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
            raise _refusal(Joined(": ", round, none.fill({"player": ledger.names[player]})))
        if len(rounds) > 1:
            raise _refusal(_("Say which with --round: {rounds:or}.", rounds=rounds))
        yield from his


def _refusal(reason: Wording) -> SyncError:
    return SyncError("nothing-to-do", _("Nothing was done: {reason}", reason=reason))
