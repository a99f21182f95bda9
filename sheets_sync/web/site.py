"""The campaigns that the server hosts, and whose link is which."""

import hmac
import re
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from sheets_sync.base.disk import same_location
from sheets_sync.base.problems import SyncError
from sheets_sync.campaign.advance import as_settled
from sheets_sync.campaign.views.view import LEAGUE
from sheets_sync.journal import file
from sheets_sync.journal.ledger import Ledger
from sheets_sync.journal.links import LINKS, Links
from sheets_sync.journal.server_settings import Changes, remember
from sheets_sync.syncing.commit import evict
from sheets_sync.syncing.opener import BookOpener, location_of
from sheets_sync.web.page_cache import PageCache
from sheets_sync.web.worker import CampaignWorker, log


class Visit(NamedTuple):
    """The campaign and the audience that a valid link leads to."""

    worker: CampaignWorker
    audience: int
    page_cache: PageCache  # of the campaign that `audience` is numbered in
    token: str  # as it is stored
    league: str  # the league's token


class Site:
    def __init__(self, opener: BookOpener, only: Sequence[Ledger]) -> None:
        """Host the campaigns in `only`, or all of the GM's if that is empty."""
        self.opener = opener
        self._hosts_all = not only
        # Changes the server's settings. A running `Server` puts its own function here.
        self.listen: Callable[[Changes], object] = lambda changes: remember(**changes)
        self.workers: list[CampaignWorker] = []  # replaced, never changed, so readers need no lock
        self._seen: set[str] = set()  # the campaigns that `host_new_campaigns` has considered
        self._lock = threading.RLock()
        for ledger in only:
            self.host(ledger)
        self.host_new_campaigns()

    def host(self, ledger: Ledger) -> CampaignWorker:
        with self._lock:
            if not (worker := self._worker_of(ledger.id, ledger.location or "")):
                worker = CampaignWorker(ledger, self.opener)
                self.workers = [*self.workers, worker]
            return worker

    def put_away(self, book: str) -> None:
        """Stop hosting the campaign of a book that is gone. Its campaign file is kept."""
        with self._lock:
            if worker := self._worker_of("", book):
                self.workers = [it for it in self.workers if it is not worker]
                worker.stop()
            with file.locked(location := location_of(book)):
                evict(location)

    def host_new_campaigns(self) -> None:
        """Host campaigns that a command has started. A finished one waits for its first visit."""
        with self._lock:
            for id in self._not_hosted():
                ledger = None if id in self._seen else _load(id)
                if not (ledger and ledger.is_new):  # until its first sync it may be moved freely
                    self._seen.add(id)
                    if ledger and not as_settled(ledger).replay.state.finished:
                        self.host(ledger)

    def visit(self, token: str, *, as_player: bool) -> Visit | None:
        """Look a link's token up in the campaign files, since a command may have replaced it."""
        token = without_ending(token)
        for id, worker in self._campaigns():
            if not (links := _links(id)):
                continue
            tokens = links.players if as_player else {LEAGUE: links.league}
            owners = [owner for owner, known in tokens.items() if is_same_token(known, token)]
            if owners and not worker and (ledger := _load(id)):
                worker = self.host(ledger)
            if owners and worker:
                page_cache = worker.current(owners[0])
                # A restart numbers the players anew, so a number is good in its campaign alone.
                if page_cache.campaign.ledger.id == id:
                    return Visit(worker, owners[0], page_cache, tokens[owners[0]], links.league)
        return None

    def stop(self) -> None:
        for worker in self.workers:
            worker.stop()

    def _not_hosted(self) -> Iterator[str]:
        stored = file.locations() if self._hosts_all else {}
        return (id for id, book in stored.items() if not self._worker_of(id, book))

    def _campaigns(self) -> Iterator[tuple[str, CampaignWorker | None]]:
        """Yield the campaigns that are shown first, since finding the others takes longer."""
        yield from ((worker.id, worker) for worker in self.workers)
        yield from ((worker.current_id(), worker) for worker in self.workers)
        yield from ((id, None) for id in self._not_hosted())

    def _worker_of(self, id: str, book: str) -> CampaignWorker | None:
        for worker in self.workers:
            if same_location(worker.address, book) or worker.current_id() == id:
                return worker
        return None


def is_same_token(known: str, given: str) -> bool:
    """Compare in constant time. A stored token may end in - or _, which chats cut off."""
    known, given = known.rstrip("-_"), given.rstrip("-_")
    return hmac.compare_digest(known.encode(), given.encode(errors="replace"))


def without_ending(link: str) -> str:
    """Return the link up to its last letter or digit, without the punctuation of a sentence."""
    return found[0] if (found := re.match(".*[A-Za-z0-9]", link, re.DOTALL)) else ""


def _load(id: str) -> Ledger | None:
    try:
        return file.load(id)
    except SyncError as error:
        log.warning("Campaign %s: %s", id, error)
        return None


def _links(id: str) -> Links | None:
    try:
        return LINKS.read(id)
    except SyncError:  # one damaged campaign file must not take the others' pages down
        return None
