"""All that people have typed, in the shared book and the order books, as understood, and where."""

from dataclasses import dataclass, field

from rules.slots import Answer, Entry, Slot, Typed
from sheets_sync.base.problems import Place, Problem
from sheets_sync.forms.form import Form
from sheets_sync.forms.rows import Source
from sheets_sync.locale import _

ROWS_DISAGREE = _("this row and {other} disagree. Correct or clear one of them.")


@dataclass
class ParsedInput:
    typed: Typed = field(default_factory=Typed)
    sources: dict[Slot, dict[Entry, Source]] = field(default_factory=dict)
    spare_rows: dict[tuple[Form, int, int], Source] = field(default_factory=dict)  # prefilled
    copies: dict[Slot, int] = field(default_factory=dict)  # of a row typed more than once
    # Of the shared book, under the name of a player who has an order book.
    ignored_rows: list[tuple[Slot, Entry, Source]] = field(default_factory=list)
    from_pages: set[Slot] = field(default_factory=set)  # ever answered on one
    overridden: set[Slot] = field(default_factory=set)  # whose rows give way to a page's answer
    # By form and the owner of the order book; 0 for the shared book.
    columns: dict[tuple[Form, int], set[str]] = field(default_factory=dict)
    is_stale: bool = False  # the books are out of reach, and these rows were seen earlier
    problems: list[Problem] = field(default_factory=list)
    notices: list[Problem] = field(default_factory=list)

    def source(self, slot: Slot, entry: Entry | None = None) -> Source | None:
        rows = self.sources.get(slot) or self.sources.get(slot.without_subject)
        return rows.get(entry or ()) or next(iter(rows.values())) if rows else None

    def place(
        self, slot: Slot, column: str | None = None, entry: Entry | None = None
    ) -> Place | None:
        source = self.source(slot, entry)
        return source.place(column) if source else None

    def has_column(self, slot: Slot, column: str) -> bool:
        return all(column in source.columns for source in self.sources.get(slot, {}).values())

    def can_type(self, player: int, form: Form, column: str) -> bool:
        """Whether the tab that he types on has this column, and the campaign uses it."""
        return column in self.columns.get(self._tab_of(player, form), ())

    def uses_his_page(self, player: int) -> bool:
        return any(slot.player == player for slot in self.from_pages)

    def has_tab(self, player: int, form: Form) -> bool:
        return self._tab_of(player, form) in self.columns

    def _tab_of(self, player: int, form: Form) -> tuple[Form, int]:
        return form, player if form.by_players and player in self.typed.private else 0

    def answers(self, form: Form) -> dict[Slot, Answer]:
        steps = {step.name for step in form.steps}
        return {slot: answer for slot, answer in self.typed.answers.items() if slot.step in steps}
