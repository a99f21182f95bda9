"""The GM's decisions in one sync: accepting and rejecting changes, and undoing an act."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from msgspec import structs

from rules.slots import Answer, Settled, Slot
from sheets_sync.base.problems import SyncError
from sheets_sync.campaign import describe
from sheets_sync.campaign.gm.changes import Change, changes_of, renamed_or_replaced
from sheets_sync.campaign.gm.edits import gm_edits, uncovered_remarks
from sheets_sync.campaign.gm.effects import Effects, choosing_after_a_reveal
from sheets_sync.campaign.gm.request import DecisionNeeded, SyncRequest
from sheets_sync.forms.parsed_input import ParsedInput
from sheets_sync.journal import records
from sheets_sync.journal.ledger import Ledger, Settlement
from sheets_sync.locale import Joined, Phrase, Wording, _

MOST_WARNED = 10
MOVED_ON = "moved-on"


class Review:
    """A Review carries out the GM's decisions.

    `open_answers` gives the opponent of each unsettled answer, which costs a reading of the rows.
    """

    def __init__(
        self, ledger: Ledger, request: SyncRequest, open_answers: Callable[[], Mapping[Slot, int]]
    ) -> None:
        self.ledger, self.request, self._open_answers = ledger, request, open_answers
        self.pending: list[Change] = []
        self.accepted: list[Change] = []
        self.rejected: list[Change] = []  # in this sync
        self.acceptable: list[Change] = []  # rejected at any time, and still typed
        self.act = 0  # the number of the act in which changes are accepted
        self.reopened: list[Settlement] = []  # what the clock had settled, if that is undone
        self.first_revision = ledger.revision  # of the Log that the decisions start from
        self._undone: list[Wording] = []
        self._handed_over: list[Wording] = []
        self._shown: set[str] = set()

    def undo(self) -> None:
        ledger = self.ledger
        if not ledger.acts:
            raise SyncError("nothing-to-undo", _("There is no decision of yours to take back."))
        act = max(ledger.acts)
        taken_back = [s for s in ledger.settlements.values() if s.act == act]
        self.reopened = taken_back if ledger.acts[act] is records.Act.CLOCK else []
        self._open_answers()  # read them now, while their names still mean the same players
        told = describe.act_lines(ledger, act)
        ledger.add(records.Undone(act, ledger.acts[act]))
        is_dry = self.request.dry_run
        said = _("Would be taken back: {what}.") if is_dry else _("Taken back: {what}.")
        self._undone.append(said.fill(what=Joined("; ", *told)))
        self._undone += choosing_after_a_reveal(ledger, taken_back)
        for record in [line.record for line in ledger.log]:
            if isinstance(record, records.Replaced) and record.act == act:
                self._hand_over(record.player)

    @property
    def is_anything_personal(self) -> bool:
        """Whether there is a link, an order book or an unrevealed order (W3)."""
        ledger = self.ledger
        if ledger.has_links or ledger.order_book_of:
            return True
        return any(map(ledger.game.is_secret, self._open_answers()))

    def take_gm_rows(self, typed: Mapping[Slot, Answer], parsed: ParsedInput) -> None:
        """Put what is new on the GM's tabs to him as changes, since anybody can type there."""
        accepted = (slot for change in self.accepted for slot in change.answers)
        self.ledger.settle(uncovered_remarks(self.ledger, typed, accepted), self.act)
        self.consider(self.changes_in(typed, parsed))
        # Afresh, since accepting one of several equal rulings renumbers the rest.
        self.leave_pending(self.changes_in(typed, parsed))

    def changes_in(self, typed: Mapping[Slot, Answer], parsed: ParsedInput) -> list[Change]:
        changes = []
        for change in changes_of(self.ledger, gm_edits(self.ledger, typed), parsed):
            meanings = renamed_or_replaced(change)
            changes += meanings if meanings and self.is_anything_personal else [change]
        return changes

    def consider(self, changes: Sequence[Change]) -> bool:
        """Carry out the GM's decisions on these changes. Return whether he accepted any."""
        ledger, earlier = self.ledger, len(self.accepted)
        for change in changes:
            is_ruled_out = self._is_ruled_out(change)
            decision = None if is_ruled_out else self._decision_on(change, corrected=earlier > 0)
            self._shown.add(change.id)
            if decision:
                self.act = self.act or ledger.acts_ever + 1
                self.accepted.append(self._warned(change, len(self.accepted)))
                ledger.settle(change.answers, self.act)
                if change.replaces:
                    self._hand_over(change.replaces, self.act)
            elif decision is False:
                new = [it for it in change.parts or [change.digest] if it not in ledger.rejected]
                for part in new:
                    ledger.add(records.Rejected(part, change.digest if change.parts else ""))
                self.rejected += [change] if new else []
        return len(self.accepted) > earlier

    @property
    def remarks(self) -> list[Wording]:
        def told(message: Phrase, changes: Sequence[Change]) -> list[Wording]:
            return [message.fill(change=it.notice, id=it.id) for it in changes]

        if self.request.dry_run:
            accepted = told(_("Would be accepted: {change}"), self.accepted)
            return self._undone + accepted + told(_("Would be rejected: {change}"), self.rejected)
        rejected = _("Rejected: {change}")
        for_now = rejected.with_cure(_("To accept it after all: --accept {id}"))
        return [
            *self._undone,
            *told(_("Accepted: {change}"), self.accepted),
            *told(for_now, [it for it in self.rejected if it.edits]),
            *told(rejected, [it for it in self.rejected if not it.edits]),
            *self._handed_over,
        ]

    def leave_pending(self, changes: Sequence[Change]) -> None:
        for change in changes:
            if change.digest not in self.ledger.rejected:
                self.pending.append(change)
            elif change.edits:  # a row that held up an order has given way for good
                self.acceptable.append(change)

    def pending_with_warnings(self) -> list[Change]:
        pending = self.pending
        # This very sync may have revealed the last order that left a name in doubt.
        if any(it.meaning_of for it in pending) and not self.is_anything_personal:
            pending = [it.meaning_of or it for it in pending if not it.replaces]
        return [self._warned(change, nth) for nth, change in enumerate(pending)]

    def check_ids(self) -> None:
        given = [*self.request.accept, *self.request.reject]
        if unknown := [id for id in given if id not in self._shown]:
            message = _(
                "No change has the id {ids:or}: it has been decided, or the row was edited again. "
                "Sync without it to see the changes that wait.",
                ids=unknown,
            )
            raise SyncError("unknown-change", message)

    def _is_ruled_out(self, change: Change) -> bool:
        """Whether the change's other meaning is accepted. Accepting both is refused."""
        if not change.meaning_of or all(it.edits != change.edits for it in self.accepted):
            return False
        if change.id in self.request.accept:
            message = _("A player is either renamed or replaced. Accept only one of the two.")
            raise SyncError("both-meanings", message)
        return True

    def _decision_on(self, change: Change, corrected: bool) -> bool | None:
        """Return True to accept, False to reject, or None to leave the change waiting."""
        request = self.request
        if change.id in request.reject or change.id in request.accept:
            return change.id not in request.reject
        if change.parts or change.digest in self.ledger.rejected or change.id in self._shown:
            return None
        if request.accept_changes:
            return None if self._needs_its_id(change, corrected) else True
        if request.decisions and change.digest in request.decisions.changes:
            return request.decisions.changes[change.digest]
        if not request.dialogue or request.accept or request.reject:
            return None
        if not request.decisions:
            raise DecisionNeeded
        effects = Effects(self.ledger, change.answers)
        lines = [*effects.warnings(self._open_answers(), change.replaces), *effects.on_standings()]
        decision = request.dialogue.about_change(str(change.notice), lines)
        request.decisions.changes[change.digest] = decision
        return decision

    def _needs_its_id(self, change: Change, corrected: bool) -> bool:
        """Whether accepting all changes passes this one over.

        It must not guess who is who (W3), give a report to another opponent (W1), or wave through
        an order that this very sync has set aside.
        """
        slots = [edit.slot for edit in change.edits if edit.old == edit.new.answer]
        is_set_aside = any(corrected or not self.ledger.game.is_secret(it) for it in slots)
        return is_set_aside or change.meaning_of is not None

    def _hand_over(self, player: int, act: int = 0) -> None:
        """Give a stand-in the place, but not the leaver's answers, link or order book (W3).

        What others have answered against him is set aside, by tying it to its own player.
        """
        ledger = self.ledger
        name, had_order_book = ledger.names[player], player in ledger.order_book_of
        if had_order_book:
            ledger.add(records.OrderBookWithdrawn(name))
        if player in ledger.invited:
            ledger.add(records.Uninvited(player))
        ledger.add(records.Replaced(player, act))  # committing it takes his link away
        ledger.settle(_reports_of_open_games(ledger, player), act)
        for slot, page in ledger.inbox.answers(ledger.game).items():
            settled = ledger.settled.get(slot)
            is_settled = settled and (settled.answer, settled.against) == (page.answer, player)
            if slot.player == player:
                ledger.add(records.Superseded(page.number))
            elif page.against == player and not is_settled:
                ledger.add(records.SetAside(page.number))
        for slot, row in list(ledger.opponents_meant.items()):
            if row.against == player:
                ledger.add(structs.replace(row, against=slot.player))
        if had_order_book:
            remark = _("The old link is closed, and the old order book is no longer read.")
        else:
            remark = _("Any old link is closed, and {player} has a new one.", player=name)
        self._handed_over.append(remark.with_cure(_("See sheets-sync links.")))

    def _warned(self, change: Change, nth: int) -> Change:
        """Add the change's warnings. They cost two replays, so only the first few get them."""
        if nth >= MOST_WARNED:
            return change
        effects = Effects(self.ledger, change.answers)
        warnings = effects.warnings(self._open_answers(), change.replaces)
        return replace(change, message=Joined(" ", change.message, *warnings))


def _reports_of_open_games(ledger: Ledger, player: int) -> dict[Slot, Settled]:
    """Set aside the settled reports of the leaver's games that a correction has opened again."""
    awaited = {it.slot for it in ledger.replay_settled().transcript.awaited}
    return {
        slot: settled._replace(against=slot.player)
        for slot, settled in ledger.settled.items()
        if player in (slot.player, settled.against)
        and awaited & {slot, slot._replace(player=settled.against)}
        and slot.step in ledger.game.player_steps
        and not ledger.game.is_secret(slot)
    }
