"""Postponing any battles changes no final standing (B23)."""

import random

import pytest

from rules.bolt_action.campaign import play
from rules.bolt_action.entries import (
    BYE,
    ORDER,
    PAIRING,
    RESULTS,
    Award,
    Entrant,
    Fortification,
    Order,
    Outcome,
    Pairing,
    Postponement,
    Result,
    Ruling,
    Stance,
)
from rules.bolt_action.settings import PairingMode, Settings, Shortfall, TieBreak
from rules.slots import RULING, Settled, Slot
from tests.support.table import Table

ROUNDS = 4


def random_league(rng):
    """With every round paired by hand."""
    settings = Settings(
        ROUNDS,
        rng.randint(2, 12),
        PairingMode.MANUAL,
        prepared_positions=True,
        shortfall=rng.choice(list(Shortfall)),
        tie_breaks=tuple(rng.sample(list(TieBreak), 2)),
    )
    players = list(range(1, rng.randint(2, 7) + 1))
    table = Table(play, settings, [Entrant(f"P{n}") for n in players])
    ruling = Ruling(rng.randint(1, ROUNDS), 1, Award.REPLACEMENT_POINTS, rng.randint(-5, 5))
    table.settled[Slot(0, RULING, nth=1)] = Settled((ruling,))
    for round in range(1, ROUNDS + 1):
        rng.shuffle(players)
        for a, b in zip(players[::2], [*players[1::2], BYE], strict=False):
            table.answer(Slot(round, PAIRING, a), Pairing(b))
            if b != BYE:
                table.answer(Slot(round, PAIRING, b), Pairing(a))
    return table


def give_answer(table, question, seed):
    """The same whenever it is asked. A battle's result is one full report."""
    slot = question.slot
    if slot.step == ORDER:
        rng = random.Random(f"{seed} {slot}")
        trenches = [Fortification.TRENCH] * rng.randint(0, 2) if slot.round == 1 else []
        table.answer(slot, rng.choice([Order(Stance.ATTACK), Order(Stance.DEFEND, *trenches)]))
    else:
        slot = slot._replace(player=min(slot.player, question.against))
        rng = random.Random(f"{seed} {slot}")
        outcome = rng.choice([*RESULTS, Outcome.VICTORY, Outcome.DEFEAT])
        own, other = rng.randint(0, 7), rng.randint(0, 7)
        if outcome is Outcome.OPPONENT_ABSENT:  # B29
            own = other = 0
        table.answer(slot, Result(outcome, own, opponents_units_lost=other))


def postpone_one(table, rng):
    """By the GM's word, or by a player's where he may give it."""
    transcript = table.transcript
    slot = rng.choice(list(transcript.postponable))
    if rng.random() < 0.5 and slot in {question.slot for question in transcript.questions}:
        table.answer(slot, Postponement())
    else:
        table.settled[slot] = transcript.postponable[slot]


def played_out(seed, postponing):
    rng = random.Random(seed)
    table, overtaken = random_league(rng), False
    while not table.play().finished:
        assert table.transcript.problems == []
        overtaken |= table.state.present_round > table.state.round
        if table.transcript.postponable and rng.random() < postponing:
            postpone_one(table, rng)
        else:
            asked = table.transcript.due if rng.random() < 0.8 else table.transcript.awaited
            give_answer(table, rng.choice(asked).question, seed)
    league = table.state
    return (league.by_round, league.history, league.winners), overtaken


@pytest.mark.sample(1)
@pytest.mark.parametrize("postponing", [0.2, 1])
def test_postponing_any_battles_changes_no_final_standing(postponing):
    leagues_that_went_on = 0
    for seed in range(10):
        (in_time, never), (late, overtaken) = played_out(seed, 0), played_out(seed, postponing)
        assert (late, never) == (in_time, False), seed
        leagues_that_went_on += overtaken
    assert leagues_that_went_on >= 5
