"""Opening a book of either kind."""

from pathlib import Path

from sheets_sync.books import links
from sheets_sync.books.book import Book
from sheets_sync.books.excel.book import ExcelBook


class Shelf:
    def __init__(self, *, ignore_lock: bool = False) -> None:
        self._ignore_lock = ignore_lock

    def open(self, address: str, *, create: bool = False) -> Book:
        return ExcelBook(Path(address).expanduser(), create=create, ignore_lock=self._ignore_lock)


def location_of(address: str) -> str:
    """The one spelling of a book's address."""
    if links.is_link(address):
        return links.link_to(links.sheet_id(address))
    return str(Path(address).expanduser().resolve())
