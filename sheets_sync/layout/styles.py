"""The workbook's colours, cell styles and widths, and the plain table that most tabs use."""

from collections.abc import Iterable, Sequence
from itertools import accumulate

from sheets_sync.layout.page import SMALL_PRINT, Page, Style
from sheets_sync.layout.text_size import DIGIT, EDGE, pixels, width_of
from sheets_sync.locale import Showable, Word, show

# A tab's colour says who fills it.
PLAYERS_GREEN, GM_AMBER, SYNC_BLUE, HELP_GREY = "2F5D34", "9A5B13", "1F4E79", "635B4A"
# The cells have the colours of the pages, which report/static/page.css names alike.
PAPER, CARD, SOFT, LINE, ACCENT = "F4EFE2", "FFFDF7", "635B4A", "DCD2B9", "8E2A1E"
GOLD, GOOD, BAD = "F7E6B0", "DCEBD2", "F8DDD6"
ON_GOLD, ON_GOOD, ON_BAD = "5C4300", "24511F", "7D1F14"
BANNER, ON_BANNER, BRASS = "222E28", "F6EED8", "D9B45F"
SERIF = "Georgia"
ROW_HEIGHT = 22  # in points
PHONE = 335  # pixels: a screen of 360, less the row numbers
LONGEST_WORD = 20  # a longer one is broken, or it would push all else off the screen

TEXT = Style(fill=CARD, middle=True, underline=LINE)
NUMBER = TEXT._replace(align="center")
STRONG = TEXT._replace(bold=True)
ASIDE = TEXT._replace(colour=SOFT, size=9)
NOTE = Style(colour=SOFT, size=9)
STAMP = Style(colour="8A8272", size=SMALL_PRINT, middle=True)
TITLE = Style(BANNER, ON_BANNER, SERIF, size=15, bold=True, middle=True)
SUBTITLE = Style(BANNER, BRASS, bold=True, middle=True)
SECTION = Style(PAPER, ACCENT, SERIF, size=11, bold=True, middle=True, underline=BRASS)
ALERT = Style(BAD, ON_BAD, bold=True, middle=True)
LINK = TEXT._replace(colour=ACCENT, bold=True)
HEADING = Style(BANNER, ON_BANNER, size=9, bold=True, middle=True, underline=BRASS)

Columns = Sequence[tuple[Showable, int, Style]]  # each column's heading, least width and style
RoundRow = tuple[int, *tuple[Showable, ...]]


def fitted(texts: Iterable[Showable], style: Style, least: int) -> int:
    """Return a width of at least `least` at which these texts wrap only between words."""
    words = {word for text in texts for word in show(text).split()}
    widths = (width_of(word, style.size, style.bold) for word in words)
    return max(least, min(LONGEST_WORD, max(widths, default=0)))


def on_phone(widths: Iterable[int]) -> int:
    """Return how many of these columns a phone shows whole."""
    return sum(right <= PHONE for right in accumulate(map(pixels, widths)))


def room_beside(widths: Iterable[int]) -> int:
    """Return the width of a column that takes what these columns leave of a phone's screen."""
    return (PHONE - sum(map(pixels, widths)) - EDGE) // DIGIT


def squeezed(wanted: Sequence[int], least: Sequence[int]) -> list[int]:
    """Return the widths narrowed, the widest first, so that a phone shows the most columns."""
    widths, count = list(map(max, wanted, least)), on_phone(least)
    while on_phone(widths) < count:
        widths[max((n for n in range(count) if widths[n] > least[n]), key=widths.__getitem__)] -= 1
    return widths


def heading_widths(columns: Columns) -> list[int]:
    """Return the columns' widths, each widened to fit the longest word of its heading."""
    return [fitted([title], HEADING, width) for title, width, _style in columns]


def table(tab: Word, columns: Columns, colour: str = SYNC_BLUE) -> Page:
    """Return a new page that has only its row of headings. They show who fills the tab."""
    page = Page(tab, heading_widths(columns), colour, headings=[c[0] for c in columns])
    page.is_written, page.is_for_gm = colour not in (PLAYERS_GREEN, GM_AMBER), colour == GM_AMBER
    # A row whose height is set would not grow with what is typed in it.
    page.least_height = ROW_HEIGHT if page.is_written else 0
    style = HEADING if page.is_written else HEADING._replace(fill=colour)
    page.add(page.headings, [style._replace(align=c[2].align) for c in columns])
    return page


def by_round(tab: Word, columns: Columns, rows: Iterable[RoundRow]) -> Page:
    """Return a table whose rows begin with their round. Every other round is shaded."""
    page, styles = table(tab, columns), [style for *_rest, style in columns]
    shaded = [style._replace(fill=PAPER) for style in styles]
    for row in rows:
        page.add(row, styles if row[0] % 2 else shaded)
    return page
