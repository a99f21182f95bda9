"""Finding forms' tabs in a book, and taking their rows."""

from collections.abc import Iterable, Sequence

from sheets_sync.base import limits
from sheets_sync.base.problems import Place, Problem
from sheets_sync.base.text import nearest
from sheets_sync.books.book import Tabs
from sheets_sync.forms import words
from sheets_sync.forms.form import Form
from sheets_sync.forms.rows import BookRows, TabRows
from sheets_sync.forms.words import titles_of
from sheets_sync.intake.table import read_table
from sheets_sync.locale import Word, _


def book_rows(book: Tabs, forms: Sequence[Form], *, is_order_book: bool = False) -> BookRows:
    tabs = {form: tab_rows(book, form, is_order_book=is_order_book) for form in forms}
    ours = [*words.WRITTEN_TABS, *(form.tab for form in forms)]
    known = {title for tab in ours for title in titles_of(tab, book.titles)}
    unknown = [title for title in book.titles if title not in known]
    typos = {form: misspelt_tab(form.tab, unknown) for form in forms if not tabs[form]}
    return BookRows(tabs, {form: typo for form, typo in typos.items() if typo})


def tab_rows(book: Tabs, form: Form, *, is_order_book: bool = False) -> list[TabRows]:
    grids = (book.grid(title, limits.ROWS) for title in titles_of(form.tab, book.titles))
    return [read_table(form, grid, is_order_book) for grid in grids]


def misspelt_tab(tab: Word, titles: Iterable[str]) -> Problem | None:
    """Return a problem for the first of these titles that is a near miss of the tab's."""
    for title in titles:
        if close := nearest(title, tab.spellings, 0.75):
            message = _("this tab is not read. If you meant {name}, rename it.", name=close)
            return Problem("misspelt-tab", message, Place(tab, title))
    return None
