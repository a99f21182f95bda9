"""Posting a campaign's news beside its worker, so that no player waits for Discord."""

import logging
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

from sheets_sync.base import clock
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.chat.outbox import post_news
from sheets_sync.forms.common import LANGUAGE
from sheets_sync.locale import speak

log = logging.getLogger("sheets_sync")


class Poster:
    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1)
        # Only the latest waits, since it has all that those before it had to tell.
        self._waiting: deque[Campaign] = deque(maxlen=1)
        self._retry: datetime | None = None

    @property
    def needs_a_sync(self) -> bool:
        """To try again what could not be posted."""
        retry = self._retry
        return retry is not None and clock.now() >= retry

    def send(self, campaign: Campaign) -> None:
        self._retry = None
        self._waiting.append(campaign)
        self._thread.submit(self._post)

    def wait(self) -> None:
        """Until it has tried all that it was given."""
        self._thread.submit(self._post).result()

    def stop(self) -> None:
        """After what it has been given."""
        self._thread.shutdown()

    def _post(self) -> None:
        if not self._waiting:
            return
        campaign = self._waiting.pop()
        speak(campaign.ledger.settings[LANGUAGE])
        try:
            self._retry = post_news(campaign)
        except Exception:
            log.exception("The news of campaign %s was not posted", campaign.ledger.id)
