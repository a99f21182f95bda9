"""The Bolt Action league, as the shared code uses it."""

from rules.bolt_action import campaign
from rules.bolt_action.entries import Entrant
from rules.bolt_action.matching import order_for_next_season
from rules.bolt_action.settings import OrdersGiven, PairingMode, Settings
from rules.editions import Edition
from rules.slots import PLAYER, Entry, Slot, entry_in
from sheets_sync.forms import common, words
from sheets_sync.forms.context import SettingValues
from sheets_sync.forms.deadlines import Late, late_results
from sheets_sync.forms.form import Values
from sheets_sync.games.bolt_action import forms, prompts, sentences, tables
from sheets_sync.games.bolt_action import settings as setup
from sheets_sync.games.game import AnswersBySlot, Demo, GameOf, Met, Rows
from sheets_sync.locale import Phrase, _

DEMO_SIDES = {"Merry": "Allies", "Ola": "Axis", "Jan": "Allies", "Zofia": "Axis"}
DEMO = Demo(
    "bolt-action.xlsx",
    {common.NAME: "Winter League", setup.PREPARED_POSITIONS: True, common.DICE_SEED: "demo"},
    {forms.PLAYERS: [{"name": name, "side": side} for name, side in DEMO_SIDES.items()]},
    rounds=2,
)


def _joining(entrant: Entry, edition: Edition) -> Phrase | None:
    if entry_in((entrant,), Entrant).first_round:
        return None
    if edition is Edition.FIRST:
        return _("Without a First round, a new player gets a bye for every round already paired.")
    return _(
        "Without a First round, a new player joins every round that is not over, and his pool "
        "is not cut for those that he missed."
    )


def _drop_outs(answers: AnswersBySlot, settings: SettingValues) -> list[Slot]:
    ends = {s: entry_in(a, Entrant).last_round for s, a in answers.items() if s.step == PLAYER}
    return [slot for slot, end in ends.items() if end is not None and end < settings[setup.ROUNDS]]


def _carried_over(rows: Rows, settings: SettingValues) -> Rows:
    def for_next_season(row: Values) -> Values:
        # A late joiner's own pool was for the rounds that were left (B2).
        pool = row["replacement_points"] if row["first_round"] in (None, 1) else None
        return {**row, "replacement_points": pool, "first_round": None, "last_round": None}

    return {forms.PLAYERS: list(map(for_next_season, rows[forms.PLAYERS]))}


def _reordered(rows: list[Values], settings: SettingValues, met: Met) -> list[Values]:
    [step] = forms.PLAYERS.steps
    entrants = [entry_in((step.entry(row),), Entrant) for row in rows]
    in_force = Settings._make(settings[setting] for setting in setup.SETTINGS)
    return [rows[n] for n in order_for_next_season(entrants, in_force, met)]


GAME = GameOf(
    name="bolt-action",
    title=_("Bolt Action league"),
    round=words.ROUND,
    last_round=setup.ROUNDS,
    late_results=late_results(*Late),
    settings=setup.SETTINGS,
    setup_forms=(forms.PLAYERS,),
    forms=(forms.ORDERS, forms.RESULTS, forms.PAIRINGS, forms.RULINGS, forms.DICE),
    pairings=forms.PAIRINGS,
    is_paired_by_hand=lambda settings: settings[setup.PAIRING] is PairingMode.MANUAL,
    faults=sentences.FAULTS,
    events=sentences.EVENTS,
    roll_rules=sentences.ROLL_RULES,
    full_report=("opponents_units_lost",),
    leaving=_("To drop a player, fill in his Last round on Players."),
    help=sentences.HELP,
    at_the_table={setup.ORDERS_GIVEN: OrdersGiven.AT_THE_TABLE},
    demo=DEMO,
    presets={"club": setup.CLUB},
    prompt=prompts.prompt,
    joining=_joining,
    first_round=lambda entrant: entry_in((entrant,), Entrant).first_round or 1,
    drop_outs=_drop_outs,
    carried_over=_carried_over,
    reordered=_reordered,
    make_settings=Settings._make,
    play=campaign.play,
    setup_faults=campaign.setup_faults,
    position=tables.position,
)
