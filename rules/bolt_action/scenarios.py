"""The scenario: by the die (B10, B12), by the attacker's pick (B11), or as reported (B22)."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from rules.bolt_action.battle import Battle
from rules.bolt_action.entries import PLAYED, SCENARIO, Roll, ScenarioPick
from rules.bolt_action.questions import PlayedQuestion, ScenarioQuestion
from rules.dice import roll_name
from rules.editions import Edition
from rules.questions import Fault, Question
from rules.referee import NotRolled, Referee
from rules.slots import HAND_DICE, ROLL, Slot


def choose(
    battle: Battle, referee: Referee, full_reports: Sequence[Question]
) -> ScenarioQuestion | None:
    """Set the battle's scenario. Return the attacker's question if he has yet to pick it."""
    asked = (
        PlayedQuestion(it.slot._replace(step=PLAYED), against=it.against) for it in full_reports
    )
    played = [pick for question in asked if (pick := referee.take_optional(question, ScenarioPick))]
    die_slot = Slot(battle.round, ROLL, min(battle.numbers), roll_name(Roll.SCENARIO), 1)
    question = _attackers_pick(battle)
    is_played = played or (battle.has_reported_orders and referee.edition >= Edition.THIRD)
    if question and (pick := referee.take_optional(question, ScenarioPick)):
        battle.scenario = pick.scenario
    elif not question and (not is_played or die_slot in referee.settled):
        with suppress(NotRolled):
            _roll(battle, referee)
    if played and played[0].scenario != battle.scenario:
        battle.scenario, battle.is_scenario_reported = played[0].scenario, True
    return None if battle.scenario else question


def _attackers_pick(battle: Battle) -> ScenarioQuestion | None:
    for own, other in battle.facing:
        if own.attacks and not other.attacks:
            listed = own.force.settings.attacker_defender_scenarios
            return ScenarioQuestion(battle.slot(SCENARIO, own), listed, against=other.force.number)
    return None


def _roll(battle: Battle, referee: Referee) -> None:
    """Roll for the scenario. The GM may give the die under either player, but not two dice."""
    round, settings = battle.round, battle.seats[0].force.settings
    slots = [Slot(round, HAND_DICE, n, roll_name(Roll.SCENARIO)) for n in sorted(battle.numbers)]
    given = [slot for slot in slots if slot in referee.settled]
    dice = {referee.roll(round, Roll.SCENARIO, slot.player) for slot in given or slots[:1]}
    if len(dice) > 1:
        referee.refuse(slots[0], Fault("two-dice", "die_1"), slots[1])
        return
    names = settings.battle_scenarios if battle.attackers else settings.defence_scenarios
    battle.die = dice.pop()
    battle.scenario = names[(battle.die - 1) * len(names) // 6]  # the names share the six faces
    tell = partial(referee.tell, round, "B10" if battle.attackers else "B12", about=battle.numbers)
    tell("scenario-rolled", *battle.names.values(), die=battle.die, scenario=battle.scenario)
