"""The drawn map: the armies and what they did, turn by turn, with a legend."""

import math
from collections.abc import Iterator, Mapping, Sequence

from rules.fire_and_sword.turn import ArmyTurn, MarchKind
from sheets_sync.forms import words
from sheets_sync.games.fire_and_sword import symbols
from sheets_sync.games.fire_and_sword.arrangement import Arrangement
from sheets_sync.games.fire_and_sword.atlas import VALUES_KEY, HexAtlas, Scene, SceneFight
from sheets_sync.games.fire_and_sword.sentences import EVENTS
from sheets_sync.games.fire_and_sword.symbols import DRAWN, TEXT, WHITE, arrow, colour
from sheets_sync.games.fire_and_sword.terrain import FRONTIER, Terrain
from sheets_sync.games.position import versus
from sheets_sync.layout.drawing import INK, Element, Frame, LegendEntry, Picture, moved, tag
from sheets_sync.layout.lettering import short_names, within
from sheets_sync.locale import Joined, Wording, _

PARTY = (2.0, "2 3")  # an arrow's width and dashes
MARCHES = {
    MarchKind.MOVE: (6.0, None),
    MarchKind.RETREAT: (6.0, "5 3"),
    MarchKind.FAILED_MOVE: (4.0, "1 3"),
}
FOUGHT_OVER = "#f0a73c"
CREDIT = _(
    "Moldavia about 1650, a reconstruction. Border and rivers: Natural Earth. Towns: "
    "GeoNames (CC BY 4.0)."
)


def picture(atlas: HexAtlas, backdrop: str | None, *, present_only: bool) -> Picture:
    terrain = Terrain(atlas, backdrop)
    armies = atlas.scenes[-1].armies
    fits = within(symbols.LONGEST_NAME, TEXT, bold=True)
    labels = short_names([army.name for army in armies], fits)
    scenes = atlas.scenes[-1:] if present_only else atlas.scenes
    middle = terrain.width / 2, terrain.height / 2
    spots = [terrain.centre(army.hex_after) for army in armies if army.hex_after] or [middle]
    return Picture(
        terrain.width,
        terrain.height,
        tag("g", *terrain.ground()),
        tag("g", symbols.outlined(*terrain.lettering()), pointer_events="none"),
        [_frame(scene, terrain, labels) for scene in scenes],
        [*map(_side, atlas.scenes[-1].alliances)],
        [*_legend(atlas)],
        CREDIT if terrain.is_moldavia else None,
        focus=min(spots, key=lambda spot: sum(math.dist(spot, other) for other in spots)),
    )


def _side(armies: Sequence[ArmyTurn]) -> LegendEntry:
    side, names = armies[0].side, Joined(", ", *(army.name for army in armies))
    return LegendEntry(symbols.flag(armies[0].alliance), side or names, [names] if side else [])


def _legend(atlas: HexAtlas) -> Iterator[LegendEntry]:
    yield LegendEntry(symbols.mark(None, WHITE, is_battle=False), _("Skirmish or probe"))
    yield LegendEntry(symbols.mark(None, WHITE, is_battle=True), _("Division battle"))
    yield LegendEntry(symbols.connector((-18, 4), (0, -8), (18, 4), INK), _("Who fought there"))
    yield LegendEntry(symbols.broken_counter_key(), _("Broken or retired army"))
    if atlas.values:
        yield LegendEntry(symbols.castle((0, 0), FRONTIER), VALUES_KEY)
    for style, name in (
        (PARTY, _("Scouting party")),
        (MARCHES[MarchKind.MOVE], _("Movement")),
        (MARCHES[MarchKind.RETREAT], _("Retreat")),
        (MARCHES[MarchKind.FAILED_MOVE], _("Failed move")),
    ):
        yield LegendEntry(arrow((-18, 0), (18, 0), INK, *style), name)


def _frame(scene: Scene, terrain: Terrain, labels: Mapping[str, str]) -> Frame:
    arrangement = Arrangement(scene, terrain, labels)
    sides = {army.name: army.alliance for army in scene.armies}
    # A battle shares the mark of the skirmish that led to it.
    fights = dict(enumerate((it for it in scene.fights if not it.led_to_battle), start=1))
    spots = {n: arrangement.place_mark(fight) for n, fight in fights.items()}

    def mark(n: int) -> Element:
        fight = fights[n]
        fill = colour(sides[fight.winner]) if fight.winner else DRAWN if fight.outcome else WHITE
        return symbols.mark(n, fill, is_battle=fight.is_battle)

    def connectors(n: int) -> Iterator[Element]:
        for name in fights[n].armies:
            yield symbols.connector(*arrangement.connector(spots[n], name), colour(sides[name]))

    def entry(n: int) -> LegendEntry:
        title = Joined(": ", fights[n].hexes, versus(*fights[n].armies))
        return LegendEntry(mark(n), title, [*_description(fights[n], scene, labels)])

    def piece(army: ArmyTurn) -> Element:
        label = labels[army.name]
        if army.hex_after:
            at = terrain.centre(army.hex_after)
            parts = symbols.counter(army.alliance, label, army.after)
        else:
            at = arrangement.armies[army.name][0].middle
            parts = symbols.broken_counter(army.alliance, label)
        numbers = Joined(" ", *(n for n, fight in fights.items() if army.name in fight.armies))
        return moved(at, *parts, data_army=army.name, data_label=label, data_fight=numbers)

    fought_over = sorted({hex for fight in fights.values() for hex in fight.hexes})
    below = [
        tag("g", *map(terrain.shape, fought_over), fill=FOUGHT_OVER, fill_opacity=0.33),
        *_arrows(scene, arrangement),
        *(tag("g", *connectors(n), data_fight=n, class_="ties") for n in fights),
    ]
    above = [
        *(piece(army) for army in scene.armies if army.name in arrangement.armies),
        *(moved(spots[n], mark(n), data_fight=n, class_="mark") for n in fights),
    ]
    return Frame(
        Joined(" ", words.TURN, scene.turn) if scene.turn else _("The start"),
        # Neither layer takes a tap, so that it reaches the hex beneath.
        tag("g", *below, pointer_events="none"),
        tag("g", *above, pointer_events="none"),
        [*map(entry, fights)],
    )


def _arrows(scene: Scene, arrangement: Arrangement) -> Iterator[Element]:
    marched = {(it.army, it.end) for it in scene.marches}
    fought = {(army, hex) for it in scene.fights for army in it.armies for hex in it.hexes}
    for (army, start, end), entered in scene.parties.items():
        if (army, end) not in marched and (army.name, end) not in fought:
            ends = arrangement.arrow_ends(start, end, 0.85 if entered else 0.6)
            yield arrow(*ends, colour(army.alliance), *PARTY)
    for army, start, end, going in scene.marches:
        ends = arrangement.arrow_ends(start, end, 0.65 if going is MarchKind.FAILED_MOVE else 0.95)
        yield arrow(*ends, colour(army.alliance), *MARCHES[going])


def _description(fight: SceneFight, scene: Scene, labels: Mapping[str, str]) -> Iterator[Wording]:
    """Yield what came of a fight. Short names will do, since its title has the whole ones."""
    for it in scene.fights:
        if (it.hexes, it.armies) == (fight.hexes, fight.armies):
            yield _result(it, labels)
    for army in scene.armies:
        if scene.broke_in(army, fight):
            yield Joined(": ", _("Broken army"), labels[army.name])
    for army, start, end, going in scene.marches:
        if fight.is_battle and going is MarchKind.RETREAT and army.name in fight.armies:
            player = labels[army.name]
            yield EVENTS["retreated"].fill({"player": player, "start": start, "end": end})


def _result(fight: SceneFight, labels: Mapping[str, str]) -> Wording:
    if not fight.outcome:
        return _("{fight}: still to be played.", fight=fight.name)
    return _(
        "{fight}: {outcome}. Losses: {first} and {second}.",
        fight=fight.name,
        outcome=Joined(" ", fight.outcome, fight.winner and f"({labels[fight.winner]})"),
        first=fight.losses[0],
        second=fight.losses[1],
    )
