"""Merging a stale save: in a shared folder, an old copy of a book can be saved over a newer one.

The snapshot number in the book says which snapshot the copy began from. What its owner has changed
since then counts. What he left alone gives way to what was seen last, until that cell is edited.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from sheets_sync.forms.form import Form
from sheets_sync.forms.rows import BookRows, Source, TabRows, TypedRow
from sheets_sync.intake.row_slots import Part, RowSlot, by_slot, content, parts_of, with_both_edits
from sheets_sync.journal.snapshots import KeptRows, RowsByTab, SeenRow, Snapshot, packed

Slots = dict[RowSlot, list[Part]]


class Mismatch(NamedTuple):
    """A slot in which the book shows other rows than were seen last."""

    form: Form
    source: Source  # of the row that the book shows, or of the one that is gone
    in_book: Sequence[Part]
    remembered: Sequence[Part]


class Merge(NamedTuple):
    """The result of merging a book with its earlier snapshots."""

    rows: BookRows  # the rows that count
    snapshot: Snapshot  # the latest snapshot, which may be of this very book
    kept: Sequence[Mismatch] = ()  # the slots where the rows that were seen last still count
    is_stale: bool = False  # this very save is an old copy that lacks something
    overwritten: Sequence[Mismatch] = ()  # the slots where this save replaces rows that were seen
    left: Sequence[Mismatch] = ()  # the slots whose rows that were seen a restart leaves behind

    def as_shown(self, book: BookRows) -> "Merge":
        """Return the merge for a restart, which takes just the rows that the `book` shows."""
        left = [it for it in (*self.kept, *self.overwritten) if it.remembered]
        return Merge(book, self.snapshot._replace(packed_kept=packed([])), left=left)


def merge(
    name: str,
    book: BookRows,
    number_found: int,
    fingerprint: str,
    earlier: Mapping[int, Snapshot],
    *,
    may_be_old: bool = False,
) -> Merge:
    """Merge a book with its `earlier` snapshots, which are keyed by their numbers.

    `number_found` is the snapshot number that is written in the book, or 0 if it has none.
    Such a book is taken as it is, unless it `may_be_old`, as one that needed a cure may.
    """
    number = max(*earlier, number_found) + 1 if earlier else number_found or 1
    base = _base(number_found, earlier) if earlier else None
    rows = _packed_rows(book, base)
    new = Snapshot(name, number, number_found, fingerprint, True, rows, packed([]))
    if not base:
        return Merge(book, new)
    latest = earlier[max(earlier)]
    kept = _kept_slots(book.tabs, latest)
    if latest.has_rows(rows):
        return _with_kept(book, kept, latest._replace(is_written=True))
    if number_found and base is latest and not kept:  # the usual case: the newest copy was edited
        return Merge(book, new)
    return _three_way_merge(book, new, base, earlier, may_be_old and not number_found)


def last_seen(forms: Sequence[Form], earlier: Mapping[int, Snapshot]) -> BookRows:
    """Return the rows that counted at the last sync, for when the book is out of reach."""
    if not earlier:
        return BookRows({form: [] for form in forms}, {})
    latest = earlier[max(earlier)]
    rows_by_tab = latest.rows
    tabs = {}
    for form in forms:
        parts = _parts(form, rows_by_tab.get(form.tab.english, []))
        rows = [TypedRow(_source_of_gone_row(form, str(form.tab), n), cells) for n, cells in parts]
        tabs[form] = [TabRows(rows)] if form.tab.english in rows_by_tab else []
    return _with_kept(BookRows(tabs, {}), _kept_slots(forms, latest), latest).rows


def _source_of_gone_row(form: Form, title: str, row: int) -> Source:
    return Source(form.tab, title, row, form.column_numbers, is_gone=True)


def _three_way_merge(
    book: BookRows, new: Snapshot, base: Snapshot, earlier: Mapping[int, Snapshot], is_undated: bool
) -> Merge:
    """Compare each slot as it is `now`, as it `was` in the base, and as it was seen `last`.

    An undated copy may have begun from any snapshot, so only what none of them has is an edit.
    """
    latest, forms = earlier[max(earlier)], list(book.tabs)
    now, was, last = (_slots(forms, snapshot) for snapshot in (new, base, latest))
    # These are the snapshots of other saves that began from the same base.
    siblings = [s for s in earlier.values() if s.number_found == base.number < s.number]
    is_resaved = any(sibling.fingerprint == new.fingerprint for sibling in siblings)
    edited = set() if is_resaved else _edited(now, was, [_slots(forms, s) for s in siblings])
    counted = last | _kept_slots(forms, latest)
    edited_since = set(_differing(last, was))
    kept: Slots = {}
    overwritten: Slots = {}
    there = {slot.without_subject for slot in now}
    if is_undated:
        edited.intersection_update(*(_differing(now, _slots(forms, s)) for s in earlier.values()))
    for slot in _differing(now, counted):
        is_lost = not new.number_found and slot.without_subject not in there
        ours, theirs = now.get(slot, []), counted.get(slot, [])
        adds_up = slot.form.rows_add_up and (ours or slot in edited_since)
        began_as = [] if is_undated else was.get(slot, [])
        both = with_both_edits(began_as, ours, theirs) if adds_up else ours
        if slot not in edited or (is_undated and is_lost):
            kept[slot] = theirs
        elif content(both) != content(ours):
            kept[slot] = both
        elif theirs and (is_lost or slot in edited_since):
            overwritten[slot] = theirs
    differs = overwritten or not kept.keys().isdisjoint(_differing(now, last))
    merged = _with_kept(book, kept, new._replace(packed_kept=_packed_kept(kept)))
    is_stale = base is not latest and bool(differs)
    return merged._replace(is_stale=is_stale, overwritten=list(_mismatches(book, overwritten)))


def _base(number_found: int, earlier: Mapping[int, Snapshot]) -> Snapshot:
    """Return the snapshot that the book began from: the latest, if the book has no number."""
    latest = earlier[max(earlier)]
    if not number_found or (number_found == latest.number_found and not latest.is_written):
        return latest
    return next((it for it in earlier.values() if it.number >= number_found), latest)


def _packed_rows(book: BookRows, base: Snapshot | None) -> bytes:
    """Pack the book's rows for a snapshot. A missing or unreadable tab keeps those of `base`."""
    shown: RowsByTab = {}
    unread = [f for f, tabs in book.tabs.items() if not tabs or any(tab.problems for tab in tabs)]
    before = base.rows if base and unread else {}
    for form in book.tabs:
        rows = [SeenRow.of(source.row, cells) for source, cells in book.rows(form)]
        if book.tabs[form] or form.tab.english in before:  # so a tab that never was is known
            shown[form.tab.english] = before.get(form.tab.english, []) if form in unread else rows
    return packed(shown)


def _edited(now: Slots, was: Slots, siblings: Sequence[Slots]) -> set[RowSlot]:
    """Return the slots that the copy's owner changed.

    He may have opened it after somebody's save and before the next sync. So an edit that a sibling
    snapshot has already is not his, unless it is the only one, since a save implies an edit.
    """
    changed = _differing(now, was)
    his_own = set(changed).intersection(*(_differing(now, sibling) for sibling in siblings))
    return set(changed) if len(changed) == 1 else his_own


def _differing(one: Slots, other: Slots) -> list[RowSlot]:
    return [s for s in one | other if content(one.get(s, [])) != content(other.get(s, []))]


def _slots(forms: Iterable[Form], snapshot: Snapshot) -> Slots:
    shown, slots = snapshot.rows, Slots()
    for form in forms:
        slots |= by_slot(form, _parts(form, shown.get(form.tab.english, [])))
    return slots


def _kept_slots(forms: Iterable[Form], snapshot: Snapshot) -> Slots:
    named = {form.tab.english: form for form in forms}
    stored = ((named[it.tab], it) for it in snapshot.kept if it.tab in named)
    return {RowSlot(form, it.slot): _parts(form, it.rows) for form, it in stored}


def _parts(form: Form, rows: Iterable[SeenRow]) -> list[Part]:
    # Until the start, the game and its columns may change.
    return [Part(r.number, {c: v for c, v in r.values.items() if c in form.column}) for r in rows]


def _packed_kept(kept: Slots) -> bytes:
    seen = {slot: [SeenRow.of(*part) for part in parts] for slot, parts in kept.items()}
    return packed([KeptRows(form.tab.english, keys, rows) for (form, keys), rows in seen.items()])


def _with_kept(book: BookRows, kept: Slots, snapshot: Snapshot) -> Merge:
    """Put the kept rows in place of those of the book that give way."""
    tabs, mismatches = dict(book.tabs), list(_mismatches(book, kept))
    for form in {slot.form for slot in kept}:
        own = (it for it in mismatches if it.form is form)
        rows = [TypedRow(it.source, part.cells) for it in own for part in it.remembered]
        for row in book.rows(form):
            parts = dict(parts_of(form, row.cells))
            standing = [it for slot, it in parts.items() if slot not in kept]
            is_whole = len(standing) == len(parts)
            rows += [row] if is_whole else [TypedRow(row.source, it) for it in standing]
        rows.sort(key=lambda row: row.source.row)
        first, *others = [tab._replace(rows=[]) for tab in tabs[form]] or [TabRows([])]
        is_unreadable = any(tab.problems for tab in tabs[form])
        tabs[form] = [first if is_unreadable else first._replace(rows=rows), *others]
    return Merge(book._replace(tabs=tabs), snapshot, mismatches)


def _mismatches(book: BookRows, seen: Slots) -> Iterator[Mismatch]:
    for form in dict.fromkeys(slot.form for slot in seen):
        rows = list(book.rows(form))
        shown = by_slot(form, enumerate(row.cells for row in rows))
        title = rows[0].source.title if rows else str(form.tab)
        for slot, parts in seen.items():
            if there := shown.get(slot):
                yield Mismatch(form, rows[there[0].row].source, there, parts)
            elif slot.form is form and parts:
                yield Mismatch(form, _source_of_gone_row(form, title, parts[0].row), [], parts)
