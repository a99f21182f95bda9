"""The tabs that people fill, as a new book has them, and Help."""

from collections.abc import Iterable, Sequence
from itertools import takewhile

from rules.slots import Fact
from sheets_sync.base import limits
from sheets_sync.books.book import UnreadableCell
from sheets_sync.forms import common, words
from sheets_sync.forms.context import Context
from sheets_sync.forms.form import KEYS, Cells, Column, Form, Group, Values
from sheets_sync.forms.kinds import PlayerName
from sheets_sync.games import GAMES
from sheets_sync.games.game import Game, Way
from sheets_sync.layout import styles
from sheets_sync.layout.page import Area, MaxLength, OneOf, Page, Style
from sheets_sync.layout.styles import LONGEST_WORD, fitted, on_phone, room_beside, squeezed
from sheets_sync.locale import _

INPUT = Style(middle=True, underline=styles.LINE)
NUMBER_INPUT, TEXT_INPUT = INPUT._replace(align="center"), INPUT._replace(as_text=True)
STEP_NUMBER = styles.NUMBER._replace(bold=True)
LEAST_FOR_A_NAME = 11  # a width; somebody with a longer name may join later
OPEN_ENDED_ROUNDS = 6  # prefilled where a campaign has no last round
WHERE_TO_TYPE = {
    Way.AT_THE_TABLE: _("Everybody can see this book, so give your order at the table, not here."),
    Way.ORDER_BOOKS: _("This book is only for reading. The GM gives you an order book to type in."),
    Way.OPEN: _(
        "If the GM gave you an order book, type only there, and read its {briefing}: everybody can "
        "see what is typed in this book."
    ),
}


class AsTyped(dict[str, Fact]):
    """A row to write back as somebody typed it, whether or not it can be read."""

    def __init__(self, cells: Cells) -> None:
        for column, value in cells.items():
            text = "#N/A" if isinstance(value, UnreadableCell) else str(value)
            self[column] = value if type(value) is int else text


def form_page(form: Form, rows: Sequence[Values], context: Context, without: str = "") -> Page:
    """Return a form's tab with these rows. `without` is the key of a column to leave out."""
    filled = {key for row in rows for key, value in row.items() if value is not None}
    wanted = [*form.columns_under(context.settings), *(c for c in form.columns if c.key in filled)]
    columns = [c for c in dict.fromkeys(wanted) if c.key != without and context.uses(c)]
    column_styles = [NUMBER_INPUT if column.kind.is_number else TEXT_INPUT for column in columns]
    colour = styles.PLAYERS_GREEN if form.by_players else styles.GM_AMBER
    headings = [(c.word, c.width, s) for c, s in zip(columns, column_styles, strict=True)]
    page = styles.table(form.tab, headings, colour)
    page.column_styles = column_styles
    shaded = [style._replace(fill=styles.PAPER) for style in column_styles]
    for row in rows:
        values = [
            value
            if (value := row.get(c.key)) is None or isinstance(row, AsTyped)
            else c.kind.shown(value, context.names)
            for c in columns
        ]
        round = row.get("round")
        page.add(values, shaded if isinstance(round, int) and round % 2 == 0 else column_styles)
    least = [
        fitted((row[n].value for row in page.rows[1:]), INPUT, _least_width(column, context))
        for n, column in enumerate(columns)
    ]
    page.widths = squeezed(page.widths, least)
    if on_phone(page.widths) < len(columns):
        naming = *KEYS, *form.identified_by[:1]
        page.frozen = len(list(takewhile(lambda column: column.key in naming, columns)))
    last = len(page.rows) + limits.SPARE_ROWS
    page.checks = [(Area(2, n, last, n), c.kind.check(context)) for n, c in enumerate(columns, 1)]
    return page


def _least_width(column: Column, context: Context) -> int:
    """Return the least width that breaks no word of the heading, or of what may be typed."""
    least = fitted([column.word], styles.HEADING, 5)
    check = column.kind.check(context)
    if isinstance(column.kind, PlayerName):
        names = context.names.playing.values()
        return fitted(names, INPUT, max(least, LEAST_FOR_A_NAME if names else column.width))
    if isinstance(check, OneOf):
        return fitted(check.choices, INPUT, least)
    return max(least, column.width) if isinstance(check, MaxLength) else least


def prefilled(form: Form, rounds: Iterable[int], players: Iterable[int]) -> list[Values]:
    return [
        {"round": round, "player": player}
        for round in rounds
        for player in players
        for _row in range(form.prefilled_rows)
    ]


def rounds_to_prefill(game: Game, context: Context, first: int = 1, players: int = 1) -> range:
    """Return the rounds that are left, or as many as keep a tab quick to open and to sync."""
    last = context.settings[game.last_round] or first - 1 + OPEN_ENDED_ROUNDS
    rows_a_round = max(players, 1) * max(form.prefilled_rows for form in game.forms)
    return range(first, last + 1)[: limits.PREFILLED_ROWS // rows_a_round]


def setup_page(game: Game, context: Context) -> Page:
    name, value = common.SETUP.columns
    columns: styles.Columns = [
        (name.word, name.width, styles.STRONG),
        (value.word, value.width, INPUT),
        (_("Note"), room_beside([]), INPUT),
    ]
    page = styles.table(words.SETUP, columns, styles.GM_AMBER)
    page.least_height = styles.ROW_HEIGHT
    page.widths = squeezed(page.widths, [LONGEST_WORD, LONGEST_WORD, page.widths[-1]])
    settings = [*filter(context.uses, (common.RULES, common.FORMAT, *game.all_settings.values()))]
    for group in Group:
        # The reader passes over a row that names no setting and has no value.
        page.add([group.value, None, None], [styles.SECTION] * 3)
        for setting in (it for it in settings if it.group is group):
            given = game.name if setting is common.RULES else context.settings[setting]
            shown = None if given is None else setting.kind.shown(given, context.names)
            style = INPUT if setting.kind.is_number else TEXT_INPUT
            page.add([setting.word, shown, setting.note], [styles.STRONG, style, styles.ASIDE])
            check = OneOf(list(GAMES)) if setting is common.RULES else setting.kind.check(context)
            page.checks.append((Area(len(page.rows), 2, len(page.rows), 2), check))
    return page


def help_page(game: Game, way: Way) -> Page:
    columns = [(None, 4, styles.TEXT), (_("How to play"), room_beside([4]), styles.TEXT)]
    page = styles.table(words.HELP, columns, styles.HELP_GREY)
    page.add_note(WHERE_TO_TYPE[way].fill(game.tab_names), styles.ALERT)
    for number, line in enumerate(game.help[way], start=1):
        page.add([number, line.fill(game.tab_names)], [STEP_NUMBER, styles.TEXT])
    page.add_gap()
    page.add_note(_("The colours of the tabs"), styles.SECTION)
    blue = _("Blue: the sync writes these. Keep your own notes to the right of its columns.")
    colours = {styles.GM_AMBER: _("Amber: the GM fills these."), styles.SYNC_BLUE: blue}
    if way is not Way.ORDER_BOOKS:
        colours = {styles.PLAYERS_GREEN: _("Green: players fill these.")} | colours
    for colour, meaning in colours.items():
        page.add([None, meaning], [Style(fill=colour), styles.TEXT])
    page.add_gap()
    for_the_gm = _("For the GM: run sheets-sync sync with the book's file name or link.")
    page.add_note(for_the_gm, styles.NOTE)
    return page
