"""The commands that check, mend and move a campaign."""

import os
from pathlib import Path

import click

from sheets_sync.base import disk
from sheets_sync.base.problems import NEEDS_ATTENTION, SYNCED, SyncError
from sheets_sync.books.excel.files import make_folder
from sheets_sync.campaign.gm.request import SyncRequest
from sheets_sync.campaign.views.result import result_of
from sheets_sync.campaign.views.view import View
from sheets_sync.cli import terminal
from sheets_sync.cli.frame import command
from sheets_sync.cli.terminal import quoted, say, section
from sheets_sync.locale import Joined, _
from sheets_sync.syncing.opener import BookOpener
from sheets_sync.syncing.sync import run


@command("undo league.xlsx")
@click.argument("book")
def undo(opener: BookOpener, book: str) -> int:
    """Take back the last close, postponement, upholding or acceptance, and sync.

    It may be yours or the clock's. Typed orders that were revealed stay, and so do dice.
    """
    view = run(book, SyncRequest(undo=True), opener).view
    terminal.show_sync(view)
    return result_of(view).status


@command("restore league.xlsx league-restored.xlsx")
@click.argument("book")
@click.argument("new_file")
def restore(opener: BookOpener, book: str, new_file: str) -> None:
    """Write a fresh workbook from the campaign file. BOOK may be gone, or a campaign's id."""
    from sheets_sync.commands.restore import restore

    terminal.show_campaign(restore(book, new_file, opener))
    say()
    say(_("All that was settled or seen in the shared book is in {book}.", book=new_file))
    say(_("To go on from it, run: sheets-sync sync {book} --moved", book=quoted(new_file)))


@command("adopt league.xlsx")
@click.argument("book")
@click.option("--yes", is_flag=True, help="Don't ask first.")
def adopt(opener: BookOpener, book: str, yes: bool) -> None:
    """Rebuild the campaign file from the book's Log, if it is lost or behind."""
    from sheets_sync.audit.log_reader import Comparison
    from sheets_sync.commands.adopt import adopt

    def confirm(view: View, typed: Comparison) -> bool:
        terminal.show_campaign(view)
        for title, lines in typed.sections:
            section(title, lines, "yellow")
        say()
        return yes or (opener.may_ask and terminal.agrees(_("Go on from this Log?")))

    say(Joined("\n", *adopt(opener.open(book), confirm)))


@command("audit league.xlsx")
@click.argument("book")
def audit(opener: BookOpener, book: str) -> int:
    """Replay the Log, and check the published tabs and the dice against it.

    Any player can run this: it needs no campaign file, and writes nothing. Exit status: 0 if all
    agrees, 1 if not.
    """
    from sheets_sync.audit.log_reader import DIFFERENCES
    from sheets_sync.commands.audit import audit

    found = audit(opener.open(book))
    records, checked = found.records, found.dice_checked
    say(_("Records replayed: {records}. Dice checked: {dice}.", records=records, dice=checked))
    if secret := found.dice_secret:
        say(_("Dice that can't be checked, since their secret is not out: {dice}.", dice=secret))
    if found.reworded:
        message = _(
            "Worded otherwise than this version would, so only the facts were compared: {tabs}.",
            tabs=found.reworded,
        )
        say(message)
    section(DIFFERENCES, found.differences, "yellow")
    section(_("The audit failed"), found.faults, "red")
    if not found.faults:
        say(_("The audit passed: the published tabs follow from the Log."), fg="green")
    return NEEDS_ATTENTION if found.faults else SYNCED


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
    make_folder(path.parent)
    with disk.writing(path):
        disk.write_private(path, made.data)
    say(_("The campaign is saved in {file}.", file=str(file)))
    say(Joined("\n", *made.notes), fg="yellow")


@command("bring-in league.zip club")
@click.argument("file", type=Path)
@click.argument("folder", type=Path, default=".")
@click.option(
    "--go-back", is_flag=True, help="Take back what was decided since. Answers still count."
)
def bring_in(opener: BookOpener, file: Path, folder: Path, go_back: bool) -> None:
    """Go on from a backup on this computer.

    FILE is the zip, or the folder that it was unpacked to. The workbook goes into FOLDER/shared,
    and order books into FOLDER/private. FOLDER is the present one unless you name another.
    """
    from sheets_sync.commands.bring_in import bring_in

    book, view, notes = bring_in(file.expanduser(), folder, go_back=go_back)
    terminal.show_campaign(view)
    say()
    say(Joined("\n", *notes))
    say(_("To go on, run: sheets-sync sync {book}", book=quoted(book)))
