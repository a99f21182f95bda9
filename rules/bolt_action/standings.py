"""Scores (B17), places (B18, B25) and winners."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from rules.bolt_action.entries import Outcome
from rules.bolt_action.forces import Force
from rules.bolt_action.settings import Settings, SideScoring, TieBreak, Winner
from rules.editions import Edition
from rules.ranking import by_side, placed

SideScores = dict[str, int | Fraction]  # the best first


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


def side_scores(forces: Iterable[Force], settings: Settings) -> SideScores:
    scores: SideScores = {}
    for side, members in by_side(forces).items():
        total, is_sum = sum(it.score for it in members), settings.side_score is SideScoring.SUM
        scores[side] = total if is_sum else Fraction(total, len(members))
    return dict(sorted(scores.items(), key=lambda it: -it[1]))


def winners(table: Sequence[Standing], sides: SideScores, settings: Settings) -> list[str]:
    if settings.winner is Winner.SIDE and sides:
        return [side for side, score in sides.items() if score == max(sides.values())]
    return [standing.player for standing in table if standing.place == 1]


def _rank_keys(
    forces: Sequence[Force], tie_breaks: Sequence[TieBreak]
) -> dict[Force, tuple[int, ...]]:
    """Return what ranks each player: his score, and then his figure for each tie-break (B25)."""
    keys: dict[Force, tuple[int, ...]] = {force: (force.score,) for force in forces}
    scores = {force: key[0] for force, key in keys.items()}
    for tie_break in tie_breaks:
        if tie_break is TieBreak.HEAD_TO_HEAD:  # among those who are level so far
            figures = [sum(keys[it] == keys[force] for it in force.beaten) for force in forces]
        elif tie_break is TieBreak.VICTORIES:
            figures = [len(force.beaten) for force in forces]
        elif tie_break is TieBreak.OPPONENTS_SCORES:
            figures = [_opponents_scores(force, scores) for force in forces]
        else:
            figures = [sum(it.unit_difference for it in force.encounters) for force in forces]
        keys = {force: (*keys[force], it) for force, it in zip(forces, figures, strict=True)}
    return keys


def _opponents_scores(force: Force, scores: Mapping[Force, int]) -> int:
    """Sum the opponents' scores. A bye or a forfeit won counts as the player's own (B30)."""
    played = force.played
    if force.edition < Edition.THIRD:
        return sum(scores[it.opponent] for it in played)
    fought = sum(scores[it.opponent] for it in played if not it.is_forfeit)
    forfeits_won = sum(it.is_forfeit and it.outcome is Outcome.VICTORY for it in played)
    return fought + (force.byes_scored + forfeits_won) * scores[force]
