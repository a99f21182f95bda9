"""The size limits, far above any real league. A book beyond them is refused, not half read."""

MEGABYTE = 1_000_000

FILE_SIZE = 50 * MEGABYTE
UNPACKED_SIZE = 600 * MEGABYTE
PART_SIZE = 20 * MEGABYTE  # the styles, or another part that is parsed whole
# A parsed tag or attribute takes up to 250 bytes of memory, however well it packs.
PART_MARKUP = 1_000_000  # tags and attributes in such a part; Excel allows 65,490 styles
ROW_MARKUP = 300_000  # those in one row or shared string; Excel allows 16,384 cells
FILLED_TAB_SIZE = 100 * MEGABYTE
PICTURE_SIZE = 20 * MEGABYTE  # the GM's own map
ROWS = 50_000  # filled rows on a tab that people fill
CELLS = 1_000_000  # filled cells on any tab that is read
CELL_LENGTH = 32_767  # Excel's own limit
TEXT_LENGTH = 5_000  # a roster or a reason; three must fit one Log record
SETTING_LENGTH = 200  # the campaign's name, the deadline, the dice seed
NAME_LENGTH = 60
NUMBER = 9_999
PLAYERS = 256
ROUNDS = 100
TURNS = 999
SEASONS = 100_000  # of a forecast

# These only cap what is written; nothing is refused for exceeding them.
LISTED_HEXES = 1_000  # rows of Hexes that feed the dropdowns
PREFILLED_ROWS = 5_000  # rows filled in advance on a tab of a new book
SPARE_ROWS = 500  # empty rows with dropdowns, below the prefilled ones
CONFLICT_ROWS = 20  # rows named in the warning about a conflict copy
