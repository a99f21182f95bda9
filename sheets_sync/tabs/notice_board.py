"""The two tabs that tell people what to do: the league's To do, and a player's Briefing."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from rules.transcript import Status
from sheets_sync.base.problems import Place, Problem, capped, condensed
from sheets_sync.base.text import fold
from sheets_sync.campaign.views.view import Disputed, QuestionView, View, by_step
from sheets_sync.forms import words
from sheets_sync.games.position import Card, Stage
from sheets_sync.layout import styles
from sheets_sync.layout.page import Page, Style, pieces
from sheets_sync.layout.styles import ALERT, ASIDE, LINK, NOTE, SECTION, STRONG, TEXT
from sheets_sync.locale import Joined, Showable, Word, Wording, _, show
from sheets_sync.locale.moments import moment
from sheets_sync.tabs.stamps import snapshot_mark

CHANGES = _("Changes that wait for the GM. Until then, the old answer counts.")
Item = tuple[Showable, Showable]  # a label and a text; without a label, the text takes both columns
AWAITED = STRONG._replace(fill=styles.GOLD, colour=styles.ON_GOLD)
WRONG = TEXT._replace(fill=styles.BAD, colour=styles.ON_BAD)
DONE = STRONG._replace(fill=styles.GOOD, colour=styles.ON_GOOD)
RECENT_CARDS = 8
ANSWER_IS_IN = _("{step}: your answer is in, and you can still change it.")


class Line(NamedTuple):
    """One row of a player's block."""

    text: Showable
    style: Style = TEXT
    leads_to: Place | None = None  # the cell of this book that a tap on it opens


class NoticeBoard:
    """Builds a tab in two columns that fit a phone. A section with no items is left out."""

    def __init__(self, tab: Word, heading: Showable, labels: Iterable[Showable]) -> None:
        width = styles.fitted([heading, *labels], STRONG, 8)
        self._room = styles.room_beside([width])
        self.page = styles.table(tab, [(heading, width, TEXT), (_("What to do"), self._room, TEXT)])

    def add(self, title: Wording, items: Sequence[Item], style: Style = SECTION) -> None:
        if items:
            self.page.add_note(title, style)
        for who, what in items:
            if who is None:
                self.page.add_note(what, TEXT)
            else:
                for piece in pieces(show(what), self._room):
                    self.page.add([who, piece], [STRONG, TEXT])

    def add_block(self, who: Showable, lines: Iterable[Line], name_style: Style) -> None:
        """Add lines beside one name, whose colour runs down the block. A rule ends it."""
        rows = [(part, it) for it in lines for part in pieces(show(it.text), self._room) if part]
        for n, (text, line) in enumerate(rows, start=1):
            rule = TEXT.underline if n == len(rows) else None
            ruled = [style._replace(underline=rule) for style in (name_style, line.style)]
            self.page.add([who if n == 1 else None, text], ruled)
            if line.leads_to:
                self.page.links[len(self.page.rows), 2] = line.leads_to

    def add_link(self, text: Wording, place: Place) -> None:
        """Add a line that leads to a cell of this book when it is tapped."""
        self.page.add_note(_link(text, place).text, LINK)
        self.page.links[len(self.page.rows), 1] = place

    def add_title(self, view: View) -> None:
        self.page.add_note(view.name, styles.TITLE)
        self.page.add_note(Joined("\n", view.progress, view.deadline), styles.SUBTITLE)

    def add_notes(self, title: Wording, notes: Iterable[Showable], style: Style = SECTION) -> None:
        self.add(title, [(None, note) for note in notes], style)

    def add_how(self, questions: Iterable[QuestionView]) -> None:
        lines = dict.fromkeys(show(line) for asked in questions for line in asked.how)
        self.add_notes(_("How to type it"), lines)

    def add_changes(self, view: View) -> None:
        changes, more = capped(view.changes)
        listed: list[Item] = [(change.id, change) for change in changes]
        self.add(CHANGES, [*listed, *((None, line) for line in more)], ALERT)


def _link(text: Showable, place: Place) -> Line:
    return Line(Joined(" ", "→", text), LINK, place)


def _task_of(asked: QuestionView) -> Wording:
    """Return what a player is asked for, and by when."""
    postponed = _("Postponed, and holding nobody up") if asked.is_postponed else None
    line = _("Late! It was due {moment}.") if asked.is_overdue else _("Due {moment}.")
    due = line.fill({"moment": moment(asked.due)}) if asked.due else None
    return Joined("\n", postponed, asked.task, due)


def _nothing_to_do(view: View, player: str | None, usual: Wording) -> Wording:
    """Return why the player is not in play, or else the `usual` words."""
    standings = view.position.standings.players
    reason = next((it.remark for it in standings if it.player == player), None)
    return _("Nothing: you are not in play ({reason}).", reason=reason) if reason else usual


def undisputed(view: View) -> list[Problem]:
    """Return the problems that no dispute shows."""
    shown = {(dispute.problem.code, dispute.problem.place) for dispute in view.disputes}
    return [problem for problem in view.problems if (problem.code, problem.place) not in shown]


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
        opening = Joined(": ", view.name, _("we are waiting for"))
        lines = (Joined(": ", what, names) for what, names in by_step(view.awaited).items())
        reminder = Joined("\n", opening, *lines, view.deadline)
        board.add_notes(_("A reminder to paste into the league's chat"), [reminder])
    return board.page


def add_last_change(page: Page, view: View, time: str, snapshot_number: int | None) -> None:
    note = _("Last change: {time}. What you type shows here after the GM's next sync.", time=time)
    # Only the day is shown, or every sync would be a write.
    synced = _("Last synced: {day}.", day=str(view.now.date())) if view.has_clock else None
    page.add_gap()
    page.add_note(Joined(" ", synced, note, snapshot_mark(snapshot_number)), NOTE)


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
            yield Line(Joined("\n", _task_of(asked), asked.elsewhere))
            if not asked.elsewhere:
                yield Line(Joined("\n", *asked.advice), ASIDE)
                if asked.hint and asked.hint.place:
                    yield _link(str(asked.hint), asked.hint.place)
        for dispute in self.disputes:
            versions = (Joined(": ", it.player, it.text) for it in dispute.versions)
            title = Joined(": ", words.DISPUTE, dispute.title)
            yield Line(Joined("\n", title, *versions, dispute.problem, dispute.outlook), WRONG)
            yield from _link_to([it.place for it in dispute.versions if it.player == player])
        busy = {asked.question.slot.round for asked in self.awaited}
        games = [_game(card, view) for card in self.games if card.round not in busy]
        if not (self.awaited or self.problems or view.position.finished):
            games.insert(0, _nothing_to_do(view, player, _("Nothing to do for now.")))
        yield Line(Joined("\n", *games))
        yield Line(Joined("\n", *dict.fromkeys(map(show, [*self.news, *condensed(self.notices)]))))
        yield Line(Joined("\n", *dict.fromkeys(map(show, self.small_print))), ASIDE)


def _game(card: Card, view: View) -> Showable:
    what = card.lines[0] if len(card.players) == 1 else show(card.title).replace("\n", ": ")
    return Joined(": ", Joined(" ", view.round_word, card.round), what)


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
        is_bye = len(card.players) == 1 and card.round >= view.position.present_round
        for player in card.players if is_bye or card.stage is not Stage.OVER else ():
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
    return [_link(_("Go to {cell}", cell=str(place)), place) for place in here[:1]]


def briefing_page(view: View, snapshot_number: int) -> Page:
    standings = view.position.standings
    names = (standing.player for standing in standings.players)
    board = NoticeBoard(words.BRIEFING, view.player, names)
    board.add_title(view)
    problems = undisputed(view)
    board.add_notes(_("Problems"), condensed(_for_his_book(it, view) for it in problems), ALERT)
    for place in [it.place for it in problems if it.place and it.place.owner == view.player][:1]:
        board.add_link(_("Go to {cell}", cell=str(_from_his_book(place, view))), place)
    for dispute in view.disputes:
        his = (version.place for version in dispute.versions if version.player == view.player)
        cure = _("If yours is wrong, correct it: {cell}.")
        cells = (str(_from_his_book(it, view)) for it in his if it and it.owner)
        advice = Joined("\n", *(cure.fill({"cell": cell}) for cell in cells), dispute.outlook)
        versions: list[Item] = [(version.player, version.text) for version in dispute.versions]
        board.add(Joined(": ", words.DISPUTE, dispute.title), [*versions, (None, advice)], ALERT)
    board.add_notes(_("News from the scouts"), condensed(view.intelligence))
    _add_tasks(board, view)
    board.add_notes(_("News"), [note.text for note in view.news])
    board.add_notes(_("Rows that were read"), [note.text for note in view.receipts])
    board.add_changes(view)
    board.add_notes(_("Notices"), condensed(_for_his_book(it, view) for it in view.notices))
    if (atlas := view.position.atlas) and view.player:
        for text, style in atlas.around(view.player):
            board.page.add_note(text, style)
    table = [(f"{it.place}. {it.player}", standings.summary(it)) for it in standings.players]
    board.add(words.STANDINGS, table)
    board.add_how(asked for asked in view.questions if asked.status is not Status.ANSWERED)
    cards = [it for it in view.position.cards if view.player in it.players or not it.players]
    stories = [
        Joined("\n", Joined(" · ", Joined(" ", view.round_word, it.round), it.title), *it.lines)
        for it in reversed(cards[-RECENT_CARDS:])
    ]
    board.add_notes(_("The story so far, newest first"), stories)
    board.page.add_gap()
    when = _("What you type shows here after the GM's next sync.")
    board.page.add_note(Joined(" ", when, snapshot_mark(snapshot_number)), NOTE)
    return board.page


def retired_briefing_page(owner: str | None) -> Page:
    """Return the Briefing that is left in an order book which is no longer read."""
    page = NoticeBoard(words.BRIEFING, owner, []).page
    page.add_note(_("This order book is no longer read. Ask the GM where to type."), ALERT)
    return page


def _add_tasks(board: NoticeBoard, view: View) -> None:
    page = board.page
    page.add_note(_("You are asked for"), SECTION)
    length = len(page.rows)
    for asked in view.questions:
        if asked.status is Status.AWAITED:
            page.add_note(_task_of(asked), TEXT)
            if asked.hint and asked.hint.place:
                board.add_link(str(_for_his_book(asked.hint, view)), asked.hint.place)
        # Until an answer is revealed, he may think again.
        if asked.status is not Status.OPTIONAL and asked.advice:
            if asked.status is Status.ANSWERED:
                page.add_note(ANSWER_IS_IN.fill({"step": asked.step}), TEXT)
            page.add_note(Joined("\n", *asked.advice), TEXT)
    if len(page.rows) == length:
        others = list(dict.fromkeys(show(asked.who) for asked in view.awaited))
        usual = _("Nothing for now. Awaited: {players}.", players=others)
        page.add_note(_nothing_to_do(view, view.player, usual if others else _("Nothing.")), TEXT)
    ahead = [it.advice for it in view.questions if it.question.is_ahead and it.advice]
    title = _("You can do this now too, and spare everybody a wait")
    board.add_notes(title, [Joined("\n", *lines) for lines in ahead])


def _for_his_book(problem: Problem, view: View) -> Problem:
    return problem._replace(place=problem.place and _from_his_book(problem.place, view))


def _from_his_book(place: Place, view: View) -> Place:
    """Name a cell for his order book, whose tabs have the same names as the shared book's."""
    if place.owner == view.player:
        return place._replace(owner=None)
    if place.owner:
        return place
    return place._replace(title=show(Joined(", ", _("Shared book"), place.title)))
