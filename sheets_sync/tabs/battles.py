"""The Battles tab: a row for each battle, with the most pressing first."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import zip_longest

from sheets_sync.campaign.views.view import Disputed, View
from sheets_sync.forms import words
from sheets_sync.games.position import Card, Stage
from sheets_sync.layout.page import Page, Style, pieces
from sheets_sync.layout.styles import (
    ASIDE,
    BAD,
    CARD,
    GOLD,
    NUMBER,
    PAPER,
    STRONG,
    TEXT,
    Columns,
    fitted,
    heading_widths,
    room_beside,
    table,
)
from sheets_sync.locale import Joined, Showable, _, show

DETAILS_WIDTH = 56
FILLS = {Stage.DISPUTED: BAD, Stage.OPEN: GOLD}


def battles_page(view: View, most_columns: int | None = None) -> Page:
    """Return the tab. Where members' cells leave too few columns, one cell tells each battle."""
    cards = sorted([*view.position.cards, *map(_dispute_card, view.disputes)], key=_urgency)
    leading: Columns = [
        (view.round_word, 5, NUMBER),
        (_("Battle"), fitted((card.title for card in cards), STRONG, 17), STRONG),
    ]
    room, own = room_beside(heading_widths(leading)), view.position.battle_columns

    if most_columns and most_columns < len(leading) + len(own) + 2:
        told = [[show(Joined("\n", *card.lines))] for card in cards]
        width = fitted((text for [text] in told), TEXT, room)
        return _page([*leading, (_("Details"), width, TEXT)], cards, told)
    rows = [[*map(show, card.cells or _in_words(card, len(own)))] for card in cards]
    result = _("Result"), fitted((row[0] for row in rows), TEXT, room), TEXT
    page = _page([*leading, result, *own, (_("Details"), DETAILS_WIDTH, ASIDE)], cards, rows)
    page.optional = page.possible = page.headings[len(leading) : -1]
    page.narrowed = partial(battles_page, view)
    return page


def _page(columns: Columns, cards: Sequence[Card], rows: Sequence[Sequence[str]]) -> Page:
    page = table(words.BATTLES, columns)
    page.frozen = 2
    plain = [style for *_rest, style in columns]

    @cache
    def styles(fill: str, is_battle: bool) -> list[Style]:
        faded = (ASIDE._replace(align=style.align) for style in plain)
        return [style._replace(fill=fill) for style in (plain if is_battle else faded)]

    for card, row in zip(cards, rows, strict=True):
        fill = FILLS.get(card.stage, CARD if card.round % 2 else PAPER)
        for part in _parts(row, page.widths[page.frozen :]):
            page.add([card.round, card.title, *part], styles(fill, len(card.players) > 1))
    return page


def _parts(row: Sequence[str], widths: Sequence[int]) -> Iterator[Sequence[str | None]]:
    """Yield the row, or several if a cell is longer than the tallest row can show."""
    return zip_longest(*map(pieces, row, widths))


def _in_words(card: Card, columns: int) -> list[Showable]:
    """Return the cells of what is no battle, and so has nothing for a game's own columns."""
    if card.gist and not card.players:
        return [card.gist, *[None] * columns, Joined(" ", *card.lines)]
    return [Joined("\n", *card.lines), *[None] * columns, None]


def _dispute_card(dispute: Disputed) -> Card:
    versions = [Joined(": ", version.player, version.text) for version in dispute.versions]
    title = Joined("\n", words.DISPUTE, dispute.players)
    return Card(dispute.round, dispute.players, title, [*versions, dispute.outlook], Stage.DISPUTED)


def _urgency(card: Card) -> tuple[Stage, int]:
    """Sort by stage, then the newest round first. Of battles paired ahead, the soonest is first."""
    return card.stage, card.round if card.stage is Stage.COMING else -card.round
