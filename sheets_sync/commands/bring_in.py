"""Bringing in a backup, to go on from it on this computer."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from sheets_sync.base import disk, home
from sheets_sync.base.problems import Problem, SyncError
from sheets_sync.books.book import BookChanged
from sheets_sync.books.excel import files
from sheets_sync.books.links import is_link
from sheets_sync.campaign.advance import as_settled
from sheets_sync.campaign.gm.request import SyncRequest
from sheets_sync.campaign.gm.review import Review
from sheets_sync.campaign.views.view import LEAGUE, View
from sheets_sync.commands.ledgers import to_invite_again
from sheets_sync.journal import archive, file
from sheets_sync.journal.ledger import Ledger
from sheets_sync.locale import Joined, Wording, _, set_language
from sheets_sync.syncing.commit import commit_brought_in, commit_gone_back
from sheets_sync.syncing.opener import location_of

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
