"""What a forecast asks of a game: imagined players, and the figures of the seasons they play."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import ClassVar, NamedTuple

from rules.dice import keyed_die
from rules.referee import Players, Referee
from rules.slots import RULING, Fact, Past, Settled, Slot
from rules.submissions import Submissions
from sheets_sync.games.game import Game
from sheets_sync.locale import Wording

# A figure of one season, under a name and the player or side that it is about, if any.
Figure = tuple[str, str, float]
WINS, SCORE, SIDE_WINS, SIDE_SCORE, STANDING = "wins", "score", "side wins", "side score", "stands"
CHANCES = WINS, SIDE_WINS, STANDING


class Estimate(NamedTuple):
    """A figure's mean over the seasons. The true one is within the margin 19 times in 20."""

    value: float
    margin: float  # infinite if too few seasons had the figure


Estimates = Mapping[tuple[str, str], Estimate]  # by the figure's name and subject


class Model(ABC):
    """A Model plays a campaign on from its public `past`, or afresh with the settings of a `trial`.

    `given` holds those of the `numbers` that the GM has chosen himself.
    """

    game: ClassVar[Game]
    design: ClassVar[Sequence[Mapping[str, Wording]]]  # figures' headings; a group has one scale
    numbers: Mapping[str, float]  # what the imagined games go by

    def __init__(
        self, past: Past, given: Mapping[str, float], trial: Mapping[Slot, Settled] | None = None
    ) -> None:
        setup = {slot: it for slot, it in past.settled.items() if self._round_of(slot, it) == 0}
        self.fresh = past._replace(settled={**setup, **(trial or {})})
        self.past = past if trial is None else self.fresh
        self.is_unplayed = all(it.step not in self.game.player_steps for it in self.past.settled)
        self.is_over = self.game.replay(self.past).state.finished

    def _round_of(self, slot: Slot, settled: Settled) -> Fact:
        if slot.step == RULING and settled.answer:  # its slot has only a number
            return self.game.steps[RULING].values(settled.answer[0])["round"]
        return slot.round

    @abstractmethod
    def players(self, luck: str) -> Players:
        """Return imagined players. With the same luck, they answer the same question alike."""

    @abstractmethod
    def season(self, luck: str, number: int) -> Iterator[Figure]:
        """Play the season of this number to its end, and yield its figures."""

    @abstractmethod
    def assumptions(self) -> list[Wording]: ...

    @abstractmethod
    def verdicts(self, estimates: Estimates) -> list[Wording]:
        """Say in words what the figures show, and which setting to try."""


def referee(past: Past, luck: str, players: Players) -> Referee:
    return Referee(past, Submissions(), partial(keyed_die, luck), players)


def race(
    players: Sequence[tuple[str, int, float]], sides: Sequence[tuple[str, float]]
) -> Iterator[Figure]:
    """Yield each player's figures from his place and score, and each side's from its score."""
    firsts = sum(place == 1 for _player, place, _score in players)
    for player, place, score in players:
        yield WINS, player, (place == 1) / firsts
        yield SCORE, player, score
    scores = [score for _side, score in sides]
    for side, score in sides:
        yield SIDE_WINS, side, (score == max(scores)) / scores.count(max(scores))
        yield SIDE_SCORE, side, score
