"""The tabs that follow from the Log, disputes aside. Standings has a module of its own."""

from collections.abc import Sequence
from functools import cache, partial
from itertools import zip_longest

from sheets_sync.campaign.views.view import Disputed, View
from sheets_sync.forms import words
from sheets_sync.games.position import Card, Stage
from sheets_sync.layout import styles
from sheets_sync.layout.page import Page, Style, pieces
from sheets_sync.layout.styles import ASIDE, NOTE, NUMBER, STAMP, STRONG, TEXT, Columns, fitted
from sheets_sync.locale import Joined, Showable, _, show
from sheets_sync.tabs.standings import standings_page

DETAILS = _("Details"), 56, ASIDE
FILLS = {Stage.DISPUTED: styles.BAD, Stage.OPEN: styles.GOLD}
RECORD = TEXT._replace(size=STAMP.size, colour=STAMP.colour)


def result_pages(view: View) -> list[Page]:
    map = [atlas.tab()] if (atlas := view.position.atlas) else []
    return [standings_page(view), _battles_page(view), _chronicle_page(view), *map, log_page(view)]


def _battles_page(view: View, most_columns: int | None = None) -> Page:
    """Return Battles. Where members' cells leave too few columns, one cell tells each battle."""
    cards = sorted([*view.position.cards, *map(_dispute_card, view.disputes)], key=_urgency)
    leading: Columns = [
        (view.round_word, 5, NUMBER),
        (_("Battle"), fitted((card.title for card in cards), STRONG, 17), STRONG),
    ]
    room, own = styles.room_beside(styles.heading_widths(leading)), view.position.battle_columns
    if most_columns and most_columns < len(leading) + len(own) + 2:
        told = [[show(Joined("\n", *card.lines))] for card in cards]
        width = fitted((text for [text] in told), TEXT, room)
        return _battle_table([*leading, (_("Details"), width, TEXT)], cards, told)
    rows = [[*map(show, card.cells or _in_words(card, len(own)))] for card in cards]
    result = _("Result"), fitted((row[0] for row in rows), TEXT, room), TEXT
    page = _battle_table([*leading, result, *own, DETAILS], cards, rows)
    page.optional = page.possible = page.headings[len(leading) : -1]
    page.narrowed = partial(_battles_page, view)
    return page


def _battle_table(columns: Columns, cards: Sequence[Card], rows: Sequence[Sequence[str]]) -> Page:
    page = styles.table(words.BATTLES, columns)
    page.frozen = 2
    plain = [style for *_rest, style in columns]

    @cache
    def row_styles(fill: str, is_battle: bool) -> list[Style]:
        faded = (ASIDE._replace(align=style.align) for style in plain)
        return [style._replace(fill=fill) for style in (plain if is_battle else faded)]

    for card, row in zip(cards, rows, strict=True):
        fill = FILLS.get(card.stage, styles.CARD if card.round % 2 else styles.PAPER)
        # A cell that is longer than the tallest row can show takes several rows.
        for part in zip_longest(*map(pieces, row, page.widths[page.frozen :])):
            page.add([card.round, card.title, *part], row_styles(fill, card.is_battle))
    return page


def _in_words(card: Card, columns: int) -> list[Showable]:
    """Return the cells of what is no battle, and so has nothing for a game's own columns."""
    if card.gist and not card.players:
        return [card.gist, *[None] * columns, Joined(" ", *card.lines)]
    return [Joined("\n", *card.lines), *[None] * columns, None]


def _dispute_card(dispute: Disputed) -> Card:
    title = Joined("\n", words.DISPUTE, dispute.players)
    lines = [*dispute.accounts, dispute.outlook]
    return Card(dispute.round, dispute.players, title, lines, Stage.DISPUTED)


def _urgency(card: Card) -> tuple[Stage, int]:
    """Sort by stage, then the newest round first. Of battles paired ahead, the soonest is first."""
    return card.stage, card.round if card.stage is Stage.COMING else -card.round


def _chronicle_page(view: View) -> Page:
    (round, (player, width, style), *figures), rows, note = view.position.chronicle
    names = (standing.player for standing in view.position.standings.players)
    leading: Columns = [round, (player, fitted(names, style, width), style)]
    page = styles.by_round(words.CHRONICLE, [*leading, *figures], rows)
    page.frozen = len(leading)
    page.add_gap()
    page.add_note(note, NOTE, page.frozen)
    return page


def log_page(view: View) -> Page:
    leading: Columns = [(view.round_word, 5, NUMBER), (_("Rule"), 5, NUMBER)]
    sentence = _("What happened"), styles.room_beside(styles.heading_widths(leading)), TEXT
    rows = ((line.round, line.rule, line.sentence, line.record) for line in view.log)
    return styles.by_round(words.LOG, [*leading, sentence, (words.RECORD, 80, RECORD)], rows)
