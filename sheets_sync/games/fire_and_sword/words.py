"""The names in a hex campaign's format."""

from rules.fire_and_sword.board import ArmyStatus
from rules.fire_and_sword.entries import Award, Level, Order, Outcome, Role, Roll
from sheets_sync.locale import Word, _, register_spellings

register_spellings(
    {
        Order.SCOUT: "Podjazd; Zwiad",
        Order.NO_SCOUTS: "Bez podjazdów",
        Order.FIGHT: "Bitwa",
        Order.WITHDRAW: "Wycofanie",
        Order.FIELD: "Wystawienie dywizji; Wystawienie; Dywizja",
        Order.MOVE: "Ruch",
        Order.STAY: "Pozostanie; Postój",
        Role.ATTACKER: "Atakujący",
        Role.DEFENDER: "Obrońca",
        Level.SKIRMISH: "Starcie Podjazdów; Podjazd",
        Level.DIVISION: "Dywizja; Bitwa dywizyjna",
        Outcome.HISTORIC_VICTORY: "Zwycięstwo Historyczne",
        Outcome.STRATEGIC_VICTORY: "Zwycięstwo Strategiczne",
        Outcome.TACTICAL_VICTORY: "Zwycięstwo Taktyczne",
        Outcome.DRAW: "Remis; Starcie nierozstrzygnięte; Tie; Tied; Drawn",
        Outcome.TACTICAL_DEFEAT: "Porażka Taktyczna; Przegrana Taktyczna",
        Outcome.STRATEGIC_DEFEAT: "Porażka Strategiczna; Przegrana Strategiczna",
        Outcome.HISTORIC_DEFEAT: "Porażka Historyczna; Przegrana Historyczna",
        Outcome.DICE: "Losowo",
        Roll.CONTEST: "Wejście na heks",
        Roll.SKIRMISH: "Starcie Podjazdów; Podjazd",
        Roll.DIVISION: "Dywizja",
        Award.STRENGTH: "PS; Punkty Siły; Siła",
        Award.BIG_POINTS: "Duże Punkty; DP",
        Award.SMALL_POINTS: "Małe Punkty; MP",
        Award.HEX: "Heks",
        Award.RETIRE: "Wycofanie z kampanii",
    }
)

# What is said of an army that is off the map.
STATUSES = {
    ArmyStatus.TO_ARRIVE: _("to arrive"),
    ArmyStatus.BROKEN: _("broken"),
    ArmyStatus.RETIRED: _("retired"),
}

HEXES_TAB = Word("Hexes", "Heksy")
HEX = Word("Hex", "Heks")
STRENGTH = Word("Strength", "Punkty Siły", "PS", "Siła")
SMALL_POINTS = Word("Small points", "Małe Punkty", "MP")
BIG_POINTS = Word("Big points", "Duże Punkty", "DP")
