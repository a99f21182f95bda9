"""Parsing the tabs that nothing can be played without: Setup, Players and Hexes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from rules.editions import LATEST, Edition
from rules.slots import Answer, Fact, Slot
from sheets_sync.base.problems import Problem, SyncError
from sheets_sync.base.text import key, nearest, shorten
from sheets_sync.books.book import is_figure
from sheets_sync.forms import common, words
from sheets_sync.forms.context import NO_CONTEXT, Names, labels_a_total
from sheets_sync.forms.form import Setting, SettingEntry
from sheets_sync.forms.kinds import Unreadable, did_you_mean
from sheets_sync.forms.parsed_input import ROWS_DISAGREE, ParsedInput
from sheets_sync.forms.reader import FormReader
from sheets_sync.forms.rows import TabRows, TypedRow
from sheets_sync.locale import Joined, _


def unusable(problems: Sequence[Problem]) -> SyncError:
    message = _("Nothing was synced, since the campaign's set-up can't be read. Mend these cells:")
    return SyncError("bad-setup", message, problems)


def rows_of(setting: Setting[Fact], rows: Iterable[TypedRow]) -> Iterator[TypedRow]:
    return (row for row in rows if words.spells(str(row.cells.get("setting", "")), setting.word))


def read_settings(
    rows: Iterable[TypedRow],
    settings: Iterable[Setting[Fact]],
    in_force: Mapping[Slot, Answer],
    parsed: ParsedInput,
    edition: Edition = LATEST,
) -> list[Problem]:
    """Parse the settings into `parsed`. One that can't be read stays as it is `in_force` (W6).

    Return the problems that stop not even a first sync: with a setting that the rules don't read,
    and with rows that are like no setting, which may be somebody's notes.
    """
    known = [common.RULES, common.FORMAT, *settings]
    spelt = {spelling: setting for setting in known for spelling in setting.word.spellings}
    by_name = {key(spelling): setting for spelling, setting in spelt.items()}
    mild: list[Problem] = []
    kept: set[Slot] = set()
    filled: dict[Slot, SettingEntry] = {}  # the first value of each, to which a blank row gives way
    for row in rows:
        name, problem = str(row.cells.get("setting", "")), None
        if setting := by_name.get(key(name)):
            value = _value_in(row, setting, in_force.get(setting.slot, ()), parsed)
            if isinstance(value, Problem):
                problem = value
            elif setting not in (common.RULES, common.FORMAT):
                entry = SettingEntry(setting.default_in(edition) if value is None else value)
                if setting.slot not in filled:
                    parsed.sources[setting.slot] = {entry: row.source}
                    parsed.answers[setting.slot] = (entry,)
                if value is not None and filled.setdefault(setting.slot, entry) != entry:
                    message = ROWS_DISAGREE.fill(other=parsed.place(setting.slot, "value"))
                    problem = Problem("rows-disagree", message, row.source.place("value"))
        elif "value" in row.cells:
            setting, problem = spelt.get(nearest(name, spelt) or ""), _unknown(name, spelt, row)
        if problem and setting:
            kept.add(setting.slot)
        if problem:
            (parsed.problems if setting and setting.is_played else mild).append(problem)
    parsed.bad_rows.slots |= kept
    for slot in kept:
        parsed.answers.pop(slot, None)
        if slot in in_force:
            parsed.answers[slot] = in_force[slot]
    return mild


def read_setup_tab(reader: FormReader, tabs: Sequence[TabRows], playing: Names) -> None:
    """Parse Players or Hexes, where what would be a notice elsewhere may be a problem.

    `playing` is empty before the start, when a player above the headings would be left out unseen.
    """
    if reader.form.tab is words.PLAYERS:
        tabs = [_without_totals(tab, playing) for tab in tabs]
    earlier = len(reader.parsed.notices)
    reader.read(tabs)
    serious = ["unfinished-row"] if playing.playing else ["unfinished-row", "title-or-player"]
    notices = reader.parsed.notices
    reader.parsed.problems += (it for it in notices[earlier:] if it.code in serious)
    notices[earlier:] = (it for it in notices[earlier:] if it.code not in serious)


def _unknown(name: str, known: Iterable[str], row: TypedRow) -> Problem:
    hint = did_you_mean(name, known) or _("Correct the name, or move the note out of this table.")
    message = Joined(" ", _("no setting is called '{typed}'.", typed=shorten(name)), hint)
    return Problem("unknown-setting", message, row.source.place("setting"))


def _value_in(
    row: TypedRow, setting: Setting[Fact], old: Answer, parsed: ParsedInput
) -> Fact | Problem:
    place = row.source.place("value")
    try:
        value = setting.kind.read(row.cells.get("value"), NO_CONTEXT)
    except Unreadable as error:
        problem, value = error.at(place), old[0][0] if old else ""
        is_in_force = value and key(str(value)) == key(str(row.cells["value"]))
        if not (is_in_force and error.code == "unknown-zone"):
            return problem
        parsed.notices.append(problem)  # an earlier release took this zone, so it stays in force
    if setting is common.FORMAT and isinstance(value, int) and value > common.FORMAT.default:
        message = _("this book is for a newer sheets-sync. Upgrade the tool.")
        return Problem("newer-format", message, place)
    return value


def _without_totals(tab: TabRows, playing: Names) -> TabRows:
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
        Problem("total-row", message.fill(typed=shorten(names[row])), source.place("name"))
        for row, source in totals.items()
    )
    rows = [row for row in tab.rows if row.source.row not in totals]
    return tab._replace(rows=rows, notices=[*tab.notices, *notices])
