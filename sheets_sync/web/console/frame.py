"""What the console's pages share: their language, their campaign, and long work."""

import threading
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from urllib.parse import urlencode

from flask import Blueprint, Response, abort, redirect, request
from werkzeug.wrappers import Response as Reply

from sheets_sync.base.problems import SyncError
from sheets_sync.forms.common import LANGUAGE
from sheets_sync.journal import file, server_settings
from sheets_sync.locale import Language, current_language, speak
from sheets_sync.syncing.identity import no_campaign_file
from sheets_sync.syncing.opener import BookOpener
from sheets_sync.web import pages
from sheets_sync.web.console import cures
from sheets_sync.web.console.gate import HALF_A_YEAR, HOME, csrf_token
from sheets_sync.web.console.jobs import Done, Job
from sheets_sync.web.site import Site
from sheets_sync.web.worker import CampaignWorker, Page

LANGUAGE_COOKIE = "sheets-sync-language"
GLANCE = 2  # seconds for which a reply waits for the work, before it shows the progress
MOST_JOBS = 50


class Console:
    def __init__(self, site: Site) -> None:
        self.site, self.routes = site, Blueprint("console", __name__, url_prefix=HOME)
        self._jobs: dict[str, Job] = {}
        self._lock = threading.Lock()
        self.routes.add_url_rule("/work/<id>", "work", self._progress)
        self.routes.after_request(_remember_language)

    def worker(self, id: str) -> CampaignWorker:
        """A campaign that has been restarted has another id, so he is led to the list."""
        found = next((it for it in self.site.workers if it.id == id), None)
        if not found:
            abort(redirect(HOME, 303))
        try:
            if not (file.location(id) or file.load(id)):
                raise no_campaign_file(id)
        except SyncError as error:  # no page of it can be made, and no link given out
            abort(self.refusal(error, found))
        return found

    def speak(self, worker: CampaignWorker | None = None) -> None:
        """The language that he chose; or else the campaign's, or the browser's."""
        usual = worker and worker.shown.campaign.ledger.settings[LANGUAGE]
        speak(_chosen_language() or usual or pages.preferred_language())

    def render(self, template: str, worker: CampaignWorker | None = None, **facts: object) -> Page:
        self.speak(worker)
        other = next(it for it in Language if it is not current_language())
        here = request.path if request.method == "GET" else HOME
        query = urlencode([*request.args.items(multi=True), ("lang", other.value)])
        job = self._jobs.get(request.args.get("done", ""))
        return pages.render(
            f"console/{template}",
            csrf=csrf_token(),
            here=worker and f"{HOME}{worker.id}",
            switch=pages.Switch(f"{here}?{query}", other, pages.NAMES[other]),
            done=job.outcome if job and isinstance(job.outcome, Done) else Done(here),
            server_settings=server_settings.remembered(),
            **facts,
        )

    def page(
        self,
        template: str,
        worker: CampaignWorker | None = None,
        status: int = 200,
        **facts: object,
    ) -> Response:
        return pages.reply(self.render(template, worker, **facts), status)

    def refusal(
        self, error: SyncError, worker: CampaignWorker | None = None, book: str | None = None
    ) -> Response:
        """With its cures, if the book is at fault."""
        if worker and cures.is_of_the_book(error):
            book = worker.address
        trouble = cures.trouble(error, book, self.site.opener) if book else None
        return self.page("refused.html", worker, 409, error=error, trouble=trouble)

    def work(
        self,
        task: Callable[[BookOpener], Done],
        on_refusal: Callable[[SyncError], Reply] | None = None,
        worker: CampaignWorker | None = None,
    ) -> Reply:
        """The task's opener waits for Google, and says so."""

        def run(job: Job) -> Done:
            return task(replace(self.site.opener, progress=job.progress.append, retries=True))

        self.speak(worker)
        form = request.full_path, [*request.form.items(multi=True)]
        with self._lock:
            # A double click sends the form twice.
            job = next((it for it in self._jobs.values() if it.is_doing(form)), None)
            refuse = on_refusal or partial(self.refusal, worker=worker)
            job = job or Job(form, run, refuse, current_language())
            self._jobs = dict([*self._jobs.items()][-MOST_JOBS:]) | {job.id: job}
        return redirect(f"{HOME}work/{job.id}", 303)

    def _progress(self, id: str) -> Reply:
        if not (job := self._jobs.get(id)):
            return redirect(HOME, 303)
        if isinstance(outcome := job.wait(GLANCE), SyncError):
            return job.on_refusal(outcome)
        if outcome:
            return redirect(f"{outcome.next}?done={id}" if outcome.notes else outcome.next, 303)
        response = self.page("work.html", progress=job.progress)
        response.headers["Refresh"] = "1"
        return response


def _chosen_language() -> Language | None:
    asked = [request.cookies.get(LANGUAGE_COOKIE), *request.args.getlist("lang")][-1]
    return next((it for it in Language if it.value == asked), None)


def _remember_language(response: Response) -> Response:
    if "lang" in request.args and response.status_code == 200 and (language := _chosen_language()):
        response.set_cookie(LANGUAGE_COOKIE, language.value, HALF_A_YEAR, path=HOME, samesite="Lax")
    return response
