"""What all commands share: their options, their help, and ending without a traceback."""

import functools
import json
import sys
import traceback
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Concatenate, ParamSpec, cast

import click

from sheets_sync.base import disk, home
from sheets_sync.base.problems import FAILED, Json, SyncError
from sheets_sync.cli.terminal import progress, progress_bar, say
from sheets_sync.locale import Language, _, in_language
from sheets_sync.syncing.opener import BookOpener, is_interactive

P = ParamSpec("P")
Action = Callable[Concatenate[BookOpener, P], int | None]
INTERRUPTED = 130
COMMON_OPTIONS = (
    click.Option(["--credentials"], type=Path, metavar="FILE", help="Your key for Google Sheets."),
    click.Option(
        ["--ignore-lock"], is_flag=True, help="Write a file even though it seems to be open."
    ),
    click.Option(["--no-input"], is_flag=True, help="Ask nothing, even in a terminal."),
)
json_option = click.option(
    "--json", "as_json", is_flag=True, help="Print one JSON object, for programs."
)
language_option = functools.partial(
    click.option,
    "--language",
    type=click.Choice([language.value for language in Language]),
    callback=lambda context, option, code: code and Language(code),
)


def command(
    *examples: str, options: Iterable[click.Option] = ()
) -> Callable[[Action[P]], click.Command]:
    """Make a command of a function that takes an `opener` first and may return an exit status."""

    def decorate(action: Action[P]) -> click.Command:
        @functools.wraps(action)
        def guarded(*args: P.args, **arguments: P.kwargs) -> None:
            credentials = cast("Path | None", arguments.pop("credentials"))
            may_ask = not arguments.pop("no_input") and is_interactive()
            opener = BookOpener(credentials, bool(arguments.pop("ignore_lock")), progress, may_ask)
            opener.count_steps = progress_bar
            with in_language(Language.ENGLISH):
                carry_out = functools.partial(action, opener, *args, **arguments)
                sys.exit(_exit_status(carry_out, as_json=bool(arguments.get("as_json"))))

        lines = "\n".join(f"  sheets-sync {example}" for example in examples)
        made = click.command(epilog=f"\b\nExample:\n{lines}", params=[*options])(guarded)
        made.params += COMMON_OPTIONS
        return made

    return decorate


def print_json(data: Json) -> None:
    click.echo(json.dumps(data, indent=1))


def _exit_status(action: Callable[[], int | None], as_json: bool) -> int:
    """Run a command, print any error, and return the exit status."""
    try:
        return action() or 0
    except SyncError as error:
        refusal = error
    except (KeyboardInterrupt, click.Abort):
        say(_("Stopped. Nothing is left half written."), err=True)
        return INTERRUPTED
    except BrokenPipeError:
        raise  # click ends quietly
    except OSError as error:
        refusal = disk.system_error(error)
    except Exception:
        refusal = _internal_error()
    if as_json:
        print_json(refusal.to_json())
    say(str(refusal), err=True, fg="red")
    return refusal.status


def _internal_error() -> SyncError:
    with suppress(OSError):
        (home.folder("errors") / "last.txt").write_text(traceback.format_exc(), encoding="utf-8")
    message = _(
        "sheets-sync met a fault of its own. Your book is whole. Please report it, with the file "
        "errors/last.txt from the data folder that sheets-sync --help names."
    )
    return SyncError("internal-error", message, status=FAILED)
