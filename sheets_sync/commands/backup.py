"""Backing up a whole campaign as one zip."""

import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from sheets_sync.base import clock, home
from sheets_sync.base.problems import SyncError
from sheets_sync.books.excel.book import ExcelBook
from sheets_sync.books.links import is_link
from sheets_sync.commands.ledgers import stored_ledger
from sheets_sync.commands.restore import restore
from sheets_sync.journal import archive, file
from sheets_sync.journal.ledger import Ledger
from sheets_sync.locale import Wording, _, set_language
from sheets_sync.syncing.opener import BookOpener, location_of
from sheets_sync.tabs.stamps import Stamps

SECRET = _(
    "Keep the backup to yourself: it holds the players' links, unrevealed orders, the Discord "
    "address and the dice secret."
)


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
