"""Laying out a campaign in a new or existing book."""

from collections.abc import Mapping, Sequence

from rules.slots import PLAYER, Fact
from sheets_sync.base import limits
from sheets_sync.base.problems import SyncError
from sheets_sync.books.book import Book, BookChanged
from sheets_sync.books.draft import Draft
from sheets_sync.campaign.advance import advance
from sheets_sync.campaign.gm.request import SyncRequest
from sheets_sync.campaign.views.view import LEAGUE
from sheets_sync.forms import words
from sheets_sync.forms.common import LANGUAGE
from sheets_sync.forms.context import Context, SettingValues
from sheets_sync.forms.form import Setting, Values
from sheets_sync.forms.kinds import expect_type
from sheets_sync.forms.names import Names
from sheets_sync.games.game import Game, Rows
from sheets_sync.intake.rows import shared_rows
from sheets_sync.journal import file
from sheets_sync.journal.ledger import Ledger
from sheets_sync.layout.page import Page
from sheets_sync.locale import _, current_language
from sheets_sync.syncing.commit import evict
from sheets_sync.tabs.blank_forms import form_page, help_page, prefilled, setup_page
from sheets_sync.tabs.results import result_pages
from sheets_sync.tabs.stamps import Stamps, put_stamp, tab_in_the_way
from sheets_sync.tabs.to_do import to_do_page

OPEN_ENDED_ROUNDS = 6  # prefilled where a campaign has no last round
# What players need most comes first, since a phone shows few tabs at a time.
FIRST_TABS = (
    words.HELP,
    words.TO_DO,
    words.ORDERS,
    words.RESULTS,
    words.STANDINGS,
    words.MAP,
    words.BATTLES,
    words.CHRONICLE,
)


def new(game: Game, book: Book, rows: Rows, settings: Mapping[Setting[Fact], Fact]) -> Context:
    """Write a campaign's tabs. The book has no id until its first sync, so it can be copied."""
    names = Names()
    for number, row in enumerate(rows[game.form_of[PLAYER]], start=1):
        names.add(number, str(row["name"]))
    context = Context(names, SettingValues({LANGUAGE: current_language(), **settings}))
    forms = form_pages(game, context, rows)
    written = [help_page(game), *(_preview(forms) if len(names.playing) > 1 else [])]
    for page in written:
        put_stamp(page, None)
    with file.locked(book.location):
        add_tabs(book, in_order([*written, *forms]))
        evict(book.location)
    return context


def form_pages(game: Game, context: Context, rows: Rows) -> list[Page]:
    """Return every tab that people fill, with these rows and prefilled ones for later rounds."""
    pages, players = [setup_page(game, context)], list[Fact](context.names.playing)

    def in_turn(row: Values) -> tuple[int, int]:
        return expect_type(row["round"], int), players.index(row["player"])

    rounds = rounds_to_prefill(game, context, players=len(players))
    for form in game.all_forms:
        given = rows.get(form, [])
        taken = {(row.get("round"), row.get("player")) for row in given}
        spare = prefilled(form, rounds, context.names.playing)
        spare = [row for row in spare if (row["round"], row["player"]) not in taken]
        by_round = sorted([*given, *spare], key=in_turn) if spare else given
        pages.append(form_page(form, by_round, context))
    return pages


def rounds_to_prefill(game: Game, context: Context, first: int = 1, players: int = 1) -> range:
    """Return the rounds that are left, or as many as keep a tab quick to open and to sync."""
    last = context.settings[game.last_round] or first - 1 + OPEN_ENDED_ROUNDS
    rows_a_round = max(players, 1) * max(form.prefilled_rows for form in game.forms)
    return range(first, last + 1)[: limits.PREFILLED_ROWS // rows_a_round]


def in_order(pages: Sequence[Page]) -> list[Page]:
    rank = {tab: n for n, tab in enumerate(FIRST_TABS)} | {words.LOG: len(FIRST_TABS) + 1}
    return sorted(pages, key=lambda page: rank.get(page.tab, len(FIRST_TABS)))


def check_room(book: Book, pages: Sequence[Page]) -> None:
    if Stamps(book).tabs:
        message = _(
            "This book already holds a campaign, which will not be overwritten. Name another book."
        )
        raise SyncError("tab-exists", message)
    for page in pages:
        # A tab that people fill is read under any of its names; a written one has just the one.
        same = [title for title in book.titles if title.lower() == page.title.lower()]
        for title in same if page.is_written else words.titles_of(page.tab, book.titles):
            raise tab_in_the_way(title)
    book.check_writable()


def add_tabs(book: Book, pages: Sequence[Page]) -> None:
    check_room(book, pages)
    try:
        book.write(pages)
    except BookChanged:
        message = _("Somebody saved the book just now, so it was left alone. Try again.")
        raise SyncError("book-busy", message) from None


def _preview(forms: Sequence[Page]) -> list[Page]:
    """Return the written tabs as the first sync will make them, but with an empty Log."""
    try:
        campaign = advance(Ledger(), shared_rows(Draft(forms)), SyncRequest(dry_run=True))
    except SyncError as error:
        message = _("Nothing was written, since a campaign could not start from such a book:")
        raise error.reworded(message) from None
    view = campaign.seen_by(LEAGUE)
    *pages, log = result_pages(view)
    del log.rows[1:]
    return [to_do_page(view), *pages, log]
