"""Rebuilding a lost campaign file from the book's Log."""

from collections.abc import Callable

from sheets_sync.audit.log_reader import Comparison, compare, read_log
from sheets_sync.base.problems import SyncError
from sheets_sync.books.book import Book
from sheets_sync.campaign.views.view import View
from sheets_sync.forms import words
from sheets_sync.journal import file
from sheets_sync.journal.ledger import Ledger
from sheets_sync.locale import _
from sheets_sync.syncing.commit import commit_adopted


def adopt(book: Book, confirm: Callable[[View, Comparison], bool]) -> None:
    """Rebuild the file, once `confirm` has seen the Log's campaign and the rows that differ."""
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
    _check_needed(ledger)
    if not confirm(log.view, compare(book, log)):
        raise SyncError("not-confirmed", _("Nothing was adopted. Add --yes if this is right."))
    with file.locked(book.location), file.locked(ledger.id):
        _check_needed(ledger)  # again, since nothing was locked while the GM thought
        commit_adopted(ledger, book.location, finished=log.view.position.finished)


def _check_needed(adopted: Ledger) -> None:
    own = file.read_unless_damaged(file.path_of(adopted.id))
    if own and adopted.revision in own.revisions:
        message = _("The campaign file on this computer has all that the book has. Just sync.")
        raise SyncError("nothing-to-adopt", message)
