"""Who gets into the console. Behind a tunnel all come from loopback, so no address counts."""

import hashlib
import hmac
from urllib.parse import urlsplit

from flask import Blueprint, Response, abort, redirect, request
from werkzeug.wrappers import Response as Reply

from sheets_sync.journal import server_settings
from sheets_sync.journal.links import is_same

HOME, COOKIE = "/gm/", "sheets-sync-gm"
HALF_A_YEAR = 183 * 24 * 3600


def guard(routes: Blueprint) -> None:
    routes.before_request(_admit)
    routes.after_request(_with_referrer)


def csrf_token() -> str:
    return _derived("form")


def _derived(purpose: str) -> str:
    secret = server_settings.remembered().console_token
    return hmac.new(secret.encode(), purpose.encode(), hashlib.sha256).hexdigest()


def _admit() -> Reply | None:
    if request.method == "GET" and (token := request.args.get("token")):
        return _swap(token)
    if not is_same(_derived("cookie"), request.cookies.get(COOKIE, "")):
        abort(404)
    is_ours = request.headers.get("Sec-Fetch-Site", "none") in ("same-origin", "none")
    if request.method != "POST":
        # A stranger's link may lead to a page, but may name no folder or word.
        return None if is_ours or not request.args else redirect(HOME, 303)
    if not (is_ours and _is_our_origin() and is_same(csrf_token(), request.form.get("csrf", ""))):
        abort(403)
    return None


def _swap(token: str) -> Reply:
    """For a cookie, so that it stays out of the address bar."""
    settings = server_settings.remembered()
    if not is_same(settings.console_token, token):
        abort(404)
    response = redirect(HOME, 303)
    is_tls = settings.public_url == f"https://{request.host}"
    response.set_cookie(
        COOKIE,
        _derived("cookie"),
        HALF_A_YEAR,
        path=HOME,
        secure=is_tls,
        httponly=True,
        samesite="Lax",
    )
    return response


def _is_our_origin() -> bool:
    origin = request.headers.get("Origin")
    return (
        origin in (None, server_settings.remembered().public_url)
        or urlsplit(origin).netloc == request.host
    )


def _with_referrer(response: Response) -> Response:
    """Without one, a browser sends no Origin with a form. A 404 must look like any other."""
    if response.status_code != 404:
        response.headers["Referrer-Policy"] = "same-origin"
    return response
