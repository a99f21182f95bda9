"""Send requests to Google within its quota, retry those that fail, and explain a refusal."""

import random
import re
import threading
import time
from collections import deque
from collections.abc import Callable
from typing import Any, Literal

import requests
from google.auth.exceptions import RefreshError, TransportError
from gspread.exceptions import APIError
from gspread.http_client import HTTPClient, ParamsType

from sheets_sync.base.problems import SyncError
from sheets_sync.books.book import quoted
from sheets_sync.books.google.sign_in import Account
from sheets_sync.locale import Phrase, Wording, _

TIMEOUT = (10.0, 30.0)  # seconds to connect, and to wait for a reply
WRITE_TIMEOUT = (10.0, 190.0)  # Google works on a write for up to 180 s; a second would race it
PER_MINUTE = 55  # of the 60 reads, and the 60 writes, that Google allows one user
MINUTE = 61  # seconds, with one to spare
OUTAGE_WAITS = (1, 2, 4, 8)  # seconds before each retry
QUOTA_WAITS = (2, 4, 8, 16, 32, 32)  # enough for the minute to pass

_RATE_LIMIT = re.compile("'(rate|userRate)LimitExceeded")  # Drive gives these with a 403
DRIVE = "https://www.googleapis.com/drive/v3/"

Request = dict[str, object]
Reply = Any  # Google's JSON
Call = Literal["read", "write", "drive"]  # the first two are to Sheets


class InvalidRequest(SyncError):
    """Google rejected the request as invalid, perhaps as the sheet changed after it was read."""


class Quota:
    """A Quota paces one kind of request. Threads and a server's campaigns share it."""

    def __init__(self, progress: Callable[[Wording], None]) -> None:
        self._progress, self._lock, self._sent = progress, threading.Lock(), deque[float]()

    def has_room_for(self, requests: int) -> bool:
        recent = sum(sent > time.monotonic() - MINUTE for sent in list(self._sent))
        return recent + min(requests, PER_MINUTE) <= PER_MINUTE

    def wait(self) -> None:
        with self._lock:
            if len(self._sent) == PER_MINUTE:
                wait = max(0, self._sent.popleft() + MINUTE - time.monotonic())
                if wait > 2:
                    message = _("Waiting {seconds} s to keep within Google's limit…")
                    self._progress(message.fill(seconds=round(wait)))
                time.sleep(wait)
            self._sent.append(time.monotonic())


class Client:
    def __init__(
        self, account: Account, progress: Callable[[Wording], None], *, retries: bool = True
    ) -> None:
        self.account, self._progress, self._retries = account, progress, retries
        self.reads, self._writes = Quota(progress), Quota(progress)
        self._reader = HTTPClient(account.session.credentials, account.session)
        self._writer = HTTPClient(account.session.credentials, account.session)
        self._reader.set_timeout(TIMEOUT)
        self._writer.set_timeout(WRITE_TIMEOUT)
        self._address, self._gave_up = account.email, False

    def metadata(self, sheet: str) -> Reply:
        parts = "properties,merges,protectedRanges,basicFilter,tables"
        fields: ParamsType = {"fields": f"spreadsheetId,sheets({parts})"}
        return self.retrying("read", lambda: self._reader.fetch_sheet_metadata(sheet, fields))

    def values(self, sheet: str, titles: list[str], render: str = "UNFORMATTED_VALUE") -> Reply:
        ranges = list(map(quoted, titles))
        # Numbers come raw in any locale. Dates come as text, so that none is taken for a number.
        how = {"valueRenderOption": render, "dateTimeRenderOption": "FORMATTED_STRING"}
        return self.retrying("read", lambda: self._reader.values_batch_get(sheet, ranges, {**how}))

    def update(self, sheet: str, batch: list[Request]) -> None:
        self.retrying("write", lambda: self._writer.batch_update(sheet, {"requests": batch}))

    def address(self) -> str:
        """Return the address of whoever is signed in, which a protection must list."""

        def ask() -> Reply:
            return self.drive("GET", "about", fields="user(emailAddress)")["user"]["emailAddress"]

        self._address = self._address or self.retrying("drive", ask)
        return str(self._address)

    def drive(self, method: str, path: str, body: Request | None = None, **query: str) -> Reply:
        """Send one request to Drive, just once. Call it from a function given to `retrying`."""
        reply = self._reader.request(method, DRIVE + path, params=dict(query), json=body)
        return {} if reply.status_code == requests.codes.no_content else reply.json()

    def retrying(self, call: Call, request: Callable[[], Reply]) -> Reply:
        """Return what the request gives, starting it again after a passing fault."""
        # After one outage, requests get one try each, or every order book would wait in turn.
        outage, quota = iter(() if self._gave_up else OUTAGE_WAITS), iter(QUOTA_WAITS)
        while True:
            if call != "drive":
                (self.reads if call == "read" else self._writes).wait()
            try:
                reply = request()
                if call == "drive" or (isinstance(reply, dict) and "spreadsheetId" in reply):
                    self._gave_up = False
                    return reply
                waits = outage  # a captive portal answers 200 too
            except APIError as error:
                status = error.response.status_code
                is_quota = status == 429 or bool(_RATE_LIMIT.search(str(error.error)))
                if status < 500 and not is_quota:
                    raise self._refusal(status, error.error, call) from None
                waits = quota if is_quota else outage
            except RefreshError as error:
                # For invalid_rapt, google-auth gives a sentence of its own in place of the JSON.
                is_json = not isinstance(error.args[-1], str)
                if (is_json and not error.retryable) or str(error).startswith("Reauthentication"):
                    raise self._refusal(401, {}, call) from None
                waits = outage  # what came back was not Google's JSON
            except (requests.RequestException, TransportError, ValueError, LookupError, TypeError):
                waits = outage  # the last three are how the libraries trip over a page of HTML
            self._back_off(next(waits, None) if self._retries else None, is_quota=waits is quota)

    def _back_off(self, seconds: int | None, *, is_quota: bool) -> None:
        if seconds is None and is_quota:
            message = _("Google's limit of requests a minute is used up. Try again in a minute.")
            raise SyncError("google-quota", message)
        if seconds is None:
            self._gave_up = True
            message = _(
                "Google can't be reached. Check the internet connection, sign in to the Wi-Fi if "
                "it asks, and try again."
            )
            raise SyncError("google-unreachable", message)
        busy = _("Google is busy") if is_quota else _("Google did not answer")
        self._progress(_("{trouble}; trying again in {seconds} s…", trouble=busy, seconds=seconds))
        time.sleep(seconds + random.random())

    def _refusal(self, status: int, error: Reply, call: Call) -> SyncError:
        who = self.account.email or _("the Google account that you signed in with")
        said = str(error.get("message", ""))[:300]

        def refusal(code: str, message: Phrase) -> SyncError:
            return SyncError(code, message.fill(who=who, said=said))

        is_out_of_scope = "ACCESS_TOKEN_SCOPE_INSUFFICIENT" in str(error)
        if is_out_of_scope and call == "drive":
            return refusal("google-wrong-key", WRONG_KEY)
        if status == 401 or is_out_of_scope:
            return refusal("google-sign-in", self.account.refused())
        if re.search("SERVICE_DISABLED|accessNotConfigured", str(error)):
            link = re.search(r"https://console\.[\w./?=&-]+", str(error))
            page = link[0].rstrip(".") if link else "https://console.cloud.google.com/apis/library"
            api = "Google Drive API" if call == "drive" else "Google Sheets API"
            return refusal("google-api-off", API_OFF.fill(api=api, page=page))
        if error.get("code") == -1:  # gspread's code for a reply that is not JSON
            return refusal("google-unreachable", BLOCKED.fill(status=status))
        if "storageQuotaExceeded" in str(error):
            return refusal("google-drive-full", DRIVE_FULL)
        if call == "drive" and status != 404:
            return refusal("google-drive", _("Google Drive refused the request: {said}"))
        if status == 403:
            return refusal("google-not-shared", READ_ONLY if call == "write" else NOT_SHARED)
        if status == 404:
            return refusal("google-no-sheet", NO_SHEET)
        if error.get("status") == "FAILED_PRECONDITION":
            return refusal("google-excel-file", EXCEL_FILE)
        if "protected" in said:
            return refusal("google-protected", PROTECTED)
        return InvalidRequest("google-invalid", INVALID.fill(said=said))


API_OFF = _("The {api} is off for your key. Enable it at {page} and wait a minute.")
DRIVE_FULL = _("Your Google Drive is full. Delete some files there, and empty its bin.")
WRONG_KEY = _(
    "This key can't make files in your Google Drive: that needs your own sign-in, since a service "
    "account can own nothing. Get a desktop app's client file, as the manual's page on Google "
    "shows."
).with_cure(_("Name it with --credentials FILE."), on_a_page=_("Choose that file below."))
BLOCKED = _("Something between you and Google answered with error {status}. Try another network.")
NOT_SHARED = _("The sheet can't be opened. Share the sheet with {who} as an editor.")
READ_ONLY = _("The sheet can be read but not written. Share the sheet with {who} as an editor.")
NO_SHEET = _("Google has no sheet at this link. Copy the whole link again from the address bar.")
EXCEL_FILE = _(
    "This link is to an Excel file kept in Drive. Open it, choose File > Save as Google Sheets, "
    "and use the new sheet's link."
)
PROTECTED = _(
    "A tab is protected against {who}. As the sheet's owner, remove that protection under "
    "Data > Protect sheets and ranges."
)
INVALID = _("Google refused the request: {said} If a tab was being renamed or deleted, try again.")
