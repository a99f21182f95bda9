"""The Standings tab. Its first columns are those that a phone shows."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from types import MappingProxyType
from typing import NamedTuple

from sheets_sync.campaign.views.view import View
from sheets_sync.forms import words
from sheets_sync.games.position import Position, Standing, Standings
from sheets_sync.layout import styles
from sheets_sync.layout.page import Page, Style
from sheets_sync.layout.styles import NOTE, NUMBER, SECTION, STRONG, TEXT, fitted
from sheets_sync.locale import Joined, Showable, Word, _, show

NAME_WIDTH = 18  # a longer name wraps, since its column stays on the screen
MOVE, FORM = Word("Move", "Zmiana"), Word("Form", "Forma")
WON, DRAWN, LOST = Word("W", "W"), Word("D", "R"), Word("L", "P")
FORM_LENGTH, COURSE_LENGTH = 5, 12  # in battles and in rounds
BARS = "▁▂▃▅▆▇"  # Arial has just the two others, which would not line up with these
TOTAL, SIDE_TOTAL = NUMBER._replace(bold=True, size=12), NUMBER._replace(bold=True)
RISEN, FALLEN = NUMBER._replace(colour=styles.ON_GOOD), NUMBER._replace(colour=styles.ACCENT)
BAR = TEXT._replace(colour=styles.ACCENT)


class Column(NamedTuple):
    heading: Showable
    values: Mapping[str, Showable]  # by player
    style: Style = NUMBER
    least_width: int = 5
    own_styles: Mapping[str, Style] = MappingProxyType({})  # by player, in place of `style`


def standings_page(view: View, most_columns: int | None = None) -> Page:
    """Return the tab. Where members' cells leave too few columns, it does without the last ones."""
    position, standings = view.position, view.position.standings
    players, trends = standings.players, trend_columns(position)
    figures = {
        key: Column(heading, {it.player: it.figures[key] for it in players})
        for key, heading in standings.columns.items()
    }
    total, *state = map(figures.pop, (standings.total, *standings.state))
    place = Column(words.PLACE, {it.player: it.place for it in players})
    first = [place, total._replace(style=TOTAL, least_width=7), *state]
    first.insert(1, _names(standings, first))
    sides = [_extra(words.SIDE, {it.player: it.side for it in players})] if standings.sides else []
    extras = [_extra(w, {it.player: it.extras[w] for it in players}) for w in standings.extras]
    optional = [*sides, *trends, *extras]
    dropped = optional[max(0, most_columns - len(first) - len(figures)) :] if most_columns else []
    ordered = *first, *trends, *figures.values(), *sides, *extras
    columns = [it for it in ordered if it not in dropped]

    page = styles.table(words.STANDINGS, [(it.heading, it.least_width, it.style) for it in columns])
    page.frozen = 2  # place and name
    page.optional = [it.heading for it in optional if it not in dropped]
    page.possible = [words.SIDE, *(it.heading for it in trends), *standings.possible_extras]
    page.former = [words.SIDE, *standings.former_extras, _("Note")]
    page.narrowed = partial(standings_page, view)
    for it in players:
        row = [column.values.get(it.player) for column in columns]
        page.add(row, [_style(column, it, standings) for column in columns])
    if standings.sides:
        page.add_gap()
        page.add_note(_("Sides"), SECTION, page.frozen)
        for side in standings.sides:
            page.add([None, side.side, side.score], [NUMBER, STRONG, SIDE_TOTAL])
    _add_notes(page, view)
    if dropped:
        note = _(
            "No room for: {columns}. To see them, move your own cells further right.",
            columns=[it.heading for it in dropped],
        )
        page.add_note(note, NOTE, page.frozen)
    return page


def _style(column: Column, standing: Standing, standings: Standings) -> Style:
    """Return the style in gold for a leader, and faded for a player who is out."""
    style = column.own_styles.get(standing.player, column.style)
    style = style._replace(colour=styles.SOFT, bold=False) if standing.remark else style
    return style._replace(fill=styles.GOLD) if standings.leads(standing) else style


def _add_notes(page: Page, view: View) -> None:
    standings = view.position.standings
    remarks = [(it.player, Joined("; ", it.remark, it.aside)) for it in standings.players]
    remarks += [(side.side, Joined("", side.remark)) for side in standings.sides]
    trends = _(
        "Move: the latest change of place. Form: the last battles won (W), drawn (D) or lost (L). "
        "Form and Course run from left to right."
    )
    page.add_gap()
    page.add_note(Joined("\n", view.name, view.progress), SECTION, page.frozen)
    if told := [Joined(": ", who, remark) for who, remark in remarks if show(remark)]:
        page.add_note(Joined("\n", *told), TEXT, page.frozen)
    for note in standings.note, trends:
        page.add_note(note, NOTE, page.frozen)


def _names(standings: Standings, beside: Sequence[Column]) -> Column:
    """Return the column of names, as wide as the others leave room for on a phone."""
    room = styles.room_beside(fitted([it.heading], styles.HEADING, it.least_width) for it in beside)
    names = {it.player: it.player for it in standings.players}
    width = fitted([*names, *(it.side for it in standings.sides)], STRONG, min(room, NAME_WIDTH))
    return Column(words.PLAYER, names, STRONG, width)


def _extra(heading: Word, values: Mapping[str, Showable]) -> Column:
    """Return a column of numbers, or else one that is wide enough for its texts."""
    if all(isinstance(value, int) for value in values.values()):
        return Column(heading, values)
    longest = max(len(line) for text in values.values() for line in show(text).split("\n"))
    return Column(heading, values, TEXT, fitted(values.values(), TEXT, min(24, longest + 2)))


def trend_columns(position: Position) -> list[Column]:
    """Return the columns that show which way each player is going."""
    gains = position.places_gained().items()
    moves = {player: f"{'▲' if n > 0 else '▼'} {abs(n)}" for player, n in gains if n}
    course = _("Course of {figure}", figure=position.standings.short[position.standings.charted])
    courses = _courses(position)
    return [
        Column(MOVE, moves, FALLEN, 7, own_styles={player: RISEN for player, n in gains if n > 0}),
        Column(FORM, _forms(position), TEXT, 13),
        Column(course, courses, BAR, fitted(courses.values(), BAR, 9)),
    ]


def _forms(position: Position) -> dict[str, Showable]:
    letters = defaultdict[str, list[Word]](list)
    for card in position.cards:
        for player in card.players if card.winner or card.is_drawn else ():
            letter = DRAWN if card.is_drawn else WON if card.winner == player else LOST
            letters[player].append(letter)
    return {player: Joined(" ", *his[-FORM_LENGTH:]) for player, his in letters.items()}


def _courses(position: Position) -> dict[str, str]:
    """Draw each player's pool or strength as a bar for each round, all on one scale from 0."""
    key, players = position.standings.charted, position.standings.players
    courses = {it.player: [*position.course(it.player).values()][-COURSE_LENGTH:] for it in players}
    heights = {p: [max(0, int(it.figures[key] or 0)) for it in his] for p, his in courses.items()}
    top = max([1, *(height for his in heights.values() for height in his)])
    return {
        player: "".join(BARS[round(height * (len(BARS) - 1) / top)] for height in his)
        for player, his in heights.items()
    }
