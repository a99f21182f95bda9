"""The league's To do tab: a block for each player, and then what concerns them all."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from sheets_sync.base.problems import Place, Problem, condensed
from sheets_sync.base.text import fold
from sheets_sync.campaign.views.view import Disputed, QuestionView, View, by_step
from sheets_sync.forms import words
from sheets_sync.games.position import Card, Stage
from sheets_sync.layout import styles
from sheets_sync.layout.page import Page
from sheets_sync.layout.styles import ALERT, ASIDE, NOTE, SECTION, STRONG, TEXT
from sheets_sync.locale import Joined, Showable, Wording, _, show
from sheets_sync.tabs.notice_board import (
    Line,
    NoticeBoard,
    link,
    nothing_to_do,
    task_of,
    undisputed,
)
from sheets_sync.tabs.stamps import snapshot_mark

AWAITED = STRONG._replace(fill=styles.GOLD, colour=styles.ON_GOLD)
WRONG = TEXT._replace(fill=styles.BAD, colour=styles.ON_BAD)
DONE = STRONG._replace(fill=styles.GOOD, colour=styles.ON_GOOD)


def to_do_page(view: View) -> Page:
    board, blocks = NoticeBoard(words.TO_DO, _("Who"), view.numbers), _blocks_of(view)
    for_all = blocks.pop("")
    board.add_title(view)
    board.add_notes(_("Problems"), condensed(for_all.problems), ALERT)
    for asked in for_all.awaited:
        board.add_block(asked.who, [Line(asked.task)], AWAITED)
    for title, style, must_act in (_("Awaited"), AWAITED, True), (_("The others"), DONE, False):
        names = sorted((name for name in blocks if blocks[name].must_act is must_act), key=fold)
        if names and any(block.must_act for block in blocks.values()):
            board.page.add_note(title, SECTION)
        for name in names:
            board.add_block(name, blocks[name].lines(name, view), style)
    board.add_changes(view)
    board.add_notes(_("Notices"), condensed(for_all.notices))
    board.add_how(it for it in (*view.awaited, *view.optional) if not it.elsewhere)
    board.add_notes(_("Awaited longest"), awaited_longest(view))
    if view.awaited:
        board.add_notes(_("A reminder to paste into the league's chat"), [_reminder(view)])
    return board.page


def add_last_change(page: Page, view: View, time: str, snapshot_number: int | None) -> None:
    note = _("Last change: {time}. What you type shows here after the GM's next sync.", time=time)
    # Only the day is shown, or every sync would be a write.
    synced = _("Last synced: {day}.", day=str(view.now.date())) if view.has_clock else None
    page.add_gap()
    page.add_note(Joined(" ", synced, note, snapshot_mark(snapshot_number)), NOTE)


def _reminder(view: View) -> Wording:
    lines = (Joined(": ", what, names) for what, names in by_step(view.awaited).items())
    return Joined("\n", Joined(": ", view.name, _("we are waiting for")), *lines, view.deadline)


def awaited_longest(view: View) -> list[Wording]:
    """Return who has been awaited since which day, the earliest first."""
    since: dict[str, str] = {}
    for asked in view.awaited:
        if asked.since and not asked.is_postponed:
            who, day = str(asked.who), asked.since.date().isoformat()
            since[who] = min(day, since.get(who, day))
    return [
        _("Since {day}: {players}", day=day, players=[who for who in since if since[who] == day])
        for day in sorted(set(since.values()))
    ]


@dataclass
class Block:
    """All that concerns one player."""

    problems: list[Problem] = field(default_factory=list)
    disputes: list[Disputed] = field(default_factory=list)
    awaited: list[QuestionView] = field(default_factory=list)
    games: list[Card] = field(default_factory=list)  # those to come, and this round's bye
    news: list[Showable] = field(default_factory=list)
    notices: list[Problem] = field(default_factory=list)
    small_print: list[Showable] = field(default_factory=list)  # about the rows that were read

    @property
    def must_act(self) -> bool:
        return bool(self.problems) or any(not it.is_postponed for it in self.awaited)

    def lines(self, player: str, view: View) -> Iterator[Line]:
        """Yield what he must do first, and then what he should know."""
        yield from (Line(text, WRONG) for text in condensed(self.problems))
        yield from _link_to([problem.place for problem in self.problems])
        for asked in sorted(self.awaited, key=lambda it: it.is_postponed):
            yield Line(Joined("\n", task_of(asked), asked.elsewhere))
            if not asked.elsewhere:
                yield Line(Joined("\n", *asked.advice), ASIDE)
                if asked.hint and asked.hint.place:
                    yield link(str(asked.hint), asked.hint.place)
        for dispute in self.disputes:
            lines = dispute.heading, *dispute.accounts, dispute.problem, dispute.outlook
            yield Line(Joined("\n", *lines), WRONG)
            yield from _link_to([it.place for it in dispute.versions if it.player == player])
        busy = {asked.question.slot.round for asked in self.awaited}
        games = [_game(card, view) for card in self.games if card.round not in busy]
        if not (self.awaited or self.problems or view.position.finished):
            games.insert(0, nothing_to_do(view, player, _("Nothing to do for now.")))
        yield Line(Joined("\n", *games))
        yield Line(Joined("\n", *dict.fromkeys(map(show, [*self.news, *condensed(self.notices)]))))
        yield Line(Joined("\n", *dict.fromkeys(map(show, self.small_print))), ASIDE)


def _blocks_of(view: View) -> dict[str, Block]:
    """Return the blocks by name. The block under the empty name has what concerns no player."""
    names = {number: name for name, number in view.numbers.items()}
    blocks: dict[str, Block] = defaultdict(Block, {it: Block() for it in ("", *view.numbers)})

    def concerned(said: Problem) -> list[Block]:
        owner = [said.place.owner] if said.place and said.place.owner else []
        players = dict.fromkeys([*(names[n] for n in said.concerns if n in names), *owner])
        return [blocks[name] for name in players or [""]]

    for problem in undisputed(view):
        for block in concerned(problem):
            block.problems.append(problem)
    for notice in (*view.intelligence, *view.notices):
        for block in concerned(notice):
            block.notices.append(notice)
    for change in view.changes:
        waits = _("A change waits for the GM: see {id} below.", id=change.id)
        for player in (names[n] for n in change.concerns if n in names):
            blocks[player].notices.append(Problem("change", waits))
    for dispute in view.disputes:
        for player in dispute.players:
            blocks[player].disputes.append(dispute)
    for asked in view.awaited:
        blocks[asked.player or ""].awaited.append(asked)
    for card in view.position.cards:
        is_resting = card.is_bye and card.round >= view.position.present_round
        for player in card.players if is_resting or card.stage is not Stage.OVER else ():
            blocks[player].games.append(card)
    for note in view.news:
        block = blocks[note.player]
        (block.small_print if note.is_about_rows else block.news).append(note.text)
    for note in view.receipts:
        blocks[note.player].small_print.append(Joined(": ", _("Read"), note.text))
    return blocks


def _link_to(places: Sequence[Place | None]) -> list[Line]:
    """Return a link to the first of these cells that is in the shared book, if any is."""
    here = [place for place in places if place and place.cell and not place.owner]
    return [link(_("Go to {cell}", cell=str(place)), place) for place in here[:1]]


def _game(card: Card, view: View) -> Showable:
    what = card.lines[0] if card.is_bye else show(card.title).replace("\n", ": ")
    return Joined(": ", Joined(" ", view.round_word, card.round), what)
