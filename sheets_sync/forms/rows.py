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
    columns: Mapping[str, int]  # the number of each column, by its key
    owner: str | None = None  # the player whose order book it is in
    is_gone: bool = False  # a stale save took it out of the book, and it still counts

    def place(self, column: str | None = None) -> Place:
        """Return the cell in a column, or else the row's first but for its round and player."""
        own = [n for name, n in self.columns.items() if name not in KEYS]
        number = self.columns.get(column or "") or min(own or self.columns.values())
        cell = None if self.is_gone else cell_name(self.row, number)
        return Place(self.tab, self.title, cell, self.owner)


class TypedRow(NamedTuple):
    source: Source
    cells: Cells

    def without(self, columns: Collection[str]) -> "TypedRow":
        """Return the row as it would be on a tab that lacks these columns."""
        numbers = {key: n for key, n in self.source.columns.items() if key not in columns}
        cells = {key: value for key, value in self.cells.items() if key not in columns}
        return TypedRow(self.source._replace(columns=numbers), cells)


class TabRows(NamedTuple):
    """The rows of one tab, and what is wrong with its layout."""

    rows: Sequence[TypedRow]
    problems: Sequence[Problem] = ()  # if there are any, no row was read
    notices: Sequence[Problem] = ()
    headings: Mapping[str, Place] = MappingProxyType({})  # by column
    # What holds up the tab if the campaign uses a column of a later edition, by that column.
    problems_if_used: Mapping[str, Problem] = MappingProxyType({})


class BookRows(NamedTuple):
    """The tabs of one book, by form. A form has none if missing, and two if in each language."""

    tabs: Mapping[Form, Sequence[TabRows]]
    misspelt: Mapping[Form, Problem]  # about a tab that may be the missing one, misspelt

    def rows(self, form: Form) -> Iterator[TypedRow]:
        return (row for tab in self.tabs[form] for row in tab.rows)
