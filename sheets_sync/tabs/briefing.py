"""A Briefing: all that one player needs, in his order book."""

from rules.transcript import Status
from sheets_sync.base.problems import Place, Problem, condensed
from sheets_sync.campaign.views.view import View
from sheets_sync.forms import words
from sheets_sync.games.position import Card
from sheets_sync.layout.page import Page
from sheets_sync.layout.styles import ALERT, NOTE, SECTION, TEXT
from sheets_sync.locale import Joined, Wording, _, show
from sheets_sync.tabs.notice_board import NoticeBoard, nothing_to_do, task_of, undisputed
from sheets_sync.tabs.stamps import snapshot_mark

RECENT_CARDS = 8
ANSWER_IS_IN = _("{step}: your answer is in, and you can still change it.")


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
        board.add_dispute(dispute, *(cure.fill(cell=cell) for cell in cells))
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
    stories = [_story(card, view) for card in reversed(cards[-RECENT_CARDS:])]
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


def _story(card: Card, view: View) -> Wording:
    title = Joined(" · ", Joined(" ", view.round_word, card.round), card.title)
    return Joined("\n", title, *card.lines)


def _add_tasks(board: NoticeBoard, view: View) -> None:
    page = board.page
    page.add_note(_("You are asked for"), SECTION)
    length = len(page.rows)
    for asked in view.questions:
        if asked.status is Status.AWAITED:
            page.add_note(task_of(asked), TEXT)
            if asked.hint and asked.hint.place:
                board.add_link(str(_for_his_book(asked.hint, view)), asked.hint.place)
        # Until an answer is revealed, he may think again.
        if asked.status is not Status.OPTIONAL and asked.advice:
            if asked.status is Status.ANSWERED:
                page.add_note(ANSWER_IS_IN.fill(step=asked.step), TEXT)
            page.add_note(Joined("\n", *asked.advice), TEXT)
    if len(page.rows) == length:
        others = list(dict.fromkeys(show(asked.who) for asked in view.awaited))
        usual = _("Nothing for now. Awaited: {players}.", players=others)
        page.add_note(nothing_to_do(view, view.player, usual if others else _("Nothing.")), TEXT)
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
