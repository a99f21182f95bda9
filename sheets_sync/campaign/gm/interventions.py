"""The GM's decisions on a battle under way: upholding (B24), postponing (B23) and closing."""

from collections.abc import Callable, Collection, Iterator
from functools import partial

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
    """Yield the requested ones. Each acts on what the one before left, and is undone alone."""
    if request.uphold:
        yield partial(_uphold, request)
    if request.postpone:
        yield partial(_postpone, request)
    if request.close:
        yield partial(close, request)


def _uphold(request: SyncRequest, ledger: Ledger, transcript: Transcript) -> Intervention:
    intervention = Intervention(Act.UPHOLDING, {}, [])
    told = _("Would be upheld: {what}.") if request.dry_run else _("Upheld: {what}.")
    for player in _players(ledger, request.uphold):
        his = {
            slot: dispute
            for dispute in transcript.disputes
            for slot in dispute.slots
            if slot.player == player and request.concerns(slot)
        }
        none = _("{player} is in no dispute.").with_cure(
            _("Sync without --uphold to see those that there are.")
        )
        _check_rounds(ledger, player, {slot.round for slot in his}, request, none)
        for slot, dispute in his.items():
            what = describe.slot_title(ledger, slot)
            if player not in dispute.upholding:
                raise _refusal(
                    _("{what} is not legal as it stands. Mend that row first.", what=what)
                )
            if slot in intervention.answers:
                raise _refusal(_("Only one side of a dispute can be upheld: {what}.", what=what))
            intervention.answers.update(dispute.upholding[player])
            intervention.remarks.append(told.fill({"what": what}))
    return intervention


def _postpone(request: SyncRequest, ledger: Ledger, transcript: Transcript) -> Intervention:
    intervention = Intervention(Act.POSTPONING, {}, [])
    told = _("Would be postponed: {what}.") if request.dry_run else _("Postponed: {what}.")
    for player in _players(ledger, request.postpone):
        his = {
            slot: settled
            for slot, settled in transcript.postponable.items()
            if slot.player == player and request.concerns(slot)
        }
        none = _("{player} has no open battle that can be postponed.")
        _check_rounds(ledger, player, {slot.round for slot in his}, request, none)
        for slot, settled in his.items():
            if slot._replace(player=settled.against) not in intervention.answers:
                intervention.answers[slot] = settled
                intervention.remarks.append(
                    told.fill({"what": describe.battle_title(ledger, slot, settled.against)})
                )
    return intervention


def _players(ledger: Ledger, names: Collection[str]) -> list[int]:
    return [*dict.fromkeys(player_number(ledger.context, name) for name in names)]


def _check_rounds(
    ledger: Ledger, player: int, rounds: Collection[int], request: SyncRequest, none: Phrase
) -> None:
    name = ledger.names[player]
    if not rounds:
        round = request.round and Joined(" ", ledger.game.round, request.round)
        raise _refusal(Joined(": ", round or None, none.fill({"player": name})))
    if len(rounds) > 1:
        raise _refusal(_("Say which with --round: {rounds:or}.", rounds=sorted(rounds)))


def _refusal(reason: Wording) -> SyncError:
    return SyncError("nothing-to-do", _("Nothing was done: {reason}", reason=reason))
