"""Finding the forms' tabs in a book, and taking their rows. Setup says which game it is for."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from sheets_sync.base import limits
from sheets_sync.base.problems import Place, Problem, SyncError
from sheets_sync.base.text import nearest
from sheets_sync.books.book import Tabs
from sheets_sync.campaign.advance import Inputs
from sheets_sync.forms import words
from sheets_sync.forms.common import LANGUAGE, RULES, SETUP
from sheets_sync.forms.context import NO_CONTEXT
from sheets_sync.forms.form import Form
from sheets_sync.forms.kinds import Unreadable
from sheets_sync.forms.rows import BookRows, TabRows, TypedRow
from sheets_sync.forms.setup_reader import rows_of, unusable
from sheets_sync.forms.words import titles_of
from sheets_sync.games import GAMES, find_game
from sheets_sync.games.game import Game
from sheets_sync.intake.table import read_table
from sheets_sync.journal.ledger import Ledger
from sheets_sync.locale import Word, _, set_language

OTHER_RULES = _("this campaign is played by the rules {rules}.").with_cure(
    _("Put that back, or add --restart to start a new campaign."),
    on_a_page=_("Put that back, or start afresh."),
)


def check_shared_book(book: Tabs) -> None:
    """Refuse a book that is no league's, and switch to the language of one that is."""
    refuse_order_book(book)
    _require_tab(book, words.SETUP)
    # The language is switched at once, so that even a refusal is in it.
    for row in rows_of(LANGUAGE, (row for tab in tab_rows(book, SETUP) for row in tab.rows)):
        with suppress(Unreadable):
            set_language(LANGUAGE.kind.read(row.cells.get("value"), NO_CONTEXT) or LANGUAGE.default)


def shared_rows(book: Tabs, ledger: Ledger | None = None) -> Inputs:
    """Return the book's rows. Once a sync has read Setup, a fault there stops nothing (W6)."""
    check_shared_book(book)
    in_force = ledger if ledger and ledger.log and not ledger.is_new else None
    tabs = tab_rows(book, SETUP)
    unreadable = [problem for tab in tabs for problem in tab.problems]
    named = _game([row for tab in tabs for row in tab.rows], in_force)
    problems = [] if unreadable or isinstance(named, Game) else [named]
    game = named if isinstance(named, Game) else in_force and in_force.game
    if not game or (unreadable and not in_force):
        raise unusable(unreadable or problems)
    _require_tab(book, words.PLAYERS)
    return Inputs(game, book_rows(book, [SETUP, *game.all_forms]), problems=problems)


def refuse_order_book(book: Tabs) -> None:
    if titles_of(words.BRIEFING, book.titles) and not titles_of(words.SETUP, book.titles):
        message = _("This is a player's order book. Name the league's shared book.")
        raise SyncError("order-book", message)


def _require_tab(book: Tabs, tab: Word) -> None:
    if not titles_of(tab, book.titles):
        message = _("The book has no {tab} tab.", tab=tab).with_cure(
            _(
                "If it was renamed, rename it back; if it was lost, use sheets-sync "
                "restore; to lay out a campaign, use sheets-sync new."
            ),
            on_a_page=_("If it was renamed, rename it back."),
        )
        hint = _misspelt_tab(tab, book.titles)
        raise SyncError("missing-tab", message, [hint] if hint else [])


def _game(setup: Sequence[TypedRow], in_force: Ledger | None) -> Game | Problem:
    """Return the game that Setup names, or what is wrong with its cell."""
    place = None
    if row := next(rows_of(RULES, setup), None):
        place = row.source.place("value")
        try:
            game = find_game(RULES.kind.read(row.cells.get("value"), NO_CONTEXT) or "")
        except Unreadable as error:
            return error.at(place)
        if game and in_force and in_force.started and game is not in_force.game:
            return Problem("other-rules", OTHER_RULES.fill(rules=in_force.game.name), place)
        if game:
            return game
    else:
        for source, cells in setup:
            if nearest(str(cells.get("setting")), RULES.word.spellings):
                place = source.place("setting")
    message = _(
        "{setup} needs the setting {rules}, with the value {games:or}.",
        setup=words.SETUP,
        rules=RULES.word,
        games=list(GAMES),
    )
    return Problem("unknown-rules", message, place)


def book_rows(book: Tabs, forms: Sequence[Form], *, is_order_book: bool = False) -> BookRows:
    tabs = {form: tab_rows(book, form, is_order_book=is_order_book) for form in forms}
    ours = [*words.WRITTEN_TABS, *(form.tab for form in forms)]
    known = {title for tab in ours for title in titles_of(tab, book.titles)}
    unknown = [title for title in book.titles if title not in known]
    typos = {form: _misspelt_tab(form.tab, unknown) for form in forms if not tabs[form]}
    return BookRows(tabs, {form: typo for form, typo in typos.items() if typo})


def tab_rows(book: Tabs, form: Form, *, is_order_book: bool = False) -> list[TabRows]:
    grids = (book.grid(title, limits.ROWS) for title in titles_of(form.tab, book.titles))
    return [read_table(form, grid, is_order_book) for grid in grids]


def _misspelt_tab(tab: Word, titles: Iterable[str]) -> Problem | None:
    """Return a problem for the first of these titles that is a near miss of the tab's."""
    for title in titles:
        if close := nearest(title, tab.spellings, 0.75):
            message = _("this tab is not read. If you meant {name}, rename it.", name=close)
            return Problem("misspelt-tab", message, Place(tab, title))
    return None
