"""The names in the workbook's format that all games share."""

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
HISTORY = Word("History", "Historia")
LOG = Word("Log", "Dziennik")
MAP = Word("Map", "Mapa")
BRIEFING = Word("Briefing", "Odprawa")
WRITTEN_TABS = (HELP, TO_DO, STANDINGS, MAP, BATTLES, HISTORY, LOG, BRIEFING)

# As sentences refer to them
BY_NAME = {tab.english.lower().replace(" ", "_"): tab for tab in (ORDERS, RESULTS, *WRITTEN_TABS)}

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
