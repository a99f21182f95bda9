"""The sheets-sync command."""

import atexit
import gc

import click

from sheets_sync.base import home
from sheets_sync.cli import everyday, mending, setting_up, terminal

MODULES = {"Everyday": everyday, "Setting up": setting_up, "Mending": mending}
# Each heading lists its module's commands, in the order that they have there.
HEADINGS = {
    heading: [it for it in vars(module).values() if isinstance(it, click.Command)]
    for heading, module in MODULES.items()
}


class Commands(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        atexit.register(gc.freeze)  # collecting garbage at exit would only take time
        terminal.prepare_streams()
        return super().parse_args(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))  # the same under every heading
        room = formatter.width - width - 6
        for heading, commands in HEADINGS.items():
            rows = [(f"{it.name:{width}}", it.get_short_help_str(room)) for it in commands]
            with formatter.section(heading):
                formatter.write_dl(rows)

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        formatter.write(f"\nNew here? Run: sheets-sync demo\nData folder: {home.folder()}\n")


@click.group(
    cls=Commands,
    commands=[command for commands in HEADINGS.values() for command in commands],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="sheets-sync", message="sheets-sync %(version)s")
def main() -> None:
    """Run a wargame campaign from the spreadsheet that your club already shares."""
