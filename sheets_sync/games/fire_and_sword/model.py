"""The armies that a forecast imagines on a map, and what it reads from their seasons."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial
from random import Random

from rules.fire_and_sword import entries, questions
from rules.fire_and_sword.board import ArmyStatus
from rules.fire_and_sword.campaign import play
from rules.fire_and_sword.entries import PLAYED, Order, Result
from rules.fire_and_sword.settings import Battles
from rules.hexes import Hex
from rules.questions import Question
from rules.referee import Players, Referee
from rules.slots import Answer, Past, Settled, Slot
from rules.submissions import Submissions
from sheets_sync.games.fire_and_sword.game import GAME
from sheets_sync.games.model import (
    SIDE_WINS,
    STANDING,
    WINS,
    Estimates,
    Figure,
    Model,
    race,
    referee,
)
from sheets_sync.locale import Wording, _, decimal

LAST_TURN = 30  # of a campaign that has none
PARTY = 6  # a party is this part of its army
FAIR = 1.1  # times its equal share: the most that a side wins from a fair start


class WarModel(Model):
    game = GAME
    design = (
        {
            "turns": _("Turns to the end"),
            "first_break": _("The turn in which the first army breaks, if any does"),
        },
        {
            "games_a_turn": _("Table games a turn"),
            "without_a_game": _("Players who have no game in a turn"),
        },
    )

    def __init__(
        self, past: Past, given: Mapping[str, float], trial: Mapping[Slot, Settled] | None = None
    ) -> None:
        super().__init__(past, given, trial)
        settings = GAME.settings_of(self.past)
        war = play(settings, Referee(self.past, Submissions(), None))
        self.is_endless, self.towns = not settings.turns, [*war.board.values]
        self.settings = settings._replace(turns=settings.turns or max(LAST_TURN, war.round))
        self.numbers = {"draws": given.get("draws", 0.15)}

    def players(self, luck: str) -> Players:
        return partial(self._answer, luck)

    def season(self, luck: str, number: int) -> Iterator[Figure]:
        war = play(self.settings, referee(self.past, luck, self.players(luck)))
        assert war.finished or not war.board.has_enemies
        players = [(it.name, it.place, it.big_points) for it in war.standings]
        yield from race(players, [(it.side, it.score) for it in war.sides])
        yield from ((STANDING, it.side, it.status is ArmyStatus.STANDING) for it in war.sides)
        turns, games, idle = war.turns[1:], 0, 0
        for turn in turns:
            fights = *turn.skirmishes, *turn.battles
            played = [it for it in fights if any(event.rule == "F22" for event in it.story)]
            games += len(played)
            idle += len(players) - len({army for fight in played for army in fight.armies})
        yield "turns", "", len(turns)
        yield "games_a_turn", "", games / max(len(turns), 1)
        yield "without_a_game", "", idle / max(len(turns), 1)
        for turn in turns:
            if any(it.hex_before and it.status is ArmyStatus.BROKEN for it in turn.lines.values()):
                yield "first_break", "", turn.number
                break

    def _answer(self, luck: str, question: Question) -> Answer:
        match question:
            case questions.ScoutingQuestion():
                return self._scouting(_dice(luck, question), question)
            case questions.DecisionQuestion(armies=(own, other)):
                return (entries.Decision(Order.FIGHT if own >= other else Order.WITHDRAW),)
            case questions.FieldingQuestion():
                return (entries.Fielding(Order.FIELD, question.army, "The whole army"),)
            case questions.MovementQuestion(start=start):
                ways = self._nearest([start, *question.hexes], [*question.enemies, *self.towns])
                hex = start if start in self.towns else _dice(luck, question).choice(ways)
                return (question.default if hex == start else entries.Movement(Order.MOVE, hex),)
            case questions.DivisionQuestion(terms=None):
                return ()  # the divisions are not known yet
            case questions.FightQuestion():
                return self._report(luck, question)
        return ()

    def _scouting(self, dice: Random, question: questions.ScoutingQuestion) -> Answer:
        """Send a party to each hex that leads nearest to a goal, as far as the army can afford."""
        towns = () if question.start in self.towns else self.towns
        goals = [*question.enemies, *(hex for hex in towns if hex not in question.allied)]
        hexes = self._nearest([it for it in question.hexes if it not in question.allied], goals)
        strength = max(question.least, question.army // PARTY)
        sent = dice.sample(hexes, min(len(hexes), question.most_rows, question.limit // strength))
        parties = (entries.Scouting(Order.SCOUT, hex, strength, "Light horse") for hex in sent)
        return tuple(parties) or (question.default,)

    def _nearest(self, hexes: Sequence[Hex], goals: Collection[Hex]) -> list[Hex]:
        distance = self.settings.hex_layout.distance
        ways = {hex: min((distance(hex, goal) for goal in goals), default=0) for hex in hexes}
        shortest = min(ways.values(), default=0)
        return [hex for hex in hexes if ways[hex] == shortest]

    def _report(self, luck: str, question: questions.FightQuestion) -> Answer:
        """Return the lower number's full report, and the other's too if he must confirm it."""
        slot, is_reporter = question.slot, question.slot.player < question.against
        if not (is_reporter or question.needs_confirmation):
            return ()
        # The two questions of a fight share only its players and its hexes.
        pair, hexes = sorted([slot.player, question.against]), []
        if isinstance(question, questions.SkirmishQuestion):
            hexes = sorted([question.hex, question.opponents_hex])
        dice = Random(f"{luck} {slot.round} {pair} {hexes}")
        draws = self.numbers["draws"]
        grades = [(1 - draws) * twelfths / 12 for twelfths in (1, 2, 3)]
        [outcome] = dice.choices(PLAYED, [*grades, draws, *grades[::-1]])
        strengths = (question.own, question.other)[:: 1 if is_reporter else -1]
        # Each point of strength is lost if two coins both show heads.
        lost = [(dice.getrandbits(it) & dice.getrandbits(it)).bit_count() for it in strengths]
        own = 2 * outcome.mirror.rank, lost[0], strengths[0]
        other = 2 * outcome.rank, lost[1], strengths[1]
        report = question.report(Result(outcome, *own, *other))
        return (report if is_reporter else question.turned(report),)

    def assumptions(self) -> list[Wording]:
        lines: list[Wording] = [
            _(
                "Armies scout with parties of a sixth of their strength, and move towards the "
                "nearest enemy or the nearest hex with a value, which they then hold."
            ),
            _("A winner fights a division battle if he is no weaker, and both field everything."),
            _(
                "Table games are even, and the chance of a draw is {draws}. Of six victories, "
                "three are tactical, two strategic and one historic.",
                draws=decimal(self.numbers["draws"], 2),
            ),
            _("In a table game, each point of strength is lost with a chance of one in four."),
        ]
        if self.is_endless:
            lines.append(_("The campaign stops after turn {turn}.", turn=self.settings.turns))
        return lines

    def verdicts(self, estimates: Estimates) -> list[Wording]:
        lines = [*_unfairness(estimates)] if self.is_unplayed else []
        if lines:
            lines.append(_("Try other start hexes or strengths on Players."))
        elif self.is_unplayed:
            lines.append(_("From these start hexes, nobody is clearly ahead."))
        games, idle = estimates["games_a_turn", ""], estimates["without_a_game", ""]
        if self.settings.battles is Battles.TABLE and idle.value > 2 * games.value:
            lines.append(_("In a turn, most players have no game."))
            if self.settings.return_after != 0 and ("first_break", "") in estimates:
                lines.append(_("Try Return after: 0."))
        return lines


def _dice(luck: str, question: Question) -> Random:
    return Random(f"{luck} {question.slot}")


def _unfairness(estimates: Estimates) -> Iterator[Wording]:
    """Yield a sentence for each side that is clearly ahead, and for the widest gap of players."""
    sides, players = (
        sorted((it, who) for (name, who), it in estimates.items() if name == figure)
        for figure in (SIDE_WINS, WINS)
    )
    for chance, side in sides:
        if chance.value > FAIR / len(sides) and chance.value - chance.margin > 1 / len(sides):
            message = _("From these start hexes, {side} would win {times} times in 10.", side=side)
            yield message.fill(times=round(10 * chance.value))
    (least, last), (most, first) = players[0], players[-1]
    if most.value - most.margin > 2 * (least.value + least.margin):
        message = _("{first} is more than twice as likely to win as {last}.")
        yield message.fill(first=first, last=last)


MODEL = WarModel
