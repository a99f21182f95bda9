"""Rows that a file-sharing service has put into a conflict copy instead of the book."""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from pathlib import PurePath

from sheets_sync.base import limits
from sheets_sync.base.paths import same_location
from sheets_sync.base.problems import Problem, SyncError
from sheets_sync.base.text import fold, shorten, tidy
from sheets_sync.forms.form import KEYS, Cells
from sheets_sync.forms.rows import BookRows
from sheets_sync.intake.rows import book_rows
from sheets_sync.intake.stale_save import Merge
from sheets_sync.journal.ledger import Ledger
from sheets_sync.locale import Joined, Wording, _
from sheets_sync.tabs.stamps import Stamps


def conflict_copies(stamps: Stamps, merge: Merge, ledger: Ledger) -> Iterator[tuple[str, Problem]]:
    """Yield the name of each copy that bears this book's campaign and owner, with its warning."""
    owner = _owner(stamps, ledger)
    for book in stamps.book.conflict_copies():
        with suppress(SyncError):
            copy = Stamps(book)
            if not copy.stamp or not ledger.is_own(copy.stamp.campaign):
                continue
            is_order_book = any(same_location(at, book.location) for at in ledger.order_books)
            if not is_order_book and _owner(copy, ledger) == owner:
                rows = book_rows(book, [*merge.rows.tabs], is_order_book=owner is not None)
                theirs = _filled(rows)
                ours = {*_filled(merge.rows), *_seen_since(copy.snapshot_number, merge, ledger)}
                only_there = [where for content, where in theirs.items() if content not in ours]
                file = PurePath(book.location).name
                yield file, _warning(file, only_there)


def _warning(file: str, only_there: list[Wording]) -> Problem:
    most = limits.CONFLICT_ROWS
    rows = Joined("; ", *only_there[:most], "…" if len(only_there) > most else None)
    message = _("{file} is a conflict copy with no rows of its own. It can be deleted.")
    if only_there:
        message = _(
            "{file} is a conflict copy, which is not read. These rows are only there: "
            "{rows}. Type them into the book, then delete the copy."
        )
    return Problem("conflict-copy", message.fill({"file": file, "rows": rows}))


def _owner(stamps: Stamps, ledger: Ledger) -> int | str | None:
    return stamps.owner and (ledger.names.number(stamps.owner) or stamps.owner)


def _seen_since(first: int | None, merge: Merge, ledger: Ledger) -> Iterator[Hashable]:
    """Yield the rows of the snapshots from `first` on: if replaced since, they aren't missing."""
    for number, snapshot in ledger.snapshots.get(merge.snapshot.book, {}).items():
        if first and number >= first:
            for tab, rows in snapshot.rows.items():
                yield from (_content(tab, row.values) for row in rows)


def _content(tab: str, cells: Cells) -> Hashable:
    return tab, frozenset((column, fold(str(value))) for column, value in cells.items())


def _filled(book: BookRows) -> dict[Hashable, Wording]:
    """Return where each filled row is, by its content."""
    rows: dict[Hashable, Wording] = {}
    for form in book.tabs:
        for source, cells in book.rows(form):
            if cells.keys() - set(KEYS):
                whose = ", ".join(shorten(tidy(str(cells[key]))) for key in KEYS if key in cells)
                where = _("{tab} row {row}", tab=source.title, row=source.row)
                rows[_content(form.tab.english, cells)] = Joined(" ", where, whose and f"({whose})")
    return rows
