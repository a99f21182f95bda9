"""A question holds all that is needed to put it to somebody, and to check his answer."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from types import MappingProxyType
from typing import ClassVar, NamedTuple

from rules.slots import Answer, Entry, Fact, Origin, Settled, Slot


class Fault(NamedTuple):
    """A reason why an entry is not legal, with the column at fault."""

    code: str
    column: str
    facts: Mapping[str, Fact] = MappingProxyType({})  # only ever put into its sentence
    pardonable: bool = False  # a settled answer stands in spite of it: that game has been played
    entry: Entry | None = None  # the one at fault, if the answer has several
    other_column: str | None = None  # in the second row of a disagreement, if it is another
    is_notice: bool = False  # the answer does not count, but its player made no mistake

    @property
    def is_blank(self) -> bool:
        return self.code == "blank"


def blank(column: str, *, pardonable: bool = False) -> Fault:
    return Fault("blank", column, pardonable=pardonable)


class Among(NamedTuple):
    choices: Sequence[Fact]


class Within(NamedTuple):
    """A range of whole numbers. An end that the rules leave open is None."""

    low: int | None = 0
    high: int | None = None


class Field(NamedTuple):
    """One cell of an answer, and what it may hold."""

    column: str
    legal: Among | Within | None = None  # None takes any text
    needed: bool = True
    when: Sequence[Enum] = ()  # if any, the first field must hold one of these
    ranks: int = 1  # how many of its choices the cell may name, the best first


@dataclass
class Question(ABC):
    """Each step has a subclass, which holds what the player needs to know as plain values."""

    most_rows: ClassVar[int] = 1

    slot: Slot
    against: int = field(default=0, kw_only=True)  # the opponent's number
    hex_optional: bool = field(default=False, kw_only=True)  # a row need not say which hex
    is_ahead: bool = field(default=False, kw_only=True)  # its step has yet to come, and may not
    is_in_a_report: bool = field(default=False, kw_only=True)  # so its player need not answer

    @property
    @abstractmethod
    def fields(self) -> Sequence[Field]: ...

    @property
    def default(self) -> Entry | None:
        """The entry that closing gives; None if the question can't be closed."""
        return None

    def faults(self, answer: Answer) -> Iterable[Fault]:
        """Return what is wrong with an answer whose cells could all be read."""
        return ()

    def under_standing_order(self, entry: Entry) -> Entry:
        """Return the entry that a standing order gives for this question."""
        return entry

    def by_default(self, entry: Entry | None = None) -> Settled:
        entry = entry or self.default
        assert entry
        return Settled((entry,), Origin.DEFAULT, self.against)
