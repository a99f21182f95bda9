"""The commands that make books, and get Google and this computer ready."""

from functools import partial
from pathlib import Path

import click

from sheets_sync.base.problems import SyncError, condensed
from sheets_sync.campaign.gm.request import Invitation, SyncRequest
from sheets_sync.cli import terminal
from sheets_sync.cli.everyday import serve_until_stopped
from sheets_sync.cli.frame import command, json_option, language_option, print_json
from sheets_sync.cli.terminal import quoted, say, section
from sheets_sync.forms import words
from sheets_sync.games import GAMES
from sheets_sync.games.game import Way
from sheets_sync.journal.ledger import Ledger
from sheets_sync.locale import Joined, _
from sheets_sync.syncing.opener import BookOpener, location_of
from sheets_sync.syncing.order_books import BESIDE, how_to_share, is_beside
from sheets_sync.syncing.sync import run

FIRST_GAME = next(iter(GAMES))


def _split_names(names: str) -> list[str]:
    return [name for name in names.split(",") if name.strip()]


_names_option = partial(click.option, type=_split_names, default="", metavar="A,B,…")
_number_option = partial(click.option, type=float, metavar="X")
_settings_option = partial(
    click.option, "--set", "settings", metavar='"SETTING=VALUE"', multiple=True
)


@command("demo", "demo --serve")
@click.argument("folder", default="demo", type=Path)
@click.option("--serve", is_flag=True, help="Then serve them, to play on from the pages.")
def demo(opener: BookOpener, folder: Path, serve: bool) -> None:
    """Play a short campaign of each kind, and leave the books in FOLDER."""
    from sheets_sync.commands.demo import demo

    paths = []
    for path, view, order_books in demo(folder, opener):
        say(f"{path}: {view.title}", bold=True)
        terminal.show_standings(view)
        terminal.show_books(None, order_books)
        say()
        paths.append(path)
    if serve:
        serve_until_stopped([*map(str, paths)], opener, changes={}, opens=False)
        return
    say(_("What to try next"), bold=True)
    book = quoted(paths[0])
    for line in (
        _("Open {book} and look at the {to_do} tab.", book=str(paths[0]), to_do=words.TO_DO),
        _("Type what it asks for, save and close, then run: sheets-sync sync {book}", book=book),
        _("Play on from a phone on the same Wi-Fi: sheets-sync serve {book} --share", book=book),
        _("See the map and the web page: sheets-sync report {book} report", book=quoted(paths[-1])),
        _(
            "Start your own league: sheets-sync new {rules} league.xlsx --preset club "
            "--players Ola,Jan",
            rules=FIRST_GAME,
        ),
    ):
        say(line, indent=2)


@command(
    f'new {FIRST_GAME} league.xlsx --preset club --players "Merry,Ola,Jan,Zofia"',
    f'new {FIRST_GAME} google --players "Merry,Ola,Jan,Zofia"',
    f'new {FIRST_GAME} spring.xlsx --from league.xlsx --rounds 5 --set "Name=Spring League"',
)
@click.argument("rules", metavar="{" + "|".join(GAMES) + "}")
@click.argument("book")
@_names_option("--players", help="The players' names, with commas.")
@_names_option("--sides", help="Deal the players out to these sides.")
@click.option("--rounds", type=int, metavar="N", help="The number of rounds, or turns.")
@click.option("--preset", metavar="club", help="Write the advised house rules.")
@_settings_option(help="Any setting, as on Setup. May be repeated.")
@click.option(
    "--from",
    "old_book",
    metavar="OLD_BOOK",
    help="Carry over an old book's settings, players and map.",
)
@language_option(help="The language of the book.")
@click.option(
    "--order-books",
    is_flag=False,
    flag_value="",
    metavar="[FOLDER]",
    help="Give each player an order book, as a hex campaign does anyway.",
)
@click.option("--open-orders", is_flag=True, help="Have orders typed where all can see them.")
def new(
    opener: BookOpener, /, order_books: str | None, open_orders: bool, **options: object
) -> None:
    """Make a ready league, in which orders are secret.

    BOOK is a workbook, a Google Sheet's link, or the word google for a whole league in your Drive.
    No tab is ever overwritten. The old book gives way to the preset, and both to the other options.
    """
    from sheets_sync.commands.season import SeasonRequest, start_season

    if open_orders and order_books is not None:
        raise SyncError("bad-options", _("Choose either --order-books or --open-orders."))
    request = SeasonRequest(
        way=Way.OPEN if open_orders else None if order_books is None else Way.ORDER_BOOKS,
        folder=Path(order_books).expanduser() if order_books else None,
        **options,  # type: ignore[arg-type]
    )
    ledger, book, notes = start_season(request, opener)
    command = f"sheets-sync sync {quoted(book)}"
    if ledger.made_sheet and opener.credentials:
        from sheets_sync.books.google.sign_in import remember_key

        if not remember_key(opener.google.account.key_file):
            command += f" --credentials {quoted(opener.credentials)}"
    say(_("{book} is ready.", book=book), bold=True)
    for note in notes:
        say(note, indent=2, fg="yellow")
    for line in (
        _(
            "Look over the {setup} and {players} tabs: until a player first answers, you "
            "may edit them freely.",
            setup=words.SETUP,
            players=words.PLAYERS,
        ),
        _("Share the book with the league. The {help} tab gets a player going.", help=words.HELP),
        _("Whenever somebody has typed something, run: {command}", command=command),
    ):
        say(line, indent=2)
    books = ledger.order_books_by_name
    terminal.show_books(ledger.sheet, books, how_to_share(books.values()))


@command("forecast league.xlsx", 'forecast league.xlsx --set "Replacement points=8"')
@click.argument("book")
@_settings_option(help="Try this setting beside the book's own, afresh. May be repeated.")
@click.option("--seasons", type=int, default=1000, metavar="N", help="How many to play (1000).")
@click.option("--seed", default="", metavar="TEXT", help="Any text, to play on other luck.")
@_number_option("--draws", help="The chance of a draw (0.15).")
@_number_option("--losses", help="In a league, the mean of units lost, out of 12 (5).")
@_number_option("--missing-unit", help="In a league, the chance that one costs (0.08).")
@json_option
def forecast(
    opener: BookOpener,
    /,
    book: str,
    settings: list[str],
    seasons: int,
    seed: str,
    as_json: bool,
    **numbers: float | None,
) -> None:
    """Play the campaign ahead many times, with imagined players.

    It uses only what the league may see, and writes nothing.
    """
    from sheets_sync.commands.forecast import forecast

    given = {name: value for name, value in numbers.items() if value is not None}
    result = forecast(book, opener, settings, seasons, seed, given)
    if as_json:
        print_json(result.to_json())
        return
    if result.trial:
        say(result.trial, bold=True)
    for title, bars in result.charts:
        rows = [(terminal.bar(it.length), it.figure, it.score, it.label) for it in bars]
        section(title, (line.lstrip() for line in terminal.table(rows, left={3})))
    section(_("What it shows"), result.verdicts, "cyan")
    section(_("What it assumes"), result.assumptions)


@command(
    "invite league.xlsx Ola",
    "invite league.xlsx Ola ../private/ola.xlsx",
    "invite league.xlsx --all ../private",
    'invite "https://docs.google.com/…" --links links.txt',
    "invite league.xlsx --withdraw Ola",
)
@click.argument("book")
@click.argument("player", required=False)
@click.argument("order_book", required=False)
@click.option(
    "--all",
    "folder",
    is_flag=False,
    flag_value="",
    metavar="[FOLDER]",
    help="Make one for every player who has none.",
)
@click.option(
    "--links", type=Path, metavar="FILE", help="A text file with a name and a link on each line."
)
@click.option("--withdraw", metavar="PLAYER", help="Take this player's order book away.")
def invite(
    opener: BookOpener,
    book: str,
    player: str | None,
    order_book: str | None,
    folder: str | None,
    links: Path | None,
    withdraw: str | None,
) -> None:
    """Give a player an order book of his own, for secret orders. It syncs too.

    With no ORDER_BOOK or FOLDER, it is made where the league has its others.
    """
    from sheets_sync.commands import invite

    if [player, folder, links, withdraw].count(None) != 3:
        raise SyncError("bad-options", _("Give a player, or --all, --links or --withdraw."))
    if withdraw is not None:
        terminal.show_sync(run(book, SyncRequest(withdrawal=withdraw), opener).view)
        say()
        say(_("That order book is no longer read. Its answers count until new rows replace them."))
        return
    named = invite.listed_in(links) if links else [Invitation(player or "", order_book or "")]

    def choose(ledger: Ledger) -> list[Invitation]:
        if folder is not None:
            return invite.all_players(ledger, Path(folder).expanduser() if folder else None)
        return named if links or order_book else invite.one_player(ledger, named[0].player, opener)

    # Later order books follow these, but never into the shared book's folder.
    kept_in = location_of(folder) if folder and not is_beside(folder, book) else None
    invited, view, notes = invite.invite(book, choose, opener, kept_in)
    section(_("Order books"), [Joined(": ", *pair) for pair in invited] or [_("Nobody needs one.")])
    section(_("Notices"), notes, "yellow")
    section(_("Problems"), condensed(view.problems), "red")
    say()
    say(_("Share each with its player and nobody else. From now on, only it speaks for him."))
    if any(is_beside(address, book) for _name, address in invited):
        say(BESIDE, fg="yellow")


@command("doctor --credentials client.json", 'doctor "https://docs.google.com/spreadsheets/d/…"')
@click.argument("link", required=False)
def doctor(opener: BookOpener, link: str | None) -> None:
    """Check the Google key, the sharing, and a real write and read-back.

    With no LINK it checks that a whole league can be made in your Drive.
    """
    from sheets_sync.commands.doctor import examine
    from sheets_sync.commands.new import is_google

    for passed in examine(None if not link or is_google(link) else link, opener):
        say(Joined("  ", "OK", passed), fg="green")


@command("shortcut")
def shortcut(opener: BookOpener) -> None:
    """Put an icon on the desktop that opens the console."""
    from sheets_sync.commands.autostart import add_shortcut

    say(Joined("\n", *add_shortcut(opener.credentials)))


@command("autostart", "autostart --off")
@click.option("--off", is_flag=True, help="Stop the job, and remove it.")
@click.option("--print", "only_show", is_flag=True, help="Show the job, and install nothing.")
def autostart(opener: BookOpener, off: bool, only_show: bool) -> None:
    """Keep the server running whenever you are logged in."""
    from sheets_sync.commands import autostart

    if off and only_show:
        raise SyncError("bad-options", _("Give --off or --print, not both."))
    if only_show:
        click.echo(autostart.job_text(opener.credentials), nl=False)
    elif off:
        say(autostart.remove(stop=True))
    else:
        say(Joined("\n", *autostart.install(opener.credentials)))
