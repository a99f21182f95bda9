"""The demos' campaigns with open orders and set rows, so that one book has every kind of row."""

from sheets_sync import sync
from sheets_sync.commands.demo import lay_out, type_rows
from sheets_sync.games import GAMES
from sheets_sync.games.game import Way
from sheets_sync.syncing.opener import BookOpener

LEAGUE = (
    """
    [Orders]
    1 | Merry | Attack | Envelopment
    1 | Ola   | Defend |             | Trench
    """,
    """
    [Results]
    1 | Ola   | Withdrew | 3 | 4
    1 | Zofia | Victory  | 2 | 5 | Attack | Attack
    """,
    """
    [Orders]
    2 | Merry | Attack | Manhunt
    2 | Zofia | Defend
    2 | Jan   | Defend
    2 | Ola   | Defend
    [Results]
    2 | Zofia | Victory | 1 | 3
    2 | Jan   |         | 1 | | | | | 5 | 1
    2 | Ola   |         | 2 | | | | | 4 | 0
    """,
    """
    [Orders]
    3 | Merry | Defend
    """,
)


WAR = (
    """
    [Orders]
    1 | Ola   | Scout | E4 | 8 | 2 banners of light horse
    1 | Ola   | Move  | E4
    1 | Merry | Scout | G4 | 6 | Cossack horse
    1 | Merry | Move  | G4
    1 | Jan   | Scout | E6 | 7 | Sipahis
    1 | Jan   | Move  | E6
    1 | Zofia | Scout | G5 | 5 | A Tatar raiding band
    1 | Zofia | Move  | G5
    """,
    """
    [Orders]
    2 | Ola   | Scout | E5 | 11 | Pancerni and dragoons
    2 | Ola   | Move  | E5; Stay
    2 | Jan   | Scout | E5 | 10 | Sipahis and delis
    2 | Merry | Scout | F4 | 6  | Cossack horse
    2 | Merry | Move  | F4; Stay
    2 | Zofia | Scout | G4 | 5  | A Tatar raiding band
    2 | Zofia | Scout | H5 | 4  | A Tatar raiding band
    2 | Zofia | Move  | G4; H5; Stay
    """,
    """
    [Results]
    2 | Ola | Skirmish | | Strategic victory | 9 | 10 | 25 | 3 | 12 | 20 | Fight
    2 | Ola | Division | | Tactical victory | 12 | 7 | | 6 | 13 | | | 40 | 36
    [Orders]
    2 | Zofia | Withdraw
    """,
)


def add_rows(typed, text, league):
    forms = {f"[{form.tab.english}]": form for form in league.game.forms}
    for line in map(str.strip, text.strip().splitlines()):
        if line in forms:
            form = forms[line]
        else:
            cells = zip(form.columns, line.split("|"), strict=False)
            row = {column.key: column.kind.read(cell, league.context) for column, cell in cells}
            typed.setdefault(form, []).append(row)


def open_demos(folder):
    folder.mkdir(exist_ok=True)
    for game in GAMES.values():
        book, typed = str(folder / game.demo.file), {}
        league, ledger = lay_out(game, Way.OPEN, book, BookOpener())
        for text in LEAGUE if game.at_the_table else WAR:
            add_rows(typed, text, league)
            type_rows(league, ledger, typed, BookOpener())
            sync(book)
