"""The thread on which a server posts a campaign's news."""

import logging
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

from sheets_sync.base import clock
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.chat.outbox import post_news
from sheets_sync.locale import set_language

log = logging.getLogger(__name__)


class Poster:
    """Posts a campaign's news beside its worker, so that no player waits for Discord."""

    def __init__(self) -> None:
        self.thread = ThreadPoolExecutor(1)
        # Only the latest campaign waits, since it has all the news of those before it.
        self._waiting: deque[Campaign] = deque(maxlen=1)
        self._retry: datetime | None = None

    @property
    def needs_a_sync(self) -> bool:
        """Whether it is time for a sync that tries again what could not be posted."""
        return (retry := self._retry) is not None and clock.now() >= retry

    def send(self, campaign: Campaign) -> None:
        self._retry = None
        self._waiting.append(campaign)
        self.thread.submit(self._post)

    def wait(self) -> None:
        """Wait until all the news that was handed in has been tried."""
        self.thread.submit(self._post).result()

    def _post(self) -> None:
        if not self._waiting:
            return
        campaign = self._waiting.pop()
        set_language(campaign.language)
        try:
            self._retry = post_news(campaign)
        except Exception:
            log.exception("The news of campaign %s was not posted", campaign.ledger.id)
