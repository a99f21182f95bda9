"""Finding a form's headings on its tab, wherever people have put them.

A column from a later edition may be the members' own. So it has no say in where the table is or
which rows belong to it, and trouble with it holds up the tab only in a campaign that uses it.
"""

import re
from collections.abc import Iterable, Mapping

from rules.editions import Edition
from sheets_sync.base.problems import Place, Problem
from sheets_sync.base.text import fold, key
from sheets_sync.books.book import Grid, Value, cell_name
from sheets_sync.forms.form import Column, Form
from sheets_sync.forms.kinds import is_blank, is_broken
from sheets_sync.locale import Showable, _

USUAL_DEPTH = 50  # filled rows; the search goes on below them only for want of a needed heading
_EXPLANATION = re.compile(r"\(.*\)|(?:full )?name|imie(?: i nazwisko)?|nazwisko")
_REPEATED = _("the heading {heading} is also in {other}. Rename or delete one of the two.")
_REPEATED_LATER = _(
    "this column is not read, since the heading {heading} is also in {other}. Rename or delete one "
    "of the two."
)


class Headings:
    """The headings of one tab, and what is wrong with them.

    They fill the rows from `top` to `bottom`: one, or two. Most of them are in `row`.
    """

    def __init__(self, form: Form, grid: Grid, is_order_book: bool) -> None:
        self.form, self.grid = form, grid
        self.problems: list[Problem] = []
        self.problems_if_used: dict[str, Problem] = {}
        self.notices: list[Problem] = []
        self.numbers: dict[str, int] = {}  # the number of each column that was found, by its key
        self.unknown: dict[int, str] = {}  # the other headings, by column number
        self.later = {column.key for column in form.columns if column.since > Edition.FIRST}
        self._spelt = {key(s): column for column in form.columns for s in column.word.spellings}
        self._expected = [c for c in form.columns if not (is_order_book and c.key == "player")]
        self._repeated: set[int] = set()
        self.row = self.top = self.bottom = self._likeliest_row()
        self._take_row()
        self._take_second_line()

    @property
    def absent(self) -> list[Column]:
        return [column for column in self._expected if column.key not in self.numbers]

    @property
    def taken(self) -> set[int]:
        """The numbers of the columns that have one of our headings."""
        return {*self.numbers.values(), *self._repeated}

    def are_repeated_in(self, cells: Mapping[str, Value]) -> bool:
        return all(
            (column := self._spelt.get(key(str(value)))) and column.key == field
            for field, value in cells.items()
        )

    def hold_up(self, problem: Problem, columns: Iterable[Column]) -> None:
        """Keep the tab from being read, if the campaign is played with any of these columns."""
        played = {column.key for column in columns if not column.is_remark}
        if played - self.later:
            self.problems.append(problem)
        else:
            self.problems_if_used |= dict.fromkeys(played, problem)

    def place(self, column: int) -> Place:
        return Place(self.form.tab, self.grid.title, cell_name(self.row, column))

    def _likeliest_row(self) -> int:
        needed = {column.key for column in self._expected if column.needed}
        most = len(self.form.columns) - len(self.later)
        best = next(iter(self.grid.rows), 0)
        found: set[str] = set()
        for depth, (number, row) in enumerate(self.grid.rows.items()):
            if len(found) == most or (depth >= USUAL_DEPTH and needed <= found):
                break
            texts = (key(value) for value in row.values() if isinstance(value, str))
            named = {self._spelt[text].key for text in texts if text in self._spelt} - self.later
            if len(named) > len(found):
                best, found = number, named
        return best

    def _texts(self, row: int) -> dict[int, str]:
        cells = self.grid.rows.get(row, {})
        return {n: str(value) for n, value in cells.items() if not is_blank(value)}

    def _take_row(self) -> None:
        above, below = self._texts(self.row - 1), self._texts(self.row + 1)
        for n, text in self._texts(self.row).items():
            if is_broken(self.grid.rows[self.row][n]):
                continue
            column = self._spelt.get(key(text))
            # "Units lost" may be the second line of "Opponent's units lost".
            joined = above.get(n, "") + text, text + below.get(n, "")
            if not column or any(self._spelt.get(key(it), column) is not column for it in joined):
                self.unknown[n] = text
            elif self.numbers.setdefault(column.key, n) != n:
                self._report_repeated(column, n)

    def _report_repeated(self, column: Column, n: int) -> None:
        self._repeated.add(n)
        other = cell_name(self.row, self.numbers[column.key])
        facts: dict[str, Showable] = {"heading": column.word, "other": other}
        is_later = column.key in self.later
        message = (_REPEATED_LATER if is_later else _REPEATED).fill(facts)
        reports = self.notices if is_later else self.problems
        reports.append(Problem("repeated-heading", message, self.place(n)))

    def _take_second_line(self) -> None:
        """Take the headings that stand in the row above or below, or are split between two rows."""
        above, first, below = map(self._texts, (self.row - 1, self.row, self.row + 1))
        ours = {field: below[n] for field, n in self.numbers.items() if n in below}
        continued = {
            field
            for field, text in ours.items()
            if _EXPLANATION.fullmatch(fold(text))
            or (key(text) and self.are_repeated_in({field: first[self.numbers[field]] + text}))
        }
        others = {f: text for f, text in ours.items() if f not in continued | self.later}
        if not self.are_repeated_in(others):
            below = {}  # it is the first row of the table
        elif continued:
            self.bottom = self.row + 1
        for n in sorted({*above, *below} - self.taken):
            own = self.unknown.get(n, "")
            if n in below and self._take_if_absent(own + below[n], n):
                self.bottom = self.row + 1
            elif n in above and self._take_if_absent(above[n] + own, n):
                self.top = self.row - 1

    def _take_if_absent(self, heading: str, n: int) -> bool:
        column = self._spelt.get(key(heading))
        if column is None or column.key in self.numbers:
            return False
        self.numbers[column.key] = n
        self.unknown.pop(n, None)
        return True
