"""Find, read, add and replace the tabs of a workbook."""

import re
from collections.abc import Sequence
from datetime import datetime
from functools import cached_property
from html import escape
from itertools import count, islice
from posixpath import dirname, join

from sheets_sync.base.limits import CELLS
from sheets_sync.books.book import Grid, Rows, UnreadableCell, is_ours, within_limits
from sheets_sync.books.excel import cells, styles
from sheets_sync.books.excel.package import RELATIONS, Package, add, parse, section, serialise, tag
from sheets_sync.books.excel.tables import Table
from sheets_sync.books.excel.worksheet import Worksheet
from sheets_sync.layout.page import Area, Page

ORDER = (
    *("fileVersion", "fileSharing", "workbookPr", "workbookProtection", "bookViews", "sheets"),
    *("functionGroups", "externalReferences", "definedNames", "calcPr"),
)
LINK = f"{{{RELATIONS}}}id"


class StrictWorkbook(Exception):
    """The workbook is in Strict Open XML, which uses other namespaces and is not supported."""


class Workbook:
    def __init__(self, data: bytes) -> None:
        self._package = Package(data)
        self._part = self._package.find("", "officeDocument") or ""
        self._root = self._package.xml(self._part)
        if "purl.oclc.org" in str(self._root.tag):
            raise StrictWorkbook
        if self._root.tag != tag("workbook"):
            raise ValueError("another kind of document")
        self._sheets = section(self._root, "sheets", ORDER)
        self._tabs = {tab.get("name", ""): tab for tab in self._sheets.iterchildren(tag("sheet"))}
        self.titles = list(self._tabs)
        self._links = self._package.related(self._part)
        self._styles_part = self._package.find(self._part, "styles")
        found = self._styles_part or styles.PART
        self._styles = self._package.xml(found) if found in self._package else parse(styles.EMPTY)

    def rows(self, title: str, merges: list[Area]) -> Rows:
        kind, part = self._links[self._tabs[title].get(LINK, "")]
        if kind != "worksheet":
            return iter([(1, {1: UnreadableCell.CHART})])
        return self._reader.rows(self._package.open(part), merges)

    def grid(self, title: str, most_rows: int) -> Grid:
        grid = Grid(title)
        grid.rows = dict(within_limits(title, self.rows(title, grid.merges), most_rows))
        grid.totals = [table.totals for table in self._tables(title) if table.totals]
        return grid

    def columns_with_formulas(self, title: str) -> set[int]:
        rows = cells.elements(cells.filled_xml(self._package.open(self._part_of(title))), cells.ROW)
        found = (it for row in rows for it in cells.cells_by_column(row))
        return {column for column, cell in found if cell.find(cells.FORMULA) is not None}

    def with_pages(self, pages: Sequence[Page], is_new: bool) -> bytes | None:
        """Return the workbook's bytes with these pages in it, or None if it shows them already.

        A new workbook has to begin with an empty tab, which is dropped here.
        """
        if is_new:
            for title in self.titles:
                self._package.remove(self._part, self._part_of(title))
                self._sheets.remove(self._tabs.pop(title))
        style_table = styles.Styles(self._styles)
        changed = [self._put(page, style_table) for page in pages]
        if not any(changed):
            return None
        if style_table.changed or self._styles_part != styles.PART:
            self._package.put_only(self._part, "styles", styles.PART, serialise(self._styles))
        # Members' formulas may read our tabs, so they must be calculated again.
        section(self._root, "calcPr", ORDER).set("fullCalcOnLoad", "1")
        self._package.put(self._part, serialise(self._root))
        return self._package.to_bytes()

    def _put(self, page: Page, style_table: styles.Styles) -> bool:
        """Add or update the page's tab. Return whether anything changed."""
        if page.replaces is None:
            names = (join(dirname(self._part), f"worksheets/sheet{n}.xml") for n in count(1))
            part = next(name for name in names if name not in self._package)
            link = self._package.register(self._part, "worksheet", part)
            number = 1 + max((int(tab.get("sheetId", 0)) for tab in self._sheets), default=0)
            add(self._sheets, "sheet", name=page.title, sheetId=number).set(LINK, link)
            self._package.put(part, Worksheet(page, style_table, None).to_xml())
            return True

        # A new title would break members' formulas and charts, which are not ours to rewrite.
        title = page.replaces
        renamed = page.title != title and not self._is_referred_to(title)
        if renamed:
            self._tabs[title].set("name", page.title)
        part = self._part_of(title)
        tables = [table for table in self._tables(title) if is_ours(table.area, page)]

        def cuts_a_table(merge: Area) -> bool:
            return any(merge.overlaps(table.area) for table in tables)

        merges_cut_a_table = bool(tables) and any(map(cuts_a_table, self.grid(title, CELLS).merges))
        page = page.without_merges(cuts_a_table)
        old = b"".join(cells.bounded(cells.filled_xml(self._package.open(part))))
        if len(old) > CELLS * len("<c><v>1</v></c>"):
            self.grid(title, CELLS)  # which refuses too many cells, before they are parsed whole
        sheet = Worksheet(page, style_table, old)
        xml = sheet.to_xml()
        rewritten = xml != old and (
            sheet.overwrites_formula or merges_cut_a_table or not self._shows(title, page)
        )
        if rewritten:
            self._package.put(part, xml)
        if sheet.overwrites_formula and (chain := self._package.find(self._part, "calcChain")):
            self._package.remove(self._part, chain)
        fitted = [table.fit(page, self.rows(title, []), self._has_match) for table in tables]
        return renamed or rewritten or any(fitted)

    def _tables(self, title: str) -> list[Table]:
        names = self._package.parts(self._part_of(title), "table")
        return [Table(self._package, name) for name in names if name in self._package]

    def _shows(self, title: str, page: Page) -> bool:
        """Return whether the tab has the page's values, whichever program last saved its XML."""
        for _number, top in islice(self.rows(title, []), 1):
            if any(top.get(n) != cell.value for n, cell in enumerate(page.rows[0], start=1)):
                return False  # the usual case, since the stamp in the first row has changed
        return self.grid(title, CELLS).shows(page)

    def _is_referred_to(self, title: str) -> bool:
        name = re.escape(escape(title, quote=False))
        return self._has_match(f'{name}(?:\'|&apos;)?![$A-Z0-9]|sheet="{name}"')

    def _has_match(self, pattern: str) -> bool:
        reference = re.compile(pattern.encode())
        parts = (part for part in self._package if part.endswith(".xml"))
        chunks = (chunk for part in parts for chunk in cells.filled_xml(self._package.open(part)))
        return any(map(reference.search, chunks))

    def _part_of(self, title: str) -> str:
        return self._links[self._tabs[title].get(LINK, "")][1]

    @cached_property
    def _reader(self) -> cells.CellReader:
        part = self._package.find(self._part, "sharedStrings")
        strings = cells.shared_strings(self._package.open(part)) if part else []
        properties = self._root.find(tag("workbookPr"))
        from_1904 = properties is not None and properties.get("date1904") in ("1", "true")
        epoch = datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 30)
        return cells.CellReader(strings, styles.date_styles(self._styles), epoch)
