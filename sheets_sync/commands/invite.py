"""Making order books, and registering them in the campaign file."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from sheets_sync.base.disk import same_location
from sheets_sync.base.problems import SyncError, ignoring
from sheets_sync.base.text import fold
from sheets_sync.books.excel.files import make_folder
from sheets_sync.books.links import is_link
from sheets_sync.campaign.gm.request import Invitation, SyncRequest, player_number
from sheets_sync.campaign.views.view import LEAGUE, View
from sheets_sync.journal.ledger import Ledger
from sheets_sync.locale import Wording, _
from sheets_sync.syncing import order_books
from sheets_sync.syncing.open_book import LOST, order_book_rows
from sheets_sync.syncing.opener import BookOpener, location_of
from sheets_sync.syncing.sync import run
from sheets_sync.tabs.stamps import Stamps, add_tabs, check_room

_LISTED = re.compile(r'"?(?P<name>.+?)"?[\s,;:=]+"?(?P<link>[^\s,;"]+)"?[,;]*')
_HEADINGS = re.compile(r"[^/]*\b(?:link|url)\b[^/]*", re.IGNORECASE)


def invite(
    address: str,
    choose: Callable[[Ledger], Sequence[Invitation]],
    opener: BookOpener,
    folder: str | None = None,
) -> tuple[Sequence[Invitation], View, list[Wording]]:
    """Make the chosen order books, then sync, so that each Briefing is filled and To do knows.

    An invitation with no address gets a new book where the league has its others.
    """
    ledger = run(address, SyncRequest(dry_run=True), opener).campaign.ledger
    opener.open(address).check_writable()
    locations = {LEAGUE: location_of(address), **ledger.order_book_of}
    invited, notes, new_books = [], list[Wording](), {}
    for name, its_address in choose(ledger):
        if not (its_address or ledger.published):  # its folder needs the campaign's lasting id
            ledger = run(address, SyncRequest(), opener).campaign.ledger
        player = player_number(ledger.context, name)
        if not its_address:
            folder = folder or order_books.folder_for(ledger, location_of(address), opener)
            old = order_book_rows(ledger, player, opener)
            location, told = order_books.make_order_book(ledger, player, folder, old, opener)
            invited.append(Invitation(name, location))
            notes = notes or told
            continue
        invited.append(Invitation(name, its_address))
        location = location_of(its_address)
        if any(same_location(at, location) for owner, at in locations.items() if owner != player):
            raise _taken(ledger, player)
        locations[player] = location
        if not is_link(its_address):
            make_folder(Path(its_address).expanduser().parent)
        book = opener.open(its_address, create=True)
        if Stamps(book).owner is None:
            old = order_book_rows(ledger, player, opener)
            new_books[player] = book, order_books.blank_order_book(ledger, player, old)
            check_room(*new_books[player])
        elif not order_books.is_his(ledger, player, book):  # it has somebody else's secrets
            raise _taken(ledger, player)
    invitations = [Invitation(name, location_of(its_address)) for name, its_address in invited]
    made = 0
    try:
        for book, pages in new_books.values():
            add_tabs(book, pages)
            made += 1
        request = SyncRequest(invitations=invitations, folder=folder if invited else None)
        return invited, run(address, request, opener).view, notes
    except SyncError as error:
        if not made:
            raise
        advice = _("Order books were made: mend that and run this again, which will use them.")
        raise error.partway(advice) from error


def one_player(ledger: Ledger, name: str, opener: BookOpener) -> list[Invitation]:
    """Invite a player to the order book that he has, or to a new one if he has none or lost it."""
    location = ledger.order_book_of.get(player := player_number(ledger.context, name))
    _check_known(ledger, player)
    with ignoring(*LOST):
        return [Invitation(name, opener.open_known(location).location if location else "")]
    return [Invitation(name, "")]


def all_players(ledger: Ledger, folder: Path | None) -> list[Invitation]:
    """Invite every player who has no order book yet, to a workbook in the folder if it is given."""
    books = {n: it for n, it in ledger.order_book_of.items() if it}
    books = {n: it for n, it in books.items() if is_link(it) or Path(it).exists()}
    taken = {fold(Path(book).name) for book in books.values()}
    invitations = []
    for number, name in ledger.names.playing.items():
        if number not in books:
            # After `adopt`, a player's book is found again by this name, so it must not change.
            stem = order_books.stem_for(name)
            if not stem or fold(order_books.file_name(stem)) in taken:
                stem += f"-{number}"
            taken.add(fold(file := order_books.file_name(stem)))
            paths = [folder / stem / file, folder / file] if folder else []
            if not (found := next(filter(Path.exists, paths), None)):
                _check_known(ledger, number)
            invitations.append(Invitation(name, str(found or paths[-1]) if paths else ""))
    return invitations


def _check_known(ledger: Ledger, player: int) -> None:
    """Refuse a new book for a player whose own is unknown here, since it would drop his orders."""
    is_unknown = player in ledger.order_book_of and ledger.order_book_of[player] is None
    if is_unknown and not ledger.lost_order_books.get(player):
        name = ledger.names[player]
        message = _("{player} may have an order book elsewhere.", player=name).with_cure(
            _(
                "Invite him first with its file or link after his name, or a new one's if it is "
                "lost."
            )
        )
        raise SyncError("invite-again", message)


def listed_in(path: Path) -> list[Invitation]:
    """Read a text file that has a line for each player: his name, then his link."""
    try:
        text = path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeError):
        message = _("{file} can't be read. Check the name, and save it as UTF-8 text.")
        raise SyncError("bad-list", message.fill(file=path.name)) from None
    invitations = []
    for number, line in enumerate(text.splitlines(), start=1):
        found = _LISTED.fullmatch(line.strip())
        if found and is_link(found["link"]):
            invitations.append(Invitation(found["name"], found["link"]))
        elif line.strip() and not (number == 1 and _HEADINGS.fullmatch(line)):
            message = _("{file}, line {line}: give a player's name and then a link.", line=number)
            raise SyncError("bad-list", message.fill(file=path.name))
    if not invitations:
        message = _("{file} lists nobody: give a player's name and then a link on each line.")
        raise SyncError("bad-list", message.fill(file=path.name))
    return invitations


def _taken(ledger: Ledger, player: int) -> SyncError:
    message = _(
        "The book named for {player} is the shared book, or somebody else's order book, or "
        "another campaign's. Name a new one.",
        player=ledger.names[player],
    )
    return SyncError("book-taken", message)
