"""Rebuilding a campaign file that is lost or behind from the book's Log."""

from collections.abc import Callable

from sheets_sync.audit.log_reader import Comparison, compare, read_log
from sheets_sync.base.problems import SyncError
from sheets_sync.books.book import Book
from sheets_sync.campaign.describe import slot_title
from sheets_sync.campaign.views.view import View
from sheets_sync.commands.ledgers import to_invite_again
from sheets_sync.forms import words
from sheets_sync.forms.common import SETUP
from sheets_sync.intake.rows import book_rows
from sheets_sync.journal import file
from sheets_sync.journal.adoption import left_behind, same_players
from sheets_sync.journal.ledger import Ledger
from sheets_sync.journal.snapshots import SHARED_BOOK, Snapshot
from sheets_sync.locale import Wording, _
from sheets_sync.syncing.commit import commit_adopted
from sheets_sync.syncing.open_book import OpenBook
from sheets_sync.tabs.stamps import Stamps


def adopt(book: Book, confirm: Callable[[View, Comparison], bool]) -> list[Wording]:
    """Rebuild the file, once `confirm` has seen the Log's campaign and what differs from it.

    Return what the GM is to be told.
    """
    log = read_log(book)
    if log.faults or not log.view:
        message = _("The {log} has been altered, so it can't be adopted.", log=words.LOG).with_cure(
            _(
                "Bring back an earlier version of the book, or start again from its "
                "typed rows with sheets-sync sync --restart."
            ),
            on_a_page=_("Bring back an earlier version of the book, or start afresh."),
        )
        raise SyncError("log-altered", message, log.faults)
    ledger = log.ledger
    own = _own_ledger(ledger)
    left = [slot_title(own, slot) for slot in left_behind(own, ledger)] if own else []
    if not confirm(log.view, compare(book, log)._replace(left_behind=left)):
        raise SyncError("not-confirmed", _("Nothing was adopted. Add --yes if this is right."))
    with file.locked(book.location), file.locked(ledger.id):
        own = _own_ledger(ledger)  # again, since nothing was locked while the GM thought
        if own and SHARED_BOOK in own.snapshots:
            own.add_snapshot(_with_rows_seen_here(book, own))
        ledger = commit_adopted(ledger, own, book.location, finished=log.view.position.finished)
    notes = [_("The campaign file is rebuilt, and the dice to come have a new secret.")]
    same = same_players(own, ledger) if own else set()
    if new := [name for player, name in ledger.names.playing.items() if player not in same]:
        note = _("These players' links are new: {players}.", players=new).with_cure(
            _("Give them out: sheets-sync links BOOK"), on_a_page=_("Give them out, under Share.")
        )
        notes.append(note)
    return [*notes, *to_invite_again(ledger)]


def _with_rows_seen_here(book: Book, own: Ledger) -> Snapshot:
    """Return a snapshot of the book in which rows that only this computer saw still count (W5)."""
    stamps, rows = Stamps(book), book_rows(book, [SETUP, *own.game.all_forms])
    merged = OpenBook(SHARED_BOOK, stamps, rows, own, may_be_old=True).merge.snapshot
    return merged._replace(number_found=stamps.snapshot_number or 0, is_written=False)


def _own_ledger(adopted: Ledger) -> Ledger | None:
    """Return this computer's ledger if it can be read, and refuse if it lacks nothing."""
    own = file.read_unless_damaged(file.path_of(adopted.id))
    if own and adopted.revision in own.revisions:
        message = _("The campaign file on this computer has all that the book has. Just sync.")
        raise SyncError("nothing-to-adopt", message)
    return own if own and file.is_sound(file.path_of(own.id)) else None
