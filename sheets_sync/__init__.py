"""Run a wargame campaign from the spreadsheet that the club already shares."""

from sheets_sync.problems import SyncError
from sheets_sync.result import SyncResult
from sheets_sync.sync import sync

__all__ = ["SyncError", "SyncResult", "sync"]
