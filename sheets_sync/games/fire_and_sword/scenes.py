"""The map's contents, turn by turn, as plain values for the Map tab and the drawn map."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rules.fire_and_sword.board import ArmyStatus, HexValue
from rules.fire_and_sword.campaign import War
from rules.fire_and_sword.entries import Level, Outcome
from rules.fire_and_sword.turn import Fight, MarchKind, Turn
from rules.hexes import Hex
from sheets_sync.locale import Joined, Wording, _

VALUES_KEY = _("Each turn: big points (BP), +strength")


class SceneArmy(NamedTuple):
    """An army, as a turn left it."""

    name: str
    side: str | None
    alliance: int  # the side's index, from 0; an army without a side has one to itself
    faction: str | None
    start: Hex | None  # where it began the turn
    hex: Hex | None  # where it ended the turn; None if it is off the map
    strength: int
    status: ArmyStatus


class Route(NamedTuple):
    """The two hexes between which an army went, or sent a party."""

    army: SceneArmy
    start: Hex
    end: Hex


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
    """What the map shows of one turn."""

    turn: int
    armies: Sequence[SceneArmy]
    parties: Mapping[Route, bool]  # whether each entered its hex
    marches: Sequence[tuple[Route, MarchKind]]
    fights: Sequence[SceneFight]  # the skirmishes, then the battles

    @property
    def alliances(self) -> list[list[SceneArmy]]:
        indices = dict.fromkeys(army.alliance for army in self.armies)
        return [[army for army in self.armies if army.alliance == n] for n in indices]

    def broke_on(self, army: SceneArmy) -> Hex | None:
        """Return the hex from which the army left the map, if it broke or retired in this turn."""
        if army.hex or army.status is ArmyStatus.TO_ARRIVE:
            return None
        gone = (route for route, going in self.marches if going is not MarchKind.FAILED_MOVE)
        return [army.start, *(route.end for route in gone if route.army == army)][-1]

    def broke_in(self, army: SceneArmy, fight: SceneFight) -> bool:
        """Return whether the army broke in this fight: its battle, or else one that cost it."""
        if army.name not in fight.armies or army.status is not ArmyStatus.BROKEN:
            return False
        if any(it.is_battle and army.name in it.armies for it in self.fights):
            return fight.is_battle
        return fight.losses[fight.armies.index(army.name)] > 0


def of_turns(war: War) -> list[Scene]:
    """Return a scene for the start, and for each turn whose scouting is revealed."""
    *earlier, last = war.turns
    return [*map(_scene, war.turns if not earlier or len(last.events_by_step) > 1 else earlier)]


def short_value(value: HexValue | None) -> str:
    """Return what a hex gives, as the maps show it: "1 BP +2"."""
    points, reinforcement = value or (0, 0)
    parts = (
        _("{points} BP", points=points) if points else None,
        reinforcement and f"+{reinforcement}",
    )
    return str(Joined(" ", *filter(None, parts)))


def fight_name(fight: Fight) -> Wording:
    if fight.level is Level.DIVISION:
        return _("Division battle")
    return _("Probe") if fight.is_probe else _("Skirmish")


def _scene(turn: Turn) -> Scene:
    alliances = list(dict.fromkeys(army.alliance for army in turn.lines))
    armies = {
        army: SceneArmy(
            army.name,
            army.side,
            alliances.index(army.alliance),
            army.faction,
            line.hex_before,
            line.hex_after,
            line.after,
            line.status,
        )
        for army, line in turn.lines.items()
    }
    claims = [battle.claim for battle in turn.battles]
    return Scene(
        turn.number,
        [*armies.values()],
        {Route(armies[p.army], turn.start_of(p.army), p.hex): p.entered for p in turn.parties},
        [(Route(armies[m.army], m.start, m.end), m.going) for m in turn.marches],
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
