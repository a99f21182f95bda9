import math
from itertools import product

import pytest

from rules.fire_and_sword import moldavia
from rules.fire_and_sword.combat import hits, modifier
from rules.hexes import Hex, Layout

GRID = [Hex(column, row) for column in range(24, 30) for row in range(2, 8)]


@pytest.mark.parametrize(
    ("layout", "hex", "neighbours"),
    [
        (Layout.EVEN_COLUMNS_LOW, Hex(4, 6), "D5 E6 E7 D7 C7 C6"),
        (Layout.EVEN_COLUMNS_LOW, Hex(3, 6), "C5 D5 D6 C7 B6 B5"),
        (Layout.ODD_COLUMNS_LOW, Hex(4, 6), "D5 E5 E6 D7 C6 C5"),
        (Layout.EVEN_ROWS_RIGHT, Hex(4, 6), "D5 E5 E6 E7 D7 C6"),
        (Layout.ODD_ROWS_RIGHT, Hex(26, 6), "Y5 Z5 AA6 Z7 Y7 Y6"),
    ],
)
def test_neighbours_go_clockwise(layout, hex, neighbours):
    assert " ".join(map(str, layout.neighbours(hex))) == neighbours


@pytest.mark.parametrize("layout", Layout)
def test_steps_agree_with_the_picture(layout):
    for hex, direction in product(GRID, range(6)):
        near = layout.step(hex, direction)
        assert layout.step(near, direction + 3) == hex
        assert math.dist(layout.centre(hex), layout.centre(near)) == pytest.approx(1)
        assert layout.distance(hex, layout.step(near, direction)) == 2


@pytest.mark.parametrize("layout", Layout)
def test_moldavia_covers_its_border_and_towns(layout):
    hexes = moldavia.hexes(layout)
    assert Hex(4, 6) in hexes
    assert 57 < len(hexes) < 85  # 57 by area, and the partial ones
    for place in [*moldavia.BORDER, *(town.place for town in moldavia.TOWNS)]:
        point = moldavia.project(place)
        everywhere = [Hex(*pair) for pair in product(range(-1, 15), repeat=2)]
        assert min(everywhere, key=lambda hex: math.dist(layout.centre(hex), point)) in hexes


def test_the_widest_division_gap_is_14():
    gaps = {
        hits(a, modifier(own, other))
        + hits(b, modifier(own, other))
        - hits(c, modifier(other, own))
        - hits(d, modifier(other, own))
        for own, other in [(10, 10), (15, 10), (20, 10), (30, 10), (50, 1)]
        for a, b, c, d in product(range(1, 7), repeat=4)
    }
    assert max(gaps) == 14


@pytest.mark.parametrize(
    ("strength", "bonus"), [(14, 0), (15, 1), (19, 1), (20, 2), (29, 2), (30, 3)]
)
def test_modifiers_against_ten(strength, bonus):
    assert modifier(strength, 10) == bonus
