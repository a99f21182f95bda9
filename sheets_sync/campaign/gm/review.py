"""The GM's decisions in one sync: accepting and rejecting changes, and undoing an act."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from rules.slots import Answer, Settled, Slot
from sheets_sync.base.home import digest
from sheets_sync.base.problems import SyncError
from sheets_sync.campaign import describe
from sheets_sync.campaign.gm.changes import Change, changes_of
from sheets_sync.campaign.gm.edits import gm_edits, uncovered_remarks
from sheets_sync.campaign.gm.effects import Effects
from sheets_sync.campaign.gm.request import DecisionNeeded, SyncRequest
from sheets_sync.forms.parsed_input import ParsedInput
from sheets_sync.games.game import Replay
from sheets_sync.journal import records
from sheets_sync.journal.ledger import Ledger, Settlement
from sheets_sync.locale import Joined, Wording, _

MOST_WARNED = 10
MOVED_ON = "moved-on"


class Review:
    def __init__(self, ledger: Ledger, request: SyncRequest) -> None:
        self.ledger, self.request = ledger, request
        self.pending: list[Change] = []
        self.accepted: list[Change] = []
        self.rejected: list[Change] = []
        self.act = 0  # the number of the act in which changes are accepted
        self.reopened: list[Settlement] = []  # what the clock had settled, if that is undone
        self.outcome: Replay | None = None  # the preview of closing, postponing or upholding
        self._previewed: list[object] = [ledger.revision]
        self._undone: list[Wording] = []
        self._shown: set[str] = set()

    def undo(self) -> None:
        ledger = self.ledger
        if not ledger.acts:
            raise SyncError("nothing-to-undo", _("There is no decision of yours to take back."))
        act = max(ledger.acts)
        taken_back = [s for s in ledger.settlements.values() if s.act == act]
        self.reopened = taken_back if ledger.acts[act] is records.Act.CLOCK else []
        ledger.add(records.Undone(act, ledger.acts[act]))
        told = (describe.entry_text(ledger, s.slot, s.settled) for s in taken_back)
        is_dry = self.request.dry_run
        said = _("Would be taken back: {what}.") if is_dry else _("Taken back: {what}.")
        self._undone.append(said.fill({"what": Joined("; ", *told)}))

    def take_gm_rows(self, typed: Mapping[Slot, Answer], parsed: ParsedInput) -> None:
        """Settle the rows before the start. After it they are changes: anybody can type them."""
        ledger = self.ledger
        if ledger.started:
            accepted = [slot for change in self.accepted for slot in change.answers]
            features = filter(None, map(ledger.game.features.get, accepted))
            uncovered = uncovered_remarks(ledger, typed, list(features))
            ledger.settle(uncovered, self.act)
            self.take_edits(typed, parsed)
        else:
            ledger.settle({edit.slot: edit.new for edit in gm_edits(ledger, typed)})

    def take_edits(self, typed: Mapping[Slot, Answer], parsed: ParsedInput) -> None:
        self.consider(changes_of(self.ledger, gm_edits(self.ledger, typed), parsed))
        # Afresh, since accepting one of several equal rulings renumbers the rest.
        self.leave_pending(changes_of(self.ledger, gm_edits(self.ledger, typed), parsed))

    def consider(self, changes: Sequence[Change]) -> bool:
        """Carry out the GM's decisions on these changes. Return whether he accepted any."""
        earlier = len(self.accepted)
        for change in changes:
            decision = self._decision_on(change, corrected=earlier > 0)
            self._shown.add(change.id)
            if decision:
                self.act = self.act or self.ledger.acts_ever + 1
                self.accepted.append(self._warned(change, len(self.accepted)))
                self.ledger.settle(change.answers, self.act)
            elif decision is False:
                self._reject(change)
        return len(self.accepted) > earlier

    @property
    def remarks(self) -> list[Wording]:
        if self.request.dry_run:
            accepted, rejected = _("Would be accepted: {change}"), _("Would be rejected: {change}")
        else:
            accepted = _("Accepted: {change}")
            rejected = _("Rejected: {change}").with_cure(_("To accept it after all: --accept {id}"))
        return [
            *self._undone,
            *(accepted.fill({"change": it.notice}) for it in self.accepted),
            *(rejected.fill({"change": it.notice, "id": it.id}) for it in self.rejected),
        ]

    @property
    def preview_digest(self) -> str:
        """A digest of what the GM's decisions do, and of the Log that they start from."""
        decided = [change.digest for change in (*self.accepted, *self.rejected)]
        return digest(repr([self._previewed, decided]))

    def note_preview(self, answers: Mapping[Slot, Settled], outcome: Replay) -> None:
        self._previewed += sorted(answers.items()), outcome.transcript.held_back
        self.outcome = outcome

    def check_preview(self) -> None:
        if self.request.expected_digest not in (None, self.preview_digest):
            message = _("The campaign has moved on meanwhile, so nothing was done.")
            raise SyncError(MOVED_ON, message)

    def leave_pending(self, changes: Sequence[Change]) -> None:
        self.pending += [change for change in changes if change.digest not in self.ledger.rejected]

    def pending_with_warnings(self) -> list[Change]:
        return [self._warned(change, nth) for nth, change in enumerate(self.pending)]

    def check_ids(self) -> None:
        given = [*self.request.accept, *self.request.reject]
        if unknown := [id for id in given if id not in self._shown]:
            message = _(
                "No change has the id {ids:or}: it has been decided, or the row was edited again. "
                "Sync without it to see the changes that wait.",
                ids=unknown,
            )
            raise SyncError("unknown-change", message)

    def _decision_on(self, change: Change, corrected: bool) -> bool | None:
        """Return True to accept, False to reject, or None to leave the change waiting."""
        request = self.request
        if change.id in request.reject or change.id in request.accept:
            return change.id not in request.reject
        if change.parts or change.digest in self.ledger.rejected or change.id in self._shown:
            return None
        if request.accept_changes:
            # What this very sync has set aside is to be asked again, not waved through.
            return None if change.is_repeat and corrected else True
        if request.decisions and change.digest in request.decisions.changes:
            return request.decisions.changes[change.digest]
        if not request.dialogue or request.accept or request.reject:
            return None
        if not request.decisions:
            raise DecisionNeeded
        effects = Effects(self.ledger, change.answers)
        lines = [*effects.warnings(), *effects.on_standings()]
        decision = request.dialogue.about_change(str(change.notice), lines)
        request.decisions.changes[change.digest] = decision
        return decision

    def _reject(self, change: Change) -> None:
        new = [it for it in change.parts or [change.digest] if it not in self.ledger.rejected]
        for part in new:
            self.ledger.add(records.Rejected(part, change.digest if change.parts else ""))
        if new:
            self.rejected.append(change)

    def _warned(self, change: Change, nth: int) -> Change:
        """Add the change's warnings. They cost two replays, so only the first few get them."""
        warnings = Effects(self.ledger, change.answers).warnings() if nth < MOST_WARNED else []
        return replace(change, message=Joined(" ", change.message, *warnings))
