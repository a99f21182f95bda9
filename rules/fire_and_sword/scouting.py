"""Step 1: scouting (F4 to F7)."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations

from rules.fire_and_sword.board import Army
from rules.fire_and_sword.entries import SCOUTING, Level, Order, Roll, Scouting
from rules.fire_and_sword.questions import ScoutingQuestion
from rules.fire_and_sword.turn import Fight, Fighter, Party, Turn
from rules.hexes import Hex
from rules.slots import entries_in


def scout(turn: Turn) -> bool:
    """Send out the parties and find their fights, or return False while an order is awaited."""
    turn.begin(SCOUTING)
    armies = turn.board.standing
    questions = [_scouting_question(turn, army) for army in armies]
    # Somebody must give an order, or standing orders would run the campaign by themselves (F28).
    orders = turn.referee.secret_orders(questions, needs_an_answer=True)
    if orders is None:
        return False
    for army, rows in zip(armies, orders, strict=True):
        for row in entries_in(rows, Scouting):
            if row.order is Order.SCOUT and row.hex and row.strength:
                turn.parties.append(Party(army, row.hex, row.strength, row.roster))
    for hex in sorted({party.hex for party in turn.parties}):
        _enter(turn, hex, [party for party in turn.parties if party.hex == hex])
    turn.skirmishes = sorted(_meetings(turn), key=lambda fight: fight.hexes)
    return True


def _scouting_question(turn: Turn, army: Army) -> ScoutingQuestion:
    board, settings, start = turn.board, turn.settings, turn.start_of(army)
    around = board.around(start)
    return ScoutingQuestion(
        turn.slot(SCOUTING, army),
        start=start,
        hexes=around,
        off_the_map=[hex for hex in settings.hex_layout.neighbours(start) if hex not in around],
        allied=[hex for hex in around if (held := board.army_on(hex)) and held.is_ally(army)],
        army=army.strength,
        least=settings.minimum_party,
        needs_roster=settings.needs_rosters,
        values=board.values_of([start, *around]),
        enemies=board.enemies_of(army),
    )


def _enter(turn: Turn, hex: Hex, parties: list[Party]) -> None:
    """Decide which of the parties sent to one hex enter it (F5, F6)."""
    holder = turn.board.army_on(hex)
    rolls = Counter[Party]()

    def contest(rivals: list[Party]) -> Party:
        """Return the party with the best D6 plus strength. Those tied for best roll again."""
        while len(rivals) > 1:
            totals = {}
            for party in rivals:
                rolls[party] += 1
                die = turn.referee.roll(
                    turn.number, Roll.CONTEST, party.army.number, hex, nth=rolls[party]
                )
                name, strength = party.army.name, party.strength
                total = totals[party] = die + strength
                turn.tell("F6", "contested", name, hex=hex, die=die, strength=strength, total=total)
            rivals = [party for party in rivals if totals[party] == max(totals.values())]
        return rivals[0]

    def turn_back(party: Party, *others: Party) -> None:
        party.entered = False
        names = [other.army.name for other in others]
        turn.tell("F6", "turned-back", party.army.name, hex=hex, others=names)

    for party in parties:
        turn.tell("F4", "party-sent", party.army.name, hex=hex, strength=party.strength)
        if holder and holder.is_ally(party.army):
            party.entered = False
            turn.tell("F5", "blocked", party.army.name, hex=hex, others=[holder.name])
    for alliance in dict.fromkeys(party.army.alliance for party in parties if party.entered):
        allies = [party for party in parties if party.army.alliance == alliance]
        winner = contest(allies)
        for party in allies:
            if party is not winner:
                turn_back(party, winner)
    rest = [party for party in parties if party.entered]
    if holder is None and len(rest) > 2:
        rest.remove(first := contest(rest))
        rest.remove(second := contest(rest))
        for party in rest:
            turn_back(party, first, second)


def _meetings(turn: Turn) -> Iterator[Fight]:
    """Yield the skirmishes and probes that the parties run into (F7)."""
    entered = [party for party in turn.parties if party.entered]
    engaged = set()
    for a, b in combinations(entered, 2):
        crossed = a.hex == b.army.hex and b.hex == a.army.hex
        if crossed or (a.hex == b.hex and turn.board.is_free(a.hex)):
            engaged |= {a, b}
            yield Fight(Level.SKIRMISH, a, b)
    for party in entered:
        if party not in engaged and (army := turn.board.army_on(party.hex)):
            probed = Fighter(army, party.hex, army.strength)
            yield Fight(Level.SKIRMISH, party, probed, is_probe=True)
