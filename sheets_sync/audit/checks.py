"""Checking a campaign's dice and tabs against the Log in its book, as any player may.

Another version may have written the tabs, so other wording or another layout is no difference.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from rules.dice import Die, keyed_die
from rules.slots import ROLL, entry_in
from sheets_sync.audit.log_reader import BookLog, compare, read_log
from sheets_sync.base.home import digest
from sheets_sync.base.problems import Place, Problem
from sheets_sync.base.text import any_of, key, shorten
from sheets_sync.books.book import Book, Row, cell_name
from sheets_sync.campaign import describe
from sheets_sync.campaign.views.view import View
from sheets_sync.forms import words
from sheets_sync.forms.common import DICE_SEED
from sheets_sync.forms.kinds import Choice
from sheets_sync.journal.ledger import Ledger
from sheets_sync.journal.records import SecretShown
from sheets_sync.layout.page import Page
from sheets_sync.locale import Phrase, Showable, Word, Wording, _, show
from sheets_sync.tabs.results import result_pages, trend_columns
from sheets_sync.tabs.stamps import Stamps

DIFFERS = _("it shows '{shown}', but the records give '{due}'.")
MOST_CELLS = 8  # named on one tab
Cells = dict[int, Row]  # of the tool's own columns, by row


@dataclass
class Audit:
    records: int  # how many were replayed
    faults: list[Problem]
    dice_checked: int = 0
    dice_secret: int = 0  # how many were rolled from a secret that is not yet shown
    reworded: list[str] = field(default_factory=list)  # tabs whose facts agree, but not their words
    differences: list[Wording] = field(default_factory=list)


class Difference(NamedTuple):
    at: tuple[int, int] | None  # None for a row that is not there
    shown: str
    due: str


class FactTable(NamedTuple):
    """The facts that a table must state. Its first two columns identify a row."""

    headings: Sequence[Showable]
    rows: Sequence[Sequence[Showable]]  # a Phrase among them is not compared


def audit(book: Book) -> Audit:
    log = read_log(book)
    found = Audit(len(log.places), list(log.faults))
    if log.view:
        _check_dice(log, found)
        _check_tabs(book, log, log.view, found)
        found.differences = compare(book, log).differences
    return found


def _check_dice(log: BookLog, found: Audit) -> None:
    """Check each die against the seed or secret in force when it was rolled."""
    lines = log.ledger.log
    shown_secrets = (line.record for line in lines if isinstance(line.record, SecretShown))
    secrets = {digest(record.secret): record.secret for record in shown_secrets}
    then = Ledger()
    for number, (line, place) in enumerate(zip(lines, log.places, strict=True)):
        then.apply(line)
        if isinstance(line.record, SecretShown) and digest(line.record.secret) != then.commitment:
            message = _("this is not the secret whose hash was shown before.")
            found.faults.append(Problem("wrong-secret", message, place))
        if not (entry := then.settlements.get(number)) or entry.slot.step != ROLL:
            continue
        secret = then.settings[DICE_SEED] or secrets.get(then.commitment or "")
        if secret is None:
            found.dice_secret += 1
            continue
        found.dice_checked += 1
        shown, due = entry_in(entry.settled.answer, Die).value, keyed_die(secret, entry.slot)
        if shown != due:
            message = _("{die} shows {shown}, but the secret gives {due}.", shown=shown, due=due)
            die = describe.slot_title(log.ledger, entry.slot)
            found.faults.append(Problem("wrong-die", message.fill({"die": die}), place))


def _check_tabs(book: Book, log: BookLog, view: View, found: Audit) -> None:
    stamps, tables = Stamps(book), _fact_tables(view)
    kinds = (column.kind for form in log.ledger.game.forms for column in form.columns)
    choices = (choice for kind in kinds if isinstance(kind, Choice) for choice in kind.choices)
    names = [*log.ledger.names.playing.values(), *map(show, choices)]
    for page in result_pages(view):
        if not (tab := stamps.tabs.get(page.tab)):
            message = _(
                "this tab is missing, or its first row is wiped. The GM's next sync brings it back."
            )
            found.faults.append(Problem("missing-tab", message, Place(page.tab, page.title)))
        elif page.tab is not words.LOG or not log.faults:  # else a flood would hide the fault
            cells = _without_disputes(stamps.own_cells(tab))
            page = page.narrowed(tab.width - 1) if page.narrowed else page
            layouts = ([*_table_differences(it, page, cells)] for it in tables.get(page.tab, ()))
            nearest = min(layouts, key=len, default=[])
            wrong = [*nearest, *_sentence_differences(page, cells, names)]
            first_in_each = {d.at or d.due: d for d in reversed(wrong)}
            for at, shown, due in islice(reversed(first_in_each.values()), MOST_CELLS):
                message = DIFFERS.fill({"shown": shorten(shown, 120), "due": shorten(due, 120)})
                place = Place(page.tab, tab.title, at and cell_name(*at))
                found.faults.append(Problem("cell-differs", message, place))
            texts = {value for row in cells.values() for value in row.values()}
            if not wrong and texts != set(page.values().values()):
                found.reworded.append(tab.title)


def _without_disputes(cells: Cells) -> Cells:
    """Leave out the rows about disputes, which are not settled, and so are not on the Log."""
    title, rows = f"{words.DISPUTE}\n", cells.items()
    return {n: row for n, row in rows if not any(str(it).startswith(title) for it in row.values())}


def _fact_tables(view: View) -> dict[Word, list[FactTable]]:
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


def _table_differences(table: FactTable, page: Page, cells: Cells) -> Iterator[Difference]:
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


def _sentence_differences(page: Page, cells: Cells, names: Iterable[str]) -> Iterator[Difference]:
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
