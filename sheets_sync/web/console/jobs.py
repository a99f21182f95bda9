"""The console's work that takes too long for a request."""

import secrets
import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from werkzeug import Response

from sheets_sync.base import disk
from sheets_sync.base.problems import FAILED, SyncError
from sheets_sync.locale import Wording, current_language, set_language
from sheets_sync.syncing.opener import BookOpener
from sheets_sync.web.worker import OWN_FAULT, log


class Done(NamedTuple):
    next: str  # the address of the page to show next
    notes: Sequence[Wording] = ()


Task = Callable[[BookOpener], Done]
Refuse = Callable[[SyncError], Response]


class Job(threading.Thread):
    """Work that may take long, done in a thread while a page shows its progress."""

    def __init__(self, form: object, task: Task, opener: BookOpener, refuse: Refuse) -> None:
        super().__init__()
        self.id, self.refuse = secrets.token_hex(8), refuse
        self.form = form  # the address and fields that started the job
        self.progress: list[Wording] = []
        self.outcome: Done | SyncError | None = None
        self.steps: tuple[int, int] | None = None  # how many are done, and of how many
        own = replace(opener, progress=self.progress.append, retries=True, count_steps=self._count)
        self._task, self._language = partial(task, own), current_language()
        self.start()

    def _count(self, done: int, steps: int) -> None:
        self.steps = done, steps

    def run(self) -> None:
        set_language(self._language)
        try:
            self.outcome = self._task()
        except SyncError as error:
            self.outcome = error
        except OSError as error:
            self.outcome = disk.system_error(error)
        except Exception:
            log.exception("A job of the console failed")
            self.outcome = SyncError("internal-error", OWN_FAULT, status=FAILED)
