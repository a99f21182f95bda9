"""The players that a forecast imagines in a league, and what it reads from their seasons."""

import struct
from bisect import bisect
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from hashlib import blake2b
from itertools import accumulate
from math import comb
from statistics import fmean

from rules.bolt_action.campaign import League, play
from rules.bolt_action.entries import NOT_FOUGHT, Entrant, Order, Outcome, Result, Stance
from rules.bolt_action.forces import new_force
from rules.bolt_action.questions import OrderQuestion, ResultQuestion
from rules.bolt_action.settings import PairingMode, Shortfall
from rules.questions import Question
from rules.referee import Players, Referee
from rules.slots import Answer, Past, Settled, Slot, entry_in
from rules.submissions import Submissions
from sheets_sync.games.bolt_action.game import GAME
from sheets_sync.games.model import Estimates, Figure, Model, race, referee
from sheets_sync.locale import Wording, _, decimal

UNITS = 12  # in a force
ENOUGH_GAMES = 10  # for the league's own draws and losses to count
ATTACK, DEFEND, CAREFUL = "always_attack", "always_defend", "careful"
ASSUMPTIONS = (
    _("Games are even, and the chance of a draw is {draws}."),
    _(
        "Of 12 units, a player loses {losses} on average: the loser one more, and the winner one "
        "fewer."
    ),
    _("Each missing unit lowers a player's chance to win by {missing_unit}."),
    _("Orders are by a coin, and nobody fortifies or stays at home."),
    _("The player who defends only when short still attacks in the last round."),
)


class LeagueModel(Model):
    game = GAME
    design = (
        {
            ATTACK: _("Score of a player who always attacks"),
            DEFEND: _("Score of one who always defends"),
            CAREFUL: _("Score of one who defends only when attacking would leave him short"),
        },
        {
            "run_out": _("Players whose pool runs out"),
            "with_bonus": _("Players who end with a bonus"),
        },
        {"run_out_in_round": _("The round in which a pool runs out, if it does")},
    )

    def __init__(
        self, past: Past, given: Mapping[str, float], trial: Mapping[Slot, Settled] | None = None
    ) -> None:
        super().__init__(past, given, trial)
        self.settings = GAME.settings_of(self.past)
        if self.settings.pairing is PairingMode.MANUAL:
            self.settings = self.settings._replace(pairing=PairingMode.SWISS)
        self.reported = _reported(play(GAME.settings_of(past), Referee(past, Submissions(), None)))
        self.numbers = {"draws": 0.15, "losses": 5, "missing_unit": 0.08, **self.reported, **given}

    def players(self, luck: str) -> Players:
        return partial(self._answer, self.past, luck, {})

    def season(self, luck: str, number: int) -> Iterator[Figure]:
        league = play(self.settings, referee(self.past, luck, self.players(luck)))
        assert league.finished
        players = [(it.player, it.place, it.score) for it in league.standings]
        yield from race(players, [(side, float(score)) for side, score in league.sides.items()])
        empty_from = {it.player: it.round for it in reversed(league.history) if it.end <= 0}
        yield "run_out", "", len(empty_from)
        yield "with_bonus", "", sum(it.bonus > 0 for it in league.standings)
        if empty_from:
            yield "run_out_in_round", "", fmean(empty_from.values())
        if number % 10 == 0:
            yield from self._strategies(luck, number // 10)

    def _strategies(self, luck: str, turn: int) -> Iterator[Figure]:
        """Have the players take turns to try each strategy, from the start and on the same luck."""
        slots = [it for it in self.fresh.players() if self._plays_throughout(it)]
        slots = slots or self.fresh.players()
        slot, scores = slots[turn % len(slots)], {}
        name = self.fresh.settled[slot].answer[0][0]
        for strategy in ATTACK, DEFEND, CAREFUL:
            players = partial(self._answer, self.fresh, luck, {slot.nth: strategy})
            league = play(self.settings, referee(self.fresh, luck, players))
            score = next(it.score for it in league.standings if it.player == name)
            scores[strategy] = score - self._luck_of(slot.nth, league)
            yield strategy, "", scores[strategy]
        for strategy in DEFEND, CAREFUL:
            yield strategy, "gain", scores[strategy] - scores[ATTACK]

    def _plays_throughout(self, player: Slot) -> bool:
        entrant = entry_in(self.fresh.settled[player].answer, Entrant)
        force = new_force(player.nth, entrant, self.settings)
        return force.plays_in(1) and force.plays_in(self.settings.rounds)

    def _luck_of(self, player: int, league: League) -> float:
        """Return a player's victory points beyond what his chances in his games were worth.

        That is 0 on average, so taking it off leaves a mean score as it is, with a smaller margin.
        """
        major, minor = self.settings.attack_victory_points, self.settings.defend_victory_points
        luck, for_draws = 0.0, self.settings.draw_points * self.numbers["draws"]
        for own, other in (pair for battle in league.battles for pair in battle.facing):
            if own.force.number == player and own is not other:
                wins = self._chance_to_win(other.units_missing - own.units_missing)
                luck += own.victory_points - wins * (major if own.attacks else minor) - for_draws
        return luck

    def _chance_to_win(self, more_units: int) -> float:
        decided = 1 - self.numbers["draws"]
        return min(max(decided / 2 + more_units * self.numbers["missing_unit"], 0), decided)

    def _answer(
        self, past: Past, luck: str, strategies: Mapping[int, str], question: Question
    ) -> Answer:
        """Give an order unless it can wait for the table. The lower number reports for both."""

        def stance(order: OrderQuestion) -> Stance:
            if (revealed := past.settled.get(order.slot)) and revealed.against == order.against:
                return entry_in(revealed.answer, Order).order or Stance.DEFEND
            if (strategy := strategies.get(order.slot.player)) == CAREFUL:
                # In the last round, one battle's units would hardly make up for the points.
                is_last = order.slot.round == self.settings.rounds
                attacks = is_last or not order.units_missing[Stance.ATTACK]
            else:
                attacks = strategy == ATTACK if strategy else _rolls(luck, order.slot)[0] < 1 / 2
            return Stance.ATTACK if attacks else Stance.DEFEND

        if isinstance(question, OrderQuestion):
            return () if question.is_optional else (Order(stance(question)),)
        if not isinstance(question, ResultQuestion):
            return ()
        is_reporter = question.slot.player < question.against
        if not (is_reporter or question.needs_confirmation):
            return ()
        his, others = question.orders if is_reporter else question.orders[::-1]
        own, other = stance(his), stance(others)
        more_units = others.units_missing[other] - his.units_missing[own]
        report = self._game(_rolls(luck, his.slot)[1:], more_units)
        if his.is_optional:
            report = report._replace(order=own, opponents_order=other)
        return (report if is_reporter else question.turned(report),)

    def _game(self, rolls: Sequence[float], more_units: int) -> Result:
        """Return the full report of a player who is so many units less short than his opponent."""
        draws, losses = self.numbers["draws"], self.numbers["losses"]
        wins = self._chance_to_win(more_units)
        lead = 0 if rolls[0] < draws else 1 if rolls[0] < draws + wins else -1
        own = bisect(_binomial(losses - lead), rolls[1])
        other = bisect(_binomial(losses + lead), rolls[2])
        outcome = {1: Outcome.VICTORY, 0: Outcome.DRAW, -1: Outcome.DEFEAT}[lead]
        return Result(outcome, own, opponents_units_lost=other)

    def assumptions(self) -> list[Wording]:
        facts = {name: decimal(value, 2) for name, value in self.numbers.items()}
        lines: list[Wording] = [line.fill(facts) for line in ASSUMPTIONS]
        if self.reported.items() & self.numbers.items():
            lines.append(_("Draws and losses are the league's own so far, unless you gave others."))
        if self.settings != GAME.settings_of(self.past):
            lines.append(_("Rounds that have not begun are paired as Swiss."))
        return lines

    def verdicts(self, estimates: Estimates) -> list[Wording]:
        always, careful = estimates[DEFEND, "gain"], estimates[CAREFUL, "gain"]
        rules = self.settings
        saved = (rules.defend_recovery - rules.attack_recovery) / rules.points_per_bonus
        forgone = rules.attack_victory_points - rules.defend_victory_points
        if always.value > max(always.margin, careful.value):
            said = _("With these numbers Defend is always better. Try fewer Defend victory points.")
        elif careful.value > careful.margin:
            said = _("Defend sometimes pays: whoever defends when short scores {gain} more.")
        elif saved > forgone * self._chance_to_win(0) and estimates["with_bonus", ""].value:
            said = _("Defend may pay after heavy losses, for the bonus that it saves.")
        elif careful.value + careful.margin > 0:
            said = _("Whether Defend ever pays is too close to tell. More seasons may show it.")
        elif rules.shortfall is not Shortfall.UNDERSTRENGTH:
            said = _("With these numbers Defend never pays. Try Shortfall: understrength.")
        else:
            said = _(
                "With these numbers Defend never pays. Try more Rounds, fewer Replacement points, "
                "or a higher Most units missing."
            )
        return [said.fill(gain=decimal(careful.value, 2))]


def _reported(league: League) -> dict[str, float]:
    """Return the league's own share of draws and mean losses, once it has played enough."""
    reports = [
        (seat.outcome, seat.result.units_lost or 0)
        for battle in league.battles
        if all(seat.result and seat.result.outcome not in NOT_FOUGHT for seat in battle.seats)
        for seat in battle.seats
        if seat.result
    ]
    if len(reports) < 2 * ENOUGH_GAMES:
        return {}
    return {
        "draws": fmean(outcome is Outcome.DRAW for outcome, _lost in reports),
        "losses": min(fmean(lost for _outcome, lost in reports), UNITS),
    }


def _rolls(luck: str, slot: Slot) -> list[float]:
    """Return four numbers from 0 to 1 for a player's round. Seeding a Random takes far longer."""
    digest = blake2b(f"{luck} {slot.round} {slot.player}".encode(), digest_size=16)
    return [it / 2**32 for it in struct.unpack("<4I", digest.digest())]


@cache
def _binomial(mean: float) -> list[float]:
    """Return the chances of losing at most 0 to 11 units, with this mean."""
    p = min(max(mean / UNITS, 0), 1)
    return [*accumulate(comb(UNITS, n) * p**n * (1 - p) ** (UNITS - n) for n in range(UNITS))]


MODEL = LeagueModel
