"""The hex campaign, as the shared code uses it."""

from rules.editions import Edition
from rules.fire_and_sword import campaign
from rules.fire_and_sword.entries import Award, Entrant, Ruling
from rules.fire_and_sword.settings import Settings
from rules.slots import PLAYER, RULING, Entry, Slot, entry_in
from sheets_sync.forms import words
from sheets_sync.forms.context import SettingValues
from sheets_sync.forms.deadlines import Late, late_results
from sheets_sync.games.fire_and_sword import forms, prompts, sentences, start, tables
from sheets_sync.games.fire_and_sword.demo import DEMO
from sheets_sync.games.fire_and_sword.settings import CLUB, SETTINGS, TURNS
from sheets_sync.games.game import AnswersBySlot, GameOf
from sheets_sync.locale import Phrase, _


def _joining(entrant: Entry, edition: Edition) -> Phrase | None:
    army = entry_in((entrant,), Entrant)
    if army.first_turn or army.strength == 0:
        return None
    if edition < Edition.THIRD:
        return _(
            "This army would be there from turn 1, so the campaign goes back. First give it a "
            "First turn on Players, and accept the offer of that column."
        )
    return _(
        "Without a First turn, a new army is there from turn 1, so the campaign goes back. First "
        "give it the next turn whose scouting is not revealed, in that column of Players."
    )


def _drop_outs(answers: AnswersBySlot, settings: SettingValues) -> list[Slot]:
    """Return the players whom a ruling retired, and no later one put back on the map (F23)."""
    rulings = (entry_in(answers[slot], Ruling) for slot in sorted(answers) if slot.step == RULING)
    last = {
        ruling.player: ruling.what
        for ruling in sorted(rulings, key=lambda ruling: ruling.round)
        if ruling.what in (Award.RETIRE, Award.HEX)
    }
    return [s for s in answers if s.step == PLAYER and last.get(s.nth) is Award.RETIRE]


GAME: GameOf[Settings, campaign.War] = GameOf(
    name="fire-and-sword",
    other_names=("By Fire and Sword", "Ogniem i Mieczem", "OiM"),
    title=_("Moldavian campaign"),
    round=words.TURN,
    last_round=TURNS,
    late_results=late_results(Late.REMIND, Late.CLOSE),
    settings=SETTINGS,
    setup_forms=(forms.PLAYERS, forms.HEXES),
    forms=(forms.ORDERS, forms.RESULTS, forms.RULINGS, forms.DICE),
    faults=sentences.FAULTS,
    events=sentences.EVENTS,
    roll_rules=sentences.ROLL_RULES,
    full_report=("opponents_small_points", "opponents_loss_points", "opponents_cohesion"),
    leaving=_("To drop a player, give him a Retire ruling."),
    help=sentences.HELP,
    demo=DEMO,
    presets={"club": CLUB},
    prompt=prompts.prompt,
    standing_orders=lambda past: prompts.standing_orders(GAME.settings_of(past)),
    joining=_joining,
    first_round=lambda entrant: entry_in((entrant,), Entrant).first_turn or 1,
    drop_outs=_drop_outs,
    carried_over=start.carried_over,
    completed=start.completed,
    implied=start.implied,
    make_settings=Settings._make,
    play=campaign.play,
    setup_faults=campaign.setup_faults,
    position=tables.position,
)
