"""A Briefing: all that one player needs, in his order book."""

from collections.abc import Iterator

from rules.transcript import Status
from sheets_sync.base.problems import Place, Problem
from sheets_sync.campaign.views.view import View
from sheets_sync.forms import words
from sheets_sync.games.position import Card
from sheets_sync.layout.page import Page
from sheets_sync.layout.styles import ALERT, NOTE
from sheets_sync.locale import Joined, Wording, _, show
from sheets_sync.tabs.notice_board import Item, NoticeBoard, due_line, undisputed
from sheets_sync.tabs.stamps import snapshot_mark

RECENT_CARDS = 8
ANSWER_IS_IN = _("{step}: your answer is in, and you can still change it.")


def briefing_page(view: View, snapshot_number: int) -> Page:
    standings = view.position.standings
    names = (standing.player for standing in standings.players)
    board = NoticeBoard(words.BRIEFING, view.player, names)
    board.add_title(view)
    board.add_problems(_("Problems"), (_for_his_book(it, view) for it in undisputed(view)), ALERT)
    for dispute in view.disputes:
        his = (version.place for version in dispute.versions if version.player == view.player)
        cure = _("If yours is wrong, correct it: {cell}.")
        board.add_dispute(
            dispute,
            *(cure.fill({"cell": str(_from_his_book(it, view))}) for it in his if it and it.owner),
        )
    board.add_problems(_("News from the scouts"), view.intelligence)
    board.add(_("You are asked for"), [*_tasks(view)] or [_nothing_to_do(view)])
    board.add(_("News"), [(None, note.text) for note in view.news])
    board.add(_("Rows that were read"), [(None, note.text) for note in view.receipts])
    board.add_changes(view)
    board.add_problems(_("Notices"), (_for_his_book(it, view) for it in view.notices))
    board.add_how(asked for asked in view.questions if asked.status is not Status.ANSWERED)
    cards = [it for it in view.position.cards if view.player in it.players or not it.players]
    stories = [(None, _story(card, view)) for card in reversed(cards[-RECENT_CARDS:])]
    board.add(_("The story so far, newest first"), stories)
    board.add(
        words.STANDINGS,
        [(f"{s.place}. {s.player}", standings.summary(s)) for s in standings.players],
    )
    board.page.add_gap()
    board.page.add_note(snapshot_mark(snapshot_number), NOTE)
    return board.page


def retired_briefing_page(owner: str | None) -> Page:
    """Return the Briefing that is left in an order book which is no longer read."""
    page = NoticeBoard(words.BRIEFING, owner, []).page
    page.add_note(_("This order book is no longer read. Ask the GM where to type."), ALERT)
    return page


def _story(card: Card, view: View) -> Wording:
    title = Joined(" · ", Joined(" ", view.round_word, card.round), card.title)
    return Joined("\n", title, *card.lines)


def _tasks(view: View) -> Iterator[Item]:
    for asked in view.questions:
        if asked.status is Status.AWAITED:
            postponed = _("Postponed, and holding nobody up") if asked.is_postponed else None
            hint = asked.hint and _for_his_book(asked.hint, view)
            yield None, Joined("\n", postponed, asked.task, due_line(asked), hint)
        # Until an answer is revealed, he may think again.
        if asked.status is not Status.OPTIONAL and asked.advice:
            if asked.status is Status.ANSWERED:
                yield None, ANSWER_IS_IN.fill({"step": asked.step})
            yield None, Joined("\n", *asked.advice)


def _nothing_to_do(view: View) -> Item:
    (his,) = (it for it in view.position.standings.players if it.player == view.player)
    if his.remark:
        return None, _("Nothing: you are out of the campaign ({reason}).", reason=his.remark)
    if others := list(dict.fromkeys(show(asked.who) for asked in view.awaited)):
        return None, _("Nothing for now. Awaited: {players}.", players=others)
    return None, _("Nothing.")


def _for_his_book(problem: Problem, view: View) -> Problem:
    return problem._replace(place=problem.place and _from_his_book(problem.place, view))


def _from_his_book(place: Place, view: View) -> Place:
    """Name a cell for his order book, whose tabs have the same names as the shared book's."""
    if place.owner == view.player:
        return place._replace(owner=None)
    if place.owner:
        return place
    return place._replace(title=show(Joined(", ", _("Shared book"), place.title)))
