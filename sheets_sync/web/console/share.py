"""Share: the links and cards, the chat, how the server is reached, and things to download."""

from collections.abc import Callable, Sequence
from io import BytesIO
from pathlib import Path

from flask import abort, redirect, request, send_file
from werkzeug import Response

from sheets_sync.base import network
from sheets_sync.books.excel.book import ExcelBook
from sheets_sync.books.links import is_link
from sheets_sync.campaign.gm.request import SyncRequest
from sheets_sync.campaign.views.view import LEAGUE
from sheets_sync.chat.bulletin import bulletin
from sheets_sync.commands import autostart, backup, chat, links, report
from sheets_sync.journal import server_settings
from sheets_sync.locale import Wording, _, in_language
from sheets_sync.syncing.opener import BookOpener
from sheets_sync.web import pages
from sheets_sync.web.console.common import Console
from sheets_sync.web.console.gate import HOME
from sheets_sync.web.console.jobs import Done
from sheets_sync.web.worker import CampaignWorker

Notes = Sequence[Wording]  # for the GM


def add_routes(console: Console) -> None:
    def start_job(worker: CampaignWorker, task: Callable[[BookOpener], Notes]) -> Response:
        """Run a task, and then show its notes on Share."""
        return console.start_job(lambda opener: Done(_share(worker), task(opener)), worker)

    @console.route("GET", "/share")
    def share(worker: CampaignWorker) -> Response:
        campaign = worker.current().campaign
        view = campaign.seen_by(LEAGUE)
        with in_language(campaign.language):
            message = bulletin(view)
        response = console.page(
            "share.html",
            worker,
            view=view,
            handout=links.Handout(campaign.ledger),
            qr=links.qr,
            message=message,
            is_posting=chat.is_posting(worker.id),
            has_autostart=autostart.is_installed(),
            is_link=is_link,
            addresses=network.addresses(),
        )
        any_port = f"http://{server_settings.LOOPBACK}:*"  # saving a new port redirects to it
        response.headers["Content-Security-Policy"] = pages.policy(any_port)
        return response

    @console.route("GET", "/cards")
    def cards(worker: CampaignWorker) -> Response:
        campaign = worker.current().campaign
        with in_language(campaign.language):
            page = pages.render("cards.html", handout=links.Handout(campaign.ledger), qr=links.qr)
        return pages.reply(page)

    @console.route("POST", "/reset")
    def reset(worker: CampaignWorker) -> Response:
        player = request.form["player"]

        def task(opener: BookOpener) -> Notes:
            _ledger, notes = links.reset(worker.current().campaign.ledger, player, opener)
            worker.carry_out(SyncRequest())
            return [_("{player} has a new link, and the old one is dead.", player=player), *notes]

        return start_job(worker, task)

    @console.route("POST", "/discord")
    def discord(worker: CampaignWorker) -> Response:
        webhook = request.form.get("webhook")

        def task(opener: BookOpener) -> Notes:
            note = chat.post_to(worker.address, webhook, opener)
            return [note, *worker.carry_out(SyncRequest()).campaign.remarks]

        return start_job(worker, task)

    @console.route("POST", "/computer")
    def computer(worker: CampaignWorker) -> Response:
        actions: dict[str, Callable[[Path | None], Notes]] = {
            "autostart": autostart.install,
            "no-autostart": lambda key: [autostart.remove(stop=False)],
            "shortcut": autostart.add_shortcut,
        }
        action = actions.get(request.form["task"]) or abort(404)
        return start_job(worker, lambda opener: action(opener.credentials))

    @console.route("POST", "/server-settings")
    def save_server_settings(worker: CampaignWorker) -> Response:
        old = server_settings.remembered()
        port, share = request.form.get("port", old.port, int), "share" in request.form
        adapter = request.form.get("adapter", old.adapter) or None
        url = server_settings.parse_public_url(request.form.get("public_url", old.public_url or ""))
        console.site.listen({"port": port, "share": share, "public_url": url, "adapter": adapter})
        is_local = request.host_url == f"{old.local_url}/"
        host = server_settings.remembered().local_url if is_local else ""
        return redirect(host + _share(worker), 303)

    @console.route("POST", "/given-out")
    def given_out(worker: CampaignWorker) -> Response:
        links.give_out(links.Handout(worker.current().campaign.ledger))
        return redirect(_share(worker), 303)

    @console.route("GET", "/download/report")
    def download_report(worker: CampaignWorker) -> Response:
        return _attachment("league.html", report.league_page(worker.current().campaign).encode())

    @console.route("GET", "/download/workbook")
    def download_workbook(worker: CampaignWorker) -> Response:
        worker.current()
        path = abort(404) if is_link(worker.address) else Path(worker.address)
        return _attachment(path.name, ExcelBook(path).original_bytes or b"")

    @console.route("GET", "/download/backup")
    def download_backup(worker: CampaignWorker) -> Response:
        worker.current()
        made = backup.backup(worker.address, console.site.opener)
        return _attachment(made.name, made.data)


def _share(worker: CampaignWorker) -> str:
    return f"{HOME}{worker.id}/share"


def _attachment(name: str, data: bytes) -> Response:
    response = send_file(BytesIO(data), as_attachment=True, download_name=name)
    response.headers["Cache-Control"] = "no-store"
    return response
