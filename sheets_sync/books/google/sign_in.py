"""Sign in to Google with a service account's key, or as the GM in a browser."""

import ipaddress
import json
import os
import sys
from contextlib import redirect_stdout, suppress
from pathlib import Path
from typing import TypeVar, cast
from urllib.parse import urlsplit

import requests
from google.auth.credentials import AnonymousCredentials, Credentials
from google.auth.exceptions import GoogleAuthError
from google.auth.transport.requests import AuthorizedSession, Request
from google.oauth2 import credentials as user_account
from google.oauth2 import service_account
from gspread.auth import get_config_dir
from oauthlib.oauth2 import OAuth2Error

from sheets_sync.base import disk, home
from sheets_sync.base.problems import Json, SyncError
from sheets_sync.books.links import AT_A_TIME
from sheets_sync.locale import Phrase, _

OWN_FILES = "https://www.googleapis.com/auth/drive.file"  # only those that the tool has made
ALL_SHEETS = "https://www.googleapis.com/auth/spreadsheets"
USUAL_FILES = ("service_account.json", "credentials.json", "authorized_user.json")
BROWSER_TIMEOUT = 300  # seconds
TRY_AGAIN = _("Click Try again, at the computer itself.")
NOT_SIGNED_IN = _("You are not signed in to Google.").with_cure(
    _("Run this once in a terminal, with a browser."), on_a_page=TRY_AGAIN
)
NEEDS_MORE = _("This needs more of your Google account than you have allowed so far.").with_cure(
    _("Check any link, and run this once in a terminal, with a browser."), on_a_page=TRY_AGAIN
)

S = TypeVar("S", bound=requests.Session)


class Account:
    """An Account is a key, and for the GM's own sign-in also the token that he has granted."""

    def __init__(self, key_file: Path | None, *, may_ask: bool = False) -> None:
        auth = Request(_routed(requests.Session()))
        self.key_file = _with_hidden_suffix(key_file or _find_key())
        self.email: str | None = None  # a service account's; Drive must be asked for a person's
        self._may_ask, self._client = may_ask, Json()
        self._token_file: Path | None = None
        try:
            credentials = self._credentials(json.loads(self.key_file.read_bytes()))
        except (OSError, ValueError, LookupError, TypeError, AttributeError, GoogleAuthError):
            # The cause is left out, since it could quote the key.
            message = _(
                "{file} is missing, or is not a Google key. Download the JSON file again; the "
                "manual's page on Google shows how.",
                file=self.key_file.name,
            )
            raise SyncError("bad-key", message) from None
        self.session = _routed(AuthorizedSession(credentials, auth_request=auth))

    @property
    def is_signed_in(self) -> bool:
        if isinstance(self.session.credentials, AnonymousCredentials):
            self.session.credentials = self._stored_credentials()  # he may have signed in since
        return not isinstance(self.session.credentials, AnonymousCredentials)

    def lacks(self, scope: str) -> bool:
        """Return whether the GM has yet to grant this. Another program's token is just tried."""
        granted = getattr(self.session.credentials, "scopes", None) or ()
        return self._token_file is not None and scope not in granted

    def ask_for(self, *scopes: str) -> None:
        """Have the GM grant these in a browser, unless he has. What he granted before is kept."""
        if not (self._token_file and any(map(self.lacks, scopes))):
            return
        self.session.credentials = self._stored_credentials()  # another process may have asked
        if any(map(self.lacks, scopes)):
            if not self._may_ask:
                raise SyncError("not-signed-in", NEEDS_MORE if self.is_signed_in else NOT_SIGNED_IN)
            wanted = [it for it in (OWN_FILES, ALL_SHEETS) if it in scopes or not self.lacks(it)]
            token = _sign_in_with_browser(self._client, wanted)
            disk.write_private(self._token_file, token.encode())
            self.session.credentials = self._stored_credentials()

    def refused(self) -> Phrase:
        """Return what to do now that Google has refused us, and delete our saved token, if any."""
        if self.email:
            return _(
                "Google does not accept the key of {who}. Check this computer's clock; if it is "
                "right, make a new key.",
                who=self.email,
            )
        if self._token_file:
            stored, used = self._stored_credentials(), self.session.credentials
            if getattr(stored, "refresh_token", None) in (None, getattr(used, "refresh_token", "")):
                disk.remove(self._token_file)
            else:
                self.session.credentials = stored  # he has signed in anew, beside a server
            return _("Your Google sign-in has expired.").with_cure(
                _("Run this again in a terminal to sign in anew."), on_a_page=TRY_AGAIN
            )
        return _(
            "The Google sign-in saved in {file} has expired, and sheets-sync can't renew that "
            "file. Delete it, and get a key or sign in anew as the manual's page on Google shows.",
            file=self.key_file.name,
        )

    def _credentials(self, key: Json) -> Credentials:
        if key.get("type") == "service_account":
            self.email = key["client_email"]
            return _service_credentials(key)
        if "installed" in key:
            name = home.digest(key["installed"]["client_id"])[:16]
            self._token_file = home.folder("google") / f"{name}.json"
            self._client = key
            return self._stored_credentials()
        return _user_credentials(key)

    def _stored_credentials(self) -> Credentials:
        if self._token_file and self._token_file.exists():
            return _user_credentials(json.loads(self._token_file.read_bytes()))
        return AnonymousCredentials()


def store_key(key: bytes) -> Path:
    """Check the key and store it in the GM's folder, where every command then finds it."""
    with suppress(ValueError, LookupError, TypeError, AttributeError, GoogleAuthError):
        if "installed" in (info := json.loads(key)) or _service_credentials(info):
            home.folder("google")
            disk.write_private(_stored_key_file(), key)
            return _stored_key_file()
    message = _("That file is not a Google key. Choose the JSON file that Google downloaded.")
    raise SyncError("bad-key", message)


def remember_key(key_file: Path) -> bool:
    """Store the key if no other would be found. Return whether later commands will find it."""
    try:
        return _with_hidden_suffix(_find_key()).read_bytes() == key_file.read_bytes()
    except SyncError:
        return bool(store_key(key_file.read_bytes()))
    except OSError:
        return False


def _stored_key_file() -> Path:
    return home.folder("google", create=False) / "key.json"


def _user_credentials(token: Json) -> Credentials:
    return cast(Credentials, user_account.Credentials.from_authorized_user_info(token))


def _service_credentials(key: Json) -> Credentials:
    credentials = service_account.Credentials.from_service_account_info(key, scopes=[ALL_SHEETS])
    return cast(Credentials, credentials)


def _find_key() -> Path:
    if named := os.environ.get("GOOGLE_APPLICATION_CREDENTIALS"):
        return Path(named)
    for path in _stored_key_file(), *(get_config_dir() / name for name in USUAL_FILES):
        if os.path.exists(_with_hidden_suffix(path)):
            return path
    folder = "%APPDATA%" if os.name == "nt" else "~/.config"
    message = _("A Google Sheet needs a key, and none was found.").with_cure(
        _(
            "Give yours with --credentials FILE, or save it as {file}. The manual's "
            "page on Google shows how to get one.",
            file=str(Path(folder, "gspread", "credentials.json")),
        ),
        on_a_page=_("The steps below show how to get one."),
    )
    raise SyncError("no-key", message)


def _with_hidden_suffix(path: Path) -> Path:
    """Allow for a doubled .json: Windows hides the suffix, so people type a second one."""
    doubled = Path(f"{path}.json")
    return doubled if os.path.exists(doubled) and not os.path.exists(path) else path


def _sign_in_with_browser(client: Json, scopes: list[str]) -> str:
    import webbrowser

    from google_auth_oauthlib.flow import InstalledAppFlow

    flow = InstalledAppFlow.from_client_config(client, scopes)
    _routed(flow.oauth2session)
    try:
        with redirect_stdout(sys.stderr):
            signed_in = flow.run_local_server(
                port=0,
                timeout_seconds=BROWSER_TIMEOUT,
                authorization_prompt_message=str(_("Sign in here: {url}", url="{url}")),
                success_message=str(_("sheets-sync is signed in. You may close this page.")),
            )
    except webbrowser.Error:
        message = _(
            "Signing in to Google needs a browser, and none was found on this computer. Set a "
            "default browser and try again, or use a service account, as the manual's page on "
            "Google shows."
        )
        raise SyncError("not-signed-in", message) from None
    except (OAuth2Error, OSError, AttributeError, Warning):
        message = _("The sign-in was not finished. Try again, and allow access to your sheets.")
        raise SyncError("not-signed-in", message) from None
    return str(signed_in.to_json())


def _routed(session: S) -> S:
    """Return the session, rerouted to a local stand-in if SHEETS_SYNC_GOOGLE_URL is set."""
    address = os.environ.get("SHEETS_SYNC_GOOGLE_URL")
    if not address:
        session.mount("https://", requests.adapters.HTTPAdapter(pool_maxsize=AT_A_TIME))
        return session
    if not (origin := _loopback_origin(address)):
        message = _(
            "SHEETS_SYNC_GOOGLE_URL must be a loopback address, like http://127.0.0.1:8000."
        )
        raise SyncError("bad-google-url", message)

    # The origin is in a closure, since google-auth copies sessions and a copy loses attributes.
    class Rerouting(requests.adapters.HTTPAdapter):
        def send(  # type: ignore[override]
            self, request: requests.PreparedRequest, **options: object
        ) -> requests.Response:
            request.url = f"{origin}{request.path_url}"
            return super().send(request, **options | {"proxies": {}})  # type: ignore[arg-type]

    for scheme in "http://", "https://":
        session.mount(scheme, Rerouting(pool_maxsize=AT_A_TIME))
    return session


def _loopback_origin(address: str) -> str | None:
    with suppress(ValueError):
        url = urlsplit(address)
        host = url.hostname or ""
        is_loopback = host == "localhost" or ipaddress.ip_address(host).is_loopback
        if is_loopback and url.scheme in ("http", "https"):
            return f"{url.scheme}://{f'[{host}]' if ':' in host else host}:{url.port or 80}"
    return None
