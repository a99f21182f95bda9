"""Deciding a fight of either level, on the table (F8, F17, F22) or by dice (F9, F10, F18)."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial

from rules.agreement import Answers, Hearing
from rules.fire_and_sword import entries
from rules.fire_and_sword.board import Army
from rules.fire_and_sword.entries import Decision, Level, Outcome, Result, Roll
from rules.fire_and_sword.odds import half_up, hits, modifier
from rules.fire_and_sword.questions import DivisionQuestion, FightQuestion, SkirmishQuestion
from rules.fire_and_sword.settings import Battles
from rules.fire_and_sword.turn import Fight, Fighter, Reported, Turn
from rules.questions import Fault
from rules.referee import NotRolled
from rules.slots import Origin
from rules.transcript import Finding


def decide(turn: Turn, fight: Fight) -> bool:
    """Give the fight its outcome and losses, and return whether they are known yet."""
    if not fight.is_probe and not must_be_rolled(turn, fight):
        questions = _report_questions(turn, fight)
        begun = fight.battle_hearing if fight.level is Level.DIVISION else None
        hearing = begun or Hearing(turn.referee, *questions)
        if not (reports := conclude(hearing)):
            return False
        _note_the_reporter(turn, fight, hearing)
        if reports[0].outcome is not Outcome.DICE:
            _on_the_table(turn, fight, reports)
            _check_small_points(turn, fight, questions, reports)
            fight.decision = _reported_decision(fight, hearing)
            return True
    try:
        _by_dice(turn, fight)
    except NotRolled:
        return False
    return True


def conclude(
    hearing: Hearing[Result], orders: Answers | None = None
) -> tuple[Result, Result] | None:
    """Settle a fight, or await it. A close keeps a row that lacks only what was fielded (F30).

    `orders` are those that the report implies, and that a close must settle with it.
    """
    closing = hearing.closing(lacking=entries.FIELDED)
    return hearing.conclude(closing=closing and closing | (orders or {}))


def asks_for_dice(turn: Turn, fight: Fight) -> list[bool]:
    """Return, for each of the two players, whether he has reported Dice."""
    reports = [turn.referee.peek(question, Result) for question in _report_questions(turn, fight)]
    return [report is not None and report.outcome is Outcome.DICE for report in reports]


def division_question(turn: Turn, own: Army, other: Army) -> DivisionQuestion:
    """Return the question for a division battle whose divisions are not known yet."""
    armies = turn.strength_left(own), turn.strength_left(other)
    return DivisionQuestion(
        turn.slot(entries.DIVISION, own),
        other.name,
        *armies,
        turn.settings,
        armies,
        against=other.number,
        needs_confirmation=turn.settings.confirmation,
    )


def _reported_decision(fight: Fight, hearing: Hearing[Result]) -> Reported | None:
    """Return the winner's decision, if a full report or his own row gives it (F30)."""
    for fighter, question in zip(fight.fighters, hearing.questions, strict=True):
        row = hearing.rows.get(question.slot)
        may_decide = row and hearing.counts(question) and (row.is_full or fighter is fight.winner)
        if row and row.decision and may_decide:
            return Reported(Decision(row.decision), row.decision, "decision", question, row)
    return None


def _note_the_reporter(turn: Turn, fight: Fight, hearing: Hearing[Result]) -> None:
    """Note whose report settled the fight alone, and mark the other's Field order early (F26)."""
    for (own, other), question in zip(fight.facing, hearing.questions, strict=True):
        if own.army.number == hearing.reporter:
            fight.reporter = own.army
            if fight.level is Level.SKIRMISH and hearing.is_new(question):
                turn.referee.note_as_early(turn.slot(entries.FIELD, other.army))


def must_be_rolled(turn: Turn, fight: Fight) -> bool:
    """Return whether `Battles` sends the fight to dice. One that is settled keeps its result."""
    return turn.settings.battles is Battles.DICE and not all(
        question.slot in turn.referee.settled for question in _report_questions(turn, fight)
    )


def _report_questions(turn: Turn, fight: Fight) -> tuple[FightQuestion, FightQuestion]:
    def question_for(side: int) -> FightQuestion:
        own, other = fight.facing[side]
        if fight.level is Level.SKIRMISH:
            return SkirmishQuestion(
                turn.slot(entries.SKIRMISH, own.army, own.hex),
                other.army.name,
                own.strength,
                other.strength,
                turn.settings,
                own.hex,
                other.hex,
                against=other.army.number,
                hex_optional=_is_only_hex(turn, fight, own),
                needs_confirmation=turn.settings.confirmation,
            )
        heard = fight.battle_hearing
        asked = heard.questions[side] if heard else division_question(turn, own.army, other.army)
        assert isinstance(asked, DivisionQuestion)
        if own.strength:
            asked.own, asked.other, asked.terms = own.strength, other.strength, fight.terms
        return asked

    return question_for(0), question_for(1)


def _is_only_hex(turn: Turn, fight: Fight, own: Fighter) -> bool:
    """Return whether a row without a hex can only mean this fight. Skirmishes go before probes."""
    fights = (other for other in turn.skirmishes if fight.is_probe or not other.is_probe)
    return all(it.hex == own.hex for f in fights for it in f.fighters if it.army is own.army)


def _on_the_table(turn: Turn, fight: Fight, reports: tuple[Result, Result]) -> None:
    """Take a played game's outcome, points (F22) and losses (F8, F17) from its reports."""
    fight.outcome = reports[0].outcome
    tell = partial(turn.tell, fight=fight)
    for fighter, report in zip(fight.fighters, reports, strict=True):
        assert report.outcome
        army = fighter.army
        loss_points = report.loss_points or 0
        big, small = turn.settings.big_points(report.outcome), report.small_points or 0
        army.big_points += big
        army.small_points += small
        tell("F22", "scored", army.name, outcome=report.outcome, big=big, small=small)
        if fight.level is Level.DIVISION:
            fighter.loss = min(loss_points, fighter.strength)  # his own order may say less (F30)
            tell("F17", "lost", army.name, loss=fighter.loss)
        elif report.cohesion:
            share = Fraction(loss_points, report.cohesion) * fighter.strength
            fighter.loss = half_up(share)
            working = partial(
                tell, "F8", points=loss_points, cohesion=report.cohesion, strength=fighter.strength
            )
            if share == fighter.loss:
                working("lost-whole-share", army.name, loss=fighter.loss)
            else:
                working("lost-share", army.name, share=share, loss=fighter.loss)


def _check_small_points(
    turn: Turn, fight: Fight, questions: Sequence[FightQuestion], reports: Sequence[Result]
) -> None:
    """Point out a victory without more small points: it is legal (F22), but often a mix-up."""
    if not fight.winner or any(turn.referee.origin(q) is Origin.DEFAULT for q in questions):
        return
    winner = 0 if fight.winner is fight.first else 1
    own, other = (reports[side].small_points or 0 for side in (winner, 1 - winner))
    if own <= other:
        fault = Fault("fewer-small-points", "small_points", {"winner": own, "loser": other})
        turn.notices.append(Finding(questions[winner].slot, fault))


def _by_dice(turn: Turn, fight: Fight) -> None:
    """Roll the fight, and give it its outcome and losses (F9, F10, F18)."""
    is_skirmish = fight.level is Level.SKIRMISH
    rule = "F10" if fight.is_probe else "F9" if is_skirmish else "F18"
    tell = partial(turn.tell, rule, fight=fight)
    totals = []
    for own, other in fight.facing:
        bonus = modifier(own.strength, other.strength)
        number = 0
        for die in _dice(turn, fight, own):
            number += hits(die, bonus)
            if die - 2 + bonus < 0:
                tell("rolled-below-zero", own.army.name, die=die, bonus=bonus)
            else:
                tell("rolled", own.army.name, die=die, bonus=bonus, hits=hits(die, bonus))
        totals.append(number)
        other.loss = min(number, other.strength)
        if other.loss < number:
            tell("lost-all", other.army.name, loss=other.loss, number=number)
        else:
            tell("lost", other.army.name, loss=other.loss)

    lead = totals[0] - totals[1]
    if fight.is_probe:
        fight.outcome = Outcome.HISTORIC_VICTORY
        tell("probe-won", fight.first.army.name)
    elif abs(lead) <= turn.settings.draw_margin(fight.level):
        fight.outcome = Outcome.DRAW
        tell("drawn-by-dice", high=max(totals), low=min(totals))
    else:
        fight.outcome = Outcome.TACTICAL_VICTORY if lead > 0 else Outcome.TACTICAL_DEFEAT
        winner = fight.first if lead > 0 else fight.second
        tell("won-by-dice", winner.army.name, high=max(totals), low=min(totals))


def _dice(turn: Turn, fight: Fight, own: Fighter) -> list[int]:
    roll = partial(turn.referee.roll, turn.number, player=own.army.number)
    if fight.level is Level.DIVISION:
        return [roll(Roll.DIVISION, nth=nth) for nth in (1, 2)]
    return [roll(Roll.SKIRMISH, hex=own.hex, hex_optional=_is_only_hex(turn, fight, own))]
