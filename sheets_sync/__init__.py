"""Run a wargame campaign from the spreadsheet that the club already shares."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["SyncError", "SyncResult", "sync"]

if TYPE_CHECKING:
    from sheets_sync.syncing.public import SyncError, SyncResult, sync
else:
    # They are imported at first use, so that `cli` can tune the garbage collector before that.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module("sheets_sync.syncing.public"), name)

    def __dir__() -> list[str]:
        return [*globals(), *__all__]
