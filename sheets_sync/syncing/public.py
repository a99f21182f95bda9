"""`sheets_sync.sync`, and the flags that it shares with the command of that name."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, NamedTuple, TypedDict, Unpack

from sheets_sync.base.problems import SyncError
from sheets_sync.campaign.gm.request import SyncRequest
from sheets_sync.campaign.views.result import SyncResult, result_of
from sheets_sync.forms.form import Closing
from sheets_sync.locale import Language, in_language
from sheets_sync.syncing.opener import BookOpener, is_interactive
from sheets_sync.syncing.sync import run

__all__ = ["Flags", "SyncError", "SyncResult", "sync"]


class Help(NamedTuple):
    """How the command line shows a flag."""

    text: str
    metavar: str | None = None
    option: str | None = None  # its name there, if that is not the keyword's


class Flags(TypedDict, total=False):
    """The keywords of `sync`, from which the command's options are made."""

    dry_run: Annotated[bool, Help("List problems and who is awaited; settle and write nothing.")]
    close: Annotated[Closing | None, Help("Give defaults to those awaited now.")]
    close_for: Annotated[Sequence[str], Help("Close only for this player.", "PLAYER", "--for")]
    postpone: Annotated[
        Sequence[str], Help("Let the league go on without his open battle.", "PLAYER")
    ]
    uphold: Annotated[Sequence[str], Help("End a dispute: his row stands for both.", "PLAYER")]
    round: Annotated[int | None, Help("Close, postpone or uphold only in this round or turn.", "N")]
    accept: Annotated[Sequence[str], Help("Accept this change.", "ID")]
    reject: Annotated[Sequence[str], Help("Reject this change.", "ID")]
    accept_changes: Annotated[
        bool, Help("Accept the changes that wait, but for those that need their id.")
    ]
    republish: Annotated[bool, Help("Go on with the campaign file, whatever the book shows.")]
    restart: Annotated[bool, Help("Start a new campaign from the rows in the book.")]
    moved: Annotated[bool, Help("The league uses this copy of the book from now on.")]
    reset_clock: Annotated[bool, Help("Count every open deadline afresh, from now.")]


def sync(
    book: str | os.PathLike[str],
    *,
    ignore_lock: bool = False,
    credentials: str | os.PathLike[str] | None = None,
    **flags: Unpack[Flags],
) -> SyncResult:
    """Sync a workbook or a Google Sheet, as `sheets-sync sync` does with the same options.

    It never prompts, though in a terminal a first Google sign-in opens a browser. It raises
    `SyncError` where the command would exit with 2 or 3.
    """
    if unknown := flags.keys() - Flags.__annotations__.keys():  # SyncRequest takes more
        raise TypeError(f"sync() got an unexpected keyword argument {min(unknown)!r}")
    key = Path(credentials) if credentials else None
    opener = BookOpener(key, ignore_lock, may_ask=is_interactive())
    with in_language(Language.ENGLISH):
        return result_of(run(os.fspath(book), SyncRequest(**flags), opener).view)
