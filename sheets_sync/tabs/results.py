"""Standings, Battles, Chronicle, Map and Log. Disputes aside, they follow from the Log alone."""

from collections.abc import Iterable

from sheets_sync.campaign.views.view import Disputed, View
from sheets_sync.forms import words
from sheets_sync.games.position import Card, Stage
from sheets_sync.layout.page import Page, pieces
from sheets_sync.layout.styles import NOTE, NUMBER, STRONG, TEXT, Columns, by_round, heading_widths
from sheets_sync.layout.widths import fitted, room_beside
from sheets_sync.locale import Joined, _, show
from sheets_sync.tabs.standings import standings_page

RECORD = TEXT._replace(size=7, colour="7B8794")


def result_pages(view: View) -> list[Page]:
    map = [atlas.tab()] if (atlas := view.position.atlas) else []
    return [standings_page(view), _battles_page(view), _chronicle_page(view), *map, _log_page(view)]


def _battles_page(view: View) -> Page:
    cards = _most_pressing_first([*view.position.cards, *map(_dispute_card, view.disputes)])
    titles = [show(card.title) for card in cards]
    leading: Columns = [
        (view.round_word, 5, NUMBER),
        (_("Battle"), fitted(titles, STRONG, 10), STRONG),
    ]
    details = [show(Joined("\n", *card.lines)) for card in cards]
    width = fitted(details, TEXT, room_beside(heading_widths(leading)))
    rows = (
        (card.round, title, piece)
        for card, title, text in zip(cards, titles, details, strict=True)
        for piece in pieces(text, width)
    )
    return by_round(words.BATTLES, [*leading, (_("Details"), width, TEXT)], rows)


def _dispute_card(dispute: Disputed) -> Card:
    versions = [Joined(": ", version.player, version.text) for version in dispute.versions]
    title = Joined("\n", words.DISPUTE, dispute.players)
    return Card(dispute.round, dispute.players, title, [*versions, dispute.outlook], Stage.DISPUTED)


def _most_pressing_first(cards: Iterable[Card]) -> list[Card]:
    """Sort by stage, then the newest round first. Of battles paired ahead, the soonest is first."""
    return sorted(cards, key=lambda c: (c.stage, c.round if c.stage is Stage.COMING else -c.round))


def _chronicle_page(view: View) -> Page:
    (round, (player, width, style), *figures), rows, note = view.position.chronicle
    names = (standing.player for standing in view.position.standings.players)
    leading: Columns = [round, (player, fitted(names, style, width), style)]
    page = by_round(words.CHRONICLE, [*leading, *figures], rows)
    page.frozen = len(leading)
    page.add_gap()
    page.add_note(note, NOTE, page.frozen)
    return page


def _log_page(view: View) -> Page:
    leading: Columns = [(view.round_word, 5, NUMBER), (_("Rule"), 5, NUMBER)]
    columns: Columns = [
        *leading,
        (_("What happened"), room_beside(heading_widths(leading)), TEXT),
        (words.RECORD, 80, RECORD),
    ]
    rows = ((line.round, line.rule, line.sentence, line.record) for line in view.log)
    return by_round(words.LOG, columns, rows)
