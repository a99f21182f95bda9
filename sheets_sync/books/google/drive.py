"""Making, finding and sharing the tool's own files in the GM's Google Drive."""

from collections.abc import Iterator
from functools import partial
from typing import Literal

from sheets_sync.base.problems import SyncError, ignoring
from sheets_sync.books import links
from sheets_sync.books.google.client import WRONG_KEY, Client, Reply, Request
from sheets_sync.books.google.sign_in import OWN_FILES
from sheets_sync.locale import _

FOLDER, SHEET = "application/vnd.google-apps.folder", "application/vnd.google-apps.spreadsheet"
MARK = "sheets-sync"  # the name of the property that tells our files apart
LINK_PERMISSION = "anyoneWithLink"  # the id that Drive gives it
NOT_SHARED = _(
    "{reason} A school or a firm may forbid sharing by link. Ask its administrator, use a private "
    "Google account, or share each file with its players by hand."
)
Role = Literal["reader", "writer"]


class Drive:
    """A Drive takes and gives files as links. Every call is safe to make again."""

    def __init__(self, client: Client) -> None:
        if client.account.email:
            raise SyncError("google-wrong-key", WRONG_KEY)
        client.account.ask_for(OWN_FILES)
        self._client = client

    def folder(self, name: str, mark: str) -> str:
        return links.folder_link(self._file(mark, {"name": name, "mimeType": FOLDER}))

    def sheet(self, name: str, mark: str, folder: str | None) -> str:
        parents = {"parents": [links.file_id(folder)]} if folder else {}
        return links.link_to(self._file(mark, {"name": name, "mimeType": SHEET, **parents}))

    def is_private(self, folder: str) -> bool:
        """Return whether the folder is still there, and would share no new file with anybody."""
        with ignoring("google-no-sheet"):
            found = self._call("GET", f"files/{links.file_id(folder)}", fields="shared,trashed")
            return not (found.get("shared") or found.get("trashed"))
        return False

    def in_the_bin(self) -> set[str]:
        """Return those of the tool's sheets that are in the bin, where they still open."""
        query = f"trashed = true and mimeType = '{SHEET}'"
        return set(map(links.link_to, self._client.retrying("drive", lambda: [*self._find(query)])))

    def share(self, sheet: str, role: Role) -> None:
        anyone: Request = {"type": "anyone", "role": role, "allowFileDiscovery": False}
        try:
            self._call("POST", f"files/{links.file_id(sheet)}/permissions", anyone)
        except SyncError as error:
            if error.code != "google-drive":
                raise
            message = NOT_SHARED.fill(reason=error.wording)
            raise SyncError("google-sharing", message) from None

    def stop_sharing(self, sheet: str) -> bool:
        """Close the sheet's link. Return False if the tool did not make it, and so can't."""
        file, is_ours = f"files/{links.file_id(sheet)}", False
        with ignoring("google-no-sheet"):  # which is also what a closed link gives
            found = self._call("GET", file, fields="appProperties")
            if is_ours := MARK in found.get("appProperties", {}):
                self._call("DELETE", f"{file}/permissions/{LINK_PERMISSION}")
        return is_ours

    def _file(self, mark: str, new: Request) -> str:
        """Return the id of the file with this mark, making it if there is none.

        A request to make a file may land though its reply is lost, so each try looks first.
        """
        query = f"appProperties has {{ key='{MARK}' and value='{mark}' }} and trashed = false"
        body = new | {"appProperties": {MARK: mark}, "writersCanShare": False}

        def find_or_make() -> str:
            # An organisation's default could share a new file with all its members.
            return next(self._find(query), None) or str(
                self._client.drive("POST", "files", body, ignoreDefaultVisibility="true")["id"]
            )

        return str(self._client.retrying("drive", find_or_make))

    def _find(self, query: str) -> Iterator[str]:
        asked = {"q": query, "fields": "nextPageToken,files(id)"}
        while True:
            page = self._client.drive("GET", "files", None, **asked)
            yield from (file["id"] for file in page["files"])
            if "nextPageToken" not in page:
                return
            asked["pageToken"] = page["nextPageToken"]

    def _call(self, method: str, path: str, body: Request | None = None, **query: str) -> Reply:
        request = partial(self._client.drive, method, path, body, **query)
        return self._client.retrying("drive", request)
