"""What one audience may see of a campaign.

A view is plain values throughout, so that no template can reach a secret by mistake.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from rules.questions import Question
from rules.slots import Slot
from rules.transcript import Status
from sheets_sync.base.problems import Place, Problem
from sheets_sync.forms import words
from sheets_sync.forms.form import Closing
from sheets_sync.games.position import Position
from sheets_sync.locale import Joined, Showable, Word, Wording, _
from sheets_sync.locale.moments import moment

LEAGUE = 0  # as an audience; any other is a player's number


class QuestionView(NamedTuple):
    """An open question as an audience sees it: who is asked, in what words, and by when."""

    question: Question
    status: Status
    player: str | None  # None for the GM
    tab: Word
    step: Wording  # such as "Round 2, order"
    task: Wording  # the prompt's headline, and the row to type
    advice: Sequence[Wording]  # for this player
    how: Sequence[Wording]  # how to type it; the same for all who are asked this
    hint: Problem | None  # the row he has begun, or the one prefilled for him
    elsewhere: Wording | None  # where he answers, if not in the shared book
    is_postponed: bool
    since: datetime | None  # when it was first published
    due: datetime | None  # in the league's zone
    is_overdue: bool
    reminded: datetime | None  # when the last reminder of it went out
    opponent: str | None

    @property
    def who(self) -> Wording:
        return self.player or _("GM")

    @property
    def deadline(self) -> Wording | None:
        told = _("was due {moment}") if self.is_overdue else _("due {moment}")
        return told.fill(moment=moment(self.due)) if self.due else None


def by_step(
    questions: Iterable[QuestionView],
    when: Callable[[QuestionView], Showable] = lambda asked: asked.deadline,
) -> dict[str, list[str]]:
    """Group the names, as in {"Round 2, order (due Friday 8 January, 20:00)": ["Ola"]}."""
    names: dict[str, dict[str, None]] = {}
    for asked in questions:
        step = f"{asked.step} ({when(asked)})" if asked.due else str(asked.step)
        names.setdefault(step, {})[str(asked.who)] = None
    return {step: list(who) for step, who in names.items()}


class Note(NamedTuple):
    """Something for one player to know."""

    player: str
    text: Wording
    audience: int = LEAGUE
    is_about_rows: bool = False  # a page has a form for it instead


class Version(NamedTuple):
    """One player's account of a disputed battle."""

    player: str
    text: Wording
    place: Place | None


class Disputed(NamedTuple):
    round: int
    slots: Sequence[Slot]
    players: Sequence[str]
    title: Wording
    versions: Sequence[Version]
    outlook: Wording  # what counts meanwhile, and how it ends
    problem: Problem  # it is among the view's problems too

    @property
    def heading(self) -> Wording:
        return Joined(": ", words.DISPUTE, self.title)

    @property
    def accounts(self) -> list[Wording]:
        """Each version, after its player's name."""
        return [Joined(": ", version.player, version.text) for version in self.versions]


class LogLine(NamedTuple):
    number: int  # of its record, or of the record that it follows from
    round: int
    rule: str
    sentence: Wording
    record: str | None  # an event has none
    is_play: bool  # it tells of play, rather than book-keeping


class View(NamedTuple):
    player: str | None  # whose it is; None if it is the league's
    rules: str
    name: Wording
    round_word: Word
    progress: Wording
    deadline: Wording | None  # the free text, where no clock is set
    has_clock: bool
    now: datetime  # in the league's zone, if it has one
    position: Position
    numbers: Mapping[str, int]  # the players' permanent numbers, by name
    discord_ids: Mapping[str, str]  # by name
    log: Sequence[LogLine]  # in the league's view alone, since it is long
    awaited: Sequence[QuestionView]  # everybody's
    optional: Sequence[QuestionView]  # everybody's
    questions: Sequence[QuestionView]  # all the player's own open ones, awaited or not
    # Of these, a player's view has only what concerns him.
    news: Sequence[Note]
    receipts: Sequence[Note]  # for the rows that were read
    disputes: Sequence[Disputed]
    problems: Sequence[Problem]
    notices: Sequence[Problem]
    intelligence: Sequence[Problem]
    changes: Sequence[Problem]  # each with its id
    # About this sync alone, for whoever ran it.
    remarks: Sequence[Wording]
    news_from: int  # the first record that the book did not have
    held_back: bool  # a dry run stopped short of a reveal or a roll

    @property
    def title(self) -> Wording:
        return Joined(" · ", self.name, self.progress)

    def rounds_played(self) -> list[int]:
        """Return the round of each answer in play, in the Log's order."""
        return [line.round for line in self.log if line.is_play and line.record]


class Wait(NamedTuple):
    """The players who are awaited for one step of one battle, or one player with no battle."""

    title: Wording
    round: int
    asked: Sequence[QuestionView]
    closing: Closing | None  # None if it can't be closed
    can_postpone: bool

    @property
    def needs_the_gm(self) -> bool:
        """Whether it is the GM's own turn, or the clock has only reminded a player who is late."""
        return any(asked.is_overdue or not asked.player for asked in self.asked)


class Agenda(NamedTuple):
    """What the GM can decide now. It holds nothing that the league may not see."""

    effects: Mapping[str, Sequence[Wording]]  # on the standings, by each change's id
    waits: Sequence[Wait]  # the longest first
    last_decision: Wording | None  # what `undo` would take back
    rejected: Sequence[Problem]  # the changes that he can accept after all, each with its id
    without_order_book: Sequence[str]  # the players whose own is unknown, or can't be read


class Preview(NamedTuple):
    """What a decision would do. It holds nothing that the league may not see."""

    remarks: Sequence[Wording]
    standing_changes: Sequence[Wording]
    is_final: bool  # orders would be revealed or dice rolled, which can't be undone
    digest: str  # for `SyncRequest.expected_digest`
