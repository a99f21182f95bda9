"""The warnings about conflict copies that lie beside a book. They never quote an order."""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from pathlib import Path

from sheets_sync.base import limits
from sheets_sync.base.disk import canonical, same_location
from sheets_sync.base.problems import Problem, SyncError
from sheets_sync.base.text import fold
from sheets_sync.books.excel.book import ExcelBook
from sheets_sync.books.excel.files import similarly_named
from sheets_sync.books.links import is_link
from sheets_sync.forms import words
from sheets_sync.forms.form import KEYS, Cells
from sheets_sync.forms.rows import BookRows
from sheets_sync.intake.rows import book_rows
from sheets_sync.intake.stale_notices import cell_text
from sheets_sync.intake.stale_save import Merge
from sheets_sync.journal.file import path_of
from sheets_sync.journal.ledger import Ledger
from sheets_sync.locale import Joined, Wording, _
from sheets_sync.tabs.stamps import Stamps

UNREAD = _(
    "{file} was saved after {book}, and can't be read. If anybody has typed in it, type that into "
    "{book}, and keep to that file's format. Then delete the copy, or move it away."
)


def conflict_copies(stamps: Stamps, merge: Merge, ledger: Ledger) -> Iterator[tuple[str, Problem]]:
    """Yield the name of each copy that bears this book's campaign and owner, with its warning.

    Nothing is known of a file that can't be read, so it is taken for a copy if it is the newer.
    """
    owner, location = _owner(stamps, ledger), stamps.book.location
    for path in [] if is_link(location) else similarly_named(Path(location)):
        if any(same_location(at, str(canonical(path))) for at in ledger.order_books):
            continue
        try:
            copy = Stamps(ExcelBook(path))
            if copy.stamp and ledger.is_own(copy.stamp.campaign) and _owner(copy, ledger) == owner:
                rows = book_rows(copy.book, [*merge.rows.tabs], is_order_book=owner is not None)
                theirs = _filled(rows)
                ours = {*_filled(merge.rows), *_seen_since(copy.snapshot_number, merge, ledger)}
                only_there = [where for content, where in theirs.items() if content not in ours]
                yield path.name, _warning(path.name, only_there)
        except SyncError:
            if _is_newer(path, stamps, ledger):
                message = UNREAD.fill(file=path.name, book=Path(location).name)
                yield path.name, Problem("unread-copy", message)


def _is_newer(path: Path, stamps: Stamps, ledger: Ledger) -> bool:
    """Return whether the file is newer than the book or the last sync, or was at an earlier sync.

    Writing the warning makes the book the newer, so a warning that the book shows is kept up.
    """
    for older in Path(stamps.book.location), path_of(ledger.id):
        with suppress(OSError):
            if path.stat().st_mtime >= older.stat().st_mtime:
                return True
    tab = stamps.tabs.get(words.BRIEFING) or stamps.tabs.get(words.TO_DO)
    rows = stamps.own_cells(tab).values() if tab else ()
    return any(str(text).startswith(f"{path.name} ") for row in rows for text in row.values())


def _warning(file: str, only_there: list[Wording]) -> Problem:
    most = limits.CONFLICT_ROWS
    rows = Joined("; ", *only_there[:most], "…" if len(only_there) > most else None)
    message = _("{file} is a conflict copy with no rows of its own. It can be deleted.")
    if only_there:
        message = _(
            "{file} is a conflict copy, which is not read. These rows are only there: "
            "{rows}. Type them into the book, then delete the copy."
        )
    return Problem("conflict-copy", message.fill(file=file, rows=rows))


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
                whose = ", ".join(cell_text(cells, key) for key in KEYS if key in cells)
                where = _("{tab} row {row}", tab=source.title, row=source.row)
                rows[_content(form.tab.english, cells)] = Joined(" ", where, whose and f"({whose})")
    return rows
