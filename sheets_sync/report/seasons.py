"""Gather one player's season: his standing, his figures round by round, and his games."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sheets_sync.games.position import Position
from sheets_sync.locale import Joined, Word, Wording, _, show

LEFT, RIGHT, TOP, BOTTOM = 7, 92, 20, 74  # percent of a chart, so that its text never scales
LETTER, GAP = 3.1, 0.6  # percent of the narrowest chart


class Dot(NamedTuple):
    when: str  # blank if it has no room, and so is `label`
    value: int
    label: str
    x: str
    y: str


class Chart(NamedTuple):
    title: Word
    zero: str  # the y of the line at 0
    dots: Sequence[Dot]


class Season:
    """A Season is one player's campaign. His games and rounds are listed newest first."""

    def __init__(self, position: Position, player: str) -> None:
        self._position, self.course = position, position.course(player)
        self.standing = next(it for it in position.standings.players if it.player == player)
        self.games = [card for card in reversed(position.cards) if player in card.players]
        self.news = [it for it in position.news_items if it.player == player]
        self.accounts = _accounts(position, player)
        eventful = {*(card.round for card in self.games), *(it.round for it in self.news)}
        self.rounds = sorted({*[*self.course][1:], *eventful, *self.accounts}, reverse=True)

    def chart(self, key: str) -> Chart:
        """Chart one figure since the player joined, on a scale that all players share."""
        position = self._position
        tables = [*position.by_round, *position.unfinished]
        all_values = {it.figures[key] or 0 for table in tables for it in table}
        low, high = min(0, *map(int, all_values)), max(1, *map(int, all_values))
        values = {n: int(it.figures[key] or 0) for n, it in self.course.items()}
        across = {n: LEFT + (RIGHT - LEFT) * n / max(1, len(tables) - 1) for n in values}
        names = {n: str(n) for n in values}
        if max(values) >= position.present_round and not position.finished:
            names[max(values)] = show(_("now"))
        names[min(values)] = show(_("start"))
        whens = _with_room(names, across)
        labels = _with_room({n: str(value) for n, value in values.items()}, across)

        def height(value: int) -> str:
            return f"{TOP + (BOTTOM - TOP) * (high - value) / (high - low):.1f}%"

        dots = [
            Dot(whens.get(n, ""), value, labels.get(n, ""), f"{across[n]:.1f}%", height(value))
            for n, value in values.items()
        ]
        return Chart(position.standings.columns[key], height(0), dots)


def _accounts(position: Position, player: str) -> dict[int, list[Wording]]:
    """Return his rows in the Chronicle by round, without the zeros that only lengthen a sum."""
    chronicle, accounts = position.chronicle, dict[int, list[Wording]]()
    for round, *row in chronicle.rows:
        if row[0] == player:
            cells = zip(chronicle.columns[2:], row[1:], strict=True)
            kept = ((title, it) for (title, _width, style), it in cells if it or style.bold)
            accounts[round] = [Joined(" ", title, it) for title, it in kept]
    return accounts


def _with_room(texts: Mapping[int, str], across: Mapping[int, float]) -> dict[int, str]:
    """Return the texts that fit side by side on a phone. The last and the first have priority."""
    first, *others = texts
    kept: dict[int, str] = {}
    for n in *others[-1:], first, *others[:-1]:
        if all(
            abs(across[n] - across[m]) >= LETTER * (len(texts[n]) + len(text)) / 2 + GAP
            for m, text in kept.items()
        ):
            kept[n] = texts[n]
    return kept
