"""A view as one picture, for a chat: the map with its fights, or else the table."""

from collections.abc import Sequence
from copy import deepcopy

from sheets_sync.campaign.views.view import View
from sheets_sync.forms import words
from sheets_sync.games.position import Standing, Standings
from sheets_sync.layout.backdrop import data_url
from sheets_sync.layout.drawing import FAINT, INK, PAPER, Attribute, Element, moved, png, svg, tag
from sheets_sync.layout.lettering import cut, within, wrapped
from sheets_sync.layout.picture import SYMBOL_SIZE, Key, Picture
from sheets_sync.locale import Joined, Showable, Wording, show

BANNER, BRASS, LEADER, RULE = "#222e28", "#d9b45f", "#f3dc9b", "#d8ceb2"
EDGE, LEAST_MAP_WIDTH, TABLE_WIDTH, FIGURE_WIDTH = 24, 760, 720, 72
MOST_ROWS = 64  # more could not be read in one picture


def poster_png(view: View, map_picture: bytes | None) -> bytes:
    return png(poster(view, map_picture))


def poster(view: View, map_picture: bytes | None) -> Element:
    if atlas := view.position.atlas:
        return _map(view, atlas.picture(data_url(map_picture), present_only=True))
    return _table(view, view.position.standings)


class _Sheet:
    """Filled from the top down."""

    def __init__(self, width: int, title: Wording, subtitle: Wording) -> None:
        self.width, self.y, self._title = width, 0, title
        self.parts: list[Element] = []
        self.y = self.write(title, EDGE, 18, 30, fill=PAPER, bold=True)
        self.y = self.write(subtitle, EDGE, self.y, 19, fill=BRASS) + 16
        self.parts.insert(0, tag("rect", width=width, height=self.y, fill=BANNER))

    def write(
        self,
        text: Showable,
        x: int,
        y: int,
        size: int,
        room: int | None = None,
        *,
        fill: str = INK,
        bold: bool = False,
    ) -> int:
        """Returns where it ends."""
        fits = within(room or self.width - x - EDGE, size, bold=bold)
        for line in wrapped(show(text), fits):
            self.put(line, x, y + size, size, fill=fill, font_weight="bold" if bold else None)
            y += round(1.35 * size)
        return y

    def put(self, text: Showable, x: int, y: int, size: int, **style: Attribute) -> None:
        self.parts.append(tag("text", text, x=x, y=y, font_size=size, **style))

    def band(self, height: int, fill: str) -> None:
        self.parts.append(tag("rect", y=self.y, width=self.width, height=height, fill=fill))

    def keys(self, keys: Sequence[Key], columns: int, size: int, *, bold: bool = True) -> None:
        each = (self.width - 2 * EDGE) // columns
        room = each - SYMBOL_SIZE - 20
        for row in range(0, len(keys), columns):
            top = self.y + 12
            for n, (symbol, title, lines) in enumerate(keys[row : row + columns]):
                left = EDGE + n * each
                self.parts.append(
                    moved((left + SYMBOL_SIZE / 2, top + 0.65 * size), deepcopy(symbol))
                )
                y = self.write(title, left + SYMBOL_SIZE + 6, top, size, room, bold=bold)
                for line in lines:
                    y = self.write(line, left + SYMBOL_SIZE + 6, y, size - 2, room)
                self.y = max(self.y, y)
        if keys:
            self.y += 12
            self.band(1, RULE)

    def finished(self, footnote: Showable) -> Element:
        height = self.write(footnote, EDGE, self.y + 10, 13, fill=FAINT) + 10
        paper = tag("rect", width=self.width, height=height, fill=PAPER)
        return svg(self._title, self.width, height, tag("title", self._title), paper, *self.parts)


def _map(view: View, picture: Picture) -> Element:
    frame, width = picture.frames[-1], max(LEAST_MAP_WIDTH, picture.width)
    sheet = _Sheet(width, view.name, frame.name)
    # A drawing within the drawing, so that the rivers end at its edge.
    map = svg(words.MAP, picture.width, picture.height, *picture.layers())
    sheet.parts.append(moved(((width - picture.width) / 2, sheet.y), map))
    sheet.y += picture.height
    sheet.keys(frame.fights, 2, 18)
    sheet.keys(picture.sides, 2, 17)
    sheet.keys(picture.legend, 4, 14, bold=False)
    return sheet.finished(picture.credit)


def _table(view: View, standings: Standings) -> Element:
    sheet = _Sheet(TABLE_WIDTH, view.name, view.progress)
    keys = [*standings.columns]
    first = TABLE_WIDTH - EDGE - FIGURE_WIDTH * len(keys)
    xs = {key: first + FIGURE_WIDTH * n + FIGURE_WIDTH // 2 for n, key in enumerate(keys)}
    left = EDGE + 44
    room = first - left

    def row(standing: Standing) -> None:
        small = show(Joined(" · ", standing.side, standing.remark, standing.aside))
        height, y = 54 if small else 42, sheet.y + 28
        if standings.leads(standing):
            sheet.band(height, LEADER)
        sheet.put(standing.place, EDGE + 14, y, 20, fill=FAINT, text_anchor="middle")
        name = cut(standing.player, within(room, 20, bold=True))
        sheet.put(name, left, y, 20, fill=INK, font_weight="bold")
        sheet.put(cut(small, within(room, 14)), left, y + 18, 14, fill=FAINT)
        for key, x in xs.items():
            weight = "bold" if key == standings.total else None
            figure = standing.figures[key]
            sheet.put(figure, x, y, 20, fill=INK, text_anchor="middle", font_weight=weight)
        sheet.y += height
        sheet.band(1, RULE)

    sheet.put(words.PLAYER, left, sheet.y + 26, 15, fill=FAINT)
    for key, x in xs.items():
        sheet.put(standings.short[key], x, sheet.y + 26, 15, fill=FAINT, text_anchor="middle")
    sheet.y += 38
    for standing in standings.players[:MOST_ROWS]:
        row(standing)
    if len(standings.players) > MOST_ROWS:
        sheet.y = sheet.write("…", left, sheet.y, 20)
    if standings.sides:
        sheet.y = sheet.write(standings.sides_summary, EDGE, sheet.y + 12, 20, bold=True)
    return sheet.finished(standings.abbreviations)
