"""Telling a total row on Players from a player."""

from sheets_sync.base.problems import Problem
from sheets_sync.base.text import shorten
from sheets_sync.forms.names import Names, labels_a_total
from sheets_sync.forms.numbers import is_figure
from sheets_sync.forms.rows import TabRows
from sheets_sync.locale import _


def without_totals(tab: TabRows, playing: Names) -> TabRows:
    """Return the tab with a notice in place of each total row.

    A row like a total is a player's if it has a side or other text, or if he plays already.
    """
    names = {source.row: str(cells.get("name", "")) for source, cells in tab.rows}
    count = str(len(tab.rows) - 1)  # the total of a table with one column is this bare number
    totals = {
        source.row: source
        for source, cells in tab.rows
        if labels_a_total(names[source.row])
        or (names[source.row] == count and source.row == max(names) and len(names) > 2)
        if all(is_figure(value) for column, value in cells.items() if column != "name")
    }
    listed = {playing.number(name) for row, name in names.items() if row not in totals}
    for row in list(totals):
        if (number := playing.number(names[row])) and number not in listed:
            listed.add(number)
            del totals[row]
    message = _(
        "'{typed}' is taken for a total, and not for a player. If it is a player, use another name."
    )
    notices = (
        Problem("total-row", message.fill({"typed": shorten(names[row])}), source.place("name"))
        for row, source in totals.items()
    )
    rows = [row for row in tab.rows if row.source.row not in totals]
    return tab._replace(rows=rows, notices=[*tab.notices, *notices])
