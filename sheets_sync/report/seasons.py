"""Gather one player's season: his standing, his figures round by round, and his games."""

from collections.abc import Sequence
from typing import NamedTuple

from sheets_sync.campaign.views.view import View
from sheets_sync.games.position import Card, Position, Standing
from sheets_sync.locale import Word, Wording, _

MOST_LABELS = 8  # beyond that, only a chart's ends are labelled
LEFT, RIGHT, TOP, BOTTOM = 8, 90, 20, 74  # percent of a chart, so that its text never scales


class Dot(NamedTuple):
    when: Wording | int
    value: int
    x: str
    y: str
    is_labelled: bool


class Chart(NamedTuple):
    title: Word
    zero: str  # the y of the line at 0
    dots: Sequence[Dot]


class Season(NamedTuple):
    standing: Standing
    charts: Sequence[Chart]
    games: Sequence[Card]  # the newest first


def season(view: View, player: str) -> Season:
    position, standings = view.position, view.position.standings
    return Season(
        next(standing for standing in standings.players if standing.player == player),
        [_chart(position, player, key) for key in (standings.total, standings.charted)],
        [card for card in reversed(position.cards) if player in card.players],
    )


def _chart(position: Position, player: str, key: str) -> Chart:
    """Chart one figure since the player joined, on a scale that all players share."""
    tables = [*position.by_round, *([] if position.finished else [position.standings.players])]
    values = [{s.player: int(s.figures[key] or 0) for s in table} for table in tables]
    all_values = [value for table in values for value in table.values()]
    low, high = min(0, *all_values), max(1, *all_values)
    last = len(tables) - 1
    first = min(position.joined.get(player, last), last)

    def height(value: int) -> str:
        return f"{TOP + (BOTTOM - TOP) * (high - value) / (high - low):.1f}%"

    dots = [
        Dot(
            _("now") if n == len(position.by_round) else n or _("start"),
            values[n][player],
            f"{LEFT + (RIGHT - LEFT) * n / max(1, last):.1f}%",
            height(values[n][player]),
            last < MOST_LABELS or n == last or (n == first and last - n > last / MOST_LABELS),
        )
        for n in range(first, last + 1)
    ]
    return Chart(position.standings.columns[key], height(0), dots)
