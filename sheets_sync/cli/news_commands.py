"""The commands that tell the league how things stand."""

from pathlib import Path

import click

from sheets_sync.base.problems import SyncError
from sheets_sync.cli import terminal
from sheets_sync.cli.frame import LANGUAGES, command
from sheets_sync.locale import Language, _
from sheets_sync.syncing.opener import BookOpener


@command("report league.xlsx report")
@click.argument("book")
@click.argument("folder", type=Path)
@click.option("--language", type=LANGUAGES, help="Another language than the campaign's.")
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
    language: str | None,
    map_picture: Path | None,
    no_map_picture: bool,
) -> None:
    """Write a dispatch for the chat, a web page and the map into FOLDER.

    They show only what is public, as of the last sync.
    """
    from sheets_sync.commands.report import report

    if map_picture and no_map_picture:
        raise SyncError("bad-options", _("Choose either --map-picture or --no-map-picture."))
    chosen = Language(language) if language else None
    for path in report(
        book, opener, folder, chosen, map_picture=map_picture, no_map_picture=no_map_picture
    ):
        terminal.say(str(path))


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
        terminal.say(chat.post_to(book, discord, opener))
        return
    message, is_ahead = chat.message(book, opener)
    click.echo(message)  # unwrapped, or the breaks would be pasted too
    if is_ahead:
        terminal.progress(
            _("A sync would settle more than the book shows. Sync before you post this.")
        )
