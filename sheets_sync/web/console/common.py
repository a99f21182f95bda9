"""What the console's pages share: their language, their campaign, and jobs that take long."""

import secrets
import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import dropwhile
from typing import NamedTuple
from urllib.parse import urlencode

from flask import Blueprint, abort, redirect, request
from werkzeug import Response

from sheets_sync.base import disk
from sheets_sync.base.problems import FAILED, SyncError
from sheets_sync.commands.ledgers import check_campaign_file
from sheets_sync.journal import server_settings
from sheets_sync.locale import Language, Wording, current_language, set_language
from sheets_sync.syncing.opener import BookOpener
from sheets_sync.web import pages
from sheets_sync.web.console import cures, gate
from sheets_sync.web.console.gate import HALF_A_YEAR, HOME
from sheets_sync.web.site import Site
from sheets_sync.web.worker import OWN_FAULT, CampaignWorker, log

LANGUAGE_COOKIE = "sheets-sync-language"
JOB_TIMEOUT = 2  # seconds for which a reply waits for a job, before it shows the progress
MOST_JOBS = 50


class Done(NamedTuple):
    next: str  # the address of the page to show next
    notes: Sequence[Wording] = ()


Task = Callable[[BookOpener], Done]
Refuse = Callable[[SyncError], Response]
Route = Callable[[CampaignWorker], Response]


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


class Console:
    def __init__(self, site: Site) -> None:
        self.site = site
        self.routes = Blueprint("console", __name__, url_prefix=HOME)
        self._jobs: dict[str, Job] = {}
        self._lock = threading.Lock()
        self.routes.add_url_rule("/work/<id>", "work", self._progress)
        self.routes.before_request(gate.admit)
        self.routes.after_request(gate.with_referrer)
        self.routes.after_request(_remember_language)

    def route(self, method: str, path: str) -> Callable[[Route], None]:
        """Return a decorator that adds a route below a campaign's address, and shows refusals."""

        def add(route: Route) -> None:
            @self.routes.route(f"/<id>{path}", endpoint=route.__name__, methods=[method])
            def answer(id: str) -> Response:
                worker = self.worker(id)
                try:
                    return route(worker)
                except SyncError as error:
                    return self.refusal(error, worker)

        return add

    def worker(self, id: str) -> CampaignWorker:
        """Return a campaign's worker. An unknown id, as after a restart, leads to the list."""
        if not (found := next((it for it in self.site.workers if it.id == id), None)):
            abort(redirect(HOME, 303))
        try:
            check_campaign_file(id)
        except SyncError as error:  # no page of it can be made, and no link given out
            abort(self.refusal(error, found))
        return found

    def set_language(self, worker: CampaignWorker | None = None) -> None:
        """Switch to the language that the GM chose, or else the campaign's, or the browser's."""
        usual = worker and worker.page_cache.campaign.language
        set_language(_chosen_language() or usual or pages.preferred_language())

    def page(
        self, name: str, worker: CampaignWorker | None = None, status: int = 200, **values: object
    ) -> Response:
        self.set_language(worker)
        path = request.path if request.method == "GET" else HOME
        query = urlencode([*request.args.items(multi=True), ("lang", pages.other_language().value)])
        job = self._jobs.get(request.args.get("done", ""))
        page = pages.render(
            f"console/{name}",
            csrf=gate.csrf_token(),
            here=worker and f"{HOME}{worker.id}",
            switch=f"{path}?{query}",
            done=job.outcome if job and isinstance(job.outcome, Done) else Done(path),
            server_settings=server_settings.remembered(),
            **values,
        )
        return pages.reply(page, status)

    def refusal(self, error: SyncError, worker: CampaignWorker | None = None) -> Response:
        """Show the error, with buttons for its cures if the campaign's book is at fault."""
        book = worker.address if worker and cures.is_the_books_fault(error) else None
        trouble = book and cures.trouble(error, book, self.site.opener)
        return self.page("refused.html", worker, 409, error=error, trouble=trouble)

    def start_job(
        self, task: Task, worker: CampaignWorker | None = None, refuse: Refuse | None = None
    ) -> Response:
        """Run the task in a thread, and redirect to the page that shows its progress."""
        self.set_language(worker)
        form = request.full_path, [*request.form.items(multi=True)]
        with self._lock:
            # A double click sends the form twice.
            same = (it for it in self._jobs.values() if it.form == form and not it.outcome)
            refuse = refuse or partial(self.refusal, worker=worker)
            job = next(same, None) or Job(form, task, self.site.opener, refuse)
            self._jobs = dict([*self._jobs.items()][-MOST_JOBS:]) | {job.id: job}
        return redirect(f"{HOME}work/{job.id}", 303)

    def _progress(self, id: str) -> Response:
        if not (job := self._jobs.get(id)):
            return redirect(HOME, 303)
        job.join(JOB_TIMEOUT)
        if isinstance(outcome := job.outcome, SyncError):
            # Back must not show a refusal that the GM has got past since.
            later = dropwhile(lambda it: it is not job, self._jobs.values())
            done = next((it for it in later if isinstance(it.outcome, Done)), None)
            return self._progress(done.id) if done else job.refuse(outcome)
        if outcome:
            return redirect(f"{outcome.next}?done={id}" if outcome.notes else outcome.next, 303)
        response = self.page("progress.html", progress=job.progress, steps=job.steps)
        response.headers["Refresh"] = "1"
        return response


def _chosen_language() -> Language | None:
    codes = [request.cookies.get(LANGUAGE_COOKIE), *request.args.getlist("lang")]
    return pages.language_named(codes[-1])


def _remember_language(response: Response) -> Response:
    if "lang" in request.args and response.status_code == 200 and (language := _chosen_language()):
        response.set_cookie(LANGUAGE_COOKIE, language.value, HALF_A_YEAR, path=HOME, samesite="Lax")
    return response
