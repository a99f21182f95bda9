import random
from itertools import product

import pytest

from rules.fire_and_sword.campaign import play
from rules.fire_and_sword.entries import MAP, Entrant, MapHex
from rules.fire_and_sword.settings import Battles, ProbeClaims, Settings
from rules.hexes import Hex, Layout
from rules.slots import Settled, Slot
from tests.support import hetman
from tests.support.table import Table

STEP_OF = {"scouting": 1, "skirmish": 2, "decision": 3, "field": 4, "division": 4, "movement": 5}


def random_war(layout, sides, rng):
    hexes = rng.sample([Hex(*pair) for pair in product(range(25, 29), range(1, 5))], 14)
    armies = [
        Entrant(f"P{n}", f"side {n % sides}", None, hex, rng.randint(20, 70))
        for n, hex in enumerate(hexes[: rng.randint(sides, 6)])
    ]
    settings = Settings(
        turns=6,
        minimum_party=rng.choice([1, 4, 12]),
        battles=rng.choice(list(Battles)),
        hex_layout=layout,
    )
    table = Table(play, settings, armies, str(rng.random()))
    table.settled[Slot(0, MAP)] = Settled(tuple(map(MapHex, hexes)))
    return table


@pytest.mark.sample(1)
@pytest.mark.parametrize("sides", [2, 3, 4])
@pytest.mark.parametrize("layout", Layout)
def test_random_play(layout, sides):
    rng, turns = random.Random(f"{layout}{sides}"), 0
    while turns < 200:
        table, strengths = random_war(layout, sides, rng), {}
        while True:
            war = table.play()
            hexes = [army.hex for army in war.board.standing]
            assert len(set(hexes)) == len(hexes)
            assert set(hexes) <= set(war.board.towns)
            for army in war.board.armies:
                assert 0 <= army.strength <= strengths.get(army.name, army.strength)
                strengths[army.name] = army.strength
                assert war.turns[-1].lines[army].after == army.strength
            # Whatever was offered has been taken, and whatever was closed is asked no more.
            assert table.transcript.problems == []
            given = table.typed.keys() | table.settled.keys()
            assert not any(question.slot in given for question in table.awaited)
            if war.finished:
                break
            assert table.awaited
            assert all(awaited.closing for awaited in table.transcript.awaited)
            if rng.random() < 0.15:
                table.close()
                continue
            for question in table.awaited:
                table.answer(question.slot, *hetman.answer(question, rng))
        turns += war.round


def fought_out(seed, separate_fronts):
    """One answer at a time, in any order. A question gets the same answer whenever it comes."""
    rng = random.Random(seed)
    table, ran_ahead = random_war(Layout.EVEN_COLUMNS_LOW, rng.randint(2, 3), rng), False
    table.settings = table.settings._replace(
        turns=3,
        minimum_party=4,
        probe_claims=rng.choice(list(ProbeClaims)),
        separate_fronts=separate_fronts,
    )
    while not table.play().finished:
        ran_ahead |= len({STEP_OF[question.slot.step] for question in table.awaited}) > 1
        question = rng.choice(table.awaited)
        its_own = random.Random(f"{seed} {question.slot}")
        table.answer(question.slot, *hetman.answer(question, its_own))
    return (table.state.by_round, table.settled), ran_ahead


def test_separate_fronts_change_no_turns_end():
    wars_with_a_front_ahead = 0
    for seed in range(25):
        (together, never), (apart, ran_ahead) = fought_out(seed, False), fought_out(seed, True)
        assert (apart, never) == (together, False), seed
        wars_with_a_front_ahead += ran_ahead
    assert wars_with_a_front_ahead >= 3
