"""The names in the workbook's format that all games share."""

from collections.abc import Iterable

from sheets_sync.base.text import key
from sheets_sync.locale import Word

# Tabs that people fill
SETUP = Word("Setup", "Ustawienia")
PLAYERS = Word("Players", "Gracze")
ORDERS = Word("Orders", "Rozkazy")
RESULTS = Word("Results", "Wyniki")
RULINGS = Word("Rulings", "Decyzje prowadzącego")
DICE = Word("Dice", "Rzuty")

# Tabs that the tool writes
HELP = Word("Help", "Pomoc")
STANDINGS = Word("Standings", "Tabela", "Klasyfikacja")
TO_DO = Word("To do", "Do zrobienia")
BATTLES = Word("Battles", "Bitwy")
HISTORY = Word("History", "Historia")  # Excel reserves it, but a tab with this name keeps it
CHRONICLE = Word("Chronicle", "Kronika", *HISTORY.spellings)
LOG = Word("Log", "Dziennik")
MAP = Word("Map", "Mapa")
BRIEFING = Word("Briefing", "Odprawa")
WRITTEN_TABS = (HELP, TO_DO, STANDINGS, MAP, BATTLES, CHRONICLE, LOG, BRIEFING)

# Headings
SETTING = Word("Setting", "Ustawienie")
VALUE = Word("Value", "Wartość")
ROUND = Word("Round", "Runda", "Turn", "Tura")
TURN = Word("Turn", "Tura", "Round", "Runda")
PLAYER = Word("Player", "Gracz")
SIDE = Word("Side", "Strona", "Strona konfliktu", "Sojusz")
ORDER = Word("Order", "Rozkaz")
OUTCOME = Word("Outcome", "Wynik bitwy", "Wynik")
WHAT = Word("What", "Co")
REASON = Word("Reason", "Powód")
ROLL = Word("Roll", "Rzut")
DIE_1 = Word("Die 1", "Kość 1")
DIE_2 = Word("Die 2", "Kość 2")
PLACE = Word("Place", "Miejsce")
RECORD = Word("Record", "Zapis")
DISPUTE = Word("Dispute", "Spór")

# In place of a round
EVERY = Word("every", "zawsze", "always", "each", "every turn", "każda", "każda tura", "co turę")


def spells(text: str, word: Word) -> bool:
    """Return whether the text is the word, in any of its spellings and however it was typed."""
    return key(text) in map(key, word.spellings)


def titles_of(tab: Word, titles: Iterable[str]) -> list[str]:
    """Return those of a book's titles that are one of this tab's names."""
    return [title for title in titles if spells(title, tab)]
