"""The commands that sync: once, or whenever the books change."""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Unpack, get_args

import click

from sheets_sync.base.problems import SyncError
from sheets_sync.campaign.gm.request import SyncRequest
from sheets_sync.campaign.views.result import result_of
from sheets_sync.cli import terminal
from sheets_sync.cli.frame import command, print_json
from sheets_sync.cli.prompts import TerminalDialogue
from sheets_sync.forms.form import Closing
from sheets_sync.locale import Joined, _
from sheets_sync.syncing.opener import BookOpener
from sheets_sync.syncing.public import Flags
from sheets_sync.syncing.sync import run

OPTION_TYPES = {
    Closing | None: click.Choice(get_args(Closing)),
    int | None: click.IntRange(1),
}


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


@command("sync league.xlsx", "sync league.xlsx --close orders --for Ola", options=_flag_options())
@click.argument("book")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object, for programs.")
def sync(opener: BookOpener, book: str, as_json: bool, **flags: Unpack[Flags]) -> int:
    """Read orders and results, run the rules, and write back.

    Exit status: 0 synced; 1 synced, with problems or changes to look at; 2 refused, and nothing
    was written; 3 failed partway, so sync again.
    """
    asks = opener.may_ask and not (flags["dry_run"] or as_json)
    request = SyncRequest(**flags, dialogue=TerminalDialogue() if asks else None)
    view = run(book, request, opener).view
    result = result_of(view)
    if as_json:
        print_json(result.to_json())
    else:
        terminal.show_sync(view, dry_run=request.dry_run)
    return result.status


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
    from sheets_sync.commands.watch import watch

    terminal.say(_("Watching {book}. Stop with Ctrl-C.", book=book))
    with suppress(KeyboardInterrupt):
        for outcome in watch(book, opener, quiet):
            terminal.say(f"\n{time.strftime('%H:%M')}", dim=True)
            if isinstance(outcome, SyncError):
                terminal.say(Joined(" ", str(outcome), _("Still watching.")), fg="red")
            else:
                terminal.show_sync(outcome)
    terminal.say(_("Stopped."))
