"""The tabs that a Bolt Action league fills."""

from collections.abc import Iterable, Iterator

from rules.bolt_action import entries
from rules.bolt_action.entries import RESULT, Award, Outcome, Pairing, Result, Roll, Stance
from rules.bolt_action.settings import OrdersGiven
from rules.editions import Edition
from rules.slots import HAND_DICE, Entry, Fact, Slot, entry_in
from sheets_sync.base import limits
from sheets_sync.base.text import key
from sheets_sync.forms import common, words
from sheets_sync.forms.common import added_in, opponents
from sheets_sync.forms.context import Context, Names, SettingValues
from sheets_sync.forms.form import KEYS, Column, Form, Step
from sheets_sync.forms.kinds import Choice, FromListing, Name, PlayerName, Unreadable
from sheets_sync.forms.numbers import Number, Round
from sheets_sync.games.bolt_action import settings
from sheets_sync.layout.page import Check, OneOf
from sheets_sync.locale import Showable, Word, _, register_spellings, show

OLDER_FORFEIT = Word("Forfeit", "Walkower")  # as the books of editions 1 and 2 list it
WALKOVER = ("walkover", "walkower")
register_spellings(
    {
        Stance.ATTACK: "Atak",
        Stance.DEFEND: "Obrona; Defence; Defense",
        Outcome.VICTORY: "Zwycięstwo; Wygrana; Duże Zwycięstwo; Małe Zwycięstwo; Wygrałem; "
        "Wygrałam; Win; Won; Major Victory; Minor Victory",
        Outcome.DEFEAT: "Porażka; Przegrana; Przegrałem; Przegrałam; Loss; Lost",
        Outcome.DRAW: "Remis; Zremisowana; Tie; Tied; Drawn; Drew",
        Outcome.WITHDREW: "Przerwanie bitwy; Odwrót; Poddanie; Poddana; Poddałem; Poddałam; "
        "Kapitulacja; Conceded; Concede",
        Outcome.OPPONENT_ABSENT: "Przeciwnik nie przyszedł; Przeciwnik nieobecny",
        Outcome.FORFEIT: Word("I did not come", "Moja nieobecność", *OLDER_FORFEIT.spellings),
        Outcome.UNPLAYED: "Nierozegrana",
        Outcome.POSTPONED: "Przełożona; Przełożone; Przełożony; Postpone",
        entries.Fortification.ANTI_TANK: "Przeszkody przeciwpancerne",
        entries.Fortification.ANTI_INFANTRY: "Przeszkody przeciwpiechotne",
        entries.Fortification.MINEFIELD: "Pole minowe",
        entries.Fortification.BARBED_WIRE: "Zasieki",
        entries.Fortification.TRENCH: "Okop",
        Award.VICTORY_POINTS: "KPZ; Kampanijne Punkty Zwycięstwa",
        Award.REPLACEMENT_POINTS: "PU; Punkty Uzupełnień",
        Roll.SCENARIO: "Scenariusz",
    }
)

VICTORY_POINTS = Word("Victory points", "Kampanijne Punkty Zwycięstwa")
REPLACEMENT_POINTS = Word("Replacement points", "Punkty Uzupełnień", "PU")
SCENARIO = Word("Scenario", "Scenariusz")
FORTIFICATIONS = Word("Fortifications", "Umocnienia")
OPPONENTS_FORTIFICATIONS = Word("Opponent's fortifications", "Umocnienia przeciwnika")
UNITS_LOST = Word("Units lost", "Stracone oddziały", "Straty")
ARMY = Word("Army", "Armia")
BYE_WORD = Word("bye", "pauza", "wolny los")
NO_OPPONENT: dict[Fact, Showable] = {
    entries.BYE: BYE_WORD,
    entries.CALLED_OFF: _("none, out of this round"),
    entries.ABSENT: _("none, missed this round"),
}


class Opponent(PlayerName):
    description = _("a name from {players}, or {bye}", players=words.PLAYERS, bye=BYE_WORD)

    def parse(self, text: str, context: Context) -> int:
        is_bye = words.spells(text, BYE_WORD) and not context.names.number(text)
        return entries.BYE if is_bye else super().parse(text, context)

    def shown(self, value: Fact, names: Names) -> Showable:
        return NO_OPPONENT.get(value) or super().shown(value, names)


class OutcomeChoice(Choice[Outcome]):
    """An outcome. From edition 3 on, it must say plainly who did not come (B29)."""

    _older = Choice(outcome for outcome in Outcome if outcome is not Outcome.OPPONENT_ABSENT)

    def parse(self, text: str, context: Context) -> Outcome:
        if context.edition < Edition.THIRD:
            return self._older.parse(text, context)
        if key(text) in WALKOVER:
            message = _(
                "'{typed}' may mean either player. Choose '{absent}' if you came, or '{forfeit}' "
                "(B29).",
                typed=text,
                absent=Outcome.OPPONENT_ABSENT,
                forfeit=Outcome.FORFEIT,
            )
            raise Unreadable("walkover", message, likely=Outcome.FORFEIT)
        return super().parse(text, context)

    def check(self, context: Context) -> Check:
        choices = self._older.choices if context.edition < Edition.THIRD else self.choices
        return OneOf([show(it) for it in as_listed(choices, context.edition)])


def as_listed(outcomes: Iterable[Outcome], edition: Edition) -> list[Showable]:
    """Return the outcomes in the words of a campaign's drop-down list, which takes no others."""
    is_older = edition < Edition.THIRD
    return [OLDER_FORFEIT if is_older and it is Outcome.FORFEIT else it for it in outcomes]


def _other_side(slot: Slot, entry: Entry) -> Iterator[tuple[Slot, Pairing]]:
    """Yield the opponent's side of a pairing, since one row on Pairings answers for both."""
    if (opponent := entry_in((entry,), Pairing).opponent) != entries.BYE:
        yield slot._replace(player=opponent), Pairing(slot.player)


def _report_columns(values: SettingValues) -> list[str]:
    """Return the columns of Results, as a game is told: orders, scenario, outcome and losses."""
    orders = ["order", "opponents_order"]
    ending = ["outcome", "units_lost", "opponents_units_lost"]
    ending += ["units_pinned", "assaults_won"] if values[settings.PIN_SCORING] else []
    if values[settings.ORDERS_GIVEN] is OrdersGiven.AHEAD:
        # Orders are in the report only of two who met without giving theirs (B22).
        return [*KEYS, *ending, *orders, "scenario"]
    if values[settings.PREPARED_POSITIONS]:
        orders += ["fortifications", "opponents_fortifications"]
    return [*KEYS, *orders, "scenario", *ending]


ANY_SCENARIO = FromListing(
    settings.BATTLE_SCENARIOS, settings.ATTACKER_DEFENDER_SCENARIOS, settings.DEFENCE_SCENARIOS
)
FORTIFICATION = Choice(entries.Fortification)
ORDER_COLUMNS = ("order", *entries.FORTIFICATION_COLUMNS)
HOW_MANY_BOUGHT = Number(0, len(entries.FORTIFICATION_COLUMNS))
ROUND = Column("round", words.ROUND, Round(settings.ROUNDS), 7, needed=True)

PLAYERS = common.players_form(
    entries.Entrant._make,
    "B2",
    Column("replacement_points", REPLACEMENT_POINTS, Number()),
    Column("first_round", Word("First round", "Od rundy"), Number(1, limits.ROUNDS), 8),
    Column("last_round", Word("Last round", "Do rundy"), Number(0, limits.ROUNDS), 8),
    *added_in(
        Edition.SECOND,
        _("It names each player's army, and changes no result."),
        Column("army", ARMY, Name(), 18, is_remark=True),
    ),
)
ORDERS = Form(
    words.ORDERS,
    (
        ROUND,
        common.PLAYER_COLUMN,
        Column("order", words.ORDER, Choice(Stance), is_usual=True),
        Column("scenario", SCENARIO, FromListing(settings.ATTACKER_DEFENDER_SCENARIOS), 19),
        *(
            Column(key, Word(f"Fortification {n}", f"Umocnienie {n}"), FORTIFICATION, 18)
            for n, key in enumerate(entries.FORTIFICATION_COLUMNS, start=1)
        ),
    ),
    (
        Step(entries.ORDER, entries.Order._make, ORDER_COLUMNS, "B6", _("order")),
        Step(entries.SCENARIO, entries.ScenarioPick._make, ("scenario",), "B11", _("scenario")),
    ),
    _("Each player's secret order for a round."),
    by_players=True,
    is_secret=True,
    closed_by="orders",
    prefilled_rows=1,
)
RESULTS = Form(
    words.RESULTS,
    (
        ROUND,
        common.PLAYER_COLUMN,
        Column("outcome", words.OUTCOME, OutcomeChoice(Outcome), 16, is_usual=True),
        Column("units_lost", UNITS_LOST, Number(), 8, is_usual=True),
        *added_in(
            Edition.SECOND,
            _("With it, one row reports a battle for both players (B21)."),
            opponents("units lost", "Straty", Number()),
        ),
        *added_in(
            Edition.SECOND,
            _("A report can then give both orders, if they were given across the table (B22)."),
            Column("order", words.ORDER, Choice(Stance)),
            opponents("order", "Rozkaz", Choice(Stance), 10),
        ),
        *added_in(
            Edition.SECOND,
            _("The scenario that was played takes the place of the die or the pick (B22)."),
            Column("scenario", SCENARIO, ANY_SCENARIO, 19),
        ),
        Column("units_pinned", Word("Units pinned", "Oddziały wroga z pinem", "Piny"), Number(), 9),
        Column("assaults_won", Word("Assaults won", "Wygrane walki wręcz"), Number(), 9),
        *added_in(
            Edition.THIRD,
            _("A report can then give the fortifications bought at the table (B28)."),
            Column("fortifications", FORTIFICATIONS, HOW_MANY_BOUGHT),
            Column("opponents_fortifications", OPPONENTS_FORTIFICATIONS, HOW_MANY_BOUGHT),
        ),
    ),
    (
        Step(RESULT, Result._make, entries.RESULT_COLUMNS, "B13", _("result"), entries.RESULTS),
        Step(
            entries.PLAYED,
            entries.ScenarioPick._make,
            ("scenario",),
            "B22",
            _("scenario played"),
            entries.RESULTS,
            part_of=RESULT,
        ),
        Step(
            entries.POSTPONEMENT,
            entries.Postponement._make,
            ("outcome",),
            "B23",
            _("postponement"),
            (Outcome.POSTPONED,),
        ),
    ),
    _("The report of a battle: a row from each player, or one for both."),
    selector="outcome",
    by_players=True,
    closed_by="results",
    prefilled_rows=1,
    laid_out=_report_columns,
)
PAIRINGS = Form(
    Word("Pairings", "Pary", "Paringi"),
    (
        ROUND,
        common.PLAYER_COLUMN,
        Column("opponent", Word("Opponent", "Przeciwnik"), Opponent(), 16, is_usual=True),
    ),
    (Step(entries.PAIRING, Pairing._make, ("opponent",), "B3", _("opponent"), twin=_other_side),),
    _("Pairs that the GM sets himself. The tool pairs everybody else."),
)
RULINGS = common.rulings_form(
    entries.Ruling._make,
    "B19",
    ROUND._replace(kind=Round(settings.ROUNDS, low=0)),
    Award,
    Column("value", words.VALUE, Number(-limits.NUMBER), 8, needed=True),
)
DICE = common.dice_form(
    Step(
        HAND_DICE,
        entries.HandDie._make,
        ("roll", "die_1"),
        "B10",
        _("roll by hand"),
        subject_from=("roll",),
    ),
    ROUND,
    Roll,
    common.DIE_1._replace(needed=True),
)
