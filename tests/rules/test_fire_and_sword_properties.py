import random
from itertools import product

import pytest

from rules.fire_and_sword.campaign import play
from rules.fire_and_sword.entries import (
    DIVISION,
    MAP,
    MOVEMENT,
    PLAYED,
    SKIRMISH,
    Entrant,
    MapHex,
    Movement,
    Order,
    division_report,
    skirmish_report,
)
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


def standings_by_round(table):
    return [[vars(line) for line in standings] for standings in table.state.by_round]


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
    return (standings_by_round(table), table.settled), ran_ahead


def test_separate_fronts_change_no_turns_end():
    wars_with_a_front_ahead = 0
    for seed in range(25):
        (together, never), (apart, ran_ahead) = fought_out(seed, False), fought_out(seed, True)
        assert (apart, never) == (together, False), seed
        wars_with_a_front_ahead += ran_ahead
    assert wars_with_a_front_ahead >= 3


def moved(seed, is_ranked):
    """Play a war in which every army ranks some hexes, or names the first that it may go to."""
    table, lists_used = random_war(Layout.EVEN_COLUMNS_LOW, 2, random.Random(seed)), 0
    while not table.play().finished:
        for question in table.awaited:
            rng = random.Random(f"{seed} {question.slot}")
            if question.slot.step != MOVEMENT:
                table.answer(question.slot, *hetman.answer(question, rng))
                continue
            around = table.settings.hex_layout.neighbours(question.start)
            hexes = rng.sample(around, rng.randint(1, 5))
            allowed = [Movement(Order.MOVE, hex) for hex in hexes if hex in question.hexes]
            single = allowed[0] if allowed else Movement(Order.STAY)
            ranked = Movement(Order.MOVE, (*hexes, Order.STAY))
            table.answer(question.slot, ranked if is_ranked else single)
            lists_used += single.hex not in (None, hexes[0])
    return standings_by_round(table), lists_used


def test_a_ranked_move_ends_as_the_same_single_move_would():
    later_choices = 0
    for seed in range(25):
        ranked, lists_used = moved(seed, is_ranked=True)
        assert ranked == moved(seed, is_ranked=False)[0], seed
        later_choices += lists_used
    assert later_choices > 25


def some_report(question, rng):
    """Return a report with F30's cells, which may well be wrong, or contradict an order."""
    figures = [rng.randint(0, 9), rng.randint(0, 6), 20] * 2
    if question.slot.step == SKIRMISH:
        decision = rng.choice([None, Order.FIGHT, Order.WITHDRAW])
        return skirmish_report([rng.choice(PLAYED), *figures, decision, None, None, None])
    fielded = rng.randint(6, 30), rng.randint(6, 30)
    hex = rng.choice([None, *question.hexes, *question.hexes])
    return division_report([rng.choice(PLAYED), *figures, None, *fielded, hex])


@pytest.mark.sample(2)
@pytest.mark.parametrize("seed", range(20))
def test_reports_that_bring_orders_never_leave_a_war_without_a_way_on(seed):
    """Whatever is reported, somebody is awaited, or a dispute or a row is named."""
    rng = random.Random(seed)
    table = random_war(Layout.EVEN_COLUMNS_LOW, rng.randint(2, 3), rng)
    switches = {name: rng.random() < 0.5 for name in ("confirmation", "separate_fronts")}
    table.settings = table.settings._replace(battles=Battles.TABLE, minimum_party=1, **switches)
    for _step in range(1000):
        war, transcript = table.play(), table.transcript
        table.play()
        assert table.transcript.settled == {}  # so the next sync would find nothing new
        assert len({it.slot for it in transcript.questions}) == len(transcript.questions)
        for turn in war.turns:
            armies = [army for battle in turn.battles for army in battle.armies]
            assert len(set(armies)) == len(armies)
        if war.finished:
            break
        upholdings = [it for dispute in transcript.disputes for it in dispute.upholding.values()]
        rows = [it.slot for it in transcript.problems if it.slot not in table.settled]
        if upholdings and (not rows or rng.random() < 0.5):
            table.settled |= rng.choice(upholdings)
        elif rows:
            del table.typed[rng.choice(rows)]
        elif transcript.awaited and rng.random() < 0.1:
            table.settled |= rng.choice(transcript.awaited).closing
        else:
            assert transcript.awaited
            unanswered = (it for it in transcript.questions if it.slot not in table.typed)
            questions = [it.question for it in unanswered if it.question.is_ahead] + table.awaited
            question = rng.choice(questions)
            if question.slot.step in (SKIRMISH, DIVISION):
                table.answer(question.slot, some_report(question, rng))
            else:
                table.answer(question.slot, *hetman.answer(question, rng))
    assert war.finished
