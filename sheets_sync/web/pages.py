"""Render a page in a request's language, and send it with its ETag."""

from collections.abc import Callable, Iterator, MutableMapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from flask import Response, request
from jinja2 import Environment, FileSystemLoader
from jinja2.runtime import Context

from sheets_sync.base.home import digest
from sheets_sync.locale import Language, current_language
from sheets_sync.report import templating

ASSETS = "/static"
STATIC = Path(__file__).with_name("static")
NAMES = {Language.ENGLISH: "English", Language.POLISH: "Polski"}
_ETAG_MARK = "\x01"  # stands for a page's ETag until that is known; no cell can hold it


class Page(NamedTuple):
    html: str
    etag: str  # a digest of the page alone, so that it tells its reader nothing more


def language_named(code: str | None) -> Language | None:
    return next((it for it in Language if it.value == code), None)


def other_language() -> Language:
    """Return the language that a page offers to switch to."""
    return next(it for it in Language if it is not current_language())


def policy(*form_targets: str) -> str:
    """Return the content security policy: nothing from elsewhere, and nothing inline."""
    own = "style-src", "script-src", "img-src", "connect-src", "manifest-src"
    none = "default-src", "base-uri", "frame-ancestors"
    forms = " ".join(["form-action 'self'", *form_targets])
    return "; ".join([*(f"{it} 'none'" for it in none), *(f"{it} 'self'" for it in own), forms])


def preferred_language() -> Language:
    """Return the browser's language, for a page that belongs to no campaign."""
    best = request.accept_languages.best_match([it.value for it in Language])
    return language_named(best) or Language.ENGLISH


class _ListedContext(Context):
    """A template's context, which adds itself to its page's list of `contexts`.

    It and its macros refer to each other, and so would keep a whole view until garbage is
    collected. That stops all threads, and in a rush would take a fifth of the server's time.
    """

    def __init__(
        self,
        environment: Environment,
        parent: dict[str, object],
        name: str | None,
        blocks: dict[str, Callable[[Context], Iterator[str]]],
        globals: MutableMapping[str, object] | None = None,
    ) -> None:
        super().__init__(environment, parent, name, blocks, globals)
        if isinstance(contexts := parent.get("contexts"), list):
            contexts.append(self)


@cache
def _environment() -> Environment:
    folders = Path(__file__).with_name("templates"), templating.TEMPLATES
    jinja = templating.environment().overlay(loader=FileSystemLoader(folders))
    jinja.context_class = _ListedContext
    return jinja


def render(template: str, **values: object) -> Page:
    common = {"assets": ASSETS, "languages": NAMES, "other_language": other_language()}
    page, contexts = _environment().get_template(template), list[Context]()
    html = page.render(values | common, etag=_ETAG_MARK, contexts=contexts)
    while contexts:
        contexts.pop().vars.clear()
    etag = digest(html)[:20]
    return Page(html.replace(_ETAG_MARK, etag, 1), etag)


def reply(page: Page, status: int = 200) -> Response:
    """Send the page, or 304 if the browser has it already. A refusal is always sent whole."""
    response = Response(page.html, status)
    if status == 200:
        response.set_etag(page.etag)
        response.make_conditional(request)
        del response.date  # so that equal pages give equal replies; waitress adds its own
    return response
