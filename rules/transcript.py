"""What a replay hands back. It holds values and facts, and never sentences."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from rules.questions import Fault, Question
from rules.slots import Answer, Fact, Settled, Slot
from rules.submissions import Submissions


class Finding(NamedTuple):
    """A fault, and the slot that has it."""

    slot: Slot
    fault: Fault
    other: Slot | None = None  # the second row of a disagreement


class Status(Enum):
    AWAITED = auto()
    OPTIONAL = auto()  # it holds nothing up
    ANSWERED = auto()  # but not yet revealed or agreed, so that the answer can be replaced


class OpenQuestion(NamedTuple):
    question: Question
    status: Status
    closing: Mapping[Slot, Settled]  # empty where the GM must act
    blank_cell: Finding | None  # the cell that a begun row still needs
    is_postponed: bool = False
    held: Slot | None = None  # where an order from his page is held, which closing takes (W4)

    @property
    def slot(self) -> Slot:
        return self.question.slot

    @property
    def can_be_closed(self) -> bool:
        return bool(self.closing or self.held)


class Edit(NamedTuple):
    """A submitted answer that differs from the settled one."""

    slot: Slot
    source: Slot  # where the new answer was typed: without the hex, if the row left that out
    old: Answer
    new: Settled


class Dispute(NamedTuple):
    """Two accounts of one battle, until a row is corrected or the GM upholds one (B21, B24)."""

    slots: tuple[Slot, Slot]  # of the two reports
    finding: Finding
    versions: Mapping[Slot, Answer]
    upholding: Mapping[int, Mapping[Slot, Settled]]  # what each player's side would settle
    counting: int  # the player whose report had settled the battle already, if any
    ended_by: Sequence[Slot] = ()  # the edits of settled reports with which the two agree


class Event(NamedTuple):
    """Something that happened. As for a fault, the game has a sentence for its code."""

    round: int
    rule: str
    code: str
    players: Sequence[str]  # by name: the sentence's {player} or {players}
    facts: Mapping[str, Fact]  # the sentence's other fields
    about: Sequence[int] = ()  # the players whose answers it follows from; all if empty
    audience: int = 0  # the one player who may see it; 0 for the league


@dataclass
class Transcript:
    """All that the referee noted during one replay."""

    submissions: Submissions  # the replay's input, with the rows that came too early marked
    settled: dict[Slot, Settled] = field(default_factory=dict)  # in this replay
    trail: list[Slot | Event] = field(default_factory=list)  # slots used and events, in order
    questions: list[OpenQuestion] = field(default_factory=list)
    asked: dict[Slot, Question] = field(default_factory=dict)  # every question, even if settled
    # Each player's opponent by round and player, in a game with one battle a round.
    pairs: dict[tuple[int, int], int] = field(default_factory=dict)
    opposite: dict[Slot, Slot] = field(default_factory=dict)  # the other report of each battle
    problems: list[Finding] = field(default_factory=list)
    notices: list[Finding] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)
    set_aside: list[Slot] = field(default_factory=list)  # whose answers no longer fit
    disputes: list[Dispute] = field(default_factory=list)
    postponable: dict[Slot, Settled] = field(default_factory=dict)  # what the GM could postpone
    held_back: bool = False  # a dry run stopped short of a reveal or a roll

    @property
    def awaited(self) -> list[OpenQuestion]:
        return [question for question in self.questions if question.status is Status.AWAITED]

    @property
    def due(self) -> list[OpenQuestion]:
        """The awaited questions that get deadlines: postponed ones only if no others are (B23)."""
        return [question for question in self.awaited if not question.is_postponed] or self.awaited

    def opponent_for(self, slot: Slot) -> int:
        """Return the opponent that an answer in this slot is about, or 0 if none is known.

        A player with a bye faces himself. A row without its hex may be about several opponents.
        """
        opponents = self._opponents.get(slot, ())
        only = next(iter(opponents)) if len(opponents) == 1 else 0
        return self.pairs.get((slot.round, slot.player), only)

    @cached_property
    def _opponents(self) -> dict[Slot, set[int]]:
        opponents: dict[Slot, set[int]] = {}
        for slot, question in self.asked.items():
            for source in slot, slot.without_subject:
                opponents.setdefault(source, set()).add(question.against)
        return opponents

    @property
    def used(self) -> set[Slot]:
        return {item for item in self.trail if isinstance(item, Slot)}

    @property
    def events(self) -> list[Event]:
        return [item for item in self.trail if isinstance(item, Event)]


@dataclass
class State:
    """Where a campaign stands. Each game adds its standings, battles and history."""

    round: int  # the earliest that is not finished, or else the last
    present_round: int  # later than `round` if only postponed battles are left of that round
    finished: bool
    winners: Sequence[str]
