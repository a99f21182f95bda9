"""Today: what needs the GM, and his decisions, each previewed before it is carried out."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from urllib.parse import urlencode

import msgspec
from flask import abort, redirect, request
from werkzeug import Response

from rules.slots import Slot
from sheets_sync.base.problems import SyncError
from sheets_sync.books.links import is_link
from sheets_sync.campaign.gm.request import Invitation, SyncRequest
from sheets_sync.campaign.gm.review import MOVED_ON
from sheets_sync.campaign.views.view import LEAGUE
from sheets_sync.commands import ledgers, links
from sheets_sync.commands.invite import invite
from sheets_sync.forms.form import Closing
from sheets_sync.locale import Wording, _, current_language, in_language
from sheets_sync.syncing.opener import BookOpener
from sheets_sync.tabs.notice_board import undisputed
from sheets_sync.web.console import cures, folders
from sheets_sync.web.console.common import Console
from sheets_sync.web.console.gate import HOME
from sheets_sync.web.console.jobs import Done
from sheets_sync.web.worker import CampaignWorker

CLOSINGS: dict[str, Closing] = {"orders": "orders", "results": "results"}
# Each decision's question and the button that confirms it, by its field in the address.
DECISIONS: dict[str, tuple[Wording, Wording]] = {
    "accept": (_("Accept this change?"), _("Accept it")),
    "reject": (_("Reject this change?"), _("Reject it")),
    "uphold": (_("Let this report stand for both?"), _("Uphold it")),
    "postpone": (_("Postpone this battle?"), _("Postpone it")),
    "close": (_("Close this, with the defaults?"), _("Close it")),
    "undo": (_("Take this back?"), _("Undo it")),
    "reset_clock": (_("Count every open deadline afresh, from now?"), _("Reset the clock")),
}


def add_routes(console: Console) -> None:
    # The receipt of each decision, by its address, which the browser's Back button returns to.
    receipts: dict[str, Sequence[Wording]] = {}

    @console.routes.get("/")
    def home() -> Response:
        console.site.host_new_campaigns()
        workers = console.site.workers
        books, errors = ledgers.stored_campaigns()
        if len(workers) == 1 and not errors:
            return redirect(f"{HOME}{workers[0].id}", 303)
        return redirect(f"{HOME}{'campaigns' if workers or books or errors else 'start'}", 303)

    @console.routes.get("/campaigns")
    def campaigns() -> Response:
        workers = console.site.workers
        served = {it.id: (it.address, it.page_cache.campaign.seen_by(LEAGUE)) for it in workers}
        books, errors = ledgers.stored_campaigns()
        others = [book for id, book in books.items() if id not in served]
        return console.page("campaigns.html", served=served, others=others, errors=errors)

    @console.route("GET", "")
    def today(worker: CampaignWorker) -> Response:
        campaign = worker.current().campaign
        view, error = campaign.seen_by(LEAGUE), worker.trouble
        return console.page(
            "today.html",
            worker,
            view=view,
            agenda=campaign.agenda,
            problems=undisputed(view),
            trouble=error and cures.trouble(error, worker.address, console.site.opener),
            book=worker.address,
            league=links.Handout(campaign.ledger).league,
            query=partial(_query, len(receipts)),
            live=request.full_path,
        )

    @console.route("GET", "/decide")
    def ask(worker: CampaignWorker) -> Response:
        present = worker.current().campaign
        field = next((it for it in DECISIONS if it in request.args), None) or abort(404)
        view = present.seen_by(LEAGUE)
        if receipt := receipts.get(_address()):
            return console.page("decided.html", worker, view=view, receipt=receipt)
        with in_language(current_language()):
            dry_run = worker.carry_out(replace(_decision(), dry_run=True)).campaign
        return console.page(
            "decision.html",
            worker,
            view=view,
            wording=DECISIONS[field],
            preview=dry_run.preview_from(present),
            request=request,
        )

    @console.route("POST", "/decide")
    def decide(worker: CampaignWorker) -> Response:
        decision = replace(_decision(), expected_digest=request.form["expected_digest"])
        if (address := _address()) in receipts:
            return redirect(address, 303)

        def task(_opener: BookOpener) -> Done:
            try:
                done = _carry_out(worker, decision)
            except SyncError as error:
                if error.code != MOVED_ON:
                    raise
                worker.carry_out(SyncRequest())  # so that the new preview starts from the present
                return Done(f"{address}&moved=1")
            receipts[address] = done.notes
            return done

        return console.start_job(task, worker)

    @console.route("POST", "/invite")
    def invite_again(worker: CampaignWorker) -> Response:
        book = request.form["book"].strip().strip('"')
        invitation = Invitation(request.form["player"], book)

        def task(opener: BookOpener) -> Done:
            if book and not is_link(book):
                folders.require_absolute(folders.parse_path(book).parent)
            [(name, at)], _view, notes = invite(worker.address, lambda ledger: [invitation], opener)
            told = _("The order book of {player} is {book}. Give it to nobody else.")
            done = _carry_out(worker, SyncRequest())
            return done._replace(notes=[told.fill(player=name, book=at), *notes])

        # With no worker, a fault of the order book is not taken for one of the league's book.
        return console.start_job(task, worker, console.refusal)

    @console.route("POST", "/sync")
    def sync(worker: CampaignWorker) -> Response:
        return console.start_job(lambda opener: _carry_out(worker, SyncRequest()), worker)


def _decision() -> SyncRequest:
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


def _query(nth: int, fields: Mapping[str, object], only: Iterable[Slot]) -> str:
    """Return a decision's query. `nth` tells it from a like one that was carried out before."""
    return urlencode({**fields, "only": [*map(msgspec.json.encode, only)], "nth": nth}, doseq=True)


def _address() -> str:
    """Return the address of the decision in hand, without what only alters its page."""
    fields = [it for it in request.args.items(multi=True) if it[0] not in ("moved", "lang")]
    return f"{request.path}?{urlencode(fields)}"


def _slot(text: str) -> Slot:
    try:
        return msgspec.json.decode(text, type=Slot)
    except msgspec.DecodeError:
        abort(404)


def _carry_out(worker: CampaignWorker, decision: SyncRequest) -> Done:
    remarks = worker.carry_out(decision).campaign.remarks
    return Done(f"{HOME}{worker.id}", remarks or [_("Done.")])
