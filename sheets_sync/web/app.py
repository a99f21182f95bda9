"""The web application, and what holds for every request to it."""

import ipaddress
import os
import socket
from contextlib import suppress
from functools import cache
from urllib.parse import urlsplit
from wsgiref.types import WSGIEnvironment

from flask import Flask, Request, Response, abort, request, send_from_directory
from lxml import etree
from werkzeug.exceptions import HTTPException

from sheets_sync.journal import server_settings
from sheets_sync.layout.drawing import png
from sheets_sync.locale import Language, Wording, _, set_language
from sheets_sync.report import templating
from sheets_sync.web import pages, players
from sheets_sync.web.console import forecast, opening, share, start, today
from sheets_sync.web.console.common import Console
from sheets_sync.web.site import Site, without_ending
from sheets_sync.web.worker import log

LARGEST_BODY = 64_000
ICON_SIZE = 512
HEADERS = {
    "Content-Security-Policy": pages.policy(),
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
}
REFUSALS: dict[int, Wording] = {
    400: _("The server does not know this address. The GM must give it as the public address."),
    403: _("That form is out of date, so nothing was done. Go back, and load the page again."),
    404: _("There is no such page. If this was your link, ask the GM for a new one."),
    413: _("That was too long to send. Go back, and shorten it."),
    429: _("That was too many answers at once. Wait a minute, and send it again."),
}
FAILURE = _(
    "Something went wrong on the GM's computer, and that was not saved. Try again, or tell him."
)


class PastedRequest(Request):
    """A request whose link may have taken along a slash, a full stop or a bracket in a chat."""

    def __init__(self, environ: WSGIEnvironment) -> None:
        if environ["PATH_INFO"].startswith(("/p/", "/l/")):
            environ["PATH_INFO"] = without_ending(environ["PATH_INFO"])
        super().__init__(environ)


def application(site: Site) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.request_class = PastedRequest
    app.url_map.merge_slashes = False
    app.config["MAX_CONTENT_LENGTH"] = LARGEST_BODY
    app.before_request(_guard)
    app.after_request(_with_headers)
    app.register_error_handler(Exception, _refusal)
    app.add_url_rule(f"{pages.ASSETS}/<name>", view_func=_asset)
    app.register_blueprint(players.blueprint(site))
    console = Console(site)
    for module in start, opening, today, share, forecast:
        module.add_routes(console)
    app.register_blueprint(console.routes)
    return app


def _guard() -> None:
    set_language(Language.ENGLISH)  # the thread still has its last request's language
    if not _is_our_host(request.headers.get("Host", "")):
        abort(400)
    if (request.content_length or 0) > LARGEST_BODY:
        abort(413)


def _is_our_host(host: str) -> bool:
    """Tell our names from a stranger's domain, whose pages could read ours (DNS rebinding)."""
    settings = server_settings.remembered()
    with suppress(ValueError):
        name = urlsplit(f"//{host}").hostname or ""
        if name in ("localhost", urlsplit(settings.public_url or "").hostname):
            return True
        own = socket.gethostname().lower()
        if settings.share and name in (own, f"{own}.local"):
            return True
        return ipaddress.ip_address(name).is_loopback or settings.share
    return False


def _with_headers(response: Response) -> Response:
    for name, value in HEADERS.items():
        response.headers.setdefault(name, value)
    return response


def _refusal(error: Exception) -> Response:
    """Make the page for an error. It does not tell whether the link was good."""
    if isinstance(error, HTTPException):
        status = error.code or 500
        message = REFUSALS.get(status, REFUSALS[404])
    else:
        log.error("%s failed", request.url_rule, exc_info=error)  # the path holds a secret
        status, message = 500, FAILURE
    set_language(pages.preferred_language())
    response = pages.reply(pages.render("refusal.html", message=message), status)
    if status == 429:
        response.headers["Retry-After"] = str(players.MINUTE)
    return response


def _asset(name: str) -> Response:
    if name == "icon.png":
        response = Response(_icon(), mimetype="image/png")
    else:
        folder = pages.STATIC if os.path.isfile(pages.STATIC / name) else templating.STATIC
        # On Windows, Python takes these from the registry, which may have them wrong.
        kind = {"js": "text/javascript", "css": "text/css", "svg": "image/svg+xml"}
        response = send_from_directory(folder, name, mimetype=kind.get(name.rpartition(".")[2]))
    response.headers["Cache-Control"] = "private, no-cache"
    return response


@cache
def _icon() -> bytes:
    drawing = etree.parse(templating.STATIC / "icon.svg").getroot()
    drawing.attrib.update({"width": str(ICON_SIZE // 2), "height": str(ICON_SIZE // 2)})
    return png(drawing)
