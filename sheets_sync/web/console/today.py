"""Today: what needs the GM, and his word on it, which is shown before it is carried out."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from urllib.parse import urlencode

import msgspec
from flask import Response, abort, redirect, request
from werkzeug.wrappers import Response as Reply

from rules.slots import Slot
from sheets_sync.base.problems import SyncError
from sheets_sync.campaign import describe
from sheets_sync.campaign.gm.request import SyncRequest
from sheets_sync.campaign.gm.review import MOVED_ON
from sheets_sync.campaign.views.view import LEAGUE
from sheets_sync.forms.form import Closing
from sheets_sync.journal import file
from sheets_sync.journal.links import links_of
from sheets_sync.locale import Wording, _, current_language, speaking
from sheets_sync.syncing.opener import BookOpener
from sheets_sync.tabs.notice_board import undisputed
from sheets_sync.web.console import cures
from sheets_sync.web.console.frame import Console
from sheets_sync.web.console.gate import HOME
from sheets_sync.web.console.jobs import Done
from sheets_sync.web.worker import CampaignWorker

CLOSINGS: dict[str, Closing] = {"orders": "orders", "results": "results"}
# By the field that asks for it: the question, and the button that answers it.
WORDS: dict[str, tuple[Wording, Wording]] = {
    "accept": (_("Accept this change?"), _("Accept it")),
    "reject": (_("Reject this change?"), _("Reject it")),
    "uphold": (_("Let this report stand for both?"), _("Uphold it")),
    "postpone": (_("Postpone this battle?"), _("Postpone it")),
    "close": (_("Close this, with the defaults?"), _("Close it")),
    "undo": (_("Take this back?"), _("Undo it")),
    "reset_clock": (_("Count every open deadline afresh, from now?"), _("Reset the clock")),
}


def add_routes(console: Console) -> None:
    routes = console.routes

    @routes.get("/")
    def home() -> Reply:
        console.site.look_around()
        worker = console.site.workers
        if not _unreadable():
            if len(worker) == 1:
                return redirect(f"{HOME}{worker[0].id}", 303)
            if not (worker or file.locations()):
                return redirect(f"{HOME}start", 303)
        return redirect(f"{HOME}campaigns", 303)

    @routes.get("/campaigns")
    def campaigns() -> Response:
        worker = [(it, it.shown.campaign.seen_by(LEAGUE)) for it in console.site.workers]
        known = {it.id for it, _view in worker}
        others = [book for id, book in file.locations().items() if id not in known]
        return console.page("campaigns.html", campaigns=worker, others=others, errors=_unreadable())

    @routes.get("/<id>")
    def today(id: str) -> Response:
        campaign = (worker := console.worker(id)).current().campaign
        view, error = campaign.seen_by(LEAGUE), worker.trouble
        return console.page(
            "today.html",
            worker,
            view=view,
            agenda=campaign.agenda,
            problems=undisputed(view),
            trouble=error and cures.trouble(error, worker.address, console.site.opener),
            book=worker.address,
            league=f"/l/{links_of(campaign.ledger).league}",
            query=_query,
            live=request.full_path,
        )

    @routes.get("/<id>/word")
    def ask(id: str) -> Response:
        worker = console.worker(id)
        now = worker.current().campaign
        before = now.seen_by(LEAGUE)
        question, button = next((WORDS[it] for it in WORDS if it in request.args), None) or abort(
            404
        )
        try:
            with speaking(current_language()):
                after = worker.carry_out(replace(_word(), dry_run=True)).campaign
        except SyncError as error:
            return console.refusal(error, worker)
        outcome = after.outcome or after.replay
        tables = now.replay.position.standings, outcome.position.standings
        renames = describe.renames(now.ledger.past, after.ledger.past)
        return console.page(
            "word.html",
            worker,
            view=before,
            question=question,
            button=button,
            remarks=after.remarks,
            effects=describe.standing_changes(*tables, renames),
            goes_further=outcome.transcript.held_back,
            expected_digest=after.preview_digest,
            has_moved="moved" in request.args,
            action=request.full_path,
        )

    @routes.post("/<id>/word")
    def carry_out(id: str) -> Reply:
        worker, word = (
            console.worker(id),
            replace(_word(), expected_digest=request.form["expected_digest"]),
        )
        again = f"{request.path}?{urlencode([*request.args.items(multi=True), ('moved', 1)])}"
        return console.work(partial(_carry_out, worker, word, again), worker=worker)

    @routes.post("/<id>/sync")
    def sync(id: str) -> Reply:
        worker = console.worker(id)
        return console.work(partial(_carry_out, worker, SyncRequest(), ""), worker=worker)


def _unreadable() -> list[SyncError]:
    """Campaign files too damaged to name their book. Their campaigns must not just vanish."""
    errors = []
    for id in file.campaigns():
        try:
            if not file.location(id):
                file.load(id)
        except SyncError as error:
            errors.append(error)
    return errors


def _word() -> SyncRequest:
    given = request.args
    return SyncRequest(
        accept=given.getlist("accept"),
        reject=given.getlist("reject"),
        uphold=given.getlist("uphold"),
        postpone=given.getlist("postpone"),
        close=CLOSINGS.get(given.get("close", "")),
        close_for=given.getlist("for"),
        round=given.get("round", type=int),
        only=[*map(_slot, given.getlist("only"))],
        undo="undo" in given,
        reset_clock="reset_clock" in given,
    )


def _query(fields: Mapping[str, object], only: Iterable[Slot]) -> str:
    return urlencode({**fields, "only": [*map(msgspec.json.encode, only)]}, doseq=True)


def _slot(text: str) -> Slot:
    try:
        return msgspec.json.decode(text, type=Slot)
    except msgspec.DecodeError:
        abort(404)


def _carry_out(worker: CampaignWorker, word: SyncRequest, again: str, _opener: BookOpener) -> Done:
    try:
        remarks = worker.carry_out(word).campaign.remarks
    except SyncError as error:
        if error.code != MOVED_ON:
            raise
        worker.carry_out(SyncRequest())  # so that he is asked about what is so now
        return Done(again)
    return Done(f"{HOME}{worker.id}", remarks or [_("Done.")], word.reject)
