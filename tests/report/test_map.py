"""The drawn map, read back from its SVG."""

import math
import random
import re
from itertools import combinations, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.fire_and_sword.campaign import play
from rules.fire_and_sword.entries import MAP, Entrant, MapHex, Order, Scouting
from rules.fire_and_sword.settings import Battles, Settings
from rules.hexes import Hex, Layout
from rules.slots import Settled, Slot
from sheets_sync.games.fire_and_sword.tables import position
from sheets_sync.layout.lettering import short_names, text_width, within
from tests.support import hetman
from tests.support.club import cli
from tests.support.crowds import NAMES
from tests.support.table import Table

HEXES = [Hex(*pair) for pair in product(range(1, 5), repeat=2)]


def table_of(layout, armies, seed="seed"):
    settings = Settings(turns=4, minimum_party=4, battles=Battles.DICE, hex_layout=layout)
    table = Table(play, settings, armies, seed)
    towns = (MapHex(hex, "Kamieniec Podolski" if hex.row == 2 else None) for hex in HEXES)
    table.settled[Slot(0, MAP)] = Settled(tuple(towns))
    return table


def random_war(layout, sides, rng):
    places = zip(rng.sample(NAMES, 8), rng.sample(HEXES, 8), strict=True)
    armies = [
        Entrant(name, f"side {n % sides}", None, hex, rng.randint(20, 45))
        for n, (name, hex) in enumerate(places)
    ]
    table = table_of(layout, armies, str(rng.random()))
    while not (war := table.play()).finished:
        for question in table.awaited:
            table.answer(question.slot, *hetman.answer(question, rng))
    return war


def pairs(text):
    numbers = [*map(float, re.findall(r"-?[\d.]+", text))]
    return list(zip(numbers[::2], numbers[1::2], strict=True))


def rectangles(piece):
    """Left, top, right and bottom of each."""
    [(x, y)] = pairs(piece.get("transform"))
    sides = ([float(it.get(n)) for n in ("x", "y", "width", "height")] for it in piece.iter("rect"))
    return [(x + left, y + top, x + left + w, y + top + h) for left, top, w, h in sides]


def overlap(a, b):
    return min(a[2], b[2]) - max(a[0], b[0]) > 0.2 and min(a[3], b[3]) - max(a[1], b[1]) > 0.2


def around(spot, reach):
    return spot[0] - reach, spot[1] - reach, spot[0] + reach, spot[1] + reach


def check(war):
    """Returns how many marks and graves there were."""
    picture = position(war).atlas.picture(None, present_only=False)
    centres = {
        it.get("data-hex"): [sum(axis) / 6 for axis in zip(*pairs(it.get("points")), strict=True)]
        for it in picture.ground.xpath(".//*[@data-hex]")
    }

    def hex_at(spot):
        return min(centres, key=lambda hex: math.dist(centres[hex], spot))

    marks_seen = graves = 0
    for turn, frame in zip(war.turns, picture.frames, strict=False):
        pieces = {it.get("data-army"): it for it in frame.above.xpath("*[@data-army]")}
        lines = [line for line in turn.lines.values() if line.hex_before]
        assert pieces.keys() == {line.name for line in lines}
        for line in lines:
            [spot] = pairs(pieces[line.name].get("transform"))
            assert hex_at(spot) == str(line.hex_after or line.hex_before)
            graves += not line.hex_after
        labels = [piece.findall("text")[-1].text for piece in pieces.values()]
        assert len(set(labels)) == len(labels)

        marks = [pairs(it.get("transform"))[0] for it in frame.above.xpath("*[@class='mark']")]
        things = [*map(rectangles, pieces.values()), *([around(mark, 10)] for mark in marks)]
        for one, other in combinations(things, 2):
            assert not any(overlap(a, b) for a in one for b in other)

        # F13: every battle grows out of a skirmish, whose mark it shares.
        assert len(marks) == len(frame.fights) == len(turn.skirmishes)
        ties = frame.below.xpath("*[@class='ties']")
        for fight in *turn.skirmishes, *turn.battles:
            names, hexes = [army.name for army in fight.armies], [*map(str, fight.hexes)]
            title = f"{', '.join(hexes)}: {names[0]} vs {names[1]}"
            [n] = [n for n, key in enumerate(frame.fights) if str(key.title) == title]
            assert hex_at(marks[n]) in hexes
            for name, tie in zip(names, ties[n], strict=True):
                start, _bend, end = pairs(tie[0].get("d"))
                assert start == marks[n]
                assert any(overlap(around(end, 1), it) for it in rectangles(pieces[name]))
        marks_seen += len(marks)
    return marks_seen, graves


@pytest.mark.sample(1)
@pytest.mark.parametrize("sides", [2, 4])
@pytest.mark.parametrize("layout", Layout)
def test_marks_are_on_their_hexes_and_tied_to_their_armies_and_nothing_is_covered(layout, sides):
    rng = random.Random(f"{layout}{sides}")
    marks, graves = zip(*(check(random_war(layout, sides, rng)) for _ in range(8)), strict=True)
    assert sum(marks) > 30
    assert sum(graves) > 5


@pytest.mark.parametrize("layout", Layout)
def test_an_army_in_a_town_is_probed_from_all_six_sides(layout):
    town = Hex(2, 2)
    starts = zip(NAMES, [town, *layout.neighbours(town)], strict=False)
    table = table_of(layout, [Entrant(name, None, None, hex, 70) for name, hex in starts])
    table.play()
    for n, question in enumerate(table.awaited):
        order = Scouting(Order.SCOUT, town, 4, "horse") if n else Scouting(Order.NO_SCOUTS)
        table.answer(question.slot, order)
    assert check(table.play()) == (6, 0)


def test_sides_differ_by_more_than_colour():
    armies = [Entrant(name, None, None, hex, 50) for name, hex in zip(NAMES, HEXES, strict=False)]
    picture = position(table_of(Layout.EVEN_COLUMNS_LOW, armies).play()).atlas.picture(
        None, present_only=True
    )
    badges = (side.symbol[-1] for side in picture.sides)
    assert len({(it.get("points"), it.get("fill") == "none", it.text) for it in badges}) == 16


def test_two_aleksanders_are_told_apart():
    assert short_names([*NAMES[:2], "Ola"], within(84, 12, bold=True)) == {
        "Aleksander Chrząszczewski": "Aleksander C.",
        "Aleksander Wojciechowski": "Aleksander W.",
        "Ola": "Ola",
    }


WORDS = st.sampled_from(
    ["Aleksander", "Aleksandra", "A.", "Brzęczyszczykiewicz", "2", "#1", "龍" * 9]
)


@given(st.lists(st.lists(WORDS, min_size=1, max_size=4).map(" ".join), min_size=1, unique=True))
def test_any_names_get_labels_that_fit_and_differ(names):
    labels = short_names(names, within(84, 12, bold=True))
    assert len({labels[name] for name in names}) == len(names)
    assert all(0 < text_width(label, 12, bold=True) <= 84 for label in labels.values())


def test_an_army_is_said_to_break_only_in_the_fight_that_broke_it(club):
    orders = """
        1 | Ann | Scout | C2 | 10 | x
        1 | Bob | Scout | C2 | 10 | x
        1 | Bob | Scout | C4 | 10 | x
        1 | Cid | Scout | C4 | 10 | x
        1 | Ann | Fight
        1 | Ann | Field | | 40 | x
        1 | Bob | Field | | 40 | x
    """
    results = """
        1 | Ann | Skirmish | C2 | Tactical victory | 5 | 0 | 10 | 1 | 0 | 10
        1 | Cid | Skirmish | C4 | Draw | 1 | 0 | 10 | 1 | 0 | 10
        1 | Ann | Division | | Tactical victory | 5 | 0 | | 1 | 35
    """
    players = "Ann | | | C1\nBob | | | C3\nCid | | | C5"
    club.found("fire-and-sword", Hexes="A1:E5", Players=players, Orders=orders, Results=results)
    club.sync()
    assert cli("report", club.path, club.path.parent / "out").exit_code == 0
    assert (club.path.parent / "out/map.svg").read_text("utf-8").count("Broken army: Bob") == 1
