"""Draw a view as one picture for a chat: the map with its fights, or else the standings."""

from collections.abc import Sequence
from copy import deepcopy
from typing import NamedTuple

from sheets_sync.campaign.views.view import View
from sheets_sync.forms import words
from sheets_sync.games.position import Standings
from sheets_sync.layout import drawing
from sheets_sync.layout.backdrop import data_url
from sheets_sync.layout.drawing import FAINT, INK, PAPER, SYMBOL_SIZE, Element, moved, svg, tag
from sheets_sync.layout.lettering import cut, within, wrapped
from sheets_sync.locale import Joined, Showable, Wording, show

BANNER, BRASS, LEADER, RULE = "#222e28", "#d9b45f", "#f3dc9b", "#d8ceb2"
EDGE, LEAST_MAP_WIDTH, TABLE_WIDTH, FIGURE_WIDTH = 24, 760, 720, 72
MOST_ROWS = 64  # more could not be read in one picture


class Font(NamedTuple):
    size: int
    fill: str = INK
    bold: bool = False


def view_png(view: View, map_picture: bytes | None) -> bytes:
    return drawing.png(view_svg(view, map_picture))


def view_svg(view: View, map_picture: bytes | None) -> Element:
    if atlas := view.position.atlas:
        return _map(view, atlas.picture(data_url(map_picture), present_only=True))
    return _table(view, view.position.standings)


class _Canvas:
    """A picture that is filled from the top down. `y` is how far it is filled."""

    def __init__(self, width: int, title: Wording, subtitle: Wording) -> None:
        self.width, self._title = width, title
        self.parts: list[Element] = []
        self.y = self.paragraph(title, EDGE, 18, Font(30, PAPER, bold=True))
        self.y = self.paragraph(subtitle, EDGE, self.y, Font(19, BRASS)) + 16
        self.parts.insert(0, tag("rect", width=width, height=self.y, fill=BANNER))

    def paragraph(self, text: Showable, x: int, y: int, font: Font, room: int = 0) -> int:
        """Add text, wrapped to the width `room`, and return the y below its last line."""
        fits = within(room or self.width - x - EDGE, font.size, bold=font.bold)
        for line in wrapped(show(text), fits):
            self.put(line, x, y + font.size, font)
            y += round(1.35 * font.size)
        return y

    def put(self, text: Showable, x: int, y: int, font: Font, anchor: str | None = None) -> None:
        weight = "bold" if font.bold else None
        style = {"fill": font.fill, "text_anchor": anchor, "font_weight": weight}
        self.parts.append(tag("text", text, x=x, y=y, font_size=font.size, **style))

    def band(self, height: int, fill: str) -> None:
        self.parts.append(tag("rect", y=self.y, width=self.width, height=height, fill=fill))

    def keys(self, keys: Sequence[drawing.LegendEntry], columns: int, font: Font) -> None:
        column_width = (self.width - 2 * EDGE) // columns
        room = column_width - SYMBOL_SIZE - 20
        for row in range(0, len(keys), columns):
            top = self.y + 12
            for n, (symbol, title, lines) in enumerate(keys[row : row + columns]):
                left = EDGE + n * column_width
                centre = left + SYMBOL_SIZE / 2, top + 0.65 * font.size
                self.parts.append(moved(centre, deepcopy(symbol)))
                y = self.paragraph(title, left + SYMBOL_SIZE + 6, top, font, room)
                for line in lines:
                    y = self.paragraph(line, left + SYMBOL_SIZE + 6, y, Font(font.size - 2), room)
                self.y = max(self.y, y)
        if keys:
            self.y += 12
            self.band(1, RULE)

    def finished(self, footnote: Showable) -> Element:
        height = self.paragraph(footnote, EDGE, self.y + 10, Font(13, FAINT)) + 10
        paper = tag("rect", width=self.width, height=height, fill=PAPER)
        return svg(self._title, self.width, height, tag("title", self._title), paper, *self.parts)


def _map(view: View, picture: drawing.Picture) -> Element:
    frame, width = picture.frames[-1], max(LEAST_MAP_WIDTH, picture.width)
    canvas = _Canvas(width, view.name, frame.name)
    # The map is a nested SVG, which clips the rivers at its edge.
    map = svg(words.MAP, picture.width, picture.height, *picture.layers())
    canvas.parts.append(moved(((width - picture.width) / 2, canvas.y), map))
    canvas.y += picture.height
    canvas.keys(frame.fights, 2, Font(18, bold=True))
    canvas.keys(picture.sides, 2, Font(17, bold=True))
    canvas.keys(picture.legend, 4, Font(14))
    return canvas.finished(picture.credit)


def _table(view: View, standings: Standings) -> Element:
    canvas = _Canvas(TABLE_WIDTH, view.name, view.progress)
    keys = standings.columns
    first = TABLE_WIDTH - EDGE - FIGURE_WIDTH * len(keys)
    centres = {key: first + FIGURE_WIDTH * n + FIGURE_WIDTH // 2 for n, key in enumerate(keys)}
    left = EDGE + 44
    room, bold = first - left, Font(20, bold=True)

    canvas.put(words.PLAYER, left, canvas.y + 26, Font(15, FAINT))
    for key, x in centres.items():
        canvas.put(standings.short[key], x, canvas.y + 26, Font(15, FAINT), "middle")
    canvas.y += 38
    for standing in standings.players[:MOST_ROWS]:
        small = show(Joined(" · ", standing.side, standing.remark, standing.aside))
        height, y = 54 if small else 42, canvas.y + 28
        if standings.leads(standing):
            canvas.band(height, LEADER)
        canvas.put(standing.place, EDGE + 14, y, Font(20, FAINT), "middle")
        canvas.put(cut(standing.player, within(room, 20, bold=True)), left, y, bold)
        canvas.put(cut(small, within(room, 14)), left, y + 18, Font(14, FAINT))
        for key, x in centres.items():
            canvas.put(standing.figures[key], x, y, Font(20, bold=key == standings.total), "middle")
        canvas.y += height
        canvas.band(1, RULE)
    if len(standings.players) > MOST_ROWS:
        canvas.y = canvas.paragraph("…", left, canvas.y, Font(20))
    if standings.sides:
        canvas.y = canvas.paragraph(standings.sides_summary, EDGE, canvas.y + 12, bold)
    return canvas.finished(standings.abbreviations)
