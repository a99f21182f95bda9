"""All that one player's page shows, in plain values that are for him alone."""

from collections.abc import Mapping, Sequence
from enum import IntEnum, auto
from types import MappingProxyType
from typing import NamedTuple

from rules.hexes import Hex
from rules.questions import Among, Field
from rules.slots import Slot
from sheets_sync.campaign.views.view import QuestionView, View
from sheets_sync.forms.form import Values
from sheets_sync.games.prompt import Prompt
from sheets_sync.locale import Word, Wording

Cell = tuple[int, str]  # a row of an answer, counted from 0, and a column


class Need(IntEnum):
    """How much a form needs the player's attention, the most pressing first."""

    AWAITED = auto()
    OPTIONAL = auto()
    ANSWERED = auto()  # he can still replace his answer
    ASIDE = auto()  # few players need it
    SETTLED = auto()  # another answer would be a change for the GM to accept
    STANDING = auto()  # it sets a standing order


class AnswerForm(NamedTuple):
    """The form in which a player answers one question, or sets one standing order."""

    slot: Slot
    need: Need
    tab: Word  # the form's answer is read as rows of this tab
    headings: Mapping[str, Word]  # by column
    title: Wording
    prompt: Prompt
    fixed: Values  # the cells that say which question it is
    fields: Sequence[Field]
    rows: Sequence[Values]  # what the fields are filled with
    earlier: Mapping[str, Sequence[Values]]  # by column: his earlier rows with a text there
    answer: Wording | None  # his present answer
    is_sent: bool  # that answer came from his page
    overrides: bool  # it counts in place of a row under his name
    against: str = "0"  # the opponent's key
    most_rows: int = 1
    is_ahead: bool = False  # its step has yet to come, so he can take his answer back
    is_pressing: bool = False  # he is awaited for it, or for another answer about the same game
    question_view: QuestionView | None = None  # for the deadline of an open question
    faults: Mapping[Cell, Wording] = MappingProxyType({})  # why `rows` were refused, if they were
    # Only the form for a battle's report has these.
    opponent: Wording | None = None
    counterparts: Mapping[str, str] = MappingProxyType({})  # see `ReportQuestion.counterparts`
    report: Values | None = None  # the opponent's report, as this player's row would say it
    confirmation: Values | None = None  # the row that agrees with that report
    report_digest: str = ""
    report_note: Wording | None = None  # whether that report counts, or what confirming it does

    @property
    def id(self) -> str:
        return f"answer-{self.slot.round}-{self.slot.step}-{self.slot.subject}-{self.against}"

    @property
    def game(self) -> tuple[int, str]:
        """Return the round and the opponent's key, which the forms about one game share."""
        return self.slot.round, self.against

    @property
    def is_task(self) -> bool:
        return self.need <= Need.OPTIONAL

    @property
    def hexes(self) -> list[Hex]:
        """Return the hexes among its choices, which he may tap on the map."""
        lists = (it.legal.choices for it in self.fields if isinstance(it.legal, Among))
        return [choice for choices in lists for choice in choices if isinstance(choice, Hex)]

    @property
    def most_hexes(self) -> int:
        """Return how many he may choose: one for each row, or for each rank before Stay."""
        return max(self.most_rows, *(it.ranks - 1 for it in self.fields))


class Receipt(NamedTuple):
    """The answer that a player last sent from his page."""

    round: int
    what: Wording
    setback: Wording | None  # why it does not count, if it does not


class PageView(NamedTuple):
    """A player's view, with what only his page shows."""

    view: View
    forms: list[AnswerForm]
    receipt: Receipt | None
