"""The sheets-sync command."""

import atexit
import gc

import click

from sheets_sync.base import home
from sheets_sync.cli import (
    news_commands,
    server_commands,
    starting_commands,
    streams,
    sync_commands,
    upkeep_commands,
)


class Commands(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        atexit.register(gc.freeze)  # collecting garbage at exit would only take time
        streams.prepare()
        return super().parse_args(ctx, args)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)  # in the order that a GM meets them

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        formatter.write(f"\nNew here? Run: sheets-sync demo\nData folder: {home.folder()}\n")


@click.group(
    cls=Commands,
    commands=[
        starting_commands.demo,
        starting_commands.new,
        sync_commands.sync,
        server_commands.serve,
        server_commands.links,
        sync_commands.watch,
        news_commands.chat,
        news_commands.report,
        upkeep_commands.invite,
        upkeep_commands.undo,
        upkeep_commands.restore,
        upkeep_commands.adopt,
        upkeep_commands.audit,
        upkeep_commands.doctor,
        server_commands.shortcut,
        server_commands.autostart,
        upkeep_commands.backup,
        upkeep_commands.bring_in,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="sheets-sync", message="sheets-sync %(version)s")
def main() -> None:
    """Run a wargame campaign from the spreadsheet that your club already shares."""
