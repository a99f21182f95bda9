"""The map turn by turn, and in cells: the Map tab's bricks, and the part that a Briefing shows."""

from collections.abc import Iterator, Mapping, Sequence
from math import ceil
from typing import TYPE_CHECKING, NamedTuple

from rules.fire_and_sword.board import ArmyStatus, HexValue
from rules.fire_and_sword.campaign import War
from rules.fire_and_sword.entries import Level, Outcome
from rules.fire_and_sword.turn import ArmyTurn, Fight, March, MarchKind, Turn
from rules.hexes import Hex
from sheets_sync.base.text import shorten
from sheets_sync.forms import words
from sheets_sync.games.fire_and_sword.words import STATUSES
from sheets_sync.games.position import Atlas
from sheets_sync.layout.page import Area, Cell, Page, Style, text_height
from sheets_sync.layout.styles import PAPER, SECTION, SYNC_BLUE, TITLE, fitted, on_phone
from sheets_sync.locale import Joined, Wording, _, show

if TYPE_CHECKING:
    from sheets_sync.layout.drawing import Picture

WIDTH, HEIGHT = 12, 68  # a brick's least size, in characters and points
LEAST_WIDTH = 5  # in bricks, so that a small map can grow
LONGEST_NAME = 32  # characters of a name in a brick; the legend has an army's whole name
LAND = Style(fill="EFEBDA", colour="6B6650", size=9, align="center", middle=True, frame="FFFFFF")
TOWN = LAND._replace(fill="E2DBBB", colour="3D3A2A")
FIGHT = LAND._replace(fill="FFD9A0", colour=Style().colour)
ARMY = LAND._replace(colour=Style().colour, bold=True)
NEARBY = Style(fill=LAND.fill, bold=True, align="center", middle=True)
PAD, GAP = "\N{THREE-PER-EM SPACE}", "\N{EM SPACE}"
OFF_THE_MAP = f"{PAD * 2}·{PAD * 3}"
LEGEND, BLANK = Style(fill=PAPER, size=9, middle=True), Style()

# A side has a shape as well as a colour.
SHAPES = "●■▲◆○□△◇"
FILLS = ("F4B6B0", "AFCBF0", "B9E0B0", "D9C2EC", "F7E08C", "A9E3DE", "F5C2DF", "CFCFCF")
SKIRMISH_MARK, BATTLE_MARK = "×", "××"
MARCH_MARKS = {MarchKind.MOVE: "→", MarchKind.RETREAT: "«", MarchKind.FAILED_MOVE: "→|"}
VALUES_KEY = _("Each turn: big points (BP), +strength")
MARKS_KEY = _(
    "{skirmish} skirmish or probe, {battle} division battle, {move} moved to, "
    "{retreat} retreated to, {failed} failed to move to",
    skirmish=SKIRMISH_MARK,
    battle=BATTLE_MARK,
    move=MARCH_MARKS[MarchKind.MOVE],
    retreat=MARCH_MARKS[MarchKind.RETREAT],
    failed=MARCH_MARKS[MarchKind.FAILED_MOVE],
)


class SceneFight(NamedTuple):
    name: Wording
    hexes: Sequence[Hex]
    armies: Sequence[str]
    is_battle: bool  # a division battle, and not a skirmish or a probe
    led_to_battle: bool
    outcome: Outcome | None  # the winner's, or a draw
    winner: str | None
    losses: Sequence[int]


class Scene(NamedTuple):
    """What the map shows of one turn, as plain values."""

    turn: int
    armies: Sequence[ArmyTurn]
    parties: Mapping[tuple[ArmyTurn, Hex, Hex], bool]  # whether each got from one to the other
    marches: Sequence[March]
    fights: Sequence[SceneFight]  # the skirmishes, then the battles

    @property
    def alliances(self) -> list[list[ArmyTurn]]:
        indices = dict.fromkeys(army.alliance for army in self.armies)
        return [[army for army in self.armies if army.alliance == n] for n in indices]

    def broke_on(self, army: ArmyTurn) -> Hex | None:
        """Return the hex from which the army left the map, if it broke or retired in this turn."""
        if army.hex_after or army.status is ArmyStatus.TO_ARRIVE:
            return None
        gone = (it for it in self.marches if it.going is not MarchKind.FAILED_MOVE)
        return next((it.end for it in gone if it.army is army), army.hex_before)

    def broke_in(self, army: ArmyTurn, fight: SceneFight) -> bool:
        """Return whether the army broke in this fight: its battle, or else one that cost it."""
        if army.name not in fight.armies or army.status is not ArmyStatus.BROKEN:
            return False
        if any(it.is_battle and army.name in it.armies for it in self.fights):
            return fight.is_battle
        return fight.losses[fight.armies.index(army.name)] > 0


class HexAtlas(Atlas):
    def __init__(self, war: War) -> None:
        self.layout = war.board.settings.hex_layout
        self.values = {hex: _short_value(value) for hex, value in war.board.values.items()}
        self.towns = war.board.towns  # every hex of the map
        *earlier, last = war.turns
        is_shown = not earlier or len(last.events_by_step) > 1  # once its scouting is revealed
        self.scenes, self._turn = [*map(_scene, war.turns if is_shown else earlier)], war.round

    def tab(self) -> Page:
        layout = self.layout
        west, north = (min(line) for line in zip(*self.towns, strict=True))
        across, down = (1, 2) if layout.staggers_columns else (2, 1)

        def area(hex: Hex) -> Area:
            shift = layout.is_shifted(hex)
            top = 2 + (hex.row - north) * down + shift * (down - 1)
            left = 1 + (hex.column - west) * across + shift * (across - 1)
            return Area(top, left, top + down - 1, left + across - 1)

        areas = {hex: area(hex) for hex in self.towns}
        columns = max(LEAST_WIDTH * across, *(area.right for area in areas.values()))
        bricks = {hex: self._brick(hex) for hex in self.towns}
        width = max(fitted([it.value], it.style, WIDTH) for it in bricks.values())
        heights = (text_height(show(it.value), width, it.style) for it in bricks.values())
        height = max(HEIGHT, *heights)
        page = Page(words.MAP, [ceil(width / across)] * columns, SYNC_BLUE, is_picture=True)
        span = on_phone(page.widths)
        page.add_note(Joined(" · ", words.MAP, Joined(" ", words.TURN, self._turn)), TITLE, span)
        page.rows[0] += [Cell(None, TITLE)] * (columns - span)
        for row in range(2, max(area.bottom for area in areas.values()) + 1):
            page.rows.append([Cell(None, BLANK)] * columns)
            page.heights[row] = ceil(height / down)
        for hex, (top, left, bottom, right) in areas.items():
            page.rows[bottom - 1][right - 1] = Cell(None, bricks[hex].style)
            page.rows[top - 1][left - 1] = bricks[hex]
        page.merges += areas.values()
        page.add_gap()
        if self.values:
            page.add_note(VALUES_KEY, LEGEND, span)
        for text, style in _legend(self.scenes[-1]):
            page.add_note(text, style, span)
        return page

    def around(self, player: str) -> Iterator[tuple[Wording, Style]]:
        """Yield the hexes near an army as centred lines of text, and then who and what is there."""
        layout, towns, scene = self.layout, self.towns, self.scenes[-1]
        armies = {army.hex_after: army for army in scene.armies if army.hex_after}
        if not (centre := next((hex for hex, army in armies.items() if army.name == player), None)):
            return
        near = {far for hex in layout.neighbours(centre) for far in layout.neighbours(hex)}
        lines: dict[float, list[str]] = {}
        for hex in sorted(near):
            label = f"{PAD}{hex}{PAD}" if hex in towns else OFF_THE_MAP
            label = f"{_shape(armies[hex])}{hex}" if hex in armies else label
            lines.setdefault(layout.centre(hex)[1], []).append(label)
        # Centring staggers the lines, as long as all labels are about as wide.
        gap = GAP * (5 if layout.staggers_columns else 1)
        yield _("Around your army on {hex}", hex=centre), SECTION
        for _height, labels in sorted(lines.items()):
            yield gap.join(labels), NEARBY
        for hex in sorted(near & armies.keys(), key=lambda it: (layout.distance(centre, it), it)):
            army = armies[hex]
            text = Joined(" ", _shape(army), Joined(", ", _whereabouts(army), army.side))
            yield text, LEGEND._replace(fill=_fill(army))
        labelled = ((hex, towns.get(hex), self.values.get(hex)) for hex in sorted(near))
        if named := [Joined(" ", *parts) for parts in labelled if any(parts[1:])]:
            yield Joined("; ", *named), LEGEND

    def picture(self, backdrop: str | None, *, present_only: bool) -> "Picture":
        from sheets_sync.games.fire_and_sword.picture import picture

        return picture(self, backdrop, present_only=present_only)

    def _brick(self, hex: Hex) -> Cell:
        town, scene = self.towns[hex], self.scenes[-1]
        fights = [fight for fight in scene.fights if hex in fight.hexes]
        mark = BATTLE_MARK if any(fight.is_battle for fight in fights) else SKIRMISH_MARK
        departures = [
            f"{MARCH_MARKS[going]} {end}"
            for _army, start, end, going in scene.marches
            if start == hex and going is not MarchKind.FAILED_MOVE
        ]
        style = FIGHT if fights else TOWN if town else LAND
        lines = [
            Joined(" ", hex, mark if fights else None, *departures),
            town and shorten(town, LONGEST_NAME),
            self.values.get(hex),
        ]
        if army := next((army for army in scene.armies if army.hex_after == hex), None):
            lines.append(f"{_shape(army)} {shorten(army.name, LONGEST_NAME)} {army.after}")
            style = ARMY._replace(fill=_fill(army))
        return Cell(show(Joined("\n", *lines)), style)


def _short_value(value: HexValue) -> Wording:
    """Return what a hex gives, as the maps show it: "1 BP +2"."""
    points = _("{points} BP", points=value.points) if value.points else None
    return Joined(" ", points, f"+{value.reinforcement}" if value.reinforcement else None)


def fight_name(fight: Fight) -> Wording:
    if fight.level is Level.DIVISION:
        return _("Division battle")
    return _("Probe") if fight.is_probe else _("Skirmish")


def _scene(turn: Turn) -> Scene:
    claims = [battle.claim for battle in turn.battles]
    return Scene(
        turn.number,
        [*turn.lines.values()],
        {(turn.lines[it.army], turn.start_of(it.army), it.hex): it.entered for it in turn.parties},
        turn.marches,
        [
            SceneFight(
                fight_name(fight),
                fight.hexes,
                [army.name for army in fight.armies],
                is_battle=fight.level is Level.DIVISION,
                led_to_battle=fight in claims,
                outcome=fight.best if fight.outcome else None,
                winner=fight.winner.army.name if fight.winner else None,
                losses=[fight.first.loss, fight.second.loss],
            )
            for fight in (*turn.skirmishes, *turn.battles)
        ],
    )


def _legend(scene: Scene) -> Iterator[tuple[Wording, Style]]:
    for armies in scene.alliances:
        places = Joined("; ", *map(_whereabouts, armies))
        text = Joined(" ", _shape(armies[0]), Joined(": ", armies[0].side, places))
        yield text, LEGEND._replace(fill=_fill(armies[0]))
    yield MARKS_KEY, LEGEND
    happenings: list[Wording] = [
        *(Joined(": ", Joined(" ", it.name, it.hexes), it.armies) for it in scene.fights),
        *(f"{it.army.name}: {it.start} {MARCH_MARKS[it.going]} {it.end}" for it in scene.marches),
    ]
    if happenings:
        yield Joined(" ", words.TURN, scene.turn), LEGEND._replace(bold=True)
        yield Joined("\n", *happenings), LEGEND


def _whereabouts(army: ArmyTurn) -> Wording:
    faction = army.faction and f"({army.faction})"
    place = army.hex_after or STATUSES[army.status]
    return Joined(", ", Joined(" ", army.name, faction), place, army.after)


def _shape(army: ArmyTurn) -> str:
    repeat, index = divmod(army.alliance, len(SHAPES))
    return SHAPES[index] + (str(repeat + 1) if repeat else "")


def _fill(army: ArmyTurn) -> str:
    return FILLS[army.alliance % len(FILLS)]
