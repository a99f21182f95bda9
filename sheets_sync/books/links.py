"""Tell a link from a path, and find the Google Sheet's id in whatever link was pasted."""

import re
from urllib.parse import parse_qs, urlsplit

from sheets_sync.base.problems import SyncError
from sheets_sync.locale import _

AT_A_TIME = 24  # Google Sheets that are read, or written, side by side
_LINK = re.compile(r"[\s<\"']*(?:https?://|(?:\w+\.)*(?:google\.com|goo\.gl|forms\.gle)/)", re.I)
_BARE_ID = re.compile(r"(?=.*[A-Z])(?=.*\d)[\w-]{40,60}", re.ASCII)
_IN_PATH = re.compile(r"/(?P<app>\w+)(?:/u/\d+)?/d/(?P<id>[\w-]+)", re.ASCII)


def is_link(address: str) -> bool:
    return bool(_LINK.match(address) or _BARE_ID.fullmatch(address.strip()))


def link_to(sheet: str) -> str:
    return f"https://docs.google.com/spreadsheets/d/{sheet}"


def folder_link(folder: str) -> str:
    return f"https://drive.google.com/drive/folders/{folder}"


def file_id(location: str) -> str:
    """Return the id in a link that `link_to` or `folder_link` has made."""
    return location.rpartition("/")[2]


def sheet_id(link: str) -> str:
    link = link.strip().strip("<>\"'")
    if _BARE_ID.fullmatch(link):
        return link
    try:
        url = urlsplit(link if re.match("https?://", link, re.I) else f"https://{link}")
    except ValueError:
        url = urlsplit("")
    query = {name: values[0] for name, values in parse_qs(url.query).items()}
    if url.hostname in ("www.google.com", "google.com") and url.path == "/url":
        return sheet_id(query.get("q") or query.get("url", ""))  # as Gmail wraps links
    found = _IN_PATH.search(url.path)
    sheet = found["id"] if found else query.get("id") or query.get("key", "")
    if url.hostname not in ("docs.google.com", "drive.google.com", "spreadsheets.google.com"):
        reason = _(
            "This is not a link to Google Sheets. A shortened link has to be opened first, "
            "and an Excel file has to be given as a file on this computer."
        )
    elif "/folders/" in url.path:
        reason = _("This link is to a folder.")
    elif found and found["app"] not in ("spreadsheets", "file"):
        reason = _("This link is to a form or a document, not to a sheet.")
    elif sheet == "e":
        reason = _("This link is to a published copy, which can't be edited.")
    elif not re.fullmatch(r"[\w-]+", sheet, re.ASCII):
        reason = _("This link names no sheet.")
    else:
        return sheet
    message = _("{reason} Open the sheet in a browser and copy the link from the address bar.")
    raise SyncError("bad-link", message.fill(reason=reason))
