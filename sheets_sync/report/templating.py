"""Rendering web pages, all with the one Jinja2 environment."""

from copy import deepcopy
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from sheets_sync import locale
from sheets_sync.campaign.views.view import View, by_step
from sheets_sync.forms import words
from sheets_sync.games.position import Stage
from sheets_sync.layout.backdrop import data_url
from sheets_sync.layout.drawing import SYMBOL_SIZE, Element, source, tag
from sheets_sync.locale import Showable, Wording, show_on_a_page
from sheets_sync.report import anchors
from sheets_sync.report.fixtures import disputed_cards, fixtures, results
from sheets_sync.report.seasons import Season

TEMPLATES, STATIC = Path(__file__).with_name("templates"), Path(__file__).with_name("static")


@cache
def environment() -> Environment:
    jinja = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_printed,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    jinja.globals.update(
        assets=None,  # the address at which `STATIC` is served, if it is
        league="",  # the address of the league's page, for links to it from other pages
        _=locale._,
        ngettext=locale.ngettext,
        Joined=locale.Joined,
        language=locale.current_language,
        words=words,
        Stage=Stage,
        anchors=anchors,
        fixtures=fixtures,
        disputed_cards=disputed_cards,
        results=results,
        season=Season,
        by_step=by_step,
        icon=_icon,
        inlined=_inlined,
    )
    return jinja


def render(template: str, **facts: object) -> str:
    """Render a template as one file, with its style sheet and script inlined."""
    return environment().get_template(template).render(facts)


def _printed(value: Element | Showable) -> str | int:
    """Put whatever a template prints into the current language. Jinja then escapes it."""
    if isinstance(value, str) or type(value) is int:  # most are, and need no language
        return value
    return Markup(source(value)) if isinstance(value, Element) else show_on_a_page(value)


def _icon(symbol: Element) -> Element:
    size = SYMBOL_SIZE
    box = f"{-size // 2} {-size // 2} {size} {size}"
    return tag("svg", deepcopy(symbol), viewBox=box, width=size, height=size, aria_hidden="true")


def _inlined(name: str) -> Markup:
    return Markup((STATIC / name).read_text(encoding="utf-8"))


def web_page(view: View, map_picture: bytes | None, caveat: Wording | None) -> str:
    return render("league.html", view=view, backdrop=data_url(map_picture), caveat=caveat)
