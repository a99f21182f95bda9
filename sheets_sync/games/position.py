"""Where a campaign stands, as plain values that the whole league may see."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from enum import Enum, IntEnum, auto
from fractions import Fraction
from types import MappingProxyType
from typing import TYPE_CHECKING, NamedTuple

from rules.transcript import Event
from sheets_sync.layout.page import Page, Style
from sheets_sync.layout.styles import Columns, RoundRow
from sheets_sync.locale import Joined, Phrase, Showable, Word, Wording, _

if TYPE_CHECKING:
    from sheets_sync.layout.drawing import Picture

Figures = Mapping[str, int | str | None]  # a game's own figures, by their keys in the JSON
REPORTED_BY = _("Reported for both by {player}.")  # the last line of a card


class Standing(NamedTuple):
    place: int
    player: str
    side: str | None
    figures: Figures  # the campaign file keeps them by position: new ones go last
    remark: Wording | None  # why he is out of the campaign, if he is
    extras: Mapping[Word, Showable] = MappingProxyType({})  # by heading; never stored
    aside: Wording | None = None  # a note on a figure that would look like a mistake


class SideScore(NamedTuple):
    side: str
    score: int | Fraction
    figures: Figures
    remark: Wording | None


class Standings(NamedTuple):
    players: Sequence[Standing]
    sides: Sequence[SideScore]
    columns: Mapping[str, Word]  # the figures that are shown
    short: Mapping[str, Word]  # their headings on a page
    total: str  # the key of the figure that gives the places and the sides' scores
    charted: str  # the key of the figure that is drawn round by round
    state: Sequence[str]  # the keys of those that a phone shows beside the total
    note: Wording  # how the figures are worked out
    extras: Sequence[Word] = ()  # further columns, for the tab alone, if it has room
    possible_extras: Sequence[Word] = ()  # those, and any that other settings or players may give
    former_extras: Sequence[Word] = ()  # those that earlier releases wrote

    def summary(self, standing: Standing) -> Wording:
        """Return a line such as "Allies, Victory points: 3, Score: 4"."""
        figures = ((word, standing.figures[key]) for key, word in self.columns.items())
        given = (Joined(": ", word, value) for word, value in figures if value is not None)
        return Joined(", ", standing.side, *given, standing.remark)

    def leads(self, standing: Standing) -> bool:
        """Return whether a player is in the lead. Nobody is while all are level."""
        return standing.place == 1 < self.players[-1].place

    @property
    def is_led_by_a_tie_break(self) -> bool:
        """Whether somebody has the leader's total, but not his place."""
        best = self.players[0].figures[self.total]
        return any(it.place > 1 and it.figures[self.total] == best for it in self.players)

    @property
    def abbreviations(self) -> Wording:
        """A legend such as "VP: Victory points · RP: Replacement points"."""
        pairs = ((self.short[key], word) for key, word in self.columns.items())
        return Joined(" · ", *(Joined(": ", a, b) for a, b in pairs if str(a) not in str(b)))

    @property
    def sides_summary(self) -> Wording:
        """A line such as "Sides: Allies 7.5; Axis 6". Polish needs the comma for decimals."""
        scores = (Joined(" ", side.side, side.score) for side in self.sides)
        return Joined(": ", _("Sides"), Joined("; ", *scores))


class Stage(IntEnum):
    """How far a battle has come, with the most pressing stage first."""

    DISPUTED = auto()
    OPEN = auto()
    POSTPONED = auto()
    COMING = auto()  # paired, but an earlier round must end first
    OVER = auto()


class Card(NamedTuple):
    """The account of one battle, or of a part of a round such as its scouting."""

    round: int
    players: Sequence[str]
    title: Wording
    lines: Sequence[Wording | None]
    stage: Stage
    gist: Wording | Enum | None = None  # for a chat: what came of it, in one line
    occasion: Wording | None = None  # the title without the players
    subjects: Sequence[str] = ()  # its slots' subjects, since two players may meet twice a round
    outcomes: Sequence[Enum | None] = ()  # each player's, once it is over
    winner: str | None = None
    is_drawn: bool = False
    cells: Sequence[Showable] = ()  # on Battles: the result, the game's own columns, and details

    @property
    def is_bye(self) -> bool:
        return len(self.players) == 1

    @property
    def is_battle(self) -> bool:
        return len(self.players) > 1


def event_sentence(event: Event, sentences: Mapping[str, Phrase]) -> Phrase:
    names = ", ".join(event.players)
    return sentences[event.code].fill(event.facts, player=names, players=names)


def told(events: Iterable[Event], sentences: Mapping[str, Phrase]) -> list[Wording]:
    """Return the sentence of each event that has one. The GM's reason follows a ruling's."""
    known = (event for event in events if event.code in sentences)
    return [Joined(" ", event_sentence(it, sentences), it.facts.get("reason")) for it in known]


def versus(first: str, second: str) -> Wording:
    return _("{first} vs {second}", first=first, second=second)


def victory(player: str, how: Showable) -> Wording:
    """Return the result of a battle that was won, as a cell of Battles."""
    return Joined("\n", _("{player} wins", player=player), how)


def for_both(first: Showable = None, second: Showable = None) -> Wording | None:
    """Return a cell of Battles, such as "4 / 3", with the players in the title's order."""
    if first is None and second is None:
        return None
    return Joined(" / ", *("-" if it is None else it for it in (first, second)))


class NewsItem(NamedTuple):
    """Something that happened to a player, which he might miss among the battles."""

    round: int
    player: str
    text: Wording
    failed_step: str | None = None  # the step of his order, if this tells why it came to nothing


class Chronicle(NamedTuple):
    """The Chronicle's table: a row for each round and player, whose sum a reader can check."""

    columns: Columns
    rows: Sequence[RoundRow]
    note: Wording


class Atlas(ABC):
    """A game's map, round by round."""

    @abstractmethod
    def tab(self) -> Page: ...

    @abstractmethod
    def around(self, player: str) -> Iterable[tuple[Wording, Style]]:
        """Return the lines that show a player the map near his army. Each takes a whole row."""

    @abstractmethod
    def picture(self, backdrop: str | None, *, present_only: bool) -> "Picture":
        """`backdrop` is the address of the GM's own picture, to go under the hexes."""


class Position(NamedTuple):
    round: int  # the earliest that is not finished, or else the last
    present_round: int  # later than `round`, if only postponed battles are left of that one
    finished: bool
    winners: Sequence[str]
    standings: Standings
    by_round: Sequence[Sequence[Standing]]  # at the start, and after each finished round
    unfinished: Sequence[Sequence[Standing]]  # after each later round, as far as it is played
    rounds_of: Mapping[str, Collection[int]]  # the rounds that each player has begun
    cards: Sequence[Card]  # the oldest first
    battle_columns: Columns  # the game's own on Battles
    chronicle: Chronicle
    atlas: Atlas | None = None
    news_items: Sequence[NewsItem] = ()

    def course(self, player: str) -> dict[int, Standing]:
        """Return a player's standing by round, without the rounds in which he had no part.

        The first is from before he began, and the last is as far as that round has been played.
        """
        tables, his = [*self.by_round, *self.unfinished], self.rounds_of.get(player, ())
        own = [next(it for it in table if it.player == player) for table in tables]
        start = min(his, default=len(own)) - 1
        return {
            n: own[n]
            for n in range(start, len(own))
            if n == start or n in his or own[n].figures != own[n - 1].figures
        }

    def places_gained(self) -> dict[str, int]:
        """Return how far each player has risen in the latest round that has a result.

        Whoever had no round before that one had no place to rise from, and is left out.
        """
        games = (it.round for it in self.cards if it.stage is Stage.OVER and it.is_battle)
        latest = max(len(self.by_round) - 1, self.present_round - 1, *games)
        before = {it.player: it.place for it in [*self.by_round, *self.unfinished][latest - 1]}
        if max(before.values()) == 1:
            return {}  # all were level, so nobody had a place to lose
        return {
            it.player: before[it.player] - it.place
            for it in self.standings.players
            if any(round < latest for round in self.rounds_of.get(it.player, ()))
        }
