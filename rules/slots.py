"""A slot is one question that the rules ask. An answer is the entries that fill it."""

from dataclasses import dataclass, field
from enum import Enum
from typing import Any, NamedTuple

# Steps that every game has.
SETTING, PLAYER, RULING, HAND_DICE, ROLL = "setting", "player", "ruling", "dice", "roll"

Answer = tuple[Any, ...]


class Slot(NamedTuple):
    round: int
    step: str
    player: int = 0  # his permanent number; 0 for the GM
    subject: str = ""  # tells apart a player's several slots in one step: mostly a hex
    nth: int = 0


class Origin(Enum):
    TYPED = "typed"
    DEFAULT = "default"
    ROLLED = "rolled"


class Settled(NamedTuple):
    answer: Answer
    origin: Origin = Origin.TYPED
    against: int = 0  # the opponent it was given for: with another, it has lost its place
    sealed: bool = False  # binding, but not yet public


@dataclass(eq=False)
class Player:
    number: int
    name: str
    side: str | None

    def __str__(self) -> str:
        return self.name

    def is_ally(self, other: "Player") -> bool:
        return self is other or (self.side is not None and self.side == other.side)


@dataclass
class Typed:
    """What people have written and the rules have not yet used."""

    answers: dict[Slot, Answer] = field(default_factory=dict)
    # (round, step, player) of each bad row whose slot is not known; None where even that is not.
    doubts: set[tuple[int | None, str, int | None]] = field(default_factory=set)
    disputed: set[Slot] = field(default_factory=set)  # with a bad row, or two that disagree
    repeated: set[Slot] = field(default_factory=set)  # whose row has been typed once more
    private: set[int] = field(default_factory=set)  # players with an order book
    unseen: set[tuple[str, int]] = field(default_factory=set)  # (step, player): tab unreadable

    def in_doubt(self, slot: Slot) -> bool:
        """Whether a row that could not be read may belong to this slot."""
        return (
            (slot.step, slot.player) in self.unseen
            or slot in self.disputed
            or (slot.round, slot.step, slot.player) in self.doubts
            or (None, slot.step, slot.player) in self.doubts
        )

    def step_in_doubt(self, round: int, step: str) -> bool:
        rows = [*self.doubts, *self.disputed]
        return any(unseen == step for unseen, _player in self.unseen) or any(
            row[:2] in ((round, step), (None, step)) for row in rows
        )
