"""Rendering web pages, all with the one Jinja2 environment."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from sheets_sync import locale
from sheets_sync.base.home import digest
from sheets_sync.campaign.views.view import View, by_step
from sheets_sync.forms import words
from sheets_sync.games.position import Card, Stage
from sheets_sync.layout.backdrop import data_url
from sheets_sync.layout.drawing import SYMBOL_SIZE, Element, source
from sheets_sync.locale import Language, Showable, Wording, in_language, show_on_a_page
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
        player_id=_player_id,
        battle_id=_battle_id,
        fixtures=fixtures,
        disputed_cards=disputed_cards,
        results=results,
        season=Season,
        by_step=by_step,
        SYMBOL_SIZE=SYMBOL_SIZE,
        inlined=lambda name: Markup((STATIC / name).read_text(encoding="utf-8")),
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


def _player_id(name: str) -> str:
    """Return an id within a page. It comes from the name, so links outlast a change of places."""
    return f"player-{digest(name)[:10]}"


def _battle_id(card: Card) -> str:
    with in_language(Language.ENGLISH):
        return f"battle-{card.round}-{digest(str(card.title))[:10]}"


def web_page(view: View, map_picture: bytes | None, caveat: Wording | None) -> str:
    return render("league.html", view=view, backdrop=data_url(map_picture), caveat=caveat)
