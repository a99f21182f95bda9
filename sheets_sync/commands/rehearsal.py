"""A sync of tabs and a ledger that are both in memory, and stay there."""

from sheets_sync import ground, intake, settling
from sheets_sync.books.book import Tabs
from sheets_sync.forms.setup import read_setup
from sheets_sync.journal.ledger import Ledger
from sheets_sync.journal.review import Review
from sheets_sync.narrator import view_of
from sheets_sync.options import Options
from sheets_sync.view import View


def rehearse(book: Tabs, ledger: Ledger) -> View:
    options = Options(dry_run=True)
    review = Review(ledger, options)
    reading = ground.take_ground(book, read_setup(book), ledger, review)
    reading.typed.private = ledger.invited
    intake.take_forms(book, reading, ledger, review)
    played = settling.play_on(ledger, reading, review, options)
    view = view_of(ledger, played.state, played.report, reading)
    view.changes = review.pending
    return view
