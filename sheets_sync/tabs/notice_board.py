"""The layout that To do and a Briefing share: sections, in two columns that fit a phone."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sheets_sync.base.problems import Place, Problem, capped
from sheets_sync.campaign.views.view import Disputed, QuestionView, View
from sheets_sync.layout import styles
from sheets_sync.layout.page import Link, Style, pieces
from sheets_sync.layout.styles import ALERT, LINK, SECTION, STRONG, TEXT
from sheets_sync.locale import Joined, Showable, Word, Wording, _, show
from sheets_sync.locale.moments import moment

CHANGES = _("Changes that wait for the GM. Until then, the old answer counts.")
Item = tuple[Showable, Showable]  # a label and a text; without a label, the text takes both columns


class Line(NamedTuple):
    """One row of a player's block."""

    text: Showable
    style: Style = TEXT
    leads_to: Place | None = None  # the cell of this book that a tap on it opens


class NoticeBoard:
    """Builds such a tab, section by section. A section with no items is left out."""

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
            self._link(2, line.leads_to)

    def add_link(self, text: Wording, place: Place) -> None:
        """Add a line that leads to a cell of this book when it is tapped."""
        self.page.add_note(link(text, place).text, LINK)
        self._link(1, place)

    def add_title(self, view: View) -> None:
        self.page.add_note(view.name, styles.TITLE)
        self.page.add_note(Joined("\n", view.progress, view.deadline), styles.SUBTITLE)

    def add_notes(self, title: Wording, notes: Iterable[Showable], style: Style = SECTION) -> None:
        self.add(title, [(None, note) for note in notes], style)

    def add_dispute(self, dispute: Disputed, *lines: Showable) -> None:
        versions: list[Item] = [(version.player, version.text) for version in dispute.versions]
        self.add(dispute.heading, [*versions, (None, Joined("\n", *lines, dispute.outlook))], ALERT)

    def add_how(self, questions: Iterable[QuestionView]) -> None:
        lines = dict.fromkeys(show(line) for asked in questions for line in asked.how)
        self.add_notes(_("How to type it"), lines)

    def add_changes(self, view: View) -> None:
        changes, more = capped(view.changes)
        listed: list[Item] = [(change.id, change) for change in changes]
        self.add(CHANGES, [*listed, *((None, line) for line in more)], ALERT)

    def _link(self, column: int, place: Place | None) -> None:
        if place:
            self.page.links[len(self.page.rows), column] = Link(place.title, place.cell or "A1")


def link(text: Showable, place: Place) -> Line:
    return Line(Joined(" ", "→", text), LINK, place)


def task_of(asked: QuestionView) -> Wording:
    """Return what a player is asked for, and by when."""
    postponed = _("Postponed, and holding nobody up") if asked.is_postponed else None
    line = _("Late! It was due {moment}.") if asked.is_overdue else _("Due {moment}.")
    due = line.fill(moment=moment(asked.due)) if asked.due else None
    return Joined("\n", postponed, asked.task, due)


def nothing_to_do(view: View, player: str | None, usual: Wording) -> Wording:
    """Return why the player is not in play, or else the `usual` words."""
    standings = view.position.standings.players
    reason = next((it.remark for it in standings if it.player == player), None)
    return _("Nothing: you are not in play ({reason}).", reason=reason) if reason else usual


def undisputed(view: View) -> list[Problem]:
    """Return the problems that no dispute shows."""
    shown = {(dispute.problem.code, dispute.problem.place) for dispute in view.disputes}
    return [problem for problem in view.problems if (problem.code, problem.place) not in shown]
