"""Run a wargame campaign from the spreadsheet that the club already shares."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["SyncError", "SyncResult", "sync"]

if TYPE_CHECKING:
    from sheets_sync.base.problems import SyncError
    from sheets_sync.campaign.views.result import SyncResult
    from sheets_sync.syncing.public import sync
else:
    # Imported when asked for, so that `cli` can quieten the garbage collector first.
    _HOMES = {
        "SyncError": "base.problems",
        "SyncResult": "campaign.views.result",
        "sync": "syncing.public",
    }

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return [*globals(), *__all__]
