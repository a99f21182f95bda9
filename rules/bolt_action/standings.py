"""Scores (B17), places (B18, B25) and winners."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from rules.bolt_action.entries import Outcome
from rules.bolt_action.forces import Force
from rules.bolt_action.settings import Settings, SideScoring, TieBreak, Winner
from rules.editions import Edition
from rules.ranking import by_side, placed


class Standing(NamedTuple):
    place: int
    player: str
    side: str | None
    victory_points: int
    replacement_points: int
    bonus: int
    score: int
    dropped_out: bool
    played: int
    won: int
    drawn: int
    army: str | None
    tie_breaks: Sequence[int]  # the player's figure for each, in the order of the setting

    @property
    def lost(self) -> int:
        return self.played - self.won - self.drawn


class SideScore(NamedTuple):
    side: str
    score: int | Fraction


def standings(forces: Sequence[Force], settings: Settings) -> list[Standing]:
    keys = _rank_keys(forces, settings.tie_breaks or ())
    return [
        Standing(
            place,
            force.name,
            force.side,
            force.victory_points,
            force.pool,
            force.bonus,
            force.score,
            force.dropped_out,
            played=len(force.played),
            won=len(force.beaten),
            drawn=sum(it.outcome is Outcome.DRAW for it in force.encounters),
            army=force.army,
            tie_breaks=keys[force][1:],
        )
        for place, force in placed(forces, keys.__getitem__)
    ]


def best_first(forces: Sequence[Force], settings: Settings) -> list[Force]:
    keys = _rank_keys(forces, settings.tie_breaks or ())
    return sorted(forces, key=keys.__getitem__, reverse=True)


def side_scores(forces: Iterable[Force], settings: Settings) -> list[SideScore]:
    def score(members: Sequence[Force]) -> int | Fraction:
        total = sum(force.score for force in members)
        return total if settings.side_score is SideScoring.SUM else Fraction(total, len(members))

    scores = [SideScore(side, score(members)) for side, members in by_side(forces).items()]
    return sorted(scores, key=lambda side: -side.score)


def winners(forces: Sequence[Force], settings: Settings) -> list[str]:
    if settings.winner is Winner.SIDE and (sides := side_scores(forces, settings)):
        return [side.side for side in sides if side.score == sides[0].score]
    return [standing.player for standing in standings(forces, settings) if standing.place == 1]


def _rank_keys(
    forces: Sequence[Force], tie_breaks: Sequence[TieBreak]
) -> dict[Force, tuple[int, ...]]:
    """Return what ranks each player: his score, and then his figure for each tie-break."""
    keys: dict[Force, tuple[int, ...]] = {force: (force.score,) for force in forces}
    for tie_break in tie_breaks:
        level = defaultdict[tuple[int, ...], set[Force]](set)
        for force, key in keys.items():
            level[key].add(force)
        keys = {f: (*key, _figure(tie_break, f, level[key])) for f, key in keys.items()}
    return keys


def _figure(tie_break: TieBreak, force: Force, level: Collection[Force]) -> int:
    """Return a player's figure for a tie-break, among those who are `level` with him (B25)."""
    match tie_break:
        case TieBreak.HEAD_TO_HEAD:
            return sum(opponent in level for opponent in force.beaten)
        case TieBreak.VICTORIES:
            return len(force.beaten)
        case TieBreak.OPPONENTS_SCORES:
            return _opponents_scores(force)
        case TieBreak.UNIT_DIFFERENCE:
            return sum(it.unit_difference for it in force.encounters)


def _opponents_scores(force: Force) -> int:
    """Sum the opponents' scores. A bye or a forfeit won counts as the player's own (B30)."""
    if force.edition < Edition.THIRD:
        return sum(it.opponent.score for it in force.played)
    fought = sum(it.opponent.score for it in force.played if not it.is_forfeit)
    forfeits_won = sum(it.is_forfeit and it.outcome is Outcome.VICTORY for it in force.played)
    return fought + (force.byes_scored + forfeits_won) * force.score
