"""A short campaign of each kind, which imagined players type into real books for a real sync."""

import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from rules.dice import keyed_die
from sheets_sync.base import disk
from sheets_sync.base.problems import SyncError
from sheets_sync.books.excel import files
from sheets_sync.campaign.advance import as_settled
from sheets_sync.campaign.gm.request import SyncRequest
from sheets_sync.campaign.views.view import View
from sheets_sync.commands.new import NewLeague, form_pages, new
from sheets_sync.commands.restore import settled_rows
from sheets_sync.forms.common import DICE_SEED, SETUP
from sheets_sync.forms.kinds import expect_type
from sheets_sync.forms.parsed_input import ParsedInput
from sheets_sync.forms.setup_reader import rows_of
from sheets_sync.games import GAMES
from sheets_sync.games.game import Game, Rows, Way
from sheets_sync.intake.rows import tab_rows
from sheets_sync.journal import file
from sheets_sync.journal.ledger import Ledger
from sheets_sync.layout.page import Page
from sheets_sync.locale import _
from sheets_sync.syncing.opener import BookOpener
from sheets_sync.syncing.order_books import own_folder
from sheets_sync.syncing.sync import run
from sheets_sync.tabs.blank_forms import form_page, prefilled, rounds_to_prefill


def demo(folder: Path, opener: BookOpener) -> Iterator[tuple[Path, View, dict[str, str]]]:
    """Yield each campaign's book, its view, and its order books by their owners' names."""
    files.make_folder(folder)
    books = {game: folder / game.demo.file for game in GAMES.values()}
    for game, path in books.items():
        _clear(game, path, opener)
    for game, path in books.items():
        league, ledger = lay_out(game, game.usual_way, str(path), opener)
        type_rows(league, ledger, imagined_rows(ledger, game.demo.rounds), opener)
        yield path, run(str(path), SyncRequest(), opener).view, ledger.order_books_by_name


def lay_out(game: Game, way: Way, book: str, opener: BookOpener) -> tuple[NewLeague, Ledger]:
    setup_rows = game.starting_rows([]) | game.demo.setup_rows
    league = NewLeague(game, setup_rows, {**game.settings_for(way), **game.demo.settings}, way)
    return league, new(league, book, opener)


def imagined_rows(ledger: Ledger, rounds: int) -> Rows:
    """Return the rows that imagined players type in so many rounds. It needs a dice seed."""
    game, seed = ledger.game, expect_type(ledger.settings[DICE_SEED], str)
    players = GAMES.model(game)(ledger.past, {}).players(seed)
    dice, played = partial(keyed_die, seed), Ledger(ledger.log)
    replay = game.replay(
        ledger.past, None, dice, lambda it: players(it) if it.slot.round <= rounds else ()
    )
    played.settle(replay.transcript.settled)
    return settled_rows(as_settled(played), ParsedInput())


def type_rows(league: NewLeague, ledger: Ledger, rows: Rows, opener: BookOpener) -> None:
    """Put the players' rows where they would type them: in their order books, if they have any."""
    game, context = league.game, league.context
    typed = {form: rows.get(form, []) for form in game.player_forms}
    if not ledger.order_book_of:
        pages = form_pages(game, context, typed, league.way)
        _write(str(ledger.location), [page for page in pages if not page.is_for_gm], opener)
        return
    last = max(expect_type(row["round"], int) for rows in typed.values() for row in rows)
    later_rounds = rounds_to_prefill(game, context, first=last + 1)
    for player, order_book in ledger.order_book_of.items():
        pages = []
        for form, all_rows in typed.items():
            his = [row for row in all_rows if row["player"] == player]
            spare = prefilled(form, later_rounds, [player])
            pages.append(form_page(form, his + spare, context, without="player"))
        _write(str(order_book), pages, opener)


def _write(book: str, pages: list[Page], opener: BookOpener) -> None:
    for page in pages:
        page.replaces = page.title
    opener.open(book).write(pages)


def _clear(game: Game, path: Path, opener: BookOpener) -> None:
    """Remove an earlier demo, but refuse to touch a real campaign that has its name."""
    if not path.exists():
        return
    book = opener.open(str(path))
    book.check_writable()
    setup = (row for tab in tab_rows(book, SETUP) for row in tab.rows)
    seeds = [row.cells.get("value") for row in rows_of(DICE_SEED, setup)]
    if seeds != [game.demo.settings[DICE_SEED]]:
        message = _("{file} is not a demo, so it is left alone. Name another folder.")
        raise SyncError("file-exists", message.fill(file=path.name))
    files.back_up(disk.canonical(path), path.read_bytes())
    disk.remove(path)
    if ledger := file.load(file.campaign_at(book.location)):
        shutil.rmtree(own_folder(ledger, book.location), ignore_errors=True)
