"""Finding where the written tabs state other facts than a view does.

Another version may have written them, so other wording or another layout is no difference.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from sheets_sync.base.text import any_of, key
from sheets_sync.books.book import Row
from sheets_sync.campaign.views.view import View
from sheets_sync.forms import words
from sheets_sync.layout.page import Page
from sheets_sync.locale import Phrase, Showable, Word, show
from sheets_sync.tabs.standings import trend_columns

Cells = dict[int, Row]  # of the tool's own columns, by row


class Difference(NamedTuple):
    at: tuple[int, int] | None  # None for a row that is not there
    shown: str
    due: str


class FactTable(NamedTuple):
    """The facts that a table must state. Its first two columns identify a row."""

    headings: Sequence[Showable]
    rows: Sequence[Sequence[Showable]]  # a Phrase among them is not compared


def fact_tables(view: View) -> dict[Word, list[FactTable]]:
    """Return each tab's table, in every layout that a release has written it in."""
    standings, chronicle = view.position.standings, view.position.chronicle
    # The extras include those of earlier releases. Each is compared only where the tab has it.
    columns, extras = standings.columns, [*standings.players[0].extras]
    trends = trend_columns(view.position)
    headings: list[Showable] = [words.PLAYER, words.SIDE, words.PLACE, *columns.values(), *extras]
    headings += [trend.heading for trend in trends]
    players = [
        [s.player, s.side, s.place, *map(s.figures.get, columns), *map(s.extras.get, extras)]
        + [trend.values.get(s.player) for trend in trends]
        for s in standings.players
    ]
    blanks = [None] * (len(extras) + len(trends))
    scores = {
        s.side: [*(s.score if name == standings.total else None for name in columns), *blanks]
        for s in standings.sides
    }
    under_player = [(side, None, None, *figures) for side, figures in scores.items()]
    under_side = [(None, side, None, *figures) for side, figures in scores.items()]
    return {
        words.STANDINGS: [FactTable(headings, [*players, *s]) for s in (under_player, under_side)],
        words.CHRONICLE: [FactTable([column[0] for column in chronicle.columns], chronicle.rows)],
    }


def table_differences(layouts: Iterable[FactTable], page: Page, cells: Cells) -> list[Difference]:
    """Return the tab's differences from the layout that it is nearest to."""
    return min((list(_differences(table, page, cells)) for table in layouts), key=len, default=[])


def _differences(table: FactTable, page: Page, cells: Cells) -> Iterator[Difference]:
    """Match the rows by their first two columns, and the rest in order. Yield what differs."""
    columns = [_column_of(heading, page, cells.get(1, {})) for heading in table.headings]
    rows = {n: row for n, row in cells.items() if n > 1 and len(row) > 1}  # a note is one cell
    by_owner = {tuple(str(row.get(c or 0, "")) for c in columns[:2]): n for n, row in rows.items()}
    matches = [by_owner.pop(tuple(map(show, due[:2])), None) for due in table.rows]
    spare = iter(sorted(rows.keys() - matches))
    for due, match in zip(table.rows, matches, strict=True):
        facts = [(column, fact) for column, fact in zip(columns, due, strict=True) if column]
        if (number := match or next(spare, None)) is None:
            yield Difference(None, "", show([fact for _column, fact in facts if show(fact)]))
            continue
        for column, fact in facts:
            shown = str(rows[number].get(column, ""))
            if not isinstance(fact, Phrase) and shown != show(fact):
                yield Difference((number, column), shown, show(fact))
    for number in spare:
        yield Difference((number, min(rows[number])), show([*map(str, rows[number].values())]), "")


def _column_of(heading: Showable, page: Page, top: Row) -> int | None:
    """Find a column by its heading, or else in its usual place, unless another of ours is there."""
    names = heading.spellings if isinstance(heading, Word) else [show(heading)]
    if found := [n for n, text in top.items() if key(str(text)) in map(key, names)]:
        return found[0]
    usual = [cell.value for cell in page.rows[0]]
    if show(heading) not in usual:  # an optional one, for which the tab has no room
        return None
    place = usual.index(show(heading)) + 1
    return None if place in top and top[place] in (*usual, *map(show, page.former)) else place


def sentence_differences(page: Page, cells: Cells, names: Iterable[str]) -> Iterator[Difference]:
    """Yield each sentence that reads as an expected one does, but for its numbers and `names`."""
    facts = re.compile(rf"{any_of(names)}|[-+]?\d+")
    shown = [((n, c), part) for n, row in cells.items() for c in row for part in _parts(row[c])]
    values = page.values()
    due = Counter(part for value in values.values() for part in _parts(value))
    there = Counter(part for _at, part in shown)
    missing, surplus = {facts.sub("#", part): part for part in due - there}, there - due
    for at, part in shown:
        is_misplaced = part in surplus and part not in _parts(values.get(at))
        if is_misplaced and (meant := missing.get(form := facts.sub("#", part))):
            here = (it for it in _parts(values.get(at)) if facts.sub("#", it) == form)
            yield Difference(at, part, next((it for it in here if it not in there), meant))


def _parts(value: object) -> list[str]:
    """Return a cell's whole text, and each of its lines."""
    return list(dict.fromkeys([value, *value.splitlines()])) if isinstance(value, str) else []
