"""A GoogleBook is a Google Sheet as a Book. A write is all or nothing."""

import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress

from sheets_sync.base import limits
from sheets_sync.base.problems import ignoring
from sheets_sync.base.text import key
from sheets_sync.books import links
from sheets_sync.books.book import BookChanged, Grid, Row, Rows, UnreadableCell, within_limits
from sheets_sync.books.google import updates
from sheets_sync.books.google.client import Client, InvalidRequest, Request
from sheets_sync.books.google.sign_in import OWN_FILES
from sheets_sync.layout.page import Page


class GoogleBook:
    fingerprint = ""  # there is no file, so nobody can save a stale copy over the sheet
    _empty_tab: int | None = None  # the id of the tab that a new sheet came with, to be deleted

    def __init__(
        self, client: Client, sheet: str, wanted: Sequence[str], expected: Sequence[str] = ()
    ) -> None:
        """Fetch the sheet, with the cells of only those tabs that have a `wanted` name.

        That takes two reads. If it has all the `expected` tabs, one read fetches just their cells.
        """
        self.client, self.sheet, self._wanted = client, sheet, set(map(key, wanted))
        self.location = links.link_to(sheet)
        self._is_whole, self.titles = False, list(expected)
        self._tabs = {title: updates.Tab({"title": title}) for title in expected}
        try:
            if expected:
                self._fetch_cells(self.titles)
            else:
                self._fetch({})
        except InvalidRequest:  # a tab is not there, or went between the two reads
            self._fetch({})

    def read_whole(self) -> bool:
        if self._is_whole:
            return False
        self._fetch({title: tab.grid.rows for title, tab in self._tabs.items()})
        return True

    def rows(self, title: str) -> Rows:
        return iter(self._tabs[title].grid.rows.items())

    def grid(self, title: str, most_rows: int = limits.CELLS) -> Grid:
        rows = dict(within_limits(title, self.rows(title), most_rows))
        return Grid(title, rows, self._tabs[title].grid.merges)

    def columns_with_formulas(self, title: str) -> set[int]:
        [found] = self.client.values(self.sheet, [title], "FORMULA")["valueRanges"]
        rows = found.get("values", [])
        return {n for row in rows for n, it in enumerate(row, start=1) if str(it).startswith("=")}

    def check_writable(self) -> None:
        """Do nothing, since Google refuses only when a write is tried."""

    def lay_out(self, pages: Sequence[Page], *, is_ours: bool = True) -> None:
        """Add these tabs, some of which an earlier try may have written.

        If the tool has made the sheet, the empty tab that it came with is deleted.
        """
        for page in pages:
            page.replaces = page.title if page.title in self.titles else None
        is_fresh = is_ours and len(self.titles) == 1 and not any(page.replaces for page in pages)
        self._empty_tab = self._tabs[self.titles[0]].id if is_fresh else None
        self.write(pages)

    def write(self, pages: Sequence[Page]) -> bool:
        same = (it.replaces == it.title and self._tabs[it.title].grid.shows(it) for it in pages)
        if not self._is_whole and all(same):
            return False
        self.read_whole()
        taken = {tab.id for tab in self._tabs.values()}
        ids = [self._tabs[it.replaces].id if it.replaces else _new_id(it, taken) for it in pages]
        try:
            return self._write(pages, ids)
        except InvalidRequest:
            # Either the sheet has changed, or a write landed unanswered and was sent again.
            # Tabs are known by their ids, so the same pages can be compared with it afresh.
            self._fetch({})
        titles = {tab.id: title for title, tab in self._tabs.items()}
        for page, id in zip(pages, ids, strict=True):
            if titles.get(id) not in (page.replaces, page.title):
                raise BookChanged
        self._write(pages, ids)
        return True

    def delete(self, title: str) -> None:
        with suppress(InvalidRequest):  # it is gone already
            self.client.update(self.sheet, [{"deleteSheet": {"sheetId": self._tabs[title].id}}])

    def _editor(self) -> str | None:
        """Return the caller's address, unless his sign-in or his project leaves Drive out."""
        with ignoring("google-api-off", "google-wrong-key"):
            return None if self.client.account.lacks(OWN_FILES) else self.client.address()
        return None

    def _write(self, pages: Sequence[Page], ids: Sequence[int]) -> bool:
        by_id = {tab.id: tab for tab in self._tabs.values()}
        # In a sheet fresh from Google, our tabs go before its one empty tab.
        index = len(by_id) if len(by_id) > 1 or any(page.replaces for page in pages) else 0
        groups: list[list[Request]] = []
        dropdowns: list[Request] = []
        by_title = {title: tab.id for title, tab in self._tabs.items()}
        by_title |= {page.title: id for page, id in zip(pages, ids, strict=True)}
        for page, id in zip(pages, ids, strict=True):
            if tab := by_id.get(id):
                group = []
            else:
                tab, adding = updates.new_tab(page, id, index)
                group, index = [adding], index + 1
            if page.is_written or id not in by_id:  # never overwrite a tab that people fill
                group += updates.update_tab(tab, page, self._editor, by_title)
            groups.append(group)
            dropdowns += [tab.check(area, check) for area, check in page.checks]
        # Dropdowns go after all the tabs that may feed them, and before a Log that may not fit.
        groups.insert(max((n for n, p in enumerate(pages, 1) if p.checks), default=0), dropdowns)
        if self._empty_tab in by_id:
            groups[0].append({"deleteSheet": {"sheetId": self._empty_tab}})
        batches = list(updates.batches(groups))
        for batch in batches:
            self.client.update(self.sheet, batch)
        return bool(batches)

    def _fetch(self, known: Mapping[str, dict[int, Row]]) -> None:
        """Fetch the layout, and the cells of the wanted tabs whose rows are not `known`."""
        tabs = (updates.Tab(**it) for it in self.client.metadata(self.sheet).get("sheets", []))
        self._tabs = {tab.grid.title: tab for tab in tabs}
        self._is_whole, self.titles = True, list(self._tabs)
        for title, tab in self._tabs.items():
            tab.grid.rows = known.get(title, {}) if tab.rows else {1: {1: UnreadableCell.CHART}}
        wanted = [t for t, tab in self._tabs.items() if key(t) in self._wanted and tab.rows]
        self._fetch_cells([title for title in wanted if title not in known])

    def _fetch_cells(self, titles: list[str]) -> None:
        ranges = self.client.values(self.sheet, titles)["valueRanges"] if titles else []
        for title, found in zip(titles, ranges, strict=True):
            for number, cells in enumerate(found.get("values", []), start=1):
                if row := {n: it for n, it in enumerate(cells, start=1) if it not in ("", None)}:
                    self._tabs[title].grid.rows[number] = row


def _new_id(page: Page, taken: set[int]) -> int:
    id = zlib.crc32(page.title.encode()) >> 2
    while id in taken:
        id += 1
    taken.add(id)
    return id
