"""The notices about an old copy that was saved over a book. They never quote an order."""

from collections.abc import Iterator

from rules.slots import EVERY
from sheets_sync.base.problems import Place, Problem
from sheets_sync.base.text import shorten, tidy
from sheets_sync.forms.form import KEYS, Cells, Form
from sheets_sync.intake.row_slots import value_in
from sheets_sync.intake.stale_save import Merge, Mismatch
from sheets_sync.locale import Joined, Phrase, Wording, _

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
    whose: list[Wording] = [cell_text(cells, key) for key in keys if key in cells]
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
    return Joined(", ", *(Joined(" ", c.word, cell_text(cells, c.key)) for c in columns))


def cell_text(cells: Cells, column: str) -> str:
    return shorten(tidy(str(cells[column])))


def _place(mismatch: Mismatch) -> Place:
    """Return the first cell that differs; but not of a secret order, which that would betray."""
    if mismatch.form.is_secret or not (mismatch.in_book and mismatch.remembered):
        cells = (mismatch.in_book or mismatch.remembered)[0].cells
        return mismatch.source.place(next((c for c in cells if c not in KEYS), None))
    shown, seen = mismatch.in_book[0].cells, mismatch.remembered[0].cells
    differing = (c.key for c in mismatch.form.columns if shown.get(c.key) != seen.get(c.key))
    return mismatch.source.place(next(differing, None))
