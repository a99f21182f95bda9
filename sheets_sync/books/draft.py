"""A Draft lets pages that are not written yet be read as if they were the tabs of a book."""

from collections.abc import Sequence

from sheets_sync.base import limits
from sheets_sync.books.book import Grid
from sheets_sync.layout.page import Page


class Draft:
    def __init__(self, pages: Sequence[Page]) -> None:
        self._pages = {page.title: page for page in pages}
        self.titles = list(self._pages)

    def grid(self, title: str, most_rows: int = limits.CELLS) -> Grid:
        grid = Grid(title)
        for (row, column), value in self._pages[title].values().items():
            grid.rows.setdefault(row, {})[column] = value
        return grid
