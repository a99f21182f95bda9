"""Forecast: how the campaign may end, and how it would play with other settings."""

from collections.abc import Mapping

from flask import request
from werkzeug import Response

from sheets_sync.base.problems import SyncError
from sheets_sync.campaign.views.view import LEAGUE
from sheets_sync.commands.forecast import forecast, settings_to_try
from sheets_sync.forecast.summary import Forecast
from sheets_sync.forms.context import NO_CONTEXT
from sheets_sync.forms.kinds import Unreadable
from sheets_sync.locale import Joined
from sheets_sync.syncing.opener import BookOpener
from sheets_sync.web.console.common import Console
from sheets_sync.web.console.gate import HOME
from sheets_sync.web.console.jobs import Done
from sheets_sync.web.worker import CampaignWorker


def add_routes(console: Console) -> None:
    latest: dict[str, tuple[Mapping[str, str], Forecast]] = {}  # with its form, by campaign

    def page(
        worker: CampaignWorker, filled: Mapping[str, str], result: Forecast | SyncError | None
    ) -> Response:
        campaign = worker.current().campaign
        error = result if isinstance(result, SyncError) else None
        return console.page(
            "forecast.html",
            worker,
            422 if error else 200,
            view=campaign.seen_by(LEAGUE),
            settings=settings_to_try(campaign),
            filled=filled,
            error=error,
            forecast=None if error else result,
        )

    @console.route("GET", "/forecast")
    def show_forecast(worker: CampaignWorker) -> Response:
        # The page's plain address shows no old figures, since play may have gone on.
        return page(worker, *latest.get(worker.id if "played" in request.args else "", ({}, None)))

    @console.route("POST", "/forecast")
    def make_forecast(worker: CampaignWorker) -> Response:
        filled = request.form.to_dict()
        seasons = request.form.get("seasons", 0, type=int)
        settings = []
        for setting in settings_to_try(worker.current().campaign):
            try:
                if text := filled.get(setting.key, "").strip():
                    setting.kind.read(text, NO_CONTEXT)  # here, since a page names no --set
                    settings.append(f"{setting.word.english}={text}")
            except Unreadable as error:
                fault = Joined(": ", setting.word, error.message)
                return page(worker, filled, SyncError(error.code, fault))

        def task(opener: BookOpener) -> Done:
            latest[worker.id] = filled, forecast(worker.address, opener, settings, seasons)
            return Done(f"{HOME}{worker.id}/forecast?played")

        return console.start_job(task, worker, lambda error: page(worker, filled, error))
