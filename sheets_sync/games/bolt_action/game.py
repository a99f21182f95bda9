"""The Bolt Action league, as the shared code uses it."""

from collections.abc import Mapping
from types import MappingProxyType

from rules.bolt_action import campaign
from rules.bolt_action.campaign import League
from rules.bolt_action.entries import Entrant
from rules.bolt_action.settings import Settings, SideScoring, TieBreak
from rules.editions import Edition
from rules.slots import PLAYER, Answer, Entry, Slot, entry_in
from sheets_sync.forms import words
from sheets_sync.forms.context import SettingValues
from sheets_sync.forms.deadlines import Late, late_results
from sheets_sync.forms.form import Values
from sheets_sync.games.bolt_action import forms, prompts, sentences, tables
from sheets_sync.games.bolt_action.demo import DEMO
from sheets_sync.games.bolt_action.settings import (
    PAIR_ALLIES,
    ROUNDS,
    SETTINGS,
    SIDE_SCORE,
    TIE_BREAKS,
)
from sheets_sync.games.game import GameOf, Preset, Rows
from sheets_sync.locale import Phrase, _

CLUB = Preset(
    {
        TIE_BREAKS: (
            TieBreak.HEAD_TO_HEAD,
            TieBreak.VICTORIES,
            TieBreak.OPPONENTS_SCORES,
            TieBreak.UNIT_DIFFERENCE,
        ),
        PAIR_ALLIES: True,
        SIDE_SCORE: SideScoring.AVERAGE,
    }
)


class BoltAction(GameOf[Settings, League]):
    name = "bolt-action"
    spellings = (name,)
    title = _("Bolt Action league")
    round = words.ROUND
    last_round = ROUNDS
    late_results = late_results(*Late)
    settings = SETTINGS
    setup_forms = (forms.PLAYERS,)
    forms = (forms.ORDERS, forms.RESULTS, forms.PAIRINGS, forms.RULINGS, forms.DICE)
    faults = sentences.FAULTS
    events = sentences.EVENTS
    roll_rules = sentences.ROLL_RULES
    full_report = ("opponents_units_lost",)
    leaving = _("To drop a player, fill in his Last round on Players.")
    help = sentences.HELP
    demo = DEMO
    presets = MappingProxyType({"club": CLUB})

    make_settings = staticmethod(Settings._make)
    play = staticmethod(campaign.play)
    setup_faults = staticmethod(campaign.setup_faults)
    position = staticmethod(tables.position)
    prompt = staticmethod(prompts.prompt)

    def joining(self, entrant: Entry, edition: Edition) -> Phrase | None:
        if entry_in((entrant,), Entrant).first_round:
            return None
        if edition is Edition.FIRST:
            return _(
                "Without a First round, a new player gets a bye for every round already paired."
            )
        return _(
            "Without a First round, a new player joins every round that is not over, and his pool "
            "is not cut for those that he missed."
        )

    def first_round(self, entrant: Entry) -> int:
        return entry_in((entrant,), Entrant).first_round or 1

    def carried_over(self, rows: Rows, settings: SettingValues) -> Rows:
        def for_next_season(row: Values) -> Values:
            # A late joiner's own pool was for the rounds that were left (B2).
            pool = row["replacement_points"] if row["first_round"] in (None, 1) else None
            return {**row, "replacement_points": pool, "first_round": None, "last_round": None}

        return {forms.PLAYERS: list(map(for_next_season, rows[forms.PLAYERS]))}

    def drop_outs(self, answers: Mapping[Slot, Answer], settings: SettingValues) -> list[Slot]:
        ends = {s: entry_in(a, Entrant).last_round for s, a in answers.items() if s.step == PLAYER}
        return [slot for slot, end in ends.items() if end is not None and end < settings[ROUNDS]]


GAME = BoltAction()
