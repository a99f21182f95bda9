"""Problems and errors, which say what went wrong, where, and how to mend it."""

import string
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar

from sheets_sync.base.text import fold
from sheets_sync.locale import Joined, Language, Word, Wording, _, in_language, ngettext

Json = dict[str, Any]  # a JSON object
SYNCED, NEEDS_ATTENTION, REFUSED, FAILED = 0, 1, 2, 3  # the exit statuses
MOST_ALIKE = 8  # problems of one kind in one column that are listed one by one
MOST_LINES = 30  # in a list for people to read; the JSON is never cut

T = TypeVar("T")


class Place(NamedTuple):
    tab: Word | None
    title: str  # the tab's title, as the book spells it
    cell: str | None = None
    owner: str | None = None  # the player whose order book it is in; None for the shared book

    def __str__(self) -> str:
        order_book = self.owner and _("Order book ({player})", player=self.owner)
        return str(Joined(", ", order_book, Joined(" ", self.title, self.cell)))


class Problem(NamedTuple):
    code: str
    message: Wording
    place: Place | None = None
    audience: int = 0  # the one player who may see it; 0 for the league
    concerns: tuple[int, ...] = ()  # the players in whose briefings it belongs
    id: str | None = None  # set if it is a notice that the GM can accept or reject

    def __str__(self) -> str:
        return str(Joined(": ", self.place, self.message))

    def in_book_of(self, owner: str | None, audience: int) -> "Problem":
        """Return the problem with its cell in this player's order book, if he is given."""
        place = self.place and self.place._replace(owner=owner)
        return self._replace(place=place, audience=audience)

    def to_json(self) -> Json:
        offered = {"id": self.id} if self.id else {}
        return {"code": self.code, **offered, **message_json(self.place, self.message)}


def condensed(problems: Iterable[Problem]) -> list[Wording]:
    """Return the problems as lines to read.

    Of many that are alike, as when a mistake is dragged down a column, only three are listed.
    """
    alike: dict[Hashable, list[Problem]] = {}
    for problem in problems:
        place = problem.place
        column = place and place._replace(cell=(place.cell or "").rstrip(string.digits))
        alike.setdefault((problem.code, column), []).append(problem)
    lines: list[Wording] = []
    for group in alike.values():
        listed = group if len(group) <= MOST_ALIKE else group[:3]
        lines += [Joined(": ", problem.place, problem.message) for problem in listed]
        if rest := group[len(listed) :]:
            cells = [p.place.cell for p in (rest[0], rest[-1]) if p.place and p.place.cell]
            where = rest[0].place and rest[0].place._replace(cell=":".join(cells))
            more = ngettext("{n} more like this.", "{n} more like these.", len(rest))
            lines.append(Joined(": ", where, more))
    shown, cut = capped(lines)
    return [*shown, *cut]


def capped(items: Sequence[T]) -> tuple[Sequence[T], list[Wording]]:
    """Return the first items of a long list, and a line that counts the rest, if any."""
    if (rest := len(items) - MOST_LINES) <= 0:
        return items, []
    return items[:MOST_LINES], [ngettext("({n} more line)", "({n} more lines)", rest)]


def message_json(place: Place | None, message: Wording) -> Json:
    """Return a message and its place as JSON, in English whatever the campaign's language."""
    where: Json = {"tab": None, "cell": None}
    if place:
        if place.tab and fold(place.title) == fold(place.tab.polish):
            place = place._replace(title=place.tab.english)
        where = {"tab": place.tab and place.tab.english, "cell": place.cell}
        where |= {"order_book": place.owner} if place.owner else {}
    with in_language(Language.ENGLISH):
        return where | {"message": str(Joined(": ", place, message))}


class SyncError(Exception):
    """A command could not be carried out. The message says what to do about it.

    `status` is 2 if nothing was written, and 3 if it failed partway and should be run again.
    `problems` lists the cells at fault, as in a result.
    """

    def __init__(
        self, code: str, message: Wording, causes: Sequence[Problem] = (), status: int = REFUSED
    ) -> None:
        super().__init__(str(Joined("\n  ", message, *condensed(causes))))
        self.code, self.status = code, status
        self._message, self._causes = message, causes

    @property
    def problems(self) -> list[Json]:
        return [cause.to_json() for cause in self._at_fault]

    @property
    def _at_fault(self) -> Sequence[Problem]:
        return self._causes or [Problem(self.code, self._message)]

    @property
    def wording(self) -> Wording:
        """The message with its causes, to be shown in any language, or on a page."""
        return Joined(" ", self._message, *condensed(self._causes))

    def partway(self, advice: Wording) -> "SyncError":
        """Return this error as one that came after something had been written."""
        return SyncError(self.code, Joined(" ", self._message, advice), self._causes, FAILED)

    def reworded(self, message: Wording) -> "SyncError":
        """Return an error with the same causes under another message."""
        return SyncError(self.code, message, self._at_fault, self.status)

    def to_json(self) -> Json:
        message = message_json(None, self._message)["message"]
        return {"error": {"code": self.code, "message": message}, "problems": self.problems}


@contextmanager
def ignoring(*codes: str) -> Iterator[None]:
    """Suppress a SyncError that has one of these codes."""
    try:
        yield
    except SyncError as error:
        if error.code not in codes:
            raise
