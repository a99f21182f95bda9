"""Calling a Discord webhook. Its address is a secret, so no error of the library is passed on."""

import json
import math
import re
from contextlib import suppress
from enum import Enum, auto
from importlib.metadata import version
from typing import NamedTuple

import requests
from urllib3.exceptions import MaxRetryError

from sheets_sync.base.problems import SyncError
from sheets_sync.chat.discord_post import Post
from sheets_sync.locale import _

TIMEOUT = 5, 10  # seconds, to connect and to hear the reply
SUPPRESS_EMBEDS = 1 << 2
LONGEST_WAIT = 86_400
_DISCORD = re.compile(
    r"https://(?:ptb\.|canary\.)?discord(?:app)?\.com/api(?:/v\d+)?/webhooks/\d+/[\w-]+"
    r"(?:\?thread_id=\d+)?",
    re.ASCII,
)
_LOOPBACK = re.compile(r"http://(?:127\.0\.0\.1|localhost|\[::1\])(?::\d{1,5})?(?:/[\w./-]*)?")


class Outcome(Enum):
    POSTED = auto()
    NOT_POSTED = auto()
    REFUSED = auto()  # for its content, as by a server's word filter
    UNKNOWN = auto()  # the post was sent, but no reply from Discord itself came
    GONE = auto()  # the webhook has been deleted


class Reply(NamedTuple):
    outcome: Outcome
    status: int | None = None
    wait: float = 0  # seconds, before the next post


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
        self._address, self._session = address, requests.Session()
        self._session.trust_env = not _LOOPBACK.fullmatch(address)  # a proxy is for Discord alone
        self._session.headers["User-Agent"] = f"DiscordBot (sheets-sync, {version('sheets-sync')})"

    def close(self) -> None:
        self._session.close()

    def is_answering(self) -> bool:
        """Return whether Discord is up, without posting anything."""
        with suppress(requests.RequestException):
            reply = self._session.get(self._address, timeout=TIMEOUT, allow_redirects=False)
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
            reply = self._session.post(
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
        return Reply(_outcome(reply.status_code), reply.status_code, _wait(reply))


def _outcome(status: int) -> Outcome:
    if 200 <= status < 300:
        return Outcome.POSTED
    if status in (400, 413):
        return Outcome.REFUSED
    if status in (401, 404):
        return Outcome.GONE
    # A gateway that timed out may still have passed the post on.
    return Outcome.UNKNOWN if status == 504 else Outcome.NOT_POSTED


def _wait(reply: requests.Response) -> float:
    headers, seconds = reply.headers, "0"
    if reply.status_code == 429:
        seconds = headers.get("Retry-After", "60")
        with suppress(ValueError, LookupError, TypeError):
            seconds = str(reply.json()["retry_after"])
    elif headers.get("X-RateLimit-Remaining") == "0":
        seconds = headers.get("X-RateLimit-Reset-After", "0")
    with suppress(ValueError):
        if math.isfinite(wait := float(seconds)):
            return min(max(wait, 0), LONGEST_WAIT)
    return 60
