"""The notices about old copies, saved over a book or beside it. They never quote an order."""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from pathlib import Path

from rules.slots import EVERY
from sheets_sync.base import limits
from sheets_sync.base.disk import canonical, same_location
from sheets_sync.base.problems import Place, Problem, SyncError
from sheets_sync.base.text import fold, shorten, tidy
from sheets_sync.books.excel.book import ExcelBook
from sheets_sync.books.excel.files import similarly_named
from sheets_sync.books.links import is_link
from sheets_sync.forms import words
from sheets_sync.forms.form import KEYS, Cells, Form
from sheets_sync.forms.rows import BookRows
from sheets_sync.intake.row_slots import value_in
from sheets_sync.intake.rows import book_rows
from sheets_sync.intake.stale_save import Merge, Mismatch
from sheets_sync.journal.file import path_of
from sheets_sync.journal.ledger import Ledger
from sheets_sync.locale import Joined, Phrase, Wording, _
from sheets_sync.tabs.stamps import Stamps

SHOWS_OTHER = _(
    "an old copy was saved over this ({whose}), and what was typed before that still counts"
    "{seen}. Type that here. To make what the cell shows count instead: clear it, sync, and "
    "type it again."
)
SHOWS_CLEARED = _(
    "an old copy brought back this row ({whose}), which had been cleared or replaced, so it does "
    "not count. To make it count: clear it, sync, and type it again."
)
GONE = _(
    "an old copy was saved without this row ({whose}), which still counts{seen}. Type it again, "
    "and you can then edit or clear it as usual."
)
UNCOUNTED = _(
    "a sync has seen this row ({whose}), but it is not in this copy, which is too old to be "
    "merged{seen}. Type it again if it should count."
)
LEFT = _(
    "a sync has seen this row ({whose}), but the book does not show it, so the new campaign is "
    "without it{seen}. Type it again if it should count."
)
OVERWRITTEN = _(
    "this was edited both in an old copy and since ({whose}). The old copy was saved last, so it "
    "counts, and the other is replaced{seen}."
)
UNREAD = _(
    "{file} was saved after {book}, and can't be read. If anybody has typed in it, type that into "
    "{book}, and keep to that file's format. Then delete the copy, or move it away."
)


def kept_notices(merge: Merge, round: int) -> Iterator[Problem]:
    """Yield a notice for each slot where an earlier row counts instead of what the book shows.

    It lasts until the cell is edited; for a row that is merely gone, until the next round is over.
    """
    for mismatch in merge.kept:
        if mismatch.in_book:
            yield _notice(SHOWS_OTHER if mismatch.remembered else SHOWS_CLEARED, mismatch)
        else:
            its_round = _round(mismatch.form, mismatch.remembered[0].cells)
            if its_round is None or its_round >= round - 1:
                yield _notice(GONE, mismatch)


def lost_notices(merge: Merge) -> Iterator[Problem]:
    """Yield a notice for each slot whose rows were seen, and count no more."""
    message = OVERWRITTEN if merge.is_stale else UNCOUNTED
    yield from (_notice(message, it) for it in merge.overwritten)
    yield from (_notice(LEFT, it) for it in merge.left)


def _notice(message: Phrase, mismatch: Mismatch) -> Problem:
    form, cells = mismatch.form, (mismatch.in_book or mismatch.remembered)[0].cells
    keys = [key for key in KEYS if key in form.column] or [form.columns[0].key]
    whose: list[Wording] = [_text(cells, key) for key in keys if key in cells]
    if (round := _round(form, cells)) is not None:
        whose[0] = Joined(" ", form.column["round"].word, round)
    rows = (_row_text(mismatch, part.cells, keys) for part in mismatch.remembered)
    seen = None if form.is_secret else Joined("; ", *rows)
    message = message.fill(whose=whose, seen=seen and str(seen) and Joined("", ": ", seen))
    return Problem("stale-save", message, _place(mismatch))


def _round(form: Form, cells: Cells) -> int | None:
    """Return the number of the row's round, however it was typed."""
    round = value_in(form, "round", cells)
    return round if isinstance(round, int) and round != EVERY else None


def _row_text(mismatch: Mismatch, cells: Cells, keys: list[str]) -> Wording:
    columns = (c for c in mismatch.form.columns if c.key in cells and c.key not in keys)
    return Joined(", ", *(Joined(" ", c.word, _text(cells, c.key)) for c in columns))


def _text(cells: Cells, column: str) -> str:
    return shorten(tidy(str(cells[column])))


def _place(mismatch: Mismatch) -> Place:
    """Return the first cell that differs; but not of a secret order, which that would betray."""
    if mismatch.form.is_secret or not (mismatch.in_book and mismatch.remembered):
        cells = (mismatch.in_book or mismatch.remembered)[0].cells
        return mismatch.source.place(next((c for c in cells if c not in KEYS), None))
    shown, seen = mismatch.in_book[0].cells, mismatch.remembered[0].cells
    differing = (c.key for c in mismatch.form.columns if shown.get(c.key) != seen.get(c.key))
    return mismatch.source.place(next(differing, None))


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
                whose = ", ".join(_text(cells, key) for key in KEYS if key in cells)
                where = _("{tab} row {row}", tab=source.title, row=source.row)
                rows[_content(form.tab.english, cells)] = Joined(" ", where, whose and f"({whose})")
    return rows
