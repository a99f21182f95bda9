"""Checking a campaign from its book alone, as any player may."""

from dataclasses import dataclass, field
from itertools import islice

from rules.dice import Die, keyed_die
from rules.slots import ROLL, entry_in
from sheets_sync.audit import published
from sheets_sync.audit.log_reader import BookLog, compare, read_log
from sheets_sync.base.home import digest
from sheets_sync.base.problems import Place, Problem
from sheets_sync.base.text import shorten
from sheets_sync.books.book import Book, cell_name
from sheets_sync.campaign import describe
from sheets_sync.campaign.views.view import View
from sheets_sync.forms import words
from sheets_sync.forms.common import DICE_SEED
from sheets_sync.forms.kinds import Choice
from sheets_sync.journal.ledger import Ledger
from sheets_sync.journal.records import SecretShown
from sheets_sync.locale import Word, Wording, _, show
from sheets_sync.tabs.results import result_pages
from sheets_sync.tabs.stamps import Stamps

MOST_CELLS = 8  # named on one tab


@dataclass
class Audit:
    records: int  # how many were replayed
    faults: list[Problem]
    dice_checked: int = 0
    dice_secret: int = 0  # how many were rolled from a secret that is not yet shown
    reworded: list[str] = field(default_factory=list)  # tabs whose facts agree, but not their words
    differences: list[Wording] = field(default_factory=list)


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
            found.faults.append(Problem("wrong-die", message.fill(die=die), place))


def _check_tabs(book: Book, log: BookLog, view: View, found: Audit) -> None:
    stamps, tables = Stamps(book), published.fact_tables(view)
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
            wrong = [
                *published.table_differences(tables.get(page.tab, ()), page, cells),
                *published.sentence_differences(page, cells, names),
            ]
            first_in_each = {d.at or d.due: d for d in reversed(wrong)}
            for difference in islice(reversed(first_in_each.values()), MOST_CELLS):
                found.faults.append(_altered(page.tab, tab.title, difference))
            texts = {value for row in cells.values() for value in row.values()}
            if not wrong and texts != set(page.values().values()):
                found.reworded.append(tab.title)


def _without_disputes(cells: published.Cells) -> published.Cells:
    """Leave out the rows about disputes, which are not settled, and so are not on the Log."""
    title = f"{words.DISPUTE}\n"
    return {
        n: row
        for n, row in cells.items()
        if not any(str(v).startswith(title) for v in row.values())
    }


def _altered(tab: Word, title: str, difference: published.Difference) -> Problem:
    shown, due = shorten(difference.shown, 120), shorten(difference.due, 120)
    message = _("it shows '{shown}', but the records give '{due}'.", shown=shown, due=due)
    place = Place(tab, title, difference.at and cell_name(*difference.at))
    return Problem("cell-differs", message, place)
