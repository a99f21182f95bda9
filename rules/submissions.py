"""What people have given the rules to read: one submission for each slot.

The tool merges them from the shared book, the order books and the pages before the rules run.
"""

from collections.abc import Set
from dataclasses import dataclass, field
from typing import NamedTuple

from rules.slots import Answer, Slot


class Submission(NamedTuple):
    """The answer that has been given for a slot, whether or not it is settled."""

    answer: Answer
    against: int | None = None  # the opponent it was given for; None until it is tied to one
    is_from_page: bool = False
    overrides_row: bool = False  # to show that a row for the slot gives way to this page's answer
    is_held: bool = False  # a row followed this page's order, and anybody could have typed it (W4)
    is_early: bool = False  # typed before its battle was known, so it can't settle it alone (B21)
    is_renewed: bool = False  # sent or typed once more, so it may repeat a set-aside answer
    can_only_correct: bool = False  # the row counts only as a change that the GM accepts

    def is_for(self, opponent: int) -> bool:
        return self.against in (None, 0, opponent)


class UnplacedRow(NamedTuple):
    """What is known of a bad row whose slot is not. None is a cell that can't be read."""

    round: int | None
    step: str
    player: int | None


@dataclass
class BadRows:
    """Where there are rows that could not be read. They hold up what they may be meant for."""

    slots: set[Slot] = field(default_factory=set)  # with a bad row, or with two that disagree
    unplaced: set[UnplacedRow] = field(default_factory=set)
    tabs: set[tuple[str, int]] = field(default_factory=set)  # unreadable tabs, as (step, player)

    def has_tab_of(self, slot: Slot) -> bool:
        """Whether the whole tab on which the slot is answered could not be read."""
        return (slot.step, slot.player) in self.tabs

    def may_be_for(self, slot: Slot) -> bool:
        return (
            self.has_tab_of(slot)
            or slot in self.slots
            or (slot.round, slot.step, slot.player) in self.unplaced
            or (None, slot.step, slot.player) in self.unplaced
        )

    def may_be_for_step(self, round: int, step: str) -> bool:
        rows: list[UnplacedRow | Slot] = [*self.unplaced, *self.slots]
        return any(its_step == step for its_step, _player in self.tabs) or any(
            row.step == step and row.round in (round, None) for row in rows
        )


@dataclass
class Submissions:
    by_slot: dict[Slot, Submission] = field(default_factory=dict)
    bad_rows: BadRows = field(default_factory=BadRows)
    order_book_owners: Set[int] = frozenset()
    withdrawn: Set[Slot] = frozenset()  # answered in an order book that was then withdrawn

    def __contains__(self, slot: Slot) -> bool:
        return slot in self.by_slot

    def at(self, slot: Slot) -> Submission:
        """Return the slot's submission, which has an empty answer if nothing was given."""
        return self.by_slot.get(slot, _NOTHING)

    @property
    def from_pages(self) -> list[Slot]:
        return [slot for slot, it in self.by_slot.items() if it.is_from_page]

    def of_step(self, step: str) -> dict[Slot, Answer]:
        return {slot: it.answer for slot, it in self.by_slot.items() if slot.step == step}

    def is_private(self, slot: Slot) -> bool:
        """Whether the slot is answered where no other player can look."""
        is_from_book = slot.player in self.order_book_owners or slot in self.withdrawn
        return is_from_book or self.at(slot).is_from_page

    def in_doubt(self, slot: Slot) -> bool:
        """Whether the slot's answer is held, or may be in a row or tab that could not be read."""
        submission = self.at(slot)
        return submission.is_held if submission.is_from_page else self.bad_rows.may_be_for(slot)

    def has_bad_row(self, slot: Slot) -> bool:
        """Whether the slot is in doubt because of a row, rather than a whole tab."""
        return self.in_doubt(slot) and not self.bad_rows.has_tab_of(slot)


_NOTHING = Submission(())
