"""Keep a member's Excel table in step with our cells, or Excel would offer to repair the file."""

import re
from collections.abc import Callable
from html import escape
from itertools import takewhile

from lxml import etree

from sheets_sync.books.book import Row, Rows, parse_area
from sheets_sync.books.excel.cells import unescaped
from sheets_sync.books.excel.package import Package, serialise, tag
from sheets_sync.layout.page import Area, Page

LONGEST_NAME = 255


class Table:
    def __init__(self, package: Package, part: str) -> None:
        self._package, self._part, self._root = package, part, package.xml(part)
        self.area = parse_area(self._root.get("ref", ""))
        self._columns = dict(enumerate(self._root.iter(tag("tableColumn")), start=self.area.left))

    @property
    def totals(self) -> Area | None:
        has_totals = self._root.get("totalsRowCount", "0") != "0"
        return self.area._replace(top=self.area.bottom) if has_totals else None

    def fit(self, page: Page, rows: Rows, is_mentioned: Callable[[str], bool]) -> bool:
        """Make the table agree with the page that its tab has. Return whether it changed."""
        before = serialise(self._root)
        top_row = dict(takewhile(lambda row: row[0] <= self.area.top, rows)).get(self.area.top, {})
        if self._root.get("headerRowCount") != "0" and not self._rename(top_row, is_mentioned):
            # As when Header Row is unticked: the columns keep their names, in no cell.
            self._root.set("headerRowCount", "0")
            self._root[:] = [child for child in self._root if child.tag != tag("autoFilter")]
        for n, column in self._columns.items():
            if self.totals and n <= page.last_own_column(self.area.bottom):
                column[:] = [child for child in column if child.tag != tag("totalsRowFormula")]
                etree.strip_attributes(column, "totalsRowLabel", "totalsRowFunction")
        if (after := serialise(self._root)) != before:
            self._package.put(self._part, after)
        return after != before

    def _rename(self, top_row: Row, is_mentioned: Callable[[str], bool]) -> bool:
        """Name the columns after their heading cells, and return whether that was possible."""
        headings = {n: text for n in self._columns if type(text := top_row.get(n)) is str}
        if len({text.casefold() for text in headings.values()}) < len(self._columns):
            return False
        old = {n: unescaped(column.get("name", "")) for n, column in self._columns.items()}
        new = {n: text for n, text in headings.items() if text != old[n]}
        if not all(map(_is_valid_name, new.values())):
            return False
        if new and is_mentioned("|".join(self._reference_to(old[n]) for n in new)):
            return False  # a formula needs one of the old names
        for n, text in new.items():
            self._columns[n].set("name", text)
        return True

    def _reference_to(self, column: str) -> str:
        """Return a pattern for a formula's reference to the column.

        Only the name's first word is matched, since formulas escape some of its punctuation.
        """
        table = re.escape(escape(self._root.get("displayName", "")))
        return rf"{table}\[[^<]*" + "".join(re.findall(r"\w+", column)[:1])


def _is_valid_name(text: str) -> bool:
    fits = bool(text.strip()) and len(text) <= LONGEST_NAME
    return fits and text.isprintable() and unescaped(text) == text
