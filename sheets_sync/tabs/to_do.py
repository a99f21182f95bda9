"""The league's To do tab: first who must do what, and then the news and advice."""

from collections.abc import Iterable

from sheets_sync.campaign.views.view import Note, QuestionView, View, by_step
from sheets_sync.forms import words
from sheets_sync.layout.page import Page
from sheets_sync.layout.styles import ALERT, NOTE
from sheets_sync.locale import Joined, Wording, _
from sheets_sync.tabs.notice_board import Item, NoticeBoard, due_line, undisputed
from sheets_sync.tabs.stamps import snapshot_mark


def to_do_page(view: View) -> Page:
    names = (standing.player for standing in view.position.standings.players)
    board = NoticeBoard(words.TO_DO, _("Who"), names)
    board.add_title(view)
    board.add_problems(_("Problems"), undisputed(view), ALERT)
    for dispute in view.disputes:
        board.add_dispute(dispute, dispute.problem)
    board.add(_("Awaited"), [(it.who, _task(it)) for it in view.awaited if not it.is_postponed])
    board.add(
        _("Postponed, and holding nobody up"),
        [(it.who, _task(it)) for it in view.awaited if it.is_postponed],
    )
    board.add_problems(_("News from the scouts"), view.intelligence)
    board.add(_("News"), _by_player(view.news))
    board.add(_("Rows that were read"), _by_player(view.receipts))
    board.add_changes(view)
    board.add_problems(_("Notices"), view.notices)
    here = [question for question in view.awaited if not question.elsewhere]
    for (step, advice), players in _advised_alike(here).items():
        board.add(Joined(" · ", players, step), [(None, advice)])
    board.add_how([*here, *(question for question in view.optional if not question.elsewhere)])
    board.add(_("Awaited longest"), [(None, line) for line in awaited_longest(view)])
    if view.awaited:
        board.add(_("A reminder to paste into the league's chat"), [(None, _reminder(view))])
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


def _task(question: QuestionView) -> Wording:
    return Joined("\n", question.task, due_line(question), question.elsewhere or question.hint)


def _advised_alike(questions: Iterable[QuestionView]) -> dict[tuple[str, str], list[Wording]]:
    """Group the players by their step and advice, which many share, at least in round 1."""
    players: dict[tuple[str, str], list[Wording]] = {}
    for question in questions:
        if advice := str(Joined("\n", *question.advice)):
            players.setdefault((str(question.step), advice), []).append(question.who)
    return players


def _by_player(notes: Iterable[Note]) -> list[Item]:
    lines: dict[str, dict[str, None]] = {}
    for note in notes:
        lines.setdefault(note.player, {})[str(note.text)] = None
    return [(player, Joined("\n", *his)) for player, his in lines.items()]
