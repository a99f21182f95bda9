"""All that people have typed in the shared book and the order books, parsed, with its cells."""

from collections.abc import Container
from dataclasses import dataclass, field, replace

from rules.slots import Answer, Entry, Slot
from rules.submissions import BadRows, Submission, Submissions
from sheets_sync.base.problems import Place, Problem
from sheets_sync.forms.form import Form
from sheets_sync.forms.rows import Source
from sheets_sync.locale import _

ROWS_DISAGREE = _("this row and {other} disagree. Correct or clear one of them.")


@dataclass
class ParsedInput:
    order_book_owners: set[int] = field(default_factory=set)
    answers: dict[Slot, Answer] = field(default_factory=dict)
    bad_rows: BadRows = field(default_factory=BadRows)
    sources: dict[Slot, dict[Entry, Source]] = field(default_factory=dict)
    copies: dict[Slot, int] = field(default_factory=dict)  # how often a repeated row stands
    # Rows with only a round and a player, by their form, round and player.
    spare_rows: dict[tuple[Form, int, int], Source] = field(default_factory=dict)
    # The row below the last on each tab of an order book, by its form and the book's owner.
    free_rows: dict[tuple[Form, int], Source] = field(default_factory=dict)
    # Rows of the shared book under the name of a player who has, or then had, an order book.
    ignored_rows: list[tuple[Slot, Entry, Source]] = field(default_factory=list)
    # Rows under the name of somebody who has been replaced, with their rounds and his number.
    leavers_rows: list[tuple[int, int, Source]] = field(default_factory=list)
    withdrawn: set[Slot] = field(default_factory=set)  # answered in an order book that is no more
    # The columns in use on each tab, by its form and its order book's owner (0 if it is shared).
    columns: dict[tuple[Form, int], set[str]] = field(default_factory=dict)
    is_stale: bool = False  # the books are out of reach, and these rows were seen earlier
    problems: list[Problem] = field(default_factory=list)
    notices: list[Problem] = field(default_factory=list)

    def without(self, slots: Container[Slot]) -> "ParsedInput":
        """Return a copy that lacks the rows of these slots."""
        return replace(
            self,
            answers={slot: it for slot, it in self.answers.items() if slot not in slots},
            sources={slot: it for slot, it in self.sources.items() if slot not in slots},
            copies={slot: it for slot, it in self.copies.items() if slot not in slots},
        )

    def submissions(self, by_slot: dict[Slot, Submission]) -> Submissions:
        return Submissions(by_slot, self.bad_rows, self.order_book_owners, self.withdrawn)

    def answers_on(self, form: Form) -> dict[Slot, Answer]:
        steps = {step.name for step in form.steps}
        return {slot: answer for slot, answer in self.answers.items() if slot.step in steps}

    def source(self, slot: Slot, entry: Entry | None = None) -> Source | None:
        """Return the row that gives this entry, or else the slot's first row."""
        rows = self.sources.get(slot) or self.sources.get(slot.without_subject)
        return rows.get(entry or ()) or next(iter(rows.values())) if rows else None

    def place(
        self, slot: Slot, column: str | None = None, entry: Entry | None = None
    ) -> Place | None:
        source = self.source(slot, entry)
        return source.place(column) if source else None

    def has_column(self, slot: Slot, column: str) -> bool:
        return all(column in source.columns for source in self.sources.get(slot, {}).values())

    def columns_for(self, player: int, form: Form) -> set[str] | None:
        """Return the columns in use on the tab that the player types on; None if he has no tab."""
        owner = player if form.by_players and player in self.order_book_owners else 0
        return self.columns.get((form, owner))
