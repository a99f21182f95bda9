"""What is added for the players after play, and alters no rule: questions ahead, and outlooks.

A question ahead holds nothing up, and nothing reads its answer yet.
"""

from collections.abc import Iterator

from rules.fire_and_sword import questions
from rules.fire_and_sword.board import Army, Board
from rules.fire_and_sword.combat import division_question
from rules.fire_and_sword.entries import DECISION, DIVISION, MOVEMENT, Level
from rules.fire_and_sword.fronts import decision_question
from rules.fire_and_sword.movement import movement_question
from rules.fire_and_sword.odds import Neighbour, OtherFight, Prospect, Stakes, odds
from rules.fire_and_sword.questions import BattleTerms, ScoutingQuestion
from rules.fire_and_sword.settings import Battles, Settings
from rules.fire_and_sword.turn import Fight, Turn
from rules.hexes import Hex
from rules.questions import Question
from rules.transcript import Status


def ask_ahead(turn: Turn) -> None:
    """Offer the questions that may be answered before their step comes (F30, F31)."""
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


def add_outlooks(turn: Turn) -> None:
    """Give each open question its odds and retreats, and say who is near."""
    armies = {army.number: army for army in turn.board.armies}
    # An answered question is included, since its player may change his mind until the reveal.
    asked = turn.referee.transcript.questions
    for question in (it.question for it in asked if it.status is not Status.OPTIONAL):
        match question:
            case ScoutingQuestion():
                army, board = armies[question.slot.player], turn.board
                hexes = (hex for hex in question.hexes if hex not in question.allied)
                question.prospects = [_prospect(board, army, question, hex) for hex in hexes]
                question.breaking_loss = _breaking_loss(army.strength, turn.settings)
            case questions.SkirmishQuestion() | questions.DecisionQuestion():
                question.stakes = _stakes(turn, question, turn.skirmishes, question.hex)
            case questions.FieldingQuestion() | questions.DivisionQuestion(terms=BattleTerms()):
                question.stakes = _stakes(turn, question, turn.battles)


def _prospect(board: Board, army: Army, question: ScoutingQuestion, hex: Hex) -> Prospect:
    def neighbour(other: Army) -> Neighbour:
        return Neighbour(other.name, other.strength, other.is_ally(army))

    settings = board.settings
    holder = board.army_on(hex)
    near = filter(None, map(board.army_on, board.around(hex)))
    rivals = [
        other
        for other in near
        if other is not army and other.strength // 2 >= settings.minimum_party
        if not (holder and holder.is_ally(other))
    ]
    parties = sorted({question.least, question.limit}) if question.can_scout else []
    enemies = [holder] if holder else [other for other in rivals if not other.is_ally(army)]
    by_dice = enemies if parties and settings.battles is Battles.DICE else []
    return Prospect(
        hex,
        neighbour(holder) if holder else None,
        [*map(neighbour, rivals)],
        board.retreat(question.start, hex),
        [odds(Level.SKIRMISH, party, holder.strength, settings) for party in parties if holder],
        [odds(Level.SKIRMISH, question.limit, it.strength // 2, settings) for it in by_dice],
    )


def _stakes(turn: Turn, question: Question, fights: list[Fight], hex: Hex | None = None) -> Stakes:
    """Return the stakes of the one among these `fights` that the question is about."""
    fight, own, other = next(
        (fight, own, other)
        for fight in fights
        for own, other in fight.facing
        if (own.army.number, other.army.number) == (question.slot.player, question.against)
        if hex in (None, own.hex)
    )
    settings = turn.settings
    if isinstance(question, questions.FightQuestion):
        by_dice = odds(fight.level, own.strength, other.strength, settings)
    else:
        by_dice = odds(Level.DIVISION, own.army.strength, other.army.strength, settings)
    return Stakes(
        turn.strength_left(own.army),
        turn.strength_left(other.army),
        _breaking_loss(turn.strength_left(own.army), settings),
        turn.board.retreat(turn.start_of(own.army), turn.threat_to(own, fight)),
        by_dice,
        [
            OtherFight([army.name for army in it.armies], it.hexes, it.is_probe)
            for it in fights
            if it is not fight and set(it.armies) & set(fight.armies)
        ],
    )


def _breaking_loss(strength: int, settings: Settings) -> int:
    return max(0, strength - settings.broken_below + 1)
