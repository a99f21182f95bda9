"""Making order books, as files or in the GM's Drive, each for its owner alone."""

import re
import secrets
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from sheets_sync.base import disk, home
from sheets_sync.base.problems import SyncError
from sheets_sync.base.text import fold
from sheets_sync.books.book import Book
from sheets_sync.books.excel.files import make_folder
from sheets_sync.books.links import is_link
from sheets_sync.forms import words
from sheets_sync.forms.common import NAME
from sheets_sync.forms.rows import BookRows
from sheets_sync.journal.ledger import Ledger
from sheets_sync.layout.page import Check, FromColumn, OneOf, Page
from sheets_sync.locale import Joined, Wording, _, show
from sheets_sync.syncing.opener import BookOpener, location_of
from sheets_sync.tabs.blank_forms import AsTyped, form_page, prefilled, rounds_to_prefill
from sheets_sync.tabs.notice_board import NoticeBoard
from sheets_sync.tabs.stamps import Stamps, add_tabs, put_stamp

BESIDE = _(
    "Warning: order books are in the shared book's folder. Whoever shares that folder can read "
    "them. Move them, and invite their owners to them again."
)
MOST_NAMESAKES = 1000  # subfolders that are tried for one name


def folder_for(ledger: Ledger, shared_book: str, opener: BookOpener) -> str:
    """Return where a campaign's new order books go: where they went before, if that is safe."""
    folder = ledger.folder
    if folder and (opener.drive.is_private(folder) if is_link(folder) else Path(folder).is_dir()):
        return folder
    has_sheets = any(map(is_link, [folder or "", *ledger.order_books]))
    if has_sheets or goes_to_drive(shared_book, opener):
        return opener.drive.folder(league_name(ledger), home.digest(f"{ledger.id} {folder}"))
    return own_folder(ledger, shared_book)


def goes_to_drive(shared_book: str, opener: BookOpener) -> bool:
    """Return whether order books are made on Google. A service account can't make any."""
    return is_link(shared_book) and not opener.google.account.email


def own_folder(ledger: Ledger, shared_book: str) -> str:
    """Return a folder for the campaign's order books in the GM's data folder."""
    name = ledger.game.name if is_link(shared_book) else Path(shared_book).stem
    return str(home.folder("order-books").resolve() / f"{stem_for(name)}-{ledger.id}")


def is_beside(private: str, shared_book: str) -> bool:
    """Return whether sharing the book's folder would share this too. Nobody shares his home."""
    if is_link(private) or is_link(shared_book):
        return False
    shared = Path(location_of(shared_book)).parent
    is_inside = Path(location_of(private)).is_relative_to(shared)
    return is_inside and shared != Path(location_of("~"))


def league_name(ledger: Ledger) -> str:
    return show(ledger.settings[NAME] or ledger.game.title)


def stem_for(name: str) -> str:
    return disk.file_stem("-".join(re.findall(r"\w+", name)))


def file_name(stem: str) -> str:
    return f"{stem}-{str(words.ORDERS).lower()}.xlsx"


def new_path(
    ledger: Ledger, player: int, folder: str, opener: BookOpener, taken: Collection[str] = ()
) -> str:
    """Return an unused path for a player's order book, or that of one which he has had."""
    name = ledger.names[player]
    used = {fold(str(Path(book).parent)) for book in (*taken, *ledger.order_books)}
    stem = stem_for(name) or str(player)
    make_folder(Path(folder))
    for number in range(1, MOST_NAMESAKES):
        # The subfolder is what he is given, so it must never have been somebody else's.
        path = Path(folder, f"{stem}-{number}" if number > 1 else stem, file_name(stem))
        with suppress(SyncError, OSError):
            is_empty = not (path.parent.exists() and any(path.parent.iterdir()))
            is_free = is_empty or is_his(ledger, player, opener.open(str(path)))
            if is_free and fold(str(path.parent)) not in used:
                return str(path)
    message = _("No folder can be made for {player} in {folder}.", player=name, folder=folder)
    raise SyncError("no-folder", message)


def is_his(ledger: Ledger, player: int, book: Book) -> bool:
    """Return whether the book is an order book that can only be this player's."""
    stamps = Stamps(book)
    if stamps.owner is None or fold(stamps.owner) in ledger.replaced_names:
        return False
    is_ours = not stamps.stamp or ledger.is_own(stamps.stamp.campaign)
    return is_ours and ledger.names.number(stamps.owner) in (player, None)


def how_to_share(order_books: Iterable[str]) -> Wording | None:
    """Return how to give out those order books that are files."""
    if not (files := [Path(book) for book in order_books if not is_link(book)]):
        return None
    # A folder that `new_path` made is named for its one file's owner.
    is_alone = all(it.parent.name.startswith(it.name.rpartition("-")[0] or "/") for it in files)
    is_alone &= len({it.parent for it in files}) == len(files)
    return Joined(
        " ",
        _("Share each file's own folder with its player and nobody else.")
        if is_alone
        else _("Share each file with its player and nobody else, and never their folder."),
        _("Or send him the file, and save what he sends back over it."),
    )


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
            return sheet, [error.wording]  # the GM can still share it by hand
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
