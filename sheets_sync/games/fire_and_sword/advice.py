"""The advice in a prompt: who is near the player, his odds, and where he would retreat."""

from collections.abc import Iterator, Mapping
from fractions import Fraction

from rules.fire_and_sword.board import HexValue
from rules.fire_and_sword.odds import Neighbour, Odds, Prospect, Stakes, half_up
from rules.fire_and_sword.questions import ScoutingQuestion
from rules.hexes import Hex
from sheets_sync.locale import Joined, Phrase, Wording, _, show


def on_scouting(question: ScoutingQuestion) -> Iterator[Wording]:
    if question.prospects is None:
        return
    place = _("Your army is on {start}.", start=question.start)
    yield Joined(" ", place, _breaking_loss(question.army, question.breaking_loss))
    for prospect in question.prospects:
        if prospect.holder or prospect.rivals:
            yield Joined(": ", prospect.hex, Joined(" ", *_on_hex(prospect)))
    if quiet := [it.hex for it in question.prospects if not (it.holder or it.rivals)]:
        yield _("Nobody else can reach {hexes}.", hexes=quiet)
    if question.allied:
        yield _("An ally holds {allied}: a party sent there is blocked.", allied=question.allied)
    yield from on_values(question.values)


def on_values(values: Mapping[Hex, HexValue]) -> Iterator[Wording]:
    for value in dict.fromkeys(values.values()):
        hexes = [hex for hex in values if values[hex] == value]
        yield _("Ending the turn on {hexes:or}: {gains}.", hexes=hexes, gains=gains(value))


def gains(value: HexValue) -> Wording:
    points = _("big points +{points}", points=value.points)
    strength = _("strength +{strength}", strength=value.reinforcement)
    return Joined(", ", points if value.points else None, strength if value.reinforcement else None)


def on_other_fights(stakes: Stakes | None) -> Iterator[Wording]:
    """Yield whom else either army may have to fight (F30)."""
    if stakes and stakes.other_fights:
        fights = (
            Joined(" ", _("Probe") if is_probe else _("Skirmish"), hexes, f"({show(players)})")
            for players, hexes, is_probe in stakes.other_fights
        )
        yield _(
            "An army fights one battle a turn, and these may lead to one too: {fights}. If one of "
            "them has the better claim, this one lapses, so ask how it ended before you play on.",
            fights=Joined("; ", *fights),
        )


def on_fight(stakes: Stakes | None) -> Iterator[Wording]:
    if stakes:
        yield _odds_by_dice(stakes.odds)
        breaking = _breaking_loss(stakes.army, stakes.breaking_loss)
        yield Joined(" ", breaking, _if_beaten(stakes.retreat))


def on_coming_battle(stakes: Stakes | None) -> Iterator[Wording]:
    """Yield the odds of the whole armies, since the divisions are still secret."""
    if stakes:
        yield _("The enemy's whole army has {enemy}.", enemy=stakes.enemy)
        yield from on_fight(stakes)
        yield from on_other_fights(stakes)


def _on_hex(prospect: Prospect) -> Iterator[Wording]:
    if holder := prospect.holder:
        yield _("the army of {enemy} is here, and can probe you.", enemy=_army(holder))
    if prospect.rivals:
        reach = _("Also within reach of {armies}.") if holder else _("within reach of {armies}.")
        yield reach.fill(armies=[*map(_army, prospect.rivals)])
    if holder or not all(rival.is_ally for rival in prospect.rivals):
        yield _if_beaten(prospect.retreat)
    for odds in prospect.probes:
        yield _(
            "A probe with {own} loses {own_loss} on average (all of it: {wiped_out}), and the "
            "enemy {other_loss}.",
            own=odds.own,
            own_loss=_tenths(odds.own_loss),
            other_loss=_tenths(odds.other_loss),
            wiped_out=_percent(odds.wiped_out),
        )
    yield from map(_odds_by_dice, prospect.skirmishes)


def _army(army: Neighbour) -> Phrase:
    named = _("{name} (ally, {strength})") if army.is_ally else _("{name} ({strength})")
    return named.fill(name=army.name, strength=army.strength)


def _breaking_loss(strength: int, loss: int) -> Phrase:
    return _("You have {strength}; a loss of {loss} breaks you.", strength=strength, loss=loss)


def _if_beaten(retreat: Hex | None) -> Phrase:
    if retreat:
        return _("After a lost division battle you would retreat to {hex}.", hex=retreat)
    return _("A lost division battle would break you, for you would have no retreat.")


def _odds_by_dice(odds: Odds) -> Phrase:
    return _(
        "By dice, {own} against {other}: victory {victory}, draw {draw}, defeat {defeat}. On "
        "average you lose {own_loss}, and the enemy {other_loss}.",
        own=odds.own,
        other=odds.other,
        victory=_percent(odds.victory),
        draw=_percent(odds.draw),
        defeat=_percent(odds.defeat),
        own_loss=_tenths(odds.own_loss),
        other_loss=_tenths(odds.other_loss),
    )


def _percent(chance: Fraction) -> Wording:
    return Joined("", _tenths(100 * chance), "%")


def _tenths(number: Fraction) -> Fraction:
    return Fraction(half_up(10 * number), 10)
