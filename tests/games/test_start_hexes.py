from itertools import combinations

import pytest

from rules.fire_and_sword import moldavia
from rules.hexes import Hex, Layout
from sheets_sync.forms.context import SettingValues
from sheets_sync.games.fire_and_sword.forms import HEXES, PLAYERS
from sheets_sync.games.fire_and_sword.game import GAME
from sheets_sync.games.fire_and_sword.settings import HEX_LAYOUT
from sheets_sync.games.game import Opening

FIELDS = [(players, sides) for sides in (2, 3, 4) for players in range(sides, 17)]


def oblong(columns, rows):
    return [Hex(column, row) for column in range(1, columns + 1) for row in range(1, rows + 1)]


def deploy(sides, hexes, layout, opening):
    """The side on each start hex."""
    rows = {
        PLAYERS: [{"name": f"P{n}", "side": side} for n, side in enumerate(sides)],
        HEXES: [{"hex": hex, "name": None} for hex in hexes],
    }
    armies = GAME.completed(rows, SettingValues({HEX_LAYOUT: layout}), opening)[PLAYERS]
    side_on = {army["start_hex"]: army["side"] or army["name"] for army in armies}
    assert len(side_on) == len(sides)
    assert side_on.keys() <= set(hexes)
    return side_on


def dealt(players, sides):
    return ["ABCDEFGH"[n % sides] for n in range(players)]


def meeting_places(start, side_on, hexes, layout):
    """Hexes without an army that his party and an enemy's can both enter (F4, F7)."""
    return [
        hex
        for hex in layout.neighbours(start)
        if hex in hexes and hex not in side_on
        if any(side_on.get(n, side_on[start]) != side_on[start] for n in layout.neighbours(hex))
    ]


def gaps(side_on, layout):
    return [layout.distance(a, b) for a, b in combinations(side_on, 2) if side_on[a] != side_on[b]]


@pytest.mark.sample(1)
@pytest.mark.parametrize("layout", Layout)
@pytest.mark.parametrize("own_map", [None, oblong(11, 10)], ids=["Moldavia", "A1:K10"])
def test_every_army_can_meet_an_enemy_in_turn_1_and_retreat(layout, own_map):
    hexes = own_map or list(moldavia.hexes(layout))
    for field in FIELDS:
        side_on = deploy(dealt(*field), hexes, layout, Opening.IN_CONTACT)
        assert min(gaps(side_on, layout)) == 2, field
        for start in side_on:
            places = meeting_places(start, side_on, hexes, layout)
            assert places, field
            behind = [layout.step(start, layout.direction(place, start)) for place in places]
            assert set(behind) <= set(hexes), field  # F19


@pytest.mark.parametrize("players", [4, 6, 8])
def test_each_army_starts_within_reach_of_just_one_enemy(players):
    layout = Layout.EVEN_COLUMNS_LOW
    side_on = deploy(dealt(players, 2), list(moldavia.hexes(layout)), layout, Opening.IN_CONTACT)
    assert gaps(side_on, layout).count(2) == players // 2


@pytest.mark.parametrize("sides", [["A"] * 5 + ["B"], ["A", "B", "B", "B"], [None] * 7])
def test_uneven_and_blank_sides_meet_too(sides):
    layout, hexes = Layout.EVEN_COLUMNS_LOW, oblong(9, 9)
    side_on = deploy(sides, hexes, layout, Opening.IN_CONTACT)
    assert all(meeting_places(start, side_on, hexes, layout) for start in side_on)


@pytest.mark.parametrize("layout", Layout)
def test_each_side_has_its_own_camp_out_of_reach(layout):
    for field in FIELDS:
        side_on = deploy(dealt(*field), list(moldavia.hexes(layout)), layout, Opening.IN_CAMPS)
        assert min(gaps(side_on, layout)) >= (3 if field[0] <= 8 else 2), field


@pytest.mark.parametrize("opening", Opening)
@pytest.mark.parametrize(("players", "size"), [(2, (1, 2)), (9, (3, 3)), (5, (8, 1)), (40, (7, 7))])
def test_a_crowded_map_still_seats_everybody(players, size, opening):
    deploy(dealt(players, 2), oblong(*size), Layout.EVEN_COLUMNS_LOW, opening)
