"""Making an order book, as a file or in the GM's Drive."""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from sheets_sync.base import disk, home
from sheets_sync.base.problems import SyncError
from sheets_sync.books.excel.files import make_folder
from sheets_sync.books.links import is_link
from sheets_sync.forms import words
from sheets_sync.forms.rows import BookRows
from sheets_sync.journal.ledger import Ledger
from sheets_sync.layout.page import Check, FromColumn, OneOf, Page
from sheets_sync.locale import Joined, Wording, show
from sheets_sync.syncing.opener import BookOpener
from sheets_sync.syncing.order_book_folders import league_name, new_path
from sheets_sync.tabs.blank_forms import AsTyped, form_page, prefilled, rounds_to_prefill
from sheets_sync.tabs.notice_board import NoticeBoard
from sheets_sync.tabs.stamps import add_tabs, put_stamp


@contextmanager
def attempt(what: str) -> Iterator[str]:
    """Yield a random mark for files in Drive. It stays the same until `what` has gone well."""
    stored = home.folder("google") / home.digest(what)[:16]
    if not stored.exists():
        disk.write_private(stored, secrets.token_hex(16).encode())
    yield stored.read_text(encoding="ascii")
    disk.remove(stored)


def new_sheet(ledger: Ledger, player: int, folder: str, mark: str, opener: BookOpener) -> str:
    """Return an empty sheet for a player's order book, or the one that an earlier try made."""
    title = show(Joined(" · ", ledger.names[player], words.ORDERS, league_name(ledger)))
    return opener.drive.sheet(title, f"{mark} {player}", folder)


def make_order_book(
    ledger: Ledger, player: int, folder: str, old: BookRows | None, opener: BookOpener
) -> tuple[str, list[Wording]]:
    """Make a player's order book with the rows of an `old` one. Return its location, and notes."""
    pages = blank_order_book(ledger, player, old)
    if not is_link(folder):
        if not Path(path := new_path(ledger, player, folder, opener)).exists():
            fill(path, pages, opener)
        return path, []
    with attempt(f"{ledger.id} {player} {ledger.names[player]}") as mark:
        fill(sheet := new_sheet(ledger, player, folder, mark, opener), pages, opener)
        try:
            opener.drive.share(sheet, "writer")
        except SyncError as error:
            if error.code != "google-sharing":
                raise
            return sheet, [error.as_problem().message]  # the GM can still share it by hand
    return sheet, []


def fill(location: str, pages: Sequence[Page], opener: BookOpener) -> None:
    """Write all the tabs of a new file, or of a sheet that the tool has just made."""
    if is_link(location):
        opener.open_sheet(location).lay_out(pages)
    else:
        make_folder(Path(location).parent)
        add_tabs(opener.open(location, create=True), pages)


def blank_order_book(ledger: Ledger, player: int, old: BookRows | None = None) -> list[Page]:
    """Return a new order book's tabs, with the rows of the `old` one whose place it takes."""
    briefing = NoticeBoard(words.BRIEFING, ledger.names[player], []).page
    put_stamp(briefing, None)
    return [briefing, *order_book_forms(ledger, player, old)]


def order_book_forms(ledger: Ledger, player: int, old: BookRows | None = None) -> list[Page]:
    """Return the tabs that a player fills in his order book."""
    game, context, pages = ledger.game, ledger.context, []
    rounds = rounds_to_prefill(game, context, first=len(ledger.rounds_ended) + 1)
    for form in game.player_forms:
        typed = [AsTyped(row.cells) for row in old.rows(form)] if old else []
        page = form_page(form, typed or prefilled(form, rounds, [player]), context, "player")
        page.checks = [(area, _standalone(check, ledger)) for area, check in page.checks]
        pages.append(page)
    return pages


def _standalone(check: Check, ledger: Ledger) -> Check:
    """Spell out a dropdown's choices, since an order book lacks the tab that they come from."""
    if not isinstance(check, FromColumn):
        return check
    [step] = next(form.steps for form in ledger.game.setup_forms if str(form.tab) == check.title)
    answers = (settled.answer for slot, settled in ledger.settled.items() if slot.step == step.name)
    entries = sorted(entry for answer in answers for entry in answer)
    return OneOf([str(first) for first, *_rest in entries], strict=False)
