"""The commands that sync, serve, and tell the league how things stand."""

import signal
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from threading import Event, Thread
from typing import TYPE_CHECKING, Unpack, get_args

import click

from sheets_sync.base.problems import SYNCED, Json, SyncError
from sheets_sync.campaign.gm.request import SyncRequest
from sheets_sync.campaign.views.result import result_of
from sheets_sync.cli import terminal
from sheets_sync.cli.frame import command, json_option, language_option, print_json
from sheets_sync.cli.terminal import say, section
from sheets_sync.commands.ledgers import is_unfinished, stored_campaigns, synced_ledger
from sheets_sync.forms.form import Closing
from sheets_sync.locale import Joined, Language, Wording, _, in_language
from sheets_sync.syncing.opener import BookOpener
from sheets_sync.syncing.public import Flags
from sheets_sync.syncing.sync import run

if TYPE_CHECKING:
    from sheets_sync.commands.links import Handout
    from sheets_sync.journal.server_settings import Changes, ServerSettings

NOT_SHARED = _(
    "Only this computer can reach the server. For phones on the same Wi-Fi, run: sheets-sync serve "
    "--share. For a tunnel or a proxy, give its address with --public-url."
)
OPTION_TYPES = {Closing | None: click.Choice(get_args(Closing)), int | None: click.IntRange(1)}


def _flag_options() -> Iterator[click.Option]:
    for keyword, annotation in Flags.__annotations__.items():
        kind, help = get_args(annotation)
        yield click.Option(
            [help.option or "--" + keyword.replace("_", "-"), keyword],
            type=OPTION_TYPES.get(kind),
            is_flag=True if kind is bool else None,
            multiple=kind == Sequence[str],
            metavar=help.metavar,
            help=help.text,
        )


@command(
    "sync", "sync league.xlsx", "sync league.xlsx --close orders --for Ola", options=_flag_options()
)
@click.argument("book", required=False)
@json_option
def sync(opener: BookOpener, book: str | None, as_json: bool, **flags: Unpack[Flags]) -> int:
    """Read orders and results, run the rules, and write back.

    With no BOOK it syncs each of your unfinished campaigns.

    Exit status: 0 synced; 1 synced, with problems or changes to look at; 2 refused, and nothing
    was written; 3 failed partway, so sync again.
    """
    asks = opener.may_ask and not (flags["dry_run"] or as_json)
    request = SyncRequest(**flags, dialogue=terminal.TerminalDialogue() if asks else None)
    if book is not None:
        status, result = _sync(book, request, opener, as_json)
    elif any(value for flag, value in flags.items() if flag != "dry_run"):
        raise SyncError("bad-options", _("Name the book that this decision is for."))
    else:
        outcomes = list(_sync_all(request, opener, as_json))
        status = max((status for status, _result in outcomes), default=SYNCED)
        result = {"campaigns": [result for _status, result in outcomes]}
        if not outcomes and not as_json:
            say(_("No campaign is under way. Start one with sheets-sync new."))
    if as_json:
        print_json(result)
    return status


def _sync(book: str, request: SyncRequest, opener: BookOpener, as_json: bool) -> tuple[int, Json]:
    done = run(book, request, opener)
    result = result_of(view := done.view)
    if not as_json:
        terminal.show_sync(view, dry_run=request.dry_run)
        section(_("Order books whose Briefing has changed"), done.changed_files)
    return result.status, result.to_json()


def _sync_all(
    request: SyncRequest, opener: BookOpener, as_json: bool
) -> Iterator[tuple[int, Json]]:
    """Sync each unfinished campaign. One that is refused holds up no other."""

    def refused(error: SyncError) -> tuple[int, Json]:
        say(str(error), err=True, fg="red")
        return error.status, error.to_json()

    books, damaged = stored_campaigns()
    yield from map(refused, damaged)
    for campaign, book in sorted(books.items(), key=lambda it: it[1]):
        with in_language(Language.ENGLISH):
            try:
                if not is_unfinished(campaign):
                    continue
                if not as_json:
                    say(f"\n{book}", dim=True)
                status, result = _sync(book, request, opener, as_json)
            except SyncError as error:
                status, result = refused(error)
        yield status, {"id": campaign, **result}


@command("serve", "serve league.xlsx --share", "serve --public-url https://liga.example.org")
@click.argument("book", required=False)
@click.option("--port", type=click.IntRange(0, 65_535), metavar="N", help="The port to listen at.")
@click.option("--share/--no-share", default=None, help="Open it to the local network.")
@click.option(
    "--public-url", metavar="URL", help='Of a tunnel or proxy in front of it; "" for none.'
)
@click.option("--open", "opens", is_flag=True, help="Open the console, also of a running server.")
def serve(
    opener: BookOpener,
    book: str | None,
    port: int | None,
    share: bool | None,
    public_url: str | None,
    opens: bool,
) -> None:
    """Serve each player's page, the league's page and your console, and keep syncing.

    With no BOOK it serves all of your campaigns. The port and both ways of reaching it are
    remembered. Stop it with Ctrl-C.
    """
    from sheets_sync.journal.server_settings import parse_public_url

    changes: Changes = {}
    if port is not None:
        changes["port"] = port
    if share is not None:
        changes["share"] = share
    if public_url is not None:
        changes["public_url"] = parse_public_url(public_url)
    serve_until_stopped([book] if book else [], opener, changes, opens=opens)


def serve_until_stopped(
    books: Sequence[str], opener: BookOpener, changes: "Changes", *, opens: bool
) -> None:
    import webbrowser

    from sheets_sync.commands import links
    from sheets_sync.journal import server_settings
    from sheets_sync.web.server import AlreadyRunning, serving

    ledgers = [synced_ledger(book, opener) for book in books]
    for book in books:
        opener.sign_in_for(book)  # while somebody can be asked
    unattended = replace(opener, progress=lambda line: None, may_ask=False, retries=False)
    try:
        with _stop_signal() as stop, serving(ledgers, unattended, changes) as server:
            settings = server_settings.remembered()
            say(_("Serving at {address}. Stop with Ctrl-C.", address=settings.local_url), bold=True)
            say(_("Your console, for your eyes only: {link}", link=settings.console))
            for handout in map(links.Handout, ledgers):
                show_links(handout, settings.local_url if settings.is_local_only else handout.start)
            _warn(settings)
            if opens or opener.may_ask:
                Thread(target=webbrowser.open, args=[settings.console], daemon=True).start()
            server.run(stop)
    except AlreadyRunning:
        if not opens:
            raise
        webbrowser.open(server_settings.remembered().console)
        return
    say(_("Stopped."))


@contextmanager
def _stop_signal() -> Iterator[Event]:
    """Yield an event that Ctrl-C sets, so that no sync is broken off."""
    stop = Event()
    with ExitStack() as handlers:
        for number in signal.SIGINT, signal.SIGTERM:
            former = signal.signal(number, lambda *_frame: stop.set())
            handlers.callback(signal.signal, number, former)
        yield stop


@command(
    "links league.xlsx", "links league.xlsx --cards cards.html", "links league.xlsx --reset Ola"
)
@click.argument("book")
@click.option("--reset", metavar="PLAYER", help="Replace this player's links, if one has leaked.")
@click.option("--cards", type=Path, metavar="FILE", help="Write a page of QR cards to print.")
@json_option
def links(
    opener: BookOpener, book: str, reset: str | None, cards: Path | None, as_json: bool
) -> None:
    """Print the order books, and the links to the pages, with or without a server running."""
    from sheets_sync.commands import links
    from sheets_sync.journal import server_settings

    ledger, notes = synced_ledger(book, opener), list[Wording]()
    if reset is not None:
        ledger, notes = links.reset(ledger, reset, opener)
    handout = links.Handout(ledger)
    settings = server_settings.remembered()
    if cards:
        links.save_cards(handout, cards)
    for note in notes:
        say(note, err=True, fg="yellow")
    if as_json:
        books = {"sheet": handout.sheet, "order_books": handout.order_books}
        print_json({"league": handout.league, "players": handout.players, **books})
        return
    terminal.show_books(handout.sheet, handout.order_books, handout.advice)
    show_links(handout, handout.start)
    console = handout.start + settings.console_path, _("On this computer: sheets-sync serve --open")
    section(_("Your console, for you alone: whoever has this link is the GM"), console)
    if cards:
        say()
        say(_("The cards are in {file}: open it in a browser, and print it.", file=str(cards)))
    _warn(settings)
    links.give_out(handout)


def show_links(handout: "Handout", start: str) -> None:
    section(Joined(": ", handout.campaign, _("for the whole league")), [start + handout.league])
    pages = (Joined(": ", name, start + path) for name, path in handout.players.items())
    section(_("For each player alone: whoever has a link plays as him"), pages)


def _warn(settings: "ServerSettings") -> None:
    advice = [NOT_SHARED] if settings.is_local_only else []
    for warning in (*settings.warnings(), *advice):
        say()
        say(warning, fg="yellow")


@command("watch league.xlsx")
@click.argument("book")
@click.option(
    "--quiet",
    type=click.FloatRange(0.1),
    default=15,
    metavar="SECONDS",
    help="How long the books must be quiet (default 15; Google may need more).",
)
def watch(opener: BookOpener, book: str, quiet: float) -> None:
    """Sync whenever the books have changed and then been quiet for a while.

    It also wakes for reminders and deadlines. It accepts no changes. Stop it with Ctrl-C.
    """
    from sheets_sync.syncing.watcher import watch

    say(_("Watching {book}. Stop with Ctrl-C.", book=book))
    with suppress(KeyboardInterrupt):
        for outcome in watch(book, opener, quiet):
            say(f"\n{time.strftime('%H:%M')}", dim=True)
            if isinstance(outcome, SyncError):
                say(Joined(" ", str(outcome), _("Still watching.")), fg="red")
            else:
                terminal.show_sync(outcome)
    say(_("Stopped."))


@command("chat league.xlsx", 'chat league.xlsx --discord "https://discord.com/api/webhooks/…"')
@click.argument("book")
@click.option("--discord", metavar="URL", help="Have every later sync post to this webhook.")
@click.option("--off", is_flag=True, help="Stop posting to Discord.")
def chat(opener: BookOpener, book: str, discord: str | None, off: bool) -> None:
    """Print the message of the moment, to paste into the league's chat."""
    from sheets_sync.commands import chat

    if off and discord is not None:
        raise SyncError("bad-options", _("Choose either --discord or --off."))
    if off or discord is not None:
        say(chat.post_to(book, discord, opener))
        return
    message, is_ahead = chat.message(book, opener)
    click.echo(message)  # unwrapped, or the breaks would be pasted too
    if is_ahead:
        advice = _("A sync would settle more than the book shows. Sync before you post this.")
        terminal.progress(advice)


@command("report league.xlsx report")
@click.argument("book")
@click.argument("folder", type=Path)
@language_option(help="Another language than the campaign's.")
@click.option(
    "--map-picture",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Put your own picture under the hexes, from now on.",
)
@click.option("--no-map-picture", is_flag=True, help="Take that picture off again.")
def report(
    opener: BookOpener,
    book: str,
    folder: Path,
    language: Language | None,
    map_picture: Path | None,
    no_map_picture: bool,
) -> None:
    """Write a dispatch for the chat, a web page and the map into FOLDER.

    They show only what is public, as of the last sync.
    """
    from sheets_sync.commands.report import report

    if map_picture and no_map_picture:
        raise SyncError("bad-options", _("Choose either --map-picture or --no-map-picture."))
    for path in report(book, opener, folder, language, map_picture, no_map_picture):
        say(str(path))
