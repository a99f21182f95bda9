"""Running the application under waitress: one server for a GM's folder."""

import errno
import gc
import logging
import os
import re
import socket
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, closing, contextmanager
from logging.handlers import RotatingFileHandler
from queue import SimpleQueue

import msgspec
from waitress import wasyncore
from waitress.server import create_server

from sheets_sync.base import home, limits, locks
from sheets_sync.base.problems import SyncError
from sheets_sync.journal import server_settings
from sheets_sync.journal.ledger import Ledger
from sheets_sync.journal.server_settings import Changes
from sheets_sync.locale import _
from sheets_sync.syncing.opener import BookOpener
from sheets_sync.web.app import application
from sheets_sync.web.site import Site
from sheets_sync.web.worker import log

THREADS = 32  # most of them wait for a sync
CONNECTIONS = 400  # Windows can watch 512 sockets
OPEN_FILES = 1024  # as many as select() can watch; macOS starts a program with 256
SCAN_INTERVAL = 30  # seconds between looks for campaigns that a command has started
_TOKEN = re.compile(r"(/[pl]/|token=)[\w-]+")


class AlreadyRunning(SyncError):
    def __init__(self) -> None:
        message = _(
            "A server is running already, at {address}. To open its console: sheets-sync serve "
            "--open. To change what it serves, stop it first.",
            address=server_settings.remembered().local_url,
        )
        super().__init__("already-serving", message)


class Server:
    def __init__(self, site: Site, listener: socket.socket) -> None:
        self.site = site
        self._sockets: dict[int, socket.socket] = {}
        self._waitress = create_server(
            application(site),
            map=self._sockets,
            sockets=[listener],
            threads=THREADS,
            connection_limit=min(CONNECTIONS, _allow_open_files() // 2),  # syncs need files too
            max_request_body_size=limits.MEGABYTE,
            ident="sheets-sync",
        )
        self._moves: SimpleQueue[tuple[Changes, Future[None]]] = SimpleQueue()
        site.listen = self._listen

    def _listen(self, changes: Changes) -> None:
        """Pass new settings from a request's thread to the loop, which alone may touch sockets."""
        self._moves.put((changes, done := Future[None]()))
        done.result()

    def _move(self, changes: Changes, done: Future[None]) -> None:
        """Listen at another port or interface, with no restart. Open connections go on."""
        acceptor = self._waitress
        assert isinstance(acceptor, wasyncore.dispatcher)
        assert acceptor.socket
        former = acceptor.socket.getsockname()
        acceptor.del_channel()
        acceptor.socket.close()  # first, since the new one may need its port
        try:
            listener = _bind_and_remember(changes)
            done.set_result(None)
        except SyncError as error:
            listener = socket.create_server(former)
            done.set_exception(error)
        listener.setblocking(False)
        acceptor.set_socket(listener)

    def run(self, stop: threading.Event) -> None:
        last_scan = time.monotonic()
        while not stop.is_set():
            wasyncore.loop(0.2, map=self._sockets, count=1)
            while not self._moves.empty():
                self._move(*self._moves.get())
            if time.monotonic() - last_scan > SCAN_INTERVAL:
                last_scan = time.monotonic()
                self.site.host_new_campaigns()

    def close(self) -> None:
        self._waitress.task_dispatcher.shutdown()
        wasyncore.close_all(self._sockets)


@contextmanager
def serving(only: Sequence[Ledger], opener: BookOpener, changes: Changes) -> Iterator[Server]:
    """Set up the one server. The `changes` to its settings are remembered once it listens."""
    # Unlike a command, it must collect garbage, though not in each sync of a large campaign.
    gc.set_threshold(300_000, 1, 3)
    sys.setswitchinterval(0.001)  # or a request waits 5 ms for a sync at each read of a file
    with ExitStack() as held:
        try:
            held.enter_context(locks.lock("server", timeout=0))
        except locks.LockHeld:
            raise AlreadyRunning from None
        listener = held.enter_context(_bind_and_remember(changes))
        held.enter_context(_logging())
        site = Site(opener, only)
        held.callback(site.stop)
        yield held.enter_context(closing(Server(site, listener)))


def _allow_open_files() -> int:
    """Raise this process's limit of open files as far as is needed and allowed, and return it."""
    if sys.platform == "win32":
        return OPEN_FILES
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    allowed = max(soft, min(OPEN_FILES, hard))
    resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
    return allowed


def _bind_and_remember(changes: Changes) -> socket.socket:
    settings = msgspec.structs.replace(server_settings.remembered(), **changes)
    listener = _bind(settings)
    taken: Changes = {**changes, "port": listener.getsockname()[1]}  # 0 asks for any free one
    if not (settings.given_out or settings.is_local_only):
        taken["given_out"] = msgspec.structs.replace(settings, **taken).players_url
    try:
        server_settings.remember(**taken)
    except SyncError:
        listener.close()
        raise
    return listener


def _bind(settings: server_settings.ServerSettings) -> socket.socket:
    host = "" if settings.share else server_settings.LOOPBACK
    try:
        return socket.create_server((host, settings.port))
    except (OSError, OverflowError) as error:
        message = _(
            "Port {port} can't be used: {reason}.",
            port=settings.port,
            reason=os.strerror(getattr(error, "errno", None) or errno.EINVAL),
        ).with_cure(
            _(
                "Stop the program that has it, or choose another with --port, such as "
                "{other}. The links then change.",
                other=settings.port + 1,
            ),
            on_a_page=_("Choose another, such as {other}.", other=settings.port + 1),
        )
        raise SyncError("port-taken", message) from None


class _WithoutTokens(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return _TOKEN.sub(r"\1…", super().format(record))


@contextmanager
def _logging() -> Iterator[None]:
    path = home.folder("server") / "serve.log"
    handler = RotatingFileHandler(path, maxBytes=limits.MEGABYTE, backupCount=3, encoding="utf-8")
    handler.setFormatter(_WithoutTokens("%(asctime)s %(levelname)s %(message)s"))
    loggers = [log, logging.getLogger("waitress")]
    log.setLevel(logging.INFO)
    for logger in loggers:
        logger.addHandler(handler)
    log.info("Started")
    try:
        yield
    finally:
        log.info("Stopped")
        for logger in loggers:
            logger.removeHandler(handler)
        handler.close()
