"""The commands of a campaign's everyday life."""

import sys
from pathlib import Path
from typing import Any

import click

from sheets_sync.books.shelf import Shelf
from sheets_sync.cli import terminal
from sheets_sync.cli.frame import command, print_json
from sheets_sync.cli.terminal import say
from sheets_sync.forms import words
from sheets_sync.games import GAMES, find_game
from sheets_sync.locale import Language, _, speak
from sheets_sync.options import Options
from sheets_sync.problems import SyncError
from sheets_sync.sync import run

FIRST_GAME = next(iter(GAMES))


@command("demo")
@click.argument("folder", default="demo", type=Path)
def demo(shelf: Shelf, folder: Path) -> None:
    """Play a short campaign of each kind, and leave the books in FOLDER."""
    from sheets_sync.demo import demo

    paths = []
    for path, view in demo(folder, shelf):
        say(f"{path}: {view.name} · {view.progress}", bold=True)
        terminal.show_standings(view)
        say()
        paths.append(path)
    say(_("What to try next"), bold=True)
    for line in (
        _("Open {book} and look at the {to_do} tab.", book=paths[0], to_do=words.TO_DO),
        _(
            "Type what it asks for, save and close, then run: sheets-sync sync {book}",
            book=quoted(paths[0]),
        ),
        _(
            "Start your own league: sheets-sync new {rules} league.xlsx --players Ola,Jan",
            rules=FIRST_GAME,
        ),
    ):
        say(line, indent=2)


@command(f'new {FIRST_GAME} league.xlsx --players "Merry,Ola,Jan,Zofia"')
@click.argument("rules", metavar="{" + "|".join(GAMES) + "}")
@click.argument("book")
@click.option("--players", default="", metavar="A,B,…", help="The players' names, with commas.")
@click.option(
    "--language",
    type=click.Choice([language.value for language in Language]),
    default="en",
    help="The language of the book.",
)
def new(shelf: Shelf, rules: str, book: str, players: str, language: str) -> None:
    """Make a ready workbook, or add the tabs to an existing book.

    No tab is ever overwritten. A Google Sheet must exist, and be shared with your key.
    """
    from sheets_sync.new import checked_names, new

    speak(Language(language))
    if not (game := find_game(rules)):
        message = _(
            "There are no rules called '{typed}'. Choose {games:or}.",
            typed=rules,
            games=list(GAMES),
        )
        raise SyncError("unknown-rules", message)
    names = checked_names([name for name in players.split(",") if name.strip()])
    new(game, shelf.open(book, create=True), game.starting_rows(names), {})
    say(_("{book} is ready.", book=book), bold=True)
    for line in (
        _(
            "Look over the {setup} and {players} tabs: until the first orders are revealed, you "
            "may edit them freely.",
            setup=words.SETUP,
            players=words.PLAYERS,
        ),
        _("Share the book with the league. The {help} tab gets a player going.", help=words.HELP),
        _("Whenever somebody has typed something, run: sheets-sync sync {book}", book=quoted(book)),
    ):
        say(line, indent=2)


@command("sync league.xlsx", "sync league.xlsx --close orders --for Ola")
@click.argument("book")
@click.option(
    "--dry-run", is_flag=True, help="List problems and who is awaited; settle and write nothing."
)
@click.option(
    "--close", type=click.Choice(["orders", "results"]), help="Give defaults to those awaited now."
)
@click.option(
    "--for", "close_for", metavar="PLAYER", multiple=True, help="Close only for this player."
)
@click.option("--accept", metavar="ID", multiple=True, help="Accept this change.")
@click.option("--reject", metavar="ID", multiple=True, help="Reject this change.")
@click.option("--accept-changes", is_flag=True, help="Accept every change that waits.")
@click.option(
    "--republish", is_flag=True, help="Go on with the campaign file, whatever the book shows."
)
@click.option("--restart", is_flag=True, help="Start a new campaign from the rows in the book.")
@click.option("--moved", is_flag=True, help="The league uses this copy of the book from now on.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object, for programs.")
def sync(shelf: Shelf, book: str, as_json: bool, **asked: Any) -> int:
    """Read orders and results, run the rules, and write back.

    Exit status: 0 synced; 1 synced, with problems or changes to look at; 2 refused, and nothing
    was written; 3 failed partway, so sync again.
    """
    decided = asked["accept"] or asked["reject"] or asked["dry_run"] or as_json
    prompt = terminal.ask_about if sys.stdin and sys.stdin.isatty() and not decided else None
    view = run(book, Options(prompt=prompt, **asked), shelf)
    result = view.result()
    if as_json:
        print_json(result.to_json())
    else:
        terminal.show_sync(view, dry_run=asked["dry_run"])
    return result.status


def quoted(address: object) -> str:
    """As it must be typed in any shell."""
    text = str(address)
    return text if all(c.isalnum() or c in "./\\:_-" for c in text) else f'"{text}"'
