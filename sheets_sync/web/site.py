"""The campaigns that the server has, and whose link is which."""

import logging
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple, Protocol, Unpack

from sheets_sync.base.paths import same_location
from sheets_sync.base.problems import SyncError
from sheets_sync.campaign.advance import as_settled
from sheets_sync.campaign.views.view import LEAGUE
from sheets_sync.journal import file, server_settings
from sheets_sync.journal.ledger import Ledger
from sheets_sync.journal.links import LINKS, Links, is_same
from sheets_sync.syncing.commit import evict
from sheets_sync.syncing.opener import BookOpener, location_of
from sheets_sync.web.worker import CampaignWorker, PageCache

log = logging.getLogger("sheets_sync")


class Listen(Protocol):
    """Changes how the server is reached."""

    def __call__(self, **changes: Unpack[server_settings.Changes]) -> object: ...


class Visit(NamedTuple):
    worker: CampaignWorker
    audience: int
    shown: PageCache  # of the campaign in which he has that number
    league: str  # the league's token


class Site:
    def __init__(self, opener: BookOpener, only: Sequence[Ledger]) -> None:
        """With no `only`, it has all of the GM's campaigns."""
        self.opener, self._has_all = opener, not only
        self.listen: Listen = server_settings.remember  # until a server puts its own here
        self._workers: list[CampaignWorker] = []
        self._seen: set[str] = set()
        self._lock = threading.RLock()
        for ledger in only:
            self.host(ledger)
        self.look_around()

    @property
    def workers(self) -> list[CampaignWorker]:
        return list(self._workers)

    def host(self, ledger: Ledger) -> CampaignWorker:
        with self._lock:
            if not (worker := self._hosting(ledger.id, ledger.location or "")):
                self._workers.append(worker := CampaignWorker(ledger, self.opener))
            return worker

    def put_away(self, book: str) -> None:
        """Leave the campaign of a book that is gone. Its file is kept."""
        with self._lock:
            if worker := self._hosting("", book):
                self._workers.remove(worker)
                worker.stop()
            with file.locked(location := location_of(book)):
                evict(location)

    def look_around(self) -> None:
        """For campaigns that a command has started. One that is over waits for a visitor."""
        with self._lock:
            for id in self._others():
                if id not in self._seen:
                    self._seen.add(id)
                    if (ledger := _loaded(id)) and not as_settled(ledger).replay.state.finished:
                        self.host(ledger)

    def visit(self, token: str, *, as_player: bool) -> Visit | None:
        """The token is looked up each time, since a command may have replaced it."""
        for id, worker in self._campaigns():
            if not (links := _links(id)):
                continue
            audience = links.player_of(token) if as_player else _league(links, token)
            if audience is not None and (worker := worker or self._host_anew(id)):
                shown = worker.current(audience)
                # A restart numbers the players anew, so his number is good in that campaign alone.
                is_his = shown.campaign.ledger.id == id
                return Visit(worker, audience, shown, links.league) if is_his else None
        return None

    def stop(self) -> None:
        for worker in self.workers:
            worker.stop()

    def _others(self) -> Iterator[str]:
        for id, book in file.locations().items() if self._has_all else ():
            if not self._hosting(id, book):
                yield id

    def _campaigns(self) -> Iterator[tuple[str, CampaignWorker | None]]:
        yield from ((worker.living_id(), worker) for worker in self.workers)
        yield from ((id, None) for id in self._others())

    def _host_anew(self, id: str) -> CampaignWorker | None:
        return self.host(ledger) if (ledger := _loaded(id)) else None

    def _hosting(self, id: str, book: str) -> CampaignWorker | None:
        alike = (
            it for it in self.workers if same_location(it.address, book) or it.living_id() == id
        )
        return next(alike, None)


def _loaded(id: str) -> Ledger | None:
    try:
        return file.load(id)
    except SyncError as error:
        log.warning("Campaign %s: %s", id, error)
        return None


def _links(id: str) -> Links | None:
    """One damaged campaign file must not take the others' pages down."""
    with suppress(SyncError):
        return LINKS.read(id)
    return None


def _league(links: Links, token: str) -> int | None:
    return LEAGUE if is_same(links.league, token) else None
