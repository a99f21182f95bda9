"""Players come and go at random moments, and the GM types pairs and byes (B4)."""

import random

import pytest

from rules.bolt_action.campaign import play
from rules.bolt_action.entries import (
    BYE,
    ORDER,
    PAIRING,
    RESULT,
    Entrant,
    Order,
    Outcome,
    Pairing,
    Result,
    Stance,
)
from rules.bolt_action.settings import PairingMode, Settings
from rules.editions import Edition
from rules.slots import PLAYER, Settled, Slot
from tests.support.table import Table

ROUNDS = 4


class Season(Table):
    """A league that notes for itself which rounds each player came too late for."""

    def __init__(self, seed, mode):
        self.rng = rng = random.Random(seed)
        self.sides = rng.choice([[None], [None], ["Allies", "Axis"]])
        entrants = [self.newcomer(n) for n in range(1, rng.randint(4, 8))]
        super().__init__(play, Settings(ROUNDS, pairing=mode), entrants)
        self.missed = set()  # (round, player)

    def newcomer(self, number):
        return Entrant(f"P{number}", self.rng.choice(self.sides))

    @property
    def entrants(self):
        return {slot.nth: s.answer[0] for slot, s in self.settled.items() if slot.step == PLAYER}

    def field(self, round):
        return [
            n
            for n, e in self.entrants.items()
            if (e.first_round or 1) <= round <= (ROUNDS if e.last_round is None else e.last_round)
        ]

    def battles(self, round):
        return [battle for battle in self.state.battles if battle.round == round]

    def seated(self, round):
        return [n for battle in self.battles(round) for n in battle.numbers]

    def enter(self, number, entrant):
        self.settled[Slot(0, PLAYER, nth=number)] = Settled((entrant,))
        for round in range(1, self.state.round):
            if number not in self.seated(round):
                self.missed.add((round, number))

    def drop_out(self):
        number, entrant = self.rng.choice([*self.entrants.items()])
        self.enter(number, entrant._replace(last_round=self.state.round - self.rng.randint(0, 1)))

    def come_back(self):
        for number, entrant in self.entrants.items():
            if entrant.last_round is not None:
                return self.enter(number, entrant._replace(last_round=None))
        return None

    def join(self):
        number, first = len(self.entrants) + 1, self.rng.choice([None, 1, self.state.round])
        self.enter(number, self.newcomer(number)._replace(first_round=first))

    def type_a_pair(self):
        """In place of the rows that named either player, and accepted."""
        round = self.state.round
        if not (field := self.field(round)):
            return
        one = self.rng.choice(field)
        other = self.rng.choice([BYE, *(n for n in field if n != one)])
        pair = {one: other, other: one} if other else {one: BYE}
        for slot, (entry, *_more) in [*self.typed.items()]:
            if slot[:2] == (round, PAIRING) and {slot.player, entry.opponent} & pair.keys():
                del self.typed[slot]
        for player, opponent in pair.items():
            self.answer(slot := Slot(round, PAIRING, player), Pairing(opponent))
            self.settled[slot] = Settled((Pairing(opponent),))

    def play_some(self):
        for awaited in self.transcript.awaited:
            if self.rng.random() < 0.6:
                self.settled |= awaited.closing

    def has_moved_on(self, number, round):
        return any(
            slot.step == ORDER and slot.player == number and slot.round > round
            for slot in self.settled
        )


def assert_nobody_is_idle(season):
    round, entrants = season.state.round, season.entrants
    field = [n for n in season.field(round) if (round, n) not in season.missed]
    assert set(field) <= set(season.seated(round))
    assert len(set(season.seated(round))) == len(season.seated(round))
    idle = [
        number
        for number, *opponent in (battle.numbers for battle in season.battles(round))
        if not opponent
        and season.typed.get(Slot(round, PAIRING, number)) != (Pairing(BYE),)
        and not season.has_moved_on(number, round)
    ]
    if len(idle) > 1:  # only allies, and only where sides count (B3)
        assert len({entrants[n].side for n in idle}) == 1 < len({entrants[n].side for n in field})


@pytest.mark.sample(2)
@pytest.mark.parametrize("mode", [PairingMode.SWISS, PairingMode.ROUND_ROBIN])
@pytest.mark.parametrize("seed", range(30))
def test_a_changing_field(mode, seed):
    season = Season(seed, mode)
    moves = [season.drop_out, season.come_back, season.join, season.type_a_pair]
    while not (league := season.play()).finished:
        assert_nobody_is_idle(season)
        assert not [n for round, n in season.missed if n in season.seated(round)]
        assert (season.transcript.edits, season.transcript.problems) == ([], [])
        for typed in {}, season.typed:  # from the Log alone, and with the rows
            season.typed = typed
            assert season.play().standings == league.standings
            assert season.transcript.settled == {}
        season.rng.choice([*moves, *[season.play_some] * 6])()


@pytest.mark.sample(2)
@pytest.mark.parametrize("mode", [PairingMode.SWISS, PairingMode.ROUND_ROBIN])
@pytest.mark.parametrize("seed", range(20))
def test_four_players_repeat_no_game_after_a_drop_out(mode, seed):
    rng = random.Random(seed)
    entrants = [Entrant(f"P{n}", replacement_points=rng.randint(0, 20)) for n in range(4)]
    entrants[seed % 4] = entrants[seed % 4]._replace(last_round=1 + seed % 2)
    table = Table(play, Settings(pairing=mode), entrants)
    while not table.play().finished:
        table.close()
    games = [frozenset(b.numbers) for b in table.state.battles if len(b.seats) == 2]
    assert len(set(games)) == len(games)


def test_a_settled_result_with_half_its_counts_keeps_its_points():
    table = Table(play, Settings(), [Entrant("Merry"), Entrant("Ola")], edition=Edition.FIRST)
    for player, report in (1, Result(Outcome.VICTORY, 0, 1)), (2, Result(Outcome.DEFEAT, 0, 6)):
        for step, entry in (ORDER, Order(Stance.DEFEND)), (RESULT, report):
            table.settled[Slot(1, step, player)] = Settled((entry,), against=3 - player)
    assert [standing.victory_points for standing in table.play().standings] == [1, 0]
    assert table.transcript.problems == []
