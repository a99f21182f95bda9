"""What the console's pages share: their language, their campaign, and showing a job's progress."""

import threading
from collections.abc import Callable
from functools import partial
from itertools import dropwhile
from urllib.parse import urlencode

from flask import Blueprint, abort, redirect, request
from werkzeug import Response

from sheets_sync.base.problems import SyncError
from sheets_sync.commands.ledgers import check_campaign_file
from sheets_sync.journal import server_settings
from sheets_sync.locale import Language, set_language
from sheets_sync.web import pages
from sheets_sync.web.console import cures, gate
from sheets_sync.web.console.gate import HALF_A_YEAR, HOME
from sheets_sync.web.console.jobs import Done, Job, Refuse, Task
from sheets_sync.web.site import Site
from sheets_sync.web.worker import CampaignWorker

LANGUAGE_COOKIE = "sheets-sync-language"
JOB_TIMEOUT = 2  # seconds for which a reply waits for a job, before it shows the progress
MOST_JOBS = 50


Route = Callable[[CampaignWorker], Response]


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
