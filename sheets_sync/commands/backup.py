"""Backing up a whole campaign as one zip, and bringing that in to go on from it."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from sheets_sync.base import clock, disk, home
from sheets_sync.base.problems import Problem, SyncError
from sheets_sync.books.book import BookChanged
from sheets_sync.books.excel import files
from sheets_sync.books.excel.book import ExcelBook
from sheets_sync.books.links import is_link
from sheets_sync.campaign.advance import as_settled
from sheets_sync.campaign.gm.request import SyncRequest
from sheets_sync.campaign.gm.review import Review
from sheets_sync.campaign.views.view import LEAGUE, View
from sheets_sync.commands.ledgers import stored_ledger, to_invite_again
from sheets_sync.commands.restore import restore
from sheets_sync.journal import archive, file
from sheets_sync.journal.ledger import Ledger
from sheets_sync.locale import Joined, Wording, _, set_language
from sheets_sync.syncing.commit import commit_brought_in, commit_gone_back
from sheets_sync.syncing.opener import BookOpener, location_of
from sheets_sync.tabs.stamps import Stamps

SECRET = _(
    "Keep the backup to yourself: it holds the players' links, unrevealed orders, the Discord "
    "address and the dice secret."
)
GO_BACK = _(
    "This computer has news of the campaign that the backup lacks, so nothing was brought in. "
    "Going back to the backup takes back what you or the clock have decided since. No answer is "
    "lost: what was typed or sent since still counts, and pairs, revealed orders and dice stay."
).with_cure(_("Go on as you are, or add --go-back."))
PUT_AWAY = _("The campaign that was started since is put away. Its campaign file is kept.")


class Behind(SyncError):
    """This computer has gone on since the backup, so the GM must say that he means to go back."""


class BroughtIn(NamedTuple):
    book: str  # its path or link, to sync from now on
    view: View
    notes: list[Wording]


class Backup(NamedTuple):
    data: bytes
    name: str  # for a download
    notes: list[Wording]  # what it lacks, and that it is secret


def backup(address: str, opener: BookOpener) -> Backup:
    campaign = stored_ledger(address, opener).id
    notes: list[Wording] = []
    with file.locked(campaign), file.saving(), home.scratch() as scratch:
        ledger = stored_ledger(address, opener)  # again, now that no sync can move it
        set_language(ledger.language)
        book, books = _shared_book(ledger, address, scratch, notes)
        order_books = {}
        for player, location in ledger.order_book_of.items():
            if not location or is_link(location):
                continue
            if data := _own_file(ledger, location):
                # A book that was brought in has its owner's number already.
                name = re.sub(r"^\d+-", "", Path(location).name)
                order_books[location] = archive.entry_name(archive.PRIVATE, f"{player}-{name}")
                books[order_books[location]] = data
            else:
                note = _("The order book of {player} can't be read, and is left out.")
                notes.append(note.fill(player=ledger.names[player]))
        file.write_copy(campaign, copy := scratch / archive.CAMPAIGN)
        contents = archive.Contents(archive.FORMAT, campaign, book, order_books)
        data = archive.pack(contents, copy.read_bytes(), books)
    stem = Path(book).stem if book in books else campaign
    return Backup(data, f"{stem}-{clock.now():%Y-%m-%d}.zip", [*notes, SECRET])


def _shared_book(
    ledger: Ledger, address: str, scratch: Path, notes: list[Wording]
) -> tuple[str, dict[str, bytes]]:
    """Return the shared book's link or its name in the zip, and its file by name, if it has one."""
    last_synced = ledger.location or location_of(address)
    if is_link(last_synced):
        notes.append(_("The backup has the link to the Google Sheet, but not your Google key."))
        if ledger.has_drive_files:
            notes.append(_("Another computer needs the same client file as made the league."))
        return last_synced, {}
    for place in last_synced, location_of(address):  # it may have been moved since
        if not is_link(place) and (data := _own_file(ledger, place)):
            name = archive.entry_name(archive.SHARED, Path(place).name)
            return name, {name: data}
    restore(address, str(fresh := scratch / "restored.xlsx"), BookOpener())
    note = _("The workbook can't be read, so the backup has a fresh one with all that a sync saw.")
    notes.append(note)
    name = archive.entry_name(archive.SHARED, Path(last_synced).stem + fresh.suffix)
    return name, {name: fresh.read_bytes()}


def _own_file(ledger: Ledger, location: str) -> bytes | None:
    """Return a workbook as last saved, or None if it is unreadable or another campaign's."""
    with suppress(SyncError):
        book = ExcelBook(Path(location))
        stamp = Stamps(book).stamp
        if not stamp or ledger.is_own(stamp.campaign):
            return book.original_bytes
    return None


def bring_in(backup: Path, folder: Path, *, go_back: bool = False) -> BroughtIn:
    """Unpack a backup, once all has been checked. After a failure this can be run again."""
    contents, campaign_file, books = archive.unpack(backup)
    folder = disk.canonical(folder.expanduser())
    location = str(folder / contents.book) if contents.book in books else location_of(contents.book)
    with file.saving(), home.scratch() as scratch:
        disk.write_private(copy := scratch / archive.CAMPAIGN, campaign_file)
        ledger = file.read_unless_damaged(copy) if file.is_sound(copy) else None
        if not ledger or ledger.id != contents.campaign:
            raise archive.damaged()
        set_language(ledger.language)
        moves = {
            old: str(folder / contents.order_books[old]) if old in contents.order_books else None
            for old in ledger.order_book_of.values()
            if old and not is_link(old)
        }
        with file.locked(location), file.locked(ledger.id):
            later = _later_campaign(ledger, location, go_back)
            if own := file.load(ledger.id) if file.is_behind(copy, ledger) else None:
                told = [*_take_back(own, ledger, go_back), *([PUT_AWAY] if later else [])]
                if not go_back:
                    raise Behind("campaign-ahead", GO_BACK, [Problem("ahead", it) for it in told])
                # The players keep the order books that they have, which are the newer ones.
                _place({folder / name: it for name, it in books.items() if name == contents.book})
                former = (later or own).location
                commit_gone_back(own, ledger, later, location)
                ledger, moves = own, {}
            else:
                told, former = [], ledger.location
                _place({folder / name: data for name, data in books.items()})
                commit_brought_in(ledger, copy, location, moves, folder / archive.PRIVATE)
    told += _workbook_notes(location, former)
    if any(moves.values()):
        note = _("The order books are in {folder}. Share each with its player and nobody else.")
        told.append(note.fill(folder=str(folder / archive.PRIVATE)))
    told += to_invite_again(ledger)
    told.append(_("If the backup is from another computer, stop running the campaign there."))
    return BroughtIn(location, as_settled(ledger).seen_by(LEAGUE), told)


def is_unpacked_backup(folder: Path) -> bool:
    return os.path.isfile(folder / archive.CONTENTS)


def _later_campaign(backup: Ledger, location: str, go_back: bool) -> Ledger | None:
    """Return the campaign that has replaced the backup's, if any. Refuse a book that is taken."""
    other = file.campaign_at(location)
    if other and not backup.is_own(other):
        message = _("Another campaign on this computer is run from {book}.", book=location)
        if not is_link(location):
            raise SyncError("book-taken", Joined(" ", message, _("Choose another folder.")))
        if not go_back:
            cure = _("Going back to the backup would put that campaign away, and keep its file.")
            cure = cure.with_cure(_("Go on as you are, or add --go-back."))
            raise Behind("book-taken", Joined(" ", message, cure))
    return file.load(file.successor(backup.id))


def _take_back(own: Ledger, backup: Ledger, is_confirmed: bool) -> list[Wording]:
    """Undo each act since the backup, in memory, and return what the GM is told of that."""
    review = Review(own, SyncRequest(dry_run=not is_confirmed), dict)
    # A backup with records that this computer lacks is a book that another one has synced.
    while backup.revision in own.revisions and max(own.acts, default=0) > backup.acts_ever:
        review.undo()
    return review.remarks


def _place(books: Mapping[Path, bytes]) -> None:
    missing = {path: data for path, data in books.items() if not _is_there(path, data)}
    for path in books:
        # A symbolic link in place of the book's folder could lead anywhere.
        if os.path.islink(path.parent) or (path in missing and os.path.lexists(path)):
            raise _in_the_way(path)
    for path, data in missing.items():
        files.make_folder(path.parent)
        try:
            with disk.writing(path):
                files.replace(path, None, data)
        except BookChanged:
            raise _in_the_way(path) from None


def _is_there(path: Path, data: bytes) -> bool:
    with suppress(OSError):
        return not path.is_symlink() and path.is_file() and path.read_bytes() == data
    return False


def _in_the_way(path: Path) -> SyncError:
    message = _("Something else is in the way of {file}. Choose an empty folder.", file=str(path))
    return SyncError("file-exists", message)


def _workbook_notes(location: str, former: str | None) -> Iterator[Wording]:
    if is_link(location) or disk.same_location(former, location):
        return
    yield _("The league's workbook is now {file}. Share that one.", file=location)
    if former and os.path.exists(former):
        yield _("{file} is no longer read.", file=former).with_cure(
            _("If the league still types there, sync that one with --moved."),
            on_a_page=_(
                "If the league still types there, choose it under Open a book or a backup."
            ),
        )
