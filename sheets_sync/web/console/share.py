"""Share: the links and cards, the chat, how the server is reached, and things to download."""

from collections.abc import Callable, Sequence
from io import BytesIO
from pathlib import Path

from flask import Response, abort, redirect, request, send_file
from werkzeug.wrappers import Response as Reply

from sheets_sync.base.problems import SyncError
from sheets_sync.books.excel.book import ExcelBook
from sheets_sync.books.links import is_link
from sheets_sync.campaign.gm.request import SyncRequest
from sheets_sync.campaign.views.view import LEAGUE
from sheets_sync.chat.bulletin import bulletin
from sheets_sync.chat.outbox import OUTBOX
from sheets_sync.commands import autostart, backup, chat, links
from sheets_sync.forms.common import LANGUAGE
from sheets_sync.journal import server_settings
from sheets_sync.journal.map_picture import MAP_PICTURE
from sheets_sync.locale import Wording, _, speaking
from sheets_sync.report.web_page import web_page
from sheets_sync.syncing.opener import BookOpener
from sheets_sync.web import pages
from sheets_sync.web.console.frame import Console
from sheets_sync.web.console.gate import HOME
from sheets_sync.web.console.jobs import Done
from sheets_sync.web.worker import CampaignWorker


def add_routes(console: Console) -> None:
    routes = console.routes

    def act(id: str, task: Callable[[CampaignWorker, BookOpener], Sequence[Wording]]) -> Reply:
        worker = console.worker(id)
        back = f"{HOME}{id}/share"
        return console.work(lambda opener: Done(back, task(worker, opener)), worker=worker)

    @routes.get("/<id>/share")
    def share(id: str) -> Response:
        campaign = (worker := console.worker(id)).current().campaign
        view, outbox = campaign.seen_by(LEAGUE), OUTBOX.read(id)
        with speaking(campaign.ledger.settings[LANGUAGE]):
            message = bulletin(view)
        response = console.page(
            "share.html",
            worker,
            view=view,
            handout=links.handout(campaign.ledger),
            qr=links.qr,
            message=message,
            is_posting=bool(outbox and not outbox.is_gone),
            has_autostart=autostart.is_installed(),
            book=worker.address,
            is_link=is_link(worker.address),
        )
        # Saving another port leads there.
        response.headers["Content-Security-Policy"] = pages.policy(
            f"http://{server_settings.LOOPBACK}:*"
        )
        return response

    @routes.get("/<id>/cards")
    def cards(id: str) -> Response:
        ledger = console.worker(id).current().campaign.ledger
        with speaking(ledger.settings[LANGUAGE]):
            return pages.reply(
                pages.render("cards.html", handout=links.handout(ledger), qr=links.qr)
            )

    @routes.post("/<id>/reset")
    def reset(id: str) -> Reply:
        player = request.form["player"]

        def task(worker: CampaignWorker, _opener: BookOpener) -> list[Wording]:
            links.handout(worker.current().campaign.ledger, player)
            return [_("{player} has a new link, and the old one is dead.", player=player)]

        return act(id, task)

    @routes.post("/<id>/discord")
    def discord(id: str) -> Reply:
        webhook = request.form.get("webhook")

        def task(worker: CampaignWorker, opener: BookOpener) -> list[Wording]:
            told = chat.post_to(worker.address, webhook, opener)
            return [told, *worker.carry_out(SyncRequest()).campaign.remarks]

        return act(id, task)

    @routes.post("/<id>/computer")
    def computer(id: str) -> Reply:
        wishes: dict[str, Callable[[Path | None], Sequence[Wording]]] = {
            "autostart": autostart.install,
            "no-autostart": lambda key: [autostart.remove(stop=False)],
            "shortcut": autostart.add_shortcut,
        }
        wish = wishes.get(request.form["wish"]) or abort(404)
        return act(id, lambda worker, opener: wish(opener.credentials))

    @routes.post("/<id>/reach")
    def set_reach(id: str) -> Reply:
        old, worker = server_settings.remembered(), console.worker(id)
        port, share = request.form.get("port", old.port, int), "share" in request.form
        url = request.form.get("public_url", old.public_url or "")
        try:
            console.site.listen(port=port, share=share, public_url=server_settings.checked_url(url))
        except SyncError as error:
            return console.refusal(error, worker)
        moved = (
            server_settings.remembered().for_the_gm
            if request.host_url == f"{old.for_the_gm}/"
            else ""
        )
        return redirect(f"{moved}{HOME}{id}/share", 303)

    @routes.post("/<id>/given-out")
    def given_out(id: str) -> Reply:
        links.give_out(links.handout(console.worker(id).current().campaign.ledger))
        return redirect(f"{HOME}{id}/share", 303)

    @routes.get("/<id>/download/<what>")
    def download(id: str, what: str) -> Response:
        worker = console.worker(id)
        try:
            name, data = _file(worker, what, console.site.opener)
        except SyncError as error:
            return console.refusal(error, worker)
        response = send_file(BytesIO(data), as_attachment=True, download_name=name)
        response.headers["Cache-Control"] = "no-store"
        return response


def _file(worker: CampaignWorker, what: str, opener: BookOpener) -> tuple[str, bytes]:
    campaign = worker.current().campaign
    if what == "backup":
        made = backup.backup(worker.address, opener)
        return made.name, made.data
    if what == "workbook" and not is_link(worker.address):
        return Path(worker.address).name, ExcelBook(Path(worker.address)).as_read or b""
    if what != "report":
        abort(404)
    with speaking(campaign.ledger.settings[LANGUAGE]):
        page = web_page(campaign.seen_by(LEAGUE), MAP_PICTURE.read(worker.id), None)
    return "league.html", page.encode()
