"""The tabs that follow from the Log alone, disputes aside. Chronicle and Log are laid out here."""

from sheets_sync.campaign.views.view import View
from sheets_sync.forms import words
from sheets_sync.layout.page import Page
from sheets_sync.layout.styles import (
    NOTE,
    NUMBER,
    STAMP,
    TEXT,
    Columns,
    by_round,
    fitted,
    heading_widths,
    room_beside,
)
from sheets_sync.locale import _
from sheets_sync.tabs.battles import battles_page
from sheets_sync.tabs.standings import standings_page

RECORD = TEXT._replace(size=STAMP.size, colour=STAMP.colour)


def result_pages(view: View) -> list[Page]:
    map = [atlas.tab()] if (atlas := view.position.atlas) else []
    return [standings_page(view), battles_page(view), _chronicle_page(view), *map, log_page(view)]


def _chronicle_page(view: View) -> Page:
    (round, (player, width, style), *figures), rows, note = view.position.chronicle
    names = (standing.player for standing in view.position.standings.players)
    leading: Columns = [round, (player, fitted(names, style, width), style)]
    page = by_round(words.CHRONICLE, [*leading, *figures], rows)
    page.frozen = len(leading)
    page.add_gap()
    page.add_note(note, NOTE, page.frozen)
    return page


def log_page(view: View) -> Page:
    leading: Columns = [(view.round_word, 5, NUMBER), (_("Rule"), 5, NUMBER)]
    columns: Columns = [
        *leading,
        (_("What happened"), room_beside(heading_widths(leading)), TEXT),
        (words.RECORD, 80, RECORD),
    ]
    rows = ((line.round, line.rule, line.sentence, line.record) for line in view.log)
    return by_round(words.LOG, columns, rows)
