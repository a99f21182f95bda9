"""A player's force: its pool of replacement points, its score and its history."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from rules.bolt_action.entries import Award, Entrant, Outcome, Ruling, Stance
from rules.bolt_action.settings import Settings, Shortfall
from rules.editions import LATEST, Edition
from rules.slots import Player


@dataclass
class PoolRound:
    """One round of one pool: start + recovered - spent - lost - absence + rulings = end."""

    round: int
    player: str
    start: int
    recovered: int = 0
    spent: int = 0
    lost: int = 0
    absence: int = 0  # what staying at home cost (B29)
    rulings: int = 0
    victory_points: int = 0
    order: Stance | None = None  # the one that was carried out

    @property
    def end(self) -> int:
        return self.start + self.recovered - self.spent - self.lost - self.absence + self.rulings


class Encounter(NamedTuple):
    """A battle that is over, as the league table counts it (B25)."""

    opponent: "Force"
    outcome: Outcome
    unit_difference: int  # the opponent's losses, less the player's own
    is_forfeit: bool  # by either player


@dataclass(eq=False)
class Force(Player):
    settings: Settings
    edition: Edition
    first_round: int
    last_round: int
    starting_pool: int
    pool: int
    army: str | None
    victory_points: int = 0
    recoverable: int = 0  # what he paid for his previous battle (B7)
    finished: int = 0  # the last round that he has finished
    postponed_round: int | None = None  # of an unplayed battle that he postponed (B23)
    ever_postponed: list[int] = field(default_factory=list)  # rounds, played since or not
    byes: int = 0  # as paired
    byes_scored: int = 0  # those whose round he has reached
    met: Counter[int] = field(default_factory=Counter)  # battles, by the opponent's number
    history: dict[int, PoolRound] = field(default_factory=dict)  # by round
    encounters: list[Encounter] = field(default_factory=list)

    def plays_in(self, round: int) -> bool:
        return self.first_round <= round <= self.last_round

    def is_ready_for(self, round: int) -> bool:
        """Return whether the player has finished all his earlier rounds (B5)."""
        return self.finished == round - 1

    @property
    def dropped_out(self) -> bool:
        return self.last_round < self.settings.rounds and self.finished >= self.last_round

    @property
    def bonus(self) -> int:
        """The score for unused points (B17): none for a drop-out (B4) or a debt (B16)."""
        if self.dropped_out or (self.pool < 0 and self.settings.shortfall is not Shortfall.PENALTY):
            return 0
        return self.pool // self.settings.points_per_bonus

    @property
    def score(self) -> int:
        return self.victory_points + self.bonus

    @property
    def played(self) -> list[Encounter]:
        return [it for it in self.encounters if it.outcome is not Outcome.UNPLAYED]

    @property
    def beaten(self) -> list["Force"]:
        """The opponents whom the player has beaten, once for each victory."""
        return [it.opponent for it in self.encounters if it.outcome is Outcome.VICTORY]

    def recovery(self, stance: Stance | None) -> int:
        """Return how much of the previous battle's losses an order would recover (B7)."""
        return min(self.recovery_cap(stance), self.recoverable)

    def recovery_cap(self, stance: Stance | None) -> int:
        attacks = stance is Stance.ATTACK
        return self.settings.attack_recovery if attacks else self.settings.defend_recovery

    def units_missing(self, stance: Stance | None) -> int:
        """Return how many units short an order would leave him in his next battle (B27)."""
        return self.units_missing_at(self.pool + self.recovery(stance))

    def units_missing_at(self, pool: int) -> int:
        is_understrength = self.settings.shortfall is Shortfall.UNDERSTRENGTH and pool < 0
        return min(-pool, self.settings.most_units_missing) if is_understrength else 0

    @property
    def share(self) -> int:
        """One round's share of the starting pool, rounded up (B29)."""
        return -(-self.starting_pool // (self.settings.rounds - self.first_round + 1))

    @property
    def fortification_budget(self) -> int | None:
        """The points that Defend may spend (B8), or None if the league has no fortifications."""
        budget = max(0, self.pool + self.recovery(Stance.DEFEND))
        return budget if self.settings.prepared_positions else None

    def carry_out(self, round: int, stance: Stance | None, fortifications: int) -> PoolRound:
        """Recover (B7), and then pay for fortifications (B8)."""
        pool_round = self.pool_round(round)
        pool_round.order, pool_round.recovered = stance, self._add(self.recovery(stance))
        pool_round.spent = -self._add(-fortifications)
        return pool_round

    def pay_for(self, round: int, units_lost: int) -> int:
        """Pay for a battle's losses (B15), and return what was really paid."""
        pool_round = self.pool_round(round)
        pool_round.lost = -self._add(-units_lost)
        if pool_round.order:  # else B7 goes on looking at the battle before (B29)
            self.recoverable = pool_round.lost
        return pool_round.lost

    def pay_for_absence(self, round: int) -> int:
        """Pay the round's share, but never below 0 (B29), and return what was really paid."""
        pool_round = self.pool_round(round)
        pool_round.absence = -self._add(-min(self.share, max(0, self.pool)))
        return pool_round.absence

    def win(self, round: int, victory_points: int) -> None:
        self.pool_round(round).victory_points += victory_points
        self.victory_points += victory_points

    def apply(self, ruling: Ruling) -> None:
        if ruling.what is Award.VICTORY_POINTS:
            self.win(ruling.round, ruling.value)
        else:
            self.pool_round(ruling.round).rulings += self._add(ruling.value)

    def pool_round(self, round: int) -> PoolRound:
        return self.history.setdefault(round, PoolRound(round, self.name, self.pool))

    def _add(self, points: int) -> int:
        """Change the pool, and return by how much: B16 may forgive part of a payment."""
        if self.settings.shortfall is Shortfall.FORGIVE:
            points = max(points, -self.pool)
        self.pool += points
        return points


def new_force(
    number: int, entrant: Entrant, settings: Settings, edition: Edition = LATEST
) -> Force:
    """Return a player's force with its starting pool (B2)."""
    first = entrant.first_round or 1
    pool = entrant.replacement_points
    if pool is None:
        whole = settings.replacement_points
        whole = 2 * settings.rounds if whole is None else whole
        pool = whole * max(0, settings.rounds - first + 1) // settings.rounds
    last = settings.rounds if entrant.last_round is None else entrant.last_round
    name, side = entrant.name, entrant.side
    return Force(number, name, side, settings, edition, first, last, pool, pool, entrant.army)
