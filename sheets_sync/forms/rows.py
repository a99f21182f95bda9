"""Rows as people typed them: found under their headings, but not yet understood."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from sheets_sync.base.problems import Place, Problem
from sheets_sync.books.book import cell_name
from sheets_sync.forms.form import KEYS, Cells, Form
from sheets_sync.locale import Word, _

NO_COLUMN = _("no column has the heading {name}. Put it back.")


class Source(NamedTuple):
    """Where a row was typed."""

    tab: Word
    title: str
    row: int
    columns: Mapping[str, int]
    owner: str | None = None
    is_gone: bool = False  # a stale save took it out of the book, and it still counts

    def place(self, column: str | None = None) -> Place:
        """The cell in a column, or else the row's first cell after its round and player."""
        own = [n for name, n in self.columns.items() if name not in KEYS]
        number = self.columns.get(column or "") or min(own or self.columns.values())
        cell = None if self.is_gone else cell_name(self.row, number)
        return Place(self.tab, self.title, cell, self.owner)


class TypedRow(NamedTuple):
    source: Source
    cells: Cells

    def without(self, columns: Collection[str]) -> "TypedRow":
        """As it would be on a tab that lacks these."""
        numbers = {key: n for key, n in self.source.columns.items() if key not in columns}
        cells = {key: value for key, value in self.cells.items() if key not in columns}
        return TypedRow(self.source._replace(columns=numbers), cells)


class TabRows(NamedTuple):
    rows: Sequence[TypedRow]
    problems: Sequence[Problem] = ()  # with its headings, so that no row could be read
    notices: Sequence[Problem] = ()
    headings: Mapping[str, Place] = MappingProxyType({})  # by column
    # What holds up the tab if the campaign uses a column of a later edition, by that column.
    problems_if_used: Mapping[str, Problem] = MappingProxyType({})


class BookRows(NamedTuple):
    tabs: Mapping[Form, Sequence[TabRows]]  # none if it is missing; two if it is in each language
    misspelt: Mapping[Form, Problem]  # the tab that may be the missing one

    def rows(self, form: Form) -> Iterator[TypedRow]:
        return (row for tab in self.tabs[form] for row in tab.rows)
