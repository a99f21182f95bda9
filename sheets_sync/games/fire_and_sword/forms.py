"""The tabs that a hex campaign fills."""

import string
from collections.abc import Iterator

from rules.dice import roll_name
from rules.editions import Edition
from rules.fire_and_sword import entries
from rules.fire_and_sword.between_turns import ruling_faults
from rules.fire_and_sword.entries import Award, HandDice, Level, Order, Outcome, Role, Roll
from rules.fire_and_sword.settings import Battles
from rules.questions import Fault, blank
from rules.slots import HAND_DICE, Answer, entry_in
from sheets_sync.base import limits
from sheets_sync.forms import common, words
from sheets_sync.forms.common import added_in, opponents
from sheets_sync.forms.context import SettingValues
from sheets_sync.forms.form import KEYS, Column, Form, Step
from sheets_sync.forms.kinds import Choice, Name, Text
from sheets_sync.forms.numbers import Number, Round, RoundOrEvery
from sheets_sync.games.fire_and_sword import hex_cells
from sheets_sync.games.fire_and_sword.hex_cells import HexName
from sheets_sync.games.fire_and_sword.settings import BATTLES, TURNS
from sheets_sync.games.fire_and_sword.words import HEX, HEXES_TAB, SMALL_POINTS, STRENGTH
from sheets_sync.locale import Word, _


def _dice_faults(answer: Answer) -> Iterator[Fault]:
    dice = entry_in(answer, HandDice)
    if dice.roll is Roll.CONTEST and not dice.hex:
        yield blank("hex")
    if not dice.die_1 and not dice.die_2:
        yield blank("die_1")


def _dice_subject(name: str) -> str:
    """Drop the hex from a division battle's roll, since an army has one such battle a turn."""
    division = roll_name(Roll.DIVISION)
    return division if name.startswith(division) else name


def _report_columns(settings: SettingValues) -> list[str]:
    """Return the columns of Results, as a fight is told. Dice need no figures (F9)."""
    if settings[BATTLES] is Battles.DICE:
        return [*KEYS, "battle", "hex", "outcome"]
    own = ["small_points", "loss_points", "cohesion"]
    figures = [*own, *(f"opponents_{name}" for name in own)]
    return [*KEYS, "battle", "hex", "fielded", "opponents_fielded", "outcome", *figures, "decision"]


COHESION = Word("Cohesion", "Zwartość", "Punkty Zwartości")
DECISION = Word("Decision", "Decyzja zwycięzcy", "Decyzja")
TURN = Column("round", words.TURN, Round(TURNS), 6, needed=True)
HEX_COLUMN = Column("hex", HEX, HexName(), 7)

PLAYERS = common.players_form(
    entries.Entrant._make,
    "F1",
    Column("faction", Word("Faction", "Frakcja"), Name(), 20, is_remark=True),
    Column("start_hex", Word("Start hex", "Heks startowy"), HexName(), needed=True),
    Column("strength", STRENGTH, Number()),
    *added_in(
        Edition.THIRD,
        _("An army that has one arrives as that turn begins (rule F33)."),
        Column("first_turn", Word("First turn", "Od tury"), Number(1, limits.TURNS), 8),
    ),
)
HEXES = Form(
    HEXES_TAB,
    (
        Column("hex", HEX, hex_cells.HexOrRange(), 10, needed=True),
        Column("name", Word("Name", "Nazwa"), Name(), 24, is_remark=True),
        *added_in(
            Edition.THIRD,
            _("It gives a hex a value of its own, for the army that ends a turn there (rule F34)."),
            Column("points", Word("Points", "Punkty", "DP"), Number(), 8),
            Column("reinforcement", Word("Reinforcement", "Posiłki"), Number(), 8),
        ),
    ),
    (
        Step(
            entries.MAP,
            entries.MapHex._make,
            ("hex", "name", "points", "reinforcement"),
            "F2",
            _("map, column"),
            subject_from=("hex",),
            subject=lambda hex: hex.rstrip(string.digits),
            several_by="hex",
        ),
    ),
    _("The map. If it is empty, it is the built-in Moldavia."),
    identified_by=("hex",),
    spread=hex_cells.hex_by_hex,
)
ORDERS = Form(
    words.ORDERS,
    (
        TURN._replace(kind=RoundOrEvery(TURNS), width=8),
        common.PLAYER_COLUMN,
        Column("order", words.ORDER, Choice(Order), 18, needed=True),
        HEX_COLUMN._replace(kind=hex_cells.HexOrRanking(), width=12),
        Column("strength", STRENGTH, Number(), 8, is_usual=True),
        Column("roster", Word("Roster", "Rozpiska"), Text(), 40),
        Column("role", Word("Role", "Rola"), Choice(Role), 11),
    ),
    (
        Step(
            entries.SCOUTING,
            entries.Scouting._make,
            ("order", "hex", "strength", "roster"),
            "F4",
            _("scouting"),
            (Order.SCOUT, Order.NO_SCOUTS),
            several_by="hex",
        ),
        Step(
            entries.DECISION,
            entries.Decision._make,
            ("order",),
            "F12",
            _("decision"),
            (Order.FIGHT, Order.WITHDRAW),
            subject_from=("hex",),
        ),
        Step(
            entries.FIELD,
            entries.Fielding._make,
            ("order", "strength", "roster"),
            "F15",
            _("division"),
            (Order.FIELD,),
        ),
        Step(entries.ROLE, entries.RolePick._make, ("role",), "F16", _("role"), (Order.FIELD,)),
        Step(
            entries.MOVEMENT,
            entries.Movement._make,
            ("order", "hex"),
            "F20",
            _("movement"),
            (Order.MOVE, Order.STAY),
        ),
    ),
    _("Each player's secret orders: a row for each party, decision, division and move."),
    by_players=True,
    is_secret=True,
    closed_by="orders",
    selector="order",
    standing=(Order.FIGHT, Order.WITHDRAW, Order.FIELD, Order.STAY, Order.NO_SCOUTS),
    prefilled_rows=5,
)
RESULTS = Form(
    words.RESULTS,
    (
        TURN,
        common.PLAYER_COLUMN,
        Column("battle", Word("Battle", "Poziom", "Starcie"), Choice(Level), 17, needed=True),
        HEX_COLUMN,
        Column("outcome", words.OUTCOME, Choice(Outcome), 23, is_usual=True),
        Column("small_points", SMALL_POINTS, Number(-limits.NUMBER), 8, is_usual=True),
        Column("loss_points", Word("Loss points", "Punkty Strat"), Number(), 8, is_usual=True),
        Column("cohesion", COHESION, Number(), 8, is_usual=True),
        *added_in(
            Edition.SECOND,
            _("With the opponent's figures, one row reports a battle for both players (rule F26)."),
            opponents("small points", "Małe Punkty", Number(-limits.NUMBER)),
            opponents("loss points", "Punkty Strat", Number()),
            opponents("cohesion", "Zwartość", Number()),
        ),
        *added_in(
            Edition.THIRD,
            _("A report can then give what was settled across the table (rule F30)."),
            Column("decision", DECISION, Choice([Order.FIGHT, Order.WITHDRAW]), 8),
            Column("fielded", Word("Fielded", "Wystawione PS"), Number(), 8),
            opponents("fielded", "Wystawione PS", Number()),
        ),
    ),
    (
        Step(
            entries.SKIRMISH,
            entries.skirmish_report,
            entries.RESULT_COLUMNS,
            "F8",
            _("skirmish"),
            (Level.SKIRMISH,),
            subject_from=("hex",),
        ),
        Step(
            entries.DIVISION,
            entries.division_report,
            entries.RESULT_COLUMNS,
            "F17",
            _("division battle"),
            (Level.DIVISION,),
        ),
    ),
    _("The report of each fight: a row from each player, or one for both."),
    by_players=True,
    closed_by="results",
    selector="battle",
    prefilled_rows=2,
    laid_out=_report_columns,
)
RULINGS = common.rulings_form(
    entries.Ruling._make,
    "F23",
    TURN._replace(kind=Round(TURNS, low=0)),
    Award,
    Column("value", words.VALUE, hex_cells.NumberOrHex(), 8, is_usual=True),
    faults=ruling_faults,
)
DICE = common.dice_form(
    Step(
        HAND_DICE,
        HandDice._make,
        ("roll", "hex", "die_1", "die_2"),
        "",
        _("roll by hand"),
        subject_from=("roll", "hex"),
        subject=_dice_subject,
        faults=_dice_faults,
    ),
    TURN,
    Roll,
    HEX_COLUMN,
    common.DIE_1,
    common.DIE_2,
)
