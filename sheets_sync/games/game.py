"""The interface through which the shared code uses a game."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar

from rules import slots
from rules.editions import Edition
from rules.questions import Question
from rules.referee import Dice, Players, Referee
from rules.slots import Answer, Entry, Fact, Past, Settled, Slot, entry_in
from rules.submissions import Submissions
from rules.transcript import Finding, State, Transcript
from sheets_sync.forms import common, deadlines, words
from sheets_sync.forms.context import SettingValues
from sheets_sync.forms.features import FEATURE, FEATURE_STEP, Feature, features_of
from sheets_sync.forms.form import Form, Setting, SettingEntry, Step, Values
from sheets_sync.forms.kinds import Kind, Switch
from sheets_sync.games.position import Position
from sheets_sync.games.prompt import Prompt
from sheets_sync.locale import Phrase, Word

AnswersBySlot = Mapping[Slot, Answer]
Met = Callable[[str, str], bool]  # whether two players met; with one name twice, if he had a bye
Rows = dict[Form, list[Values]]
SettingsT = TypeVar("SettingsT")
StateT = TypeVar("StateT", bound=State)


class Demo(NamedTuple):
    """An example campaign, which the command `demo` plays."""

    file: str
    settings: Mapping[Setting[Fact], Fact]
    setup_rows: Rows
    rounds: int  # how many the imagined players play


class Opening(Enum):
    """Where the players start, in a game with a map."""

    IN_CAMPS = auto()
    IN_CONTACT = auto()


class Way(Enum):
    """How a league gives its orders, which decides the tabs of its shared book."""

    AT_THE_TABLE = "table"  # and reports them with the result
    ORDER_BOOKS = "order-books"
    OPEN = "open"  # in the shared book, for all to see


class Preset(NamedTuple):
    """Ready-made choices for a new campaign."""

    settings: Mapping[Setting[Fact], Fact]
    opening: Opening | None = None


@dataclass
class Replay:
    """A campaign, played from its start as far as the answers go."""

    state: State
    transcript: Transcript
    make_position: Callable[[], Position]

    @cached_property
    def position(self) -> Position:
        return self.make_position()


@dataclass(eq=False, kw_only=True)
class Game(ABC):
    """A Game is what the shared code knows of a game. Each is made with `GameOf`, below."""

    name: str
    other_names: tuple[str, ...] = ()  # what else people may type for it
    title: Phrase
    round: Word  # the game's name for a round
    last_round: Setting[int | None]
    late_results: Setting[deadlines.Late]
    settings: Sequence[Setting[Fact]]  # those that the rules read, in the order of their fields
    setup_forms: tuple[Form, ...]  # Players first; nothing can be played without them
    forms: tuple[Form, ...]
    pairings: Form | None = None  # the one of `forms` on which the GM pairs players, if any
    is_paired_by_hand: Callable[[SettingValues], bool] = lambda settings: False
    faults: Mapping[str, Phrase]  # by code
    events: Mapping[str, Phrase]
    roll_rules: Mapping[str, str]  # the rule that calls for each kind of roll
    full_report: tuple[str, ...]  # the columns of Results that a full report needs
    leaving: Phrase  # how to drop a player
    help: Mapping[Way, Sequence[Phrase]]
    # These settings have orders given at the table, in a game that allows it.
    at_the_table: Mapping[Setting[Fact], Fact] = field(default_factory=dict)
    demo: Demo
    presets: Mapping[str, Preset]
    prompt: Callable[[Question], Prompt]  # the words for a question that is open, or once was
    standing_orders: Callable[[Past], Mapping[str, Prompt]] = lambda past: {}  # by step
    # This returns a warning about adding a player after the start, if his row calls for one.
    joining: Callable[[Entry, Edition], Phrase | None]
    first_round: Callable[[Entry], int] = lambda entrant: 1
    # This returns the slots of the players who left before the end.
    drop_outs: Callable[[AnswersBySlot, SettingValues], list[Slot]]
    # This returns an old book's rows of `setup_forms`, without what held for its season alone.
    carried_over: Callable[[Rows, SettingValues], Rows]
    # This orders the rows of Players so that round 1 differs from the last season's.
    reordered: Callable[[list[Values], SettingValues, Met], list[Values]] = lambda rows, *_: rows
    # This adds what a new book's rows lack. Without an opening, their own start hexes may stay.
    completed: Callable[[Rows, SettingValues, Opening | None], Rows] = lambda rows, *_rest: rows
    # This returns the answers that count though nobody typed them, such as a built-in map.
    implied: Callable[[SettingValues, AnswersBySlot], dict[Slot, Answer]] = lambda *_given: {}

    def replay(
        self,
        past: Past,
        submissions: Submissions | None = None,
        dice: Dice | None = None,
        players: Players | None = None,
    ) -> Replay:
        return self._replay(past, Referee(past, submissions or Submissions(), dice, players))

    @abstractmethod
    def _replay(self, past: Past, referee: Referee) -> Replay: ...

    @abstractmethod
    def faults_in_setup(self, past: Past) -> list[Finding]: ...

    def starting_rows(self, players: Sequence[str]) -> Rows:
        """Return the rows that a new book has on the tabs of `setup_forms`."""
        named: Rows = {self.form_of[slots.PLAYER]: [{"name": name} for name in players]}
        return self.completed(named, SettingValues({}), None)

    @property
    def usual_way(self) -> Way:
        return Way.AT_THE_TABLE if self.at_the_table else Way.ORDER_BOOKS

    def is_at_the_table(self, settings: SettingValues) -> bool:
        return any(settings[setting] == value for setting, value in self.at_the_table.items())

    def settings_for(self, way: Way) -> dict[Setting[Fact], Fact]:
        is_at_the_table = way is Way.AT_THE_TABLE
        return {s: it if is_at_the_table else s.default for s, it in self.at_the_table.items()}

    def shared_forms(self, way: Way) -> list[Form]:
        """Return the forms that the shared book has. Only open orders put a secret there."""
        has_results = way is Way.AT_THE_TABLE
        return [
            form
            for form in self.all_forms
            if way is Way.OPEN or not form.by_players or (has_results and not form.is_secret)
        ]

    def way_of(self, tabs: Mapping[Form, Sequence[object]]) -> Way:
        """Return the way that a shared book with these tabs was made for."""
        there = [form for form in self.player_forms if tabs[form]]
        if any(form.is_secret for form in there):
            return Way.OPEN
        return self.usual_way if there else Way.ORDER_BOOKS

    @cached_property
    def player_forms(self) -> list[Form]:
        """The forms that players fill, which an order book has too."""
        return [form for form in self.forms if form.by_players]

    @cached_property
    def player_steps(self) -> frozenset[str]:
        return frozenset(step.name for form in self.player_forms for step in form.steps)

    @cached_property
    def all_settings(self) -> dict[str, Setting[Fact]]:
        every = *common.SETTINGS, *self.settings, *deadlines.SETTINGS, self.late_results
        return {setting.key: setting for setting in (*every, common.LINKS_ONLY)}

    @cached_property
    def all_forms(self) -> tuple[Form, ...]:
        return *self.setup_forms, *self.forms

    @cached_property
    def form_of(self) -> dict[str, Form]:
        """The form of each step, by the step's name."""
        return {step.name: form for form in self.all_forms for step in form.steps}

    @cached_property
    def steps(self) -> dict[str, Step]:
        own = [step for form in self.all_forms for step in form.steps]
        return {
            step.name: step for step in (common.SETTING_STEP, common.ROLL_STEP, FEATURE_STEP, *own)
        }

    @cached_property
    def features(self) -> dict[Slot, Feature]:
        return {it.slot: it for it in features_of(self.all_settings.values(), self.all_forms)}

    @cached_property
    def tab_names(self) -> dict[str, Word]:
        """The tabs, by the names that sentences use for them, such as {to_do} and {orders}."""
        written = {tab.english.lower().replace(" ", "_"): tab for tab in words.WRITTEN_TABS}
        return written | {form.closed_by: form.tab for form in self.forms if form.closed_by}

    def is_secret(self, slot: Slot) -> bool:
        return slot.step in self.player_steps and self.form_of[slot.step].is_secret

    def share_a_row(self, one: Slot, other: Slot) -> bool:
        """Return whether one row can answer both slots, as a Field row also gives the role."""
        form, choices = self.form_of[one.step], self.steps[one.step].when or [None]
        steps = {step.name for choice in choices for step in form.steps_selected(choice)}
        return (one.round, one.player) == (other.round, other.player) and other.step in steps

    def rule_of(self, slot: Slot) -> str:
        if slot.step == slots.SETTING:
            return self.all_settings[slot.subject].rule
        if slot.step in (slots.ROLL, slots.HAND_DICE):
            return self.roll_rules[slot.subject.partition(" ")[0]]
        return self.steps[slot.step].rule

    def kinds(self, slot: Slot) -> Mapping[str, Kind[Fact]]:
        """Return the kind of each column of the entries in a slot, in order."""
        if slot.step == slots.SETTING:
            return {"value": self.all_settings[slot.subject].kind}
        return self._kinds[slot.step]

    @cached_property
    def _kinds(self) -> dict[str, dict[str, Kind[Fact]]]:
        of_forms = {
            name: {key: form.column[key].kind for key in self.steps[name].columns}
            for name, form in self.form_of.items()
        }
        return {slots.ROLL: {"value": common.DIE_1.kind}, FEATURE: {"value": Switch()}, **of_forms}

    def settings_in(self, settled: Mapping[Slot, Settled]) -> SettingValues:
        stored = ((setting, settled.get(setting.slot)) for setting in self.all_settings.values())
        return SettingValues({s: entry_in(it.answer, SettingEntry).value for s, it in stored if it})


@dataclass(eq=False, kw_only=True)
class GameOf(Game, Generic[SettingsT, StateT]):
    """A GameOf is a game with its rules. It keeps the types of their settings and state inside."""

    make_settings: Callable[[Iterable[Fact]], SettingsT]
    play: Callable[[SettingsT, Referee], StateT]
    setup_faults: Callable[[SettingsT, Referee], Iterable[Finding]]
    position: Callable[[StateT], Position]

    def _replay(self, past: Past, referee: Referee) -> Replay:
        state = self.play(self.settings_of(past), referee)
        return Replay(state, referee.transcript, lambda: self.position(state))

    def faults_in_setup(self, past: Past) -> list[Finding]:
        return list(self.setup_faults(self.settings_of(past), Referee(past, Submissions(), None)))

    def settings_of(self, past: Past) -> SettingsT:
        values = self.settings_in(past.settled)
        return self.make_settings(values[setting] for setting in self.settings)
