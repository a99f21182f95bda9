"""A form is a tab's columns, and the slots that its rows answer."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from typing import Generic, Literal, NamedTuple

from rules.editions import Edition
from rules.questions import Fault
from rules.slots import SETTING, Answer, Entry, Fact, Slot
from sheets_sync.books.book import Value
from sheets_sync.forms.context import SettingValues
from sheets_sync.forms.kinds import Kind, T_co
from sheets_sync.locale import Joined, Phrase, Word, Wording, _

KEYS = ("round", "player")  # a row with nothing else in it is blank

Closing = Literal["orders", "results"]
Cells = Mapping[str, Value]  # a row's filled cells as they were typed, by column
Values = Mapping[str, Fact]  # a row's cells as they were understood, by column


class Column(NamedTuple):
    key: str  # its name in the campaign file, which must never change
    word: Word
    kind: Kind[Fact]
    width: int = 10
    needed: bool = False  # without it a row answers nothing
    is_usual: bool = False  # the rules nearly always need it, so no tab can do without it
    is_remark: bool = False  # it is shown, but changes no result
    since: Edition = Edition.FIRST  # in an older campaign it may be a member's own
    meaning: Phrase | None = None  # what the GM of such a campaign is told that it would do


@dataclass(frozen=True, eq=False)
class Step:
    """A step says how a row becomes an entry in a slot."""

    name: str
    make_entry: Callable[[Iterable[Fact]], Entry]
    columns: tuple[str, ...]  # the columns that fill the entry's fields, in order
    rule: str  # its number in the rulebook
    title: Phrase
    when: tuple[Enum, ...] = ()  # the values of the form's selector that mean this step
    subject_from: tuple[str, ...] = ()  # the columns that name the slot's subject
    subject: Callable[[str], str] = str  # drops what does not count from that name
    several_by: str | None = None  # a slot may take several rows, which differ in this column
    part_of: str | None = None  # it counts only beside this step's answer in the same row
    # On a tab whose slots are numbered, this returns what stays the same when a row is edited.
    identity: Callable[[Entry], Hashable] | None = None
    spacing: int = 1  # between those numbers, so that an inserted row can keep its place
    # This returns what the same row says for another slot, as a pairing does for the opponent's.
    twin: Callable[[Slot, Entry], Iterable[tuple[Slot, Entry]]] = lambda slot, entry: ()
    faults: Callable[[Answer], Iterable[Fault]] = lambda answer: ()

    def entry(self, values: Values) -> Entry:
        return self.make_entry(map(values.get, self.columns))

    def values(self, entry: Entry) -> dict[str, Fact]:
        return dict(zip(self.columns, entry, strict=True))


@dataclass(frozen=True, eq=False)
class Form:
    """The description of a tab that people fill."""

    tab: Word
    columns: tuple[Column, ...]
    steps: tuple[Step, ...]
    purpose: Phrase
    by_players: bool = False  # else the GM fills it
    is_secret: bool = False  # until the rules reveal a row
    needs_decision: bool = False  # no rule asks for its rows, so they count by the GM's decision
    closed_by: Closing | None = None
    selector: str | None = None  # the column that says which step a row is for
    identified_by: tuple[str, ...] = ()  # the columns that tell rows apart, where slots don't
    rows_add_up: bool = False  # rows that are alike in those columns all count
    standing: tuple[Enum, ...] = ()  # the values of the selector that may stand for every round
    prefilled_rows: int = 0  # how many rows are prefilled for each round and player
    # Where one row may stand for many, this yields each of them with the index of the typed row.
    spread: Callable[[Sequence[Cells]], Iterable[tuple[int, Cells]]] = enumerate
    # This returns the columns that a new tab has under these settings, in order, if not all.
    laid_out: Callable[[SettingValues], Sequence[str]] | None = None

    @cached_property
    def column(self) -> Mapping[str, Column]:
        return {column.key: column for column in self.columns}

    @cached_property
    def column_numbers(self) -> Mapping[str, int]:
        """The number of each column, on a tab that has them all in this order."""
        return {key: n for n, key in enumerate(self.column, start=1)}

    def columns_under(self, settings: SettingValues) -> Sequence[Column]:
        """Return the columns that a campaign with these settings needs, in a new tab's order."""
        keys = self.laid_out(settings) if self.laid_out else self.column
        return [self.column[key] for key in keys]

    @cached_property
    def common_columns(self) -> list[str]:
        """The columns that say whose row it is, and for which round and step."""
        return [key for key in (*KEYS, self.selector) if key and key in self.column]

    @property
    def needs_selector(self) -> bool:
        """Whether a row must fill the selector. If not, its other cells can choose its steps."""
        return self.selector is not None and self.column[self.selector].needed

    def steps_selected(self, selected: Fact) -> list[Step]:
        return [
            step for step in self.steps if not step.when or not selected or selected in step.when
        ]

    def leads_its_row(self, step: str) -> bool:
        """Return whether the step is its row's own, as an order is and its scenario is not."""
        when = next(it.when for it in self.steps if it.name == step)
        return step == next(it.name for it in self.steps if it.when == when)

    def steps_addressed(self, selected: Fact, filled: Iterable[str]) -> list[Step]:
        """Return the selected steps that a row fills. A Field row may give only a role, say."""
        steps = self.steps_selected(selected)
        details = set(filled).difference(self.common_columns if self.needs_selector else KEYS)
        addressed = [step for step in steps if not details.isdisjoint(step.columns)]
        return addressed or [step for step in steps if self.selector in step.columns]


class Group(Enum):
    """The sections of a new Setup, in order. No title may be a setting's name."""

    CAMPAIGN = Word("The campaign", "Kampania")
    DEADLINES = Word("Deadlines and pages", "Terminy i strony graczy")
    BATTLES = Word("Battles and reports", "Bitwy i raporty")
    ARMIES = Word("Armies and losses", "Armie i straty")
    POINTS = Word("Points and places", "Punkty i miejsca")
    TOOL = Word("Leave these as they are", "Tego nie zmieniaj")


@dataclass(frozen=True, eq=False)
class Setting(Generic[T_co]):
    """One row of Setup."""

    key: str  # its name in the campaign file, which must never change
    word: Word
    kind: Kind[T_co]
    default: T_co  # also for a campaign from before the setting, whose play it must not alter
    meaning: Phrase
    rule: str = ""
    group: Group = Group.BATTLES
    is_house_rule: bool = False  # the rulebook leaves it open
    is_free: bool = False  # may be edited at any time without the GM's decision
    is_for_clock: bool = False  # once a deadline is out, an edit is a change
    since: Edition = Edition.FIRST  # in an older campaign it may be a member's own note
    older_defaults: Mapping[Edition, T_co] = field(default_factory=dict)  # where they differ

    def default_in(self, edition: Edition) -> T_co:
        return self.older_defaults.get(edition, self.default)

    @property
    def is_played(self) -> bool:
        """Whether results may depend on this setting."""
        return not (self.is_free or self.is_for_clock)

    @cached_property
    def slot(self) -> Slot:
        return Slot(0, SETTING, subject=self.key)

    @property
    def note(self) -> Wording:
        rule = _("(house rule {rule})") if self.is_house_rule else _("(rule {rule})")
        return Joined(" ", self.meaning, rule.fill(rule=self.rule) if self.rule else None)


@dataclass(frozen=True, eq=False)
class HouseRule(Setting[T_co]):
    is_house_rule: bool = True


@dataclass(frozen=True, eq=False)
class ClockSetting(Setting[T_co]):
    """A setting that the clock reads. The first edition had no clock."""

    group: Group = Group.DEADLINES
    is_for_clock: bool = True
    since: Edition = Edition.SECOND


class SettingEntry(NamedTuple):
    value: Fact
