"""The hex campaign, as the shared code uses it."""

from collections.abc import Mapping
from types import MappingProxyType

from rules.editions import Edition
from rules.fire_and_sword import campaign
from rules.fire_and_sword.campaign import War
from rules.fire_and_sword.entries import MAP, Award, Entrant, Ruling
from rules.fire_and_sword.settings import ProbeClaims, Settings
from rules.letters import column_name
from rules.slots import PLAYER, RULING, Answer, Entry, Past, Slot, entry_in
from sheets_sync.forms import words
from sheets_sync.forms.context import SettingValues
from sheets_sync.forms.deadlines import Late, late_results
from sheets_sync.games.fire_and_sword import forms, prompts, sentences, start, tables
from sheets_sync.games.fire_and_sword.demo import DEMO
from sheets_sync.games.fire_and_sword.settings import (
    HEX_LAYOUT,
    MINIMUM_DIVISION,
    MINIMUM_PARTY,
    PROBE_CLAIMS,
    SEPARATE_FRONTS,
    SETTINGS,
    TURNS,
)
from sheets_sync.games.game import GameOf, Opening, Preset
from sheets_sync.games.prompt import Prompt
from sheets_sync.locale import Phrase, _

CLUB = Preset(
    {
        SEPARATE_FRONTS: True,
        PROBE_CLAIMS: ProbeClaims.LAST,
        MINIMUM_PARTY: 4,
        MINIMUM_DIVISION: 12,
        TURNS: 8,
    },
    Opening.IN_CONTACT,
)


class FireAndSword(GameOf[Settings, War]):
    name = "fire-and-sword"
    spellings = (name, "By Fire and Sword", "Ogniem i Mieczem", "OiM")
    title = _("Moldavian campaign")
    round = words.TURN
    last_round = TURNS
    late_results = late_results(Late.REMIND, Late.CLOSE)
    settings = SETTINGS
    setup_forms = (forms.PLAYERS, forms.HEXES)
    forms = (forms.ORDERS, forms.RESULTS, forms.RULINGS, forms.DICE)
    faults = sentences.FAULTS
    events = sentences.EVENTS
    roll_rules = sentences.ROLL_RULES
    full_report = ("opponents_small_points", "opponents_loss_points", "opponents_cohesion")
    leaving = _("To drop a player, give him a Retire ruling.")
    help = sentences.HELP
    demo = DEMO
    presets = MappingProxyType({"club": CLUB})

    make_settings = staticmethod(Settings._make)
    play = staticmethod(campaign.play)
    setup_faults = staticmethod(campaign.setup_faults)
    position = staticmethod(tables.position)
    prompt = staticmethod(prompts.prompt)
    completed = staticmethod(start.completed)
    carried_over = staticmethod(start.carried_over)

    def standing_orders(self, past: Past) -> Mapping[str, Prompt]:
        return prompts.standing_orders(self._settings(past))

    def joining(self, entrant: Entry, edition: Edition) -> Phrase | None:
        if entry_in((entrant,), Entrant).strength == 0:
            return None
        return _(
            "A new army is there from turn 1, so the campaign goes back unless its strength is 0."
        )

    def drop_outs(self, answers: Mapping[Slot, Answer], settings: SettingValues) -> list[Slot]:
        """Return those whom a ruling retired, and no later one put back on the map (F23)."""
        rulings = (
            entry_in(answers[slot], Ruling) for slot in sorted(answers) if slot.step == RULING
        )
        last = {
            ruling.player: ruling.what
            for ruling in sorted(rulings, key=lambda ruling: ruling.round)
            if ruling.what in (Award.RETIRE, Award.HEX)
        }
        return [s for s in answers if s.step == PLAYER and last.get(s.nth) is Award.RETIRE]

    def implied(self, settings: SettingValues, typed: Mapping[Slot, Answer]) -> dict[Slot, Answer]:
        columns: dict[Slot, Answer] = {}
        if not any(slot.step == MAP for slot in typed):
            for entry in start.built_in_map(settings[HEX_LAYOUT]):
                slot = Slot(0, MAP, subject=column_name(entry.hex.column))
                columns[slot] = (*columns.get(slot, ()), entry)
        return columns


GAME = FireAndSword()
