"""What has come from the players' pages, and when the pages could be reached.

The server adds to these without waiting for a sync's lock, so they have tables of their own.
"""

from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from rules.slots import Answer, Slot
from sheets_sync.games.game import Game
from sheets_sync.journal import records

LONGEST_UNVISITED = timedelta(hours=24)  # after which the pages may be out of reach (C4)


class InboxRow(NamedTuple):
    """One row of the inbox table: a page's answer, as it is stored."""

    number: int
    rules: str  # until the start, the game may change; empty if `adopt` could not keep the answer
    record: str

    def decoded(self, game: Game) -> "tuple[Slot, PageAnswer]":
        record = records.read(self.record).record
        assert isinstance(record, records.Answered)
        slot, settled = records.answer_in(game, record)
        return slot, PageAnswer(self.number, settled.answer, settled.against)


class PageAnswer(NamedTuple):
    number: int
    answer: Answer
    against: int


class UptimeInterval(NamedTuple):
    """A span of time for which the server ran, or in which a player kept fetching his page."""

    start: datetime
    end: datetime


LONG_AGO = UptimeInterval(*[datetime.fromtimestamp(0, UTC)] * 2)  # a visit whose time was not kept


class Inbox:
    def __init__(
        self, rows: Sequence[InboxRow] = (), uptime: Iterable[UptimeInterval] = ()
    ) -> None:
        self.rows, self._uptime = rows, list(uptime)
        self.visits: dict[int, list[UptimeInterval]] = defaultdict(list)  # by player
        self.taken = 0  # the number of the last row that a sync has read
        self.overridden: dict[Slot, str] = {}  # the digest of each book row that gave way
        self.superseded: set[int] = set()  # the numbers of answers that gave way to a row
        self.set_aside: set[int] = set()  # of those whose opponent has been replaced
        self._cache: dict[Game, list[tuple[Slot, PageAnswer]]] = {}

    @property
    def latest(self) -> int:
        return self.rows[-1].number if self.rows else 0

    def answers(self, game: Game) -> dict[Slot, PageAnswer]:
        """Return the last answer for each slot. An empty one takes a standing order back."""
        last: dict[Slot, PageAnswer] = {}
        for slot, sent in self._decoded(game):
            last.pop(slot, None)  # so that they stay in the order of sending
            is_for_nobody = sent.number in self.set_aside
            last[slot] = sent._replace(against=slot.player) if is_for_nobody else sent
        return {s: it for s, it in last.items() if it.number not in self.superseded}

    def slots(self, game: Game) -> set[Slot]:
        """Return every slot that a page has ever answered, whether or not that still counts."""
        return {slot for slot, _answer in self._decoded(game)}

    def has_answer_of(self, game: Game, player: int) -> bool:
        return any(slot.player == player for slot, _answer in self._decoded(game))

    def has_opened(self, game: Game, player: int) -> bool:
        """Return whether he has ever opened his page. Earlier releases kept only his answers."""
        return player in self.visits or self.has_answer_of(game, player)

    def was_visited_before(self, moment: datetime) -> bool:
        """Return whether any player's page was fetched in the 24 hours up to this moment."""
        visits = (it for own in self.visits.values() for it in own)
        return any(it.start <= moment <= it.end + LONGEST_UNVISITED for it in visits)

    def of_players(self, game: Game, players: Container[int]) -> "Inbox":
        """Return these players' answers. The others' rows only keep their numbers taken."""
        kept = {it.number for slot, it in self._decoded(game) if slot.player in players}
        return Inbox([it if it.number in kept else it._replace(rules="") for it in self.rows])

    def downtime(self, start: datetime, end: datetime) -> timedelta:
        intervals = (min(it.end, end) - max(it.start, start) for it in self._uptime)
        return end - start - sum((it for it in intervals if it > timedelta()), timedelta())

    def _decoded(self, game: Game) -> list[tuple[Slot, PageAnswer]]:
        if game not in self._cache:
            self._cache[game] = [row.decoded(game) for row in self.rows if row.rules == game.name]
        return self._cache[game]
