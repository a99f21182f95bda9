"""Calling a Discord webhook. Its address is a secret, so no error of the library is passed on."""

import json
import math
import re
from contextlib import suppress
from enum import Enum, auto
from importlib.metadata import version
from typing import NamedTuple
from urllib.parse import urlsplit

import requests
from urllib3.exceptions import MaxRetryError

from sheets_sync.base.problems import Json, SyncError
from sheets_sync.base.text import shorten
from sheets_sync.chat.discord_post import Post
from sheets_sync.locale import _

TIMEOUT = 5, 10  # seconds, to connect and to hear the reply
SUPPRESS_EMBEDS = 1 << 2
LONGEST_WAIT = 86_400
NO_THREAD = 10003, 220001  # Discord's codes for an unknown thread, and for a forum with none named
_THREAD = r"(?:\?thread_id=\d+)?"
_PATH = r"/api(?:/v\d+)?/webhooks/"
_DISCORD = re.compile(
    rf"https://(?:ptb\.|canary\.)?discord(?:app)?\.com{_PATH}\d+/[\w-]+{_THREAD}", re.ASCII
)
_LOOPBACK = re.compile(
    rf"http://(?:127\.0\.0\.1|localhost|\[::1\])(?::\d{{1,5}})?(?:/[\w./-]*)?{_THREAD}"
)


class Outcome(Enum):
    POSTED = auto()
    NOT_POSTED = auto()
    REFUSED = auto()  # as by a server's word filter, or for a locked thread
    UNKNOWN = auto()  # the post was sent, but no reply from Discord itself came
    GONE = auto()  # the webhook has been deleted
    NO_THREAD = auto()


class Reply(NamedTuple):
    outcome: Outcome
    status: int | None = None
    wait: float = 0  # seconds, before the next post
    said: str = ""  # Discord's own reason for an error


def webhook_address(typed: str) -> str:
    address = re.sub(r"/?(?:\?wait=true)?$", "", typed.strip())
    if not (_DISCORD.fullmatch(address) or _LOOPBACK.fullmatch(address)):
        message = _(
            "That is not the address of a Discord webhook. In the channel's settings, open "
            "Integrations, then Webhooks, and use Copy Webhook URL."
        )
        raise SyncError("bad-webhook", message)
    return address


class Webhook:
    def __init__(self, address: str) -> None:
        # A copied address names no version, and Discord's default counts waits in milliseconds.
        self._address = re.sub(_PATH, "/api/v10/webhooks/", address, count=1)
        self.session = requests.Session()
        self.session.trust_env = not _LOOPBACK.fullmatch(address)  # a proxy is for Discord alone
        self.session.headers["User-Agent"] = f"DiscordBot (sheets-sync, {version('sheets-sync')})"

    def is_answering(self) -> bool:
        """Return whether Discord is up, without posting anything."""
        with suppress(requests.RequestException):
            reply = self.session.get(self._address, timeout=TIMEOUT, allow_redirects=False)
            return reply.status_code not in (500, 502, 503, 504)
        return False

    def send(self, post: Post) -> Reply:
        payload = {
            "content": post.content,
            "allowed_mentions": {"parse": [], "users": post.pings},
            "flags": SUPPRESS_EMBEDS,
        }
        files = {"files[0]": ("round.png", post.picture, "image/png")} if post.picture else None
        try:
            reply = self.session.post(
                self._address,
                params={"wait": "true"},  # or a post can fail in silence
                json=None if files else payload,
                data={"payload_json": json.dumps(payload)} if files else None,
                files=files,
                timeout=TIMEOUT,
                allow_redirects=False,
            )
        except requests.RequestException as error:
            never_connected = any(isinstance(cause, MaxRetryError) for cause in error.args)
            return Reply(Outcome.NOT_POSTED if never_connected else Outcome.UNKNOWN)
        status, body = reply.status_code, _body(reply)
        said = self._without_address(str(body.get("message", "")))
        return Reply(_outcome(status, body.get("code")), status, _wait(reply, body), said)

    def _without_address(self, text: str) -> str:
        """Return the text as one short line, less any word that may be a part of the address."""
        token = urlsplit(self._address).path.rpartition("/")[2]
        words = ("".join(filter(str.isprintable, word)) for word in text.split())
        return shorten(" ".join("…" if "/" in it or token in it else it for it in words), 200)


def _body(reply: requests.Response) -> Json:
    with suppress(ValueError):
        if isinstance(body := reply.json(), dict):
            return body
    return {}


def _outcome(status: int, code: object) -> Outcome:
    if 200 <= status < 300:
        return Outcome.POSTED
    if code in NO_THREAD:
        return Outcome.NO_THREAD
    if status in (401, 404):
        return Outcome.GONE
    if status < 500 and status not in (408, 429):
        return Outcome.REFUSED
    # A gateway that timed out may still have passed the post on.
    return Outcome.UNKNOWN if status == 504 else Outcome.NOT_POSTED


def _wait(reply: requests.Response, body: Json) -> float:
    headers, seconds = reply.headers, "0"
    if reply.status_code == 429:
        seconds = str(body.get("retry_after", headers.get("Retry-After", "60")))
    elif headers.get("X-RateLimit-Remaining") == "0":
        seconds = headers.get("X-RateLimit-Reset-After", "0")
    with suppress(ValueError):
        if math.isfinite(wait := float(seconds)):
            return min(max(wait, 0), LONGEST_WAIT)
    return 60
