"""Finding a form's headings on its tab, wherever people have put them.

A column from a later edition may be the members' own. So it has no say in where the table is or
which rows belong to it, and trouble with it holds up the tab only in a campaign that uses it.

A heading is known, a near miss, or the members' own. While a column of ours is absent, a filled one
that may be it holds up its tab, so that nobody is closed over its cells. No cell is quoted, since
it may be a secret order.
"""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence

from rules.editions import Edition
from sheets_sync.base.problems import Place, Problem
from sheets_sync.base.text import any_of, fold, key, nearest, shorten, words_in
from sheets_sync.books.book import DateText, Grid, Value, cell_name, is_blank, is_broken, is_figure
from sheets_sync.forms.form import Column, Form
from sheets_sync.forms.rows import NO_COLUMN, TypedRow
from sheets_sync.locale import _

USUAL_DEPTH = 50  # filled rows; the search goes on below them only for want of a needed heading
_EXPLANATION = re.compile(r"\(.*\)|(?:full )?name|imie(?: i nazwisko)?|nazwisko")
_REPEATED = _("the heading {heading} is also in {other}. Rename or delete one of the two.")
_REPEATED_LATER = _(
    "this column is not read, since the heading {heading} is also in {other}. Rename or delete one "
    "of the two."
)
_NEAR_MISS = _(
    "the heading '{typed}' is not known. If you meant {name}, correct it; if not, give it a "
    "more different name."
)
_NO_HEADING = _(
    "this column is filled, but its heading is blank or can't be read. If it is {names:or}, type "
    "that heading here; if it is your own, give it any other heading."
)
_OTHER_HEADING = _(
    "this column is filled, but its heading is not known, so the tab is not read. If it is "
    "{names:or}, type that heading here; if it is your own, put that heading over an empty column."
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
        self._unknown: dict[int, str] = {}  # the other headings, by column number
        self.later = {column.key for column in form.columns if column.since > Edition.FIRST}
        self._spelt = {key(s): column for column in form.columns for s in column.word.spellings}
        self._expected = [c for c in form.columns if not (is_order_book and c.key == "player")]
        self._taken: set[int] = set()  # the columns that have one of our headings, even repeated
        self.row = self.top = self.bottom = self._likeliest_row()
        self._take_row()
        self._take_second_line()

    def are_repeated_in(self, cells: Mapping[str, Value]) -> bool:
        return all(
            (column := self._spelt.get(key(str(value)))) and column.key == field
            for field, value in cells.items()
        )

    def report_unread_columns(self, rows: Sequence[TypedRow]) -> None:
        """Report the absent columns, and the other columns of these rows that may be them."""
        if not (absent := [column for column in self._expected if column.key not in self.numbers]):
            return
        filled: dict[int, set[Value]] = {}
        for row in rows:
            for n, value in self.grid.rows[row.source.row].items():
                if n not in self._taken and not is_blank(value):
                    filled.setdefault(n, set()).add(value)
        headed = self._taken | self._unknown.keys()
        named: list[Column] = []
        for n in sorted({*filled, *self._unknown}):
            heading, values = self._unknown.get(n, ""), filled.get(n, ())
            is_gap = not heading and min(headed) < n < max(headed)
            meant = [it for it in absent if values and _may_be(it, values, bool(heading), is_gap)]
            code, message = "missing-heading", _OTHER_HEADING if heading else _NO_HEADING
            message = message.fill(names=[it.word for it in meant or absent])
            if column := _near_miss(heading, absent) if heading else None:
                meant, code = [column] if values or column.needed else [], "misspelt-heading"
                message = _NEAR_MISS.fill(typed=shorten(heading), name=column.word)
            problem = Problem(code, message, self.place(n))
            if column or not heading:
                self.notices.append(problem)
            self._hold_up(problem, meant)
            named += meant
        for column in absent:
            if column.needed and column not in named:
                message = NO_COLUMN.fill(name=column.word)
                self._hold_up(Problem("missing-heading", message, self.place(1)), [column])

    def place(self, column: int) -> Place:
        return Place(self.form.tab, self.grid.title, cell_name(self.row, column))

    def _hold_up(self, problem: Problem, columns: Iterable[Column]) -> None:
        """Keep the tab from being read, if the campaign is played with any of these columns."""
        played = {column.key for column in columns if not column.is_remark}
        if played - self.later:
            self.problems.append(problem)
        else:
            self.problems_if_used |= dict.fromkeys(played, problem)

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
                self._unknown[n] = text
                continue
            self._taken.add(n)
            if (first := self.numbers.setdefault(column.key, n)) != n:
                is_later = column.key in self.later
                message = _REPEATED_LATER if is_later else _REPEATED
                said = message.fill(heading=column.word, other=cell_name(self.row, first))
                reports = self.notices if is_later else self.problems
                reports.append(Problem("repeated-heading", said, self.place(n)))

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
        for n in sorted({*above, *below} - self._taken):
            own = self._unknown.get(n, "")
            if n in below and self._take_if_absent(own + below[n], n):
                self.bottom = self.row + 1
            elif n in above and self._take_if_absent(above[n] + own, n):
                self.top = self.row - 1

    def _take_if_absent(self, heading: str, n: int) -> bool:
        column = self._spelt.get(key(heading))
        if column is None or column.key in self.numbers:
            return False
        self.numbers[column.key] = n
        self._taken.add(n)
        self._unknown.pop(n, None)
        return True


def _near_miss(heading: str, columns: Sequence[Column]) -> Column | None:
    """Return the column whose heading this is, but for a typo or some added words."""
    spelt = {fold(it): column for column in columns for it in column.word.spellings}
    typed = heading.partition("(")[0]
    close = nearest(typed, (it for it in spelt if len(it) > 4), 0.82)
    # Word by word too, or "Opponent's score" would be a typo for "Opponent's order".
    if close and all(nearest(word, [close, *words_in(close)]) for word in words_in(typed)):
        return spelt[close]
    within = re.search(any_of(spelt), fold(heading))
    return spelt[within[0]] if within else None


def _may_be(column: Column, values: Collection[Value], has_heading: bool, is_gap: bool) -> bool:
    """Return whether these cells may be the absent column's, though no heading says so.

    `is_gap` means that they have no heading, and stand between columns that have one.
    """
    if column.kind.is_number:
        has_numbers = any(is_figure(it) and not isinstance(it, DateText) for it in values)
        return has_numbers and (column.is_usual or not has_heading)
    return column.is_usual or is_gap or 2 * sum(map(column.kind.recognises, values)) >= len(values)
