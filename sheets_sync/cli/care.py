"""The commands for setting up, checking and mending a campaign."""

import click

from sheets_sync.books.shelf import Shelf
from sheets_sync.cli.frame import command
from sheets_sync.cli.terminal import say
from sheets_sync.locale import Joined


@command('doctor "https://docs.google.com/spreadsheets/d/…" --credentials key.json')
@click.argument("link")
def doctor(shelf: Shelf, link: str) -> None:
    """Check the Google key, the sharing, and a real write and read-back."""
    from sheets_sync.books.google.doctor import examine

    for passed in examine(link, shelf):
        say(Joined("  ", "OK", passed), fg="green")
