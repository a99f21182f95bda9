"""The questions of a turn that may be answered before their step comes (F30, F31).

They hold nothing up, and nothing reads their answers yet. Instructions and pages offer them.
"""

from collections.abc import Iterator

from rules.fire_and_sword.board import Army
from rules.fire_and_sword.claims import decision_question
from rules.fire_and_sword.combat import division_question
from rules.fire_and_sword.entries import DECISION, DIVISION, MOVEMENT
from rules.fire_and_sword.movement import movement_question
from rules.fire_and_sword.settings import Battles
from rules.fire_and_sword.turn import Turn
from rules.questions import Question


def ask_ahead(turn: Turn) -> None:
    referee = turn.referee
    taken = {it.slot for it in referee.transcript.questions} | referee.transcript.used
    for army in turn.board.armies:
        for question in (*_decisions(turn, army), *_battle(turn, army), *_move(turn, army)):
            if question.slot not in taken and not referee.was_settled(question):
                question.is_ahead = True
                referee.transcript.asked[question.slot] = question
                referee.ask_optional(question)


def _decisions(turn: Turn, army: Army) -> Iterator[Question]:
    """Yield a decision for each victory that the army has already, such as a probe's."""
    if not turn.has_come_to(DECISION, army.number):
        for fight, own, _other in turn.fights_of(army):
            if fight.winner is own and not fight.decision:
                yield decision_question(turn, fight)


def _battle(turn: Turn, army: Army) -> Iterator[Question]:
    """Yield the report of the division battle that the army's fights may lead to."""
    fights = turn.fights_of(army)
    given = turn.referee.submissions.at(turn.slot(DIVISION, army))
    if turn.has_come_to(DIVISION, army.number):
        claims = [battle.claim for battle in turn.battles]
        fights = [(fight, own, other) for fight, own, other in fights if fight in claims]
    elif not (given.answer or any(_may_stand(turn, *fight.armies) for fight, *_sides in fights)):
        return
    if not fights or turn.settings.battles is Battles.DICE:
        return
    enemies = [other.army for _fight, _own, other in fights]
    meant = [it for it in enemies if it.number == given.against or len(set(enemies)) == 1]
    question = division_question(turn, army, max(enemies, key=turn.strength_left))
    question.against, question.opponent = (meant[0].number, meant[0].name) if meant else (0, "")
    question.hexes = sorted({own.hex for _fight, own, _other in fights}) if fights[1:] else ()
    yield question


def _may_stand(turn: Turn, *armies: Army) -> bool:
    return all(turn.strength_left(army) >= turn.settings.broken_below for army in armies)


def _move(turn: Turn, army: Army) -> Iterator[Question]:
    if not army.hex or MOVEMENT in turn.events_by_step:
        return
    hexes = [party.hex for party in turn.parties if party.army is army and party.entered]
    if not turn.fronts and army.strength // 2 >= turn.settings.minimum_party:  # yet to scout
        holders = {hex: turn.board.army_on(hex) for hex in turn.board.around(army.hex)}
        hexes = [hex for hex, holder in holders.items() if not (holder and holder.is_ally(army))]
    if hexes:
        yield movement_question(turn, army, hexes)
