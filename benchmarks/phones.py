"""Run a server in a process of its own, with a simulated phone for each player."""

import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from lxml import html

from tests.support.served import server

TIMEOUT = 30  # seconds


class Phone:
    """A Phone keeps its connection and its page's ETag, as a browser with live.js does."""

    def __init__(self, address: str, path: str) -> None:
        self.address, self.path, self.page, self._stamp = address, path, b"", ""
        self._connection = HTTPConnection(urlsplit(address).netloc, timeout=TIMEOUT)

    def look(self) -> bool:
        """Fetch the page, and return whether it has changed."""
        self._connection.request("GET", self.path, headers={"If-None-Match": self._stamp})
        reply = self._connection.getresponse()
        body = reply.read()
        assert reply.status in (200, 304), reply.status
        if body:
            self.page, self._stamp = body, reply.headers["ETag"]
        return bool(body)

    def send(self, tab: str, **fields: str | int) -> None:
        body = urlencode({name.replace("_", " "): value for name, value in fields.items()})
        kind = {"Content-Type": "application/x-www-form-urlencoded"}
        self._connection.request("POST", f"{self.path}/{tab}", body, kind)
        reply = self._connection.getresponse()
        reply.read()
        assert reply.status == 303, reply.status

    @property
    def opponent(self) -> int:
        return int(html.fromstring(self.page).xpath("//input[@name='against']/@value")[0])

    @property
    def top(self) -> str:
        """Return the page's text above the history and the table."""
        return html.fromstring(self.page).xpath("string(//*[@id='now'])")


@contextmanager
def served(book: Path) -> Iterator[tuple[subprocess.Popen, dict[int, Phone]]]:
    """Yield the server, once it has synced the book, and the phones by player number."""
    command = [sys.executable, "-m", "sheets_sync", "links", book, "--json"]
    paths = json.loads(subprocess.check_output(command))["players"].values()
    wait = writing(book)
    with server(book) as process:
        wait()
        yield process, {n: Phone(process.address, path) for n, path in enumerate(paths, 1)}


def writing(book: Path) -> Callable[[], None]:
    """Return a function that waits until the book has next been written."""
    before = book.stat().st_mtime_ns

    def wait() -> None:
        end = time.monotonic() + TIMEOUT
        while book.stat().st_mtime_ns == before:
            assert time.monotonic() < end, "The book was not written."
            time.sleep(0.02)
        time.sleep(0.3)  # for the sync to end

    return wait
