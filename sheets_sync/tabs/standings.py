"""The Standings tab. Place, name and score come first, since a phone shows little more."""

from collections.abc import Sequence

from sheets_sync.campaign.views.view import View
from sheets_sync.forms import words
from sheets_sync.layout.page import Page, Style
from sheets_sync.layout.styles import LEADER, NOTE, NUMBER, SECTION, STRONG, TEXT, Columns, table
from sheets_sync.layout.widths import fitted
from sheets_sync.locale import Showable, _, show

NAME_WIDTH = 18  # a longer name wraps, since its column stays on the screen


def standings_page(view: View) -> Page:
    standings = view.position.standings
    players, total = standings.players, standings.total
    others = [key for key in standings.columns if key != total]
    names = [*(s.player for s in players), *(side.side for side in standings.sides)]
    columns: Columns = [
        (words.PLACE, 6, NUMBER),
        (words.PLAYER, fitted(names, STRONG, NAME_WIDTH), STRONG),
        (standings.columns[total], 7, NUMBER._replace(bold=True)),
        *((standings.columns[key], 6, NUMBER) for key in others),
        _text_column(words.SIDE, [s.side for s in players]),  # here the screen's edge won't cut it
        *(_extra_column(word, [s.extras[word] for s in players]) for word in standings.extras),
        _text_column(_("Note"), [s.remark for s in players]),
    ]
    page, styles = table(words.STANDINGS, columns), [style for *_rest, style in columns]
    page.frozen = 2  # place and name
    page.optional = range(len(columns) - len(standings.extras), len(columns))
    for it in players:
        figures = map(it.figures.get, [total, *others])
        row = [it.place, it.player, *figures, it.side, *map(it.extras.get, standings.extras)]
        fill = LEADER if standings.leads(it) else None
        page.add([*row, it.remark], [style._replace(fill=fill) for style in styles])
    if standings.sides:
        page.add_gap()
        page.add_note(_("Sides"), SECTION, page.frozen)
        for side in standings.sides:
            first = [None, side.side, side.score]
            page.add([*first, *[None] * (len(columns) - len(first) - 1), side.remark], styles)
    page.add_gap()
    page.add_note(view.title, SECTION, page.frozen)
    page.add_note(standings.note, NOTE, page.frozen)
    return page


def _text_column(title: Showable, texts: Sequence[Showable]) -> tuple[Showable, int, Style]:
    longest = max(len(show(text)) for text in texts)
    return title, fitted(texts, TEXT, min(NAME_WIDTH, longest + 2)), TEXT


def _extra_column(title: Showable, values: Sequence[Showable]) -> tuple[Showable, int, Style]:
    is_text = any(isinstance(value, str) for value in values)
    return _text_column(title, values) if is_text else (title, 6, NUMBER)
