"""The commands that set up a computer, and move a campaign to another."""

import os
from pathlib import Path

import click

from sheets_sync.base import disk
from sheets_sync.base.problems import SyncError
from sheets_sync.cli.frame import command
from sheets_sync.cli.terminal import quoted, say, show_standings
from sheets_sync.locale import Joined, _
from sheets_sync.syncing.opener import BookOpener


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


@command("shortcut")
def shortcut(opener: BookOpener) -> None:
    """Put an icon on the desktop that opens the console."""
    from sheets_sync.commands.autostart import add_shortcut

    say(Joined("\n", *add_shortcut(opener.credentials)))


@command("backup league.xlsx league.zip")
@click.argument("book")
@click.argument("file", type=Path)
def backup(opener: BookOpener, book: str, file: Path) -> None:
    """Save a campaign whole, as one secret zip. BOOK may be open, or gone."""
    from sheets_sync.commands.backup import backup

    path = file.expanduser()
    if os.path.lexists(path):
        raise SyncError("file-exists", _("{file} exists already. Name a new file.", file=str(path)))
    made = backup(book, opener)
    with disk.writing(path):
        disk.write_private(path, made.data)
    say(_("The campaign is saved in {file}.", file=str(file)))
    say(Joined("\n", *made.notes), fg="yellow")


@command("bring-in league.zip club")
@click.argument("file", type=Path)
@click.argument("folder", type=Path, default=".")
def bring_in(opener: BookOpener, file: Path, folder: Path) -> None:
    """Go on from a backup on this computer.

    The workbook goes into FOLDER/shared, and order books into FOLDER/private. FOLDER is the
    present one unless you name another.
    """
    from sheets_sync.commands.bring_in import bring_in

    book, view, notes = bring_in(file, folder)
    say(view.title, bold=True)
    show_standings(view)
    say()
    say(Joined("\n", *notes))
    say(_("To go on, run: sheets-sync sync {book}", book=quoted(book)))
