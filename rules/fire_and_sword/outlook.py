"""The outlook for each open question: odds, retreats and who is near. It alters no rule."""

from rules.fire_and_sword import questions
from rules.fire_and_sword.board import Army, Board
from rules.fire_and_sword.entries import Level
from rules.fire_and_sword.odds import Odds, odds
from rules.fire_and_sword.prospects import Neighbour, OtherFight, Outlook, Prospect, Stakes
from rules.fire_and_sword.questions import BattleTerms, ScoutingQuestion
from rules.fire_and_sword.settings import Battles, Settings
from rules.fire_and_sword.turn import Fight, Turn
from rules.hexes import Hex
from rules.questions import Question
from rules.transcript import Status


def add_outlooks(turn: Turn) -> None:
    armies = {army.number: army for army in turn.board.armies}
    # An answered question is included, since its player may change his mind until the reveal.
    asked = turn.referee.transcript.questions
    for question in (it.question for it in asked if it.status is not Status.OPTIONAL):
        match question:
            case ScoutingQuestion():
                army, board = armies[question.slot.player], turn.board
                hexes = (hex for hex in question.hexes if hex not in question.allied)
                prospects = [_prospect(board, army, question, hex) for hex in hexes]
                question.outlook = Outlook(_breaking_loss(army.strength, turn.settings), prospects)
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
        [_odds(Level.SKIRMISH, party, holder.strength, settings) for party in parties if holder],
        [_odds(Level.SKIRMISH, question.limit, it.strength // 2, settings) for it in by_dice],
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
        by_dice = _odds(fight.level, own.strength, other.strength, settings)
    else:
        by_dice = _odds(Level.DIVISION, own.army.strength, other.army.strength, settings)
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


def _odds(level: Level, own: int, other: int, settings: Settings) -> Odds:
    return odds(own, other, level.dice, settings.draw_margin(level))


def _breaking_loss(strength: int, settings: Settings) -> int:
    return max(0, strength - settings.broken_below + 1)
