"""What the GM asks of one sync."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Protocol, get_args

from rules.slots import Slot
from sheets_sync.base.problems import SyncError
from sheets_sync.forms.context import Context
from sheets_sync.forms.form import Closing
from sheets_sync.forms.kinds import PlayerName, Unreadable
from sheets_sync.journal.records import Act
from sheets_sync.locale import Wording, _


class Dialogue(Protocol):
    """The GM, at hand to be asked."""

    def about_change(self, change: Wording, effects: Sequence[Wording]) -> bool | None:
        """True accepts it, False rejects it, None leaves it for later."""

    def about_close(self, round: Wording, effects: Sequence[Wording]) -> bool: ...


class DecisionNeeded(Exception):
    """There is something to ask, which must not be done while the campaign is locked."""


@dataclass
class Decisions:
    """What the GM has said at the prompts."""

    changes: dict[str, bool | None] = field(default_factory=dict)  # by digest
    closes: set[Slot] = field(default_factory=set)


class Invitation(NamedTuple):
    player: str
    order_book: str


@dataclass(frozen=True)
class SyncRequest:
    dry_run: bool = False
    close: Closing | None = None
    close_for: Sequence[str] = ()
    postpone: Sequence[str] = ()
    uphold: Sequence[str] = ()
    round: int | None = None  # the only one that those three concern
    only: Sequence[Slot] = ()  # likewise the only questions, since a hex turn has many fights
    accept: Sequence[str] = ()
    reject: Sequence[str] = ()
    accept_changes: bool = False
    prompt: Dialogue | None = None
    word: Decisions | None = None  # filled by the prompt, or obeyed in its place
    undo: bool = False
    expected_digest: str | None = None  # of a preview: if it differs now, nothing is done
    invitations: Sequence[Invitation] = ()
    withdrawal: str | None = None  # the player whose order book is taken away
    republish: bool = False
    restart: bool = False
    moved: bool = False
    reset_clock: bool = False

    def __post_init__(self) -> None:
        for name in "close_for", "postpone", "uphold", "accept", "reject":
            if isinstance(one := getattr(self, name), str):
                object.__setattr__(self, name, [one])
        narrows = self.close_for or (self.round is not None and not (self.postpone or self.uphold))
        if self.close not in (None, *get_args(Closing)) or (narrows and not self.close):
            message = _("Say what to close: --close orders or --close results.")
            raise SyncError("bad-options", message)
        if self.restart and self.republish:
            raise SyncError("bad-options", _("Choose either --restart or --republish."))

    @property
    def acts(self) -> set[Act]:
        """Those that it would repeat."""
        asked = {Act.CLOSING: self.close, Act.POSTPONING: self.postpone, Act.UPHOLDING: self.uphold}
        acts = {act for act, given in asked.items() if given}
        return acts | {Act.CLOCK} if acts else acts  # which may have done it for him

    def concerns(self, slot: Slot) -> bool:
        return self.round in (None, slot.round) and (not self.only or slot in self.only)

    def without_acts(self) -> "SyncRequest":
        return replace(
            self, close=None, close_for=(), postpone=(), uphold=(), round=None, undo=False
        )

    def for_retry(self) -> "SyncRequest":
        """For starting again after the GM's word has been taken: it must not count twice."""
        return self if self.restart else SyncRequest(republish=self.republish, moved=self.moved)


def player_number(context: Context, name: str) -> int:
    """Of a player whom the GM has named."""
    try:
        return PlayerName().parse(name, context)
    except Unreadable as error:
        raise SyncError(error.code, _("Nothing was done: {reason}", reason=error.message)) from None
