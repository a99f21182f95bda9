import random
from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.bolt_action.campaign import play
from rules.bolt_action.entries import (
    ORDER,
    PAIRING,
    RESULT,
    Award,
    Entrant,
    Fortification,
    Order,
    Outcome,
    Pairing,
    Result,
    Ruling,
    Stance,
)
from rules.bolt_action.settings import OrdersGiven, PairingMode, Settings, Shortfall
from rules.slots import RULING, Settled, Slot
from tests.support.outside import ALL_TESTS
from tests.support.table import Table

AUTOMATIC = [PairingMode.SWISS, PairingMode.ROUND_ROBIN]


def entrants(*sizes):
    """One size: that many players without sides."""
    sides = [f"side {n}" if len(sizes) > 1 else None for n, s in enumerate(sizes) for _ in range(s)]
    return [Entrant(f"P{n}", side) for n, side in enumerate(sides)]


def play_out(table, seed):
    rng = random.Random(seed)
    while not table.play().finished:
        assert table.awaited
        for question in table.awaited:
            slot = question.slot
            if slot.step == ORDER:
                trenches = [Fortification.TRENCH] * rng.randint(0, question.most_fortifications)
                table.answer(
                    slot, rng.choice([Order(Stance.ATTACK), Order(Stance.DEFEND, *trenches)])
                )
            elif slot.player < question.against:
                outcomes = rng.sample([Outcome.VICTORY, Outcome.DEFEAT], 2)
                for player, outcome in zip((slot.player, question.against), outcomes, strict=True):
                    table.answer(slot._replace(player=player), Result(outcome, rng.randint(0, 9)))
    return table.state


def pairs_of(league, round):
    return [[seat.force for seat in b.seats] for b in league.battles if b.round == round]


@settings(max_examples=60)
@given(
    st.integers(2, 7),
    st.sampled_from(Shortfall),
    st.integers(0, 9),
    st.integers(-9, 9),
    st.integers(),
)
def test_history_adds_up(players, shortfall, pool, ruling, seed):
    chosen = Settings(4, pool, prepared_positions=True, shortfall=shortfall)
    table = Table(play, chosen, entrants(players))
    table.settled[Slot(0, RULING, nth=1)] = Settled(
        (Ruling(2, 1, Award.REPLACEMENT_POINTS, ruling),)
    )
    league = play_out(table, seed)
    for standing in league.standings:
        points, lines = pool, [line for line in league.history if line.player == standing.player]
        for line in lines:
            assert line.start == points
            points += line.recovered - line.spent - line.lost - line.absence + line.rulings
            assert line.end == points
            assert points >= 0 or shortfall is not Shortfall.FORGIVE
        assert standing.replacement_points == points
        assert standing.victory_points == sum(line.victory_points for line in lines)


def assert_legal(league, sizes):
    total = sum(sizes)
    fewest_byes = total % 2 if len(sizes) == 1 else max(total % 2, 2 * max(sizes) - total)
    for round in range(1, league.settings.rounds + 1):
        pairs = pairs_of(league, round)
        assert sorted(force.number for pair in pairs for force in pair) == list(range(1, total + 1))
        assert sum(len(pair) == 1 for pair in pairs) == fewest_byes
        assert not any(pair[0].is_ally(pair[1]) for pair in pairs if len(pair) == 2)


@pytest.mark.parametrize(
    "fields", [range(2, 17), pytest.param(range(17, 65), marks=pytest.mark.slow)], ids=str
)
@pytest.mark.parametrize("mode", AUTOMATIC)
def test_pairings_are_legal_for_2_to_64_players(mode, fields):
    for players in fields:
        league = play_out(Table(play, Settings(pairing=mode), entrants(players)), players)
        assert_legal(league, [players])
        met = Counter(frozenset(b.numbers) for b in league.battles)
        assert players < 3 or max(met.values()) == 1  # no rematch, and no second bye


@settings(max_examples=60 if ALL_TESTS else 10)
@given(
    st.lists(st.integers(1, 16), min_size=2, max_size=4), st.sampled_from(AUTOMATIC), st.integers()
)
def test_pairings_are_legal_for_uneven_sides(sizes, mode, seed):
    assert_legal(play_out(Table(play, Settings(pairing=mode), entrants(*sizes)), seed), sizes)


@pytest.mark.parametrize(
    "sizes",
    [
        *([n] for n in range(2, 9)),
        *(pytest.param([n], marks=pytest.mark.slow) for n in range(9, 14)),
        *([3, 3], [4, 2], [5, 3], [2, 7], [6, 6]),
    ],
)
def test_in_a_round_robin_all_meet_before_any_meet_again(sizes):
    rounds = max(sizes) if len(sizes) > 1 or sizes[0] % 2 else sizes[0] - 1
    chosen = Settings(2 * rounds, pairing=PairingMode.ROUND_ROBIN)
    league = play_out(Table(play, chosen, entrants(*sizes)), 1)
    forces = [force for pair in pairs_of(league, 1) for force in pair]
    everybody = {
        frozenset(pair) for pair in combinations(forces, 2) if not pair[0].is_ally(pair[1])
    }
    for first in 1, rounds + 1:
        pairs = [pair for r in range(first, first + rounds) for pair in pairs_of(league, r)]
        assert {frozenset(pair) for pair in pairs if len(pair) == 2} == everybody


def matchings(players):
    if not players:
        yield []
    for other in players[1:]:
        for rest in matchings([player for player in players[1:] if player != other]):
            yield [(players[0], other), *rest]


@pytest.mark.sample(1)
@pytest.mark.parametrize("seed", range(12))
def test_swiss_is_the_best_of_all_pairings(seed):
    league = play_out(Table(play, Settings(6), entrants(7 + seed % 2)), seed)
    met, byes = Counter(), Counter()
    for round in range(1, 7):
        pairs = [[force.name for force in pair] for pair in pairs_of(league, round)]
        games = [pair for pair in pairs if len(pair) == 2]
        if round > 1:
            score = {s.player: s.score for s in league.by_round[round - 1]}

            def cost(games, score=score):
                rematches = sum(met[frozenset(game)] for game in games)
                return rematches, sum(abs(score[a] - score[b]) for a, b in games)

            playing = [name for game in games for name in game]
            assert cost(games) == min(map(cost, matchings(playing)))
            for name in score.keys() - playing:
                assert (byes[name], score[name]) == min((byes[n], score[n]) for n in score)
        met.update(map(frozenset, games))
        byes.update(pair[0] for pair in pairs if len(pair) == 1)


@pytest.mark.sample(8)
@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("sizes", [[4], [5], [6], [8], [3, 3]])
def test_a_round_robin_is_built_around_the_gms_rows(sizes, seed):
    """He types some or all of round 1, or one pair of a later round."""
    rng, players = random.Random(seed), sum(sizes)
    rounds = sizes[0] if len(sizes) > 1 or players % 2 else players - 1
    table = Table(play, Settings(rounds, pairing=PairingMode.ROUND_ROBIN), entrants(*sizes))
    half, round = players // 2, rng.choice([1, 1, rounds])
    left, right = (
        rng.sample(range(1, half + 1), half),
        rng.sample(range(half + 1, players + 1), half),
    )
    for a, b in list(zip(left, right, strict=True))[: rng.randint(1, half) if round == 1 else 1]:
        table.answer(Slot(round, PAIRING, a), Pairing(b))
        table.answer(Slot(round, PAIRING, b), Pairing(a))
    met = Counter(frozenset(battle.numbers) for battle in play_out(table, seed).battles)
    assert max(met.values()) == 1


def stay_away(table, question, rng):
    """Have player 1 forfeit his battle, in one of the ways that there are."""
    own, other = (Slot(question.slot.round, RESULT, n) for n in (1, question.against))
    match rng.randrange(3 if question.slot.step == ORDER else 2):
        case 0:
            table.answer(other, Result(Outcome.OPPONENT_ABSENT))
        case 1:
            table.answer(own, Result(Outcome.FORFEIT))
            table.answer(other, Result(Outcome.VICTORY))
        case 2:
            table.answer(other._replace(step=ORDER), Order(rng.choice([*Stance])))
            table.answer(own._replace(step=ORDER), Order(rng.choice([*Stance])))


@settings(max_examples=60)
@given(
    st.builds(
        lambda **chosen: Settings(**chosen),
        rounds=st.integers(1, 6),
        replacement_points=st.none() | st.integers(0, 40),
        shortfall=st.sampled_from(Shortfall),
        points_per_bonus=st.integers(1, 4),
        orders_given=st.sampled_from(OrdersGiven),
        draw_points=st.integers(0, 2),
    ),
    st.sampled_from([2, 4, 6]),
    st.integers(),
)
def test_a_player_who_forfeits_every_battle_scores_nothing(chosen, players, seed):
    table, rng = Table(play, chosen, entrants(players)), random.Random(seed)
    while not table.play().finished:
        for question in table.awaited:
            if question.slot.player == 1:
                stay_away(table, question, rng)
            elif 1 != question.against > question.slot.player:
                orders = rng.choices([*Stance], k=2)
                report = Result(Outcome.DRAW, rng.randint(0, 9), None, None, 3, *orders)
                table.answer(question.slot._replace(step=RESULT), report)
    [absentee] = (it for it in table.state.standings if it.player == "P0")
    assert (absentee.score, absentee.replacement_points, absentee.lost) == (0, 0, chosen.rounds)
