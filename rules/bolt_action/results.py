"""How two reports decide a battle (B12, B13). `margin` is None unless pins count."""

from collections.abc import Sequence

from rules.bolt_action.entries import COUNT_COLUMNS, NOT_FOUGHT, Outcome, Result
from rules.questions import Fault
from rules.reports import differing

POINTS_PER_ASSAULT = 2
MIRROR = {
    Outcome.VICTORY: Outcome.DEFEAT,
    Outcome.DEFEAT: Outcome.VICTORY,
    Outcome.WITHDREW: Outcome.VICTORY,
    Outcome.OPPONENT_ABSENT: Outcome.FORFEIT,
    Outcome.FORFEIT: Outcome.VICTORY,
    Outcome.DRAW: Outcome.DRAW,
    Outcome.UNPLAYED: Outcome.UNPLAYED,
}


def in_game_points(result: Result | None) -> int | None:
    """Return the points for pins and assaults (B12), or None unless both counts are given."""
    if result is None or result.units_pinned is None or result.assaults_won is None:
        return None
    return result.units_pinned + POINTS_PER_ASSAULT * result.assaults_won


def is_counted(own: Result, other: Result | None, margin: int | None) -> bool:
    """Return whether both players defend and both give their counts (B12)."""
    return None not in (margin, in_game_points(own), in_game_points(other))


def outcome_by_counts(own: Result, other: Result, margin: int | None) -> Outcome | None:
    """Return the outcome that the counts give the `own` player, or None if they don't decide."""
    points, against = in_game_points(own), in_game_points(other)
    if margin is None or points is None or against is None:
        return None
    if Outcome.WITHDREW in (own.outcome, other.outcome):
        return None
    if points == against or abs(points - against) < margin:
        return Outcome.DRAW
    return Outcome.VICTORY if points > against else Outcome.DEFEAT


def was_fought(*reports: Result | None) -> bool:
    return all(report.outcome not in NOT_FOUGHT for report in reports if report)


def both_forfeit(first: Result, second: Result) -> bool:
    return first.outcome is second.outcome is Outcome.FORFEIT


def outcome(own: Result, other: Result, margin: int | None) -> Outcome:
    """Return one player's outcome, from two reports that agree."""
    if both_forfeit(own, other):
        return Outcome.UNPLAYED
    if own.outcome is Outcome.OPPONENT_ABSENT:
        return Outcome.VICTORY
    return own.outcome or outcome_by_counts(own, other, margin) or Outcome.VICTORY


def missing_counts(reports: Sequence[Result]) -> list[str | None]:
    """Return each report's first blank count, if some are given and the counts could decide."""
    counts = [(report.units_pinned, report.assaults_won) for report in reports]
    are_all_blank = all(pair == (None, None) for pair in counts)
    if are_all_blank or any(it.outcome in (*NOT_FOUGHT, Outcome.WITHDREW) for it in reports):
        return []
    return [COUNT_COLUMNS[pair.index(None)] if None in pair else None for pair in counts]


def disagreement(first: Result, second: Result, margin: int | None, is_new: bool) -> Fault | None:
    """Return the fault if the outcomes contradict each other (B13) or the counts (B12)."""
    if fault := _counts_fault(first, second, margin):
        return fault
    if first.outcome is None or second.outcome is None:
        return None
    if MIRROR[first.outcome] is not second.outcome and MIRROR[second.outcome] is not first.outcome:
        return differing("outcome", first.outcome, second.outcome)
    # Incomplete counts can't decide a battle, but they hold it up if they contradict the outcomes.
    if is_new and any(missing_counts([first, second])):
        return _counts_fault(_with_zeros(first), _with_zeros(second), margin)
    return None


def _with_zeros(report: Result) -> Result:
    """Return the report with 0 for a blank count, if its other count is given."""
    pinned, won = report.units_pinned, report.assaults_won
    if pinned is None and won is None:
        return report
    return report._replace(units_pinned=pinned or 0, assaults_won=won or 0)


def _counts_fault(first: Result, second: Result, margin: int | None) -> Fault | None:
    for own, other in (first, second), (second, first):
        counted = outcome_by_counts(own, other, margin)
        if counted and own.outcome not in (None, counted):
            facts = {"first": in_game_points(first), "second": in_game_points(second)}
            return Fault("pins-disagree", "outcome", {**facts, "margin": margin})
    return None
