"""The account of each battle of a Bolt Action league: in sentences, and as a row of Battles."""

from collections.abc import Iterator
from itertools import groupby

from rules.bolt_action.battle import Battle, Seat
from rules.bolt_action.campaign import League
from rules.bolt_action.entries import Outcome
from rules.bolt_action.results import POINTS_PER_ASSAULT, in_game_points
from sheets_sync.forms import words
from sheets_sync.games import position
from sheets_sync.games.bolt_action.forms import FORTIFICATIONS, SCENARIO, UNITS_LOST
from sheets_sync.games.bolt_action.prompts import would_miss
from sheets_sync.games.bolt_action.sentences import EVENTS
from sheets_sync.games.position import Card, NewsItem, Stage, for_both, told, versus, victory
from sheets_sync.layout.styles import NUMBER, TEXT, Columns
from sheets_sync.locale import Joined, Showable, Wording, _

BATTLE_COLUMNS: Columns = [(words.ORDERS, 18, TEXT), (UNITS_LOST, 12, NUMBER), (SCENARIO, 22, TEXT)]


def cards(league: League) -> list[Card]:
    """Return the battles, byes and rulings, round by round."""
    rulings = (
        Card(round, (), words.RULINGS, told(its, EVENTS), Stage.OVER)
        for round, its in groupby(league.rulings, lambda it: it.round)
    )
    return sorted([*map(_card, league.battles), *rulings], key=lambda card: card.round)


def rulings(league: League) -> list[NewsItem]:
    return [NewsItem(it.round, it.players[0], told([it], EVENTS)[0]) for it in league.rulings]


def _card(battle: Battle) -> Card:
    names, (stage, waiting) = [*battle.names.values()], _stage(battle)
    if len(names) == 1:
        bye = _("A bye. Victory points: {points:+}.", points=battle.settings.bye_points)
        in_short = _("a bye ({points:+})", points=battle.settings.bye_points)
        return Card(battle.round, names, names[0], [bye], stage, in_short)
    fought = battle.seats if stage is Stage.OVER else ()
    winner = next((seat for seat in battle.seats if seat.outcome is Outcome.VICTORY), None)
    gist, remarks = _gist(battle, stage, winner), _remarks(battle, stage)
    orders = [_order(seat, battle.round) for seat in battle.seats if seat.order]
    results = [_result(seat, battle.counts_pins) for seat in fought]
    result = waiting or (victory(winner.force.name, _outcome(winner)) if winner else gist)
    details = Joined(" ", *(_details(seat, battle.counts_pins) for seat in battle.seats), *remarks)
    return Card(
        battle.round,
        names,
        versus(*names),
        [line for line in (waiting, *orders, _scenario(battle), *results, *remarks) if line],
        stage,
        gist,
        outcomes=[seat.outcome for seat in fought],
        winner=winner.force.name if winner else None,
        is_drawn=any(seat.outcome is Outcome.DRAW for seat in fought),
        cells=[result, *_columns(battle), details],
    )


def _stage(battle: Battle) -> tuple[Stage, Wording | None]:
    """Return how far the battle has come, and what it waits for."""
    if not battle.is_open:
        return Stage.COMING, _("Opens when both have finished their earlier rounds.")
    if battle.is_postponed:
        return Stage.POSTPONED, _("Postponed: it counts in this round once it is played.")
    if len(battle.seats) == 1 or battle.seats[0].result:
        return Stage.OVER, None
    if battle.seats[0].order:
        return Stage.OPEN, _("Waiting for the result.")
    if battle.is_at_the_table:
        return Stage.OPEN, _("To be played: the two choose their orders at the table.")
    return Stage.OPEN, _("Waiting for the orders.")


def _remarks(battle: Battle, stage: Stage) -> list[Wording]:
    if stage is Stage.OVER:
        return [position.REPORTED_BY.fill(player=battle.reporter)] if battle.reporter else []
    if battle.seats[0].order:
        return [*_how_to_play(battle)]
    return [] if stage is Stage.COMING else _shortfalls(battle)


def _columns(battle: Battle) -> list[Showable]:
    """Return the battle's cells under `BATTLE_COLUMNS`."""
    scenario: Showable = battle.scenario
    if battle.scenario and battle.die and not battle.is_scenario_reported:
        scenario = _("{scenario} (die: {die})", scenario=battle.scenario, die=battle.die)
    orders, lost = map(_with_fortifications, battle.seats), map(_lost, battle.seats)
    return [for_both(*orders), for_both(*lost), scenario]


def _details(seat: Seat, counts_pins: bool) -> Wording | None:
    """Return what the sentences tell of a player, and no column does."""
    ending = _outcome(seat) if seat.outcome in (Outcome.WITHDREW, Outcome.FORFEIT) else None
    facts = [it for it in (ending, _missing(seat), _points(seat) if counts_pins else None) if it]
    return Joined("", Joined(": ", seat.force.name, facts), ".") if facts else None


def _shortfalls(battle: Battle) -> list[Wording]:
    short = ((seat.force.name, would_miss(seat.would_miss)) for seat in battle.seats)
    return [Joined(" · ", name, units) for name, units in short if units]


def _gist(battle: Battle, stage: Stage, winner: Seat | None) -> Wording | Outcome | None:
    """Return the battle in one line: its outcome, or until then the revealed orders."""
    first = battle.seats[0]
    if stage is Stage.POSTPONED:
        return Outcome.POSTPONED
    if first.order is None and stage is not Stage.OVER:
        return Joined(" ", *short) if (short := _shortfalls(battle)) else None
    if stage is not Stage.OVER:
        orders = Joined(" / ", *(seat.order and seat.order.order for seat in battle.seats))
        short = [Joined(": ", s.force.name, _missing(s)) for s in battle.seats if s.units_missing]
        return Joined(", ", orders, battle.scenario, *short)
    if winner:
        return _("{player} wins. {victory}", player=winner.force.name, victory=_outcome(winner))
    return _outcome(first) if first.outcome is Outcome.DRAW else first.outcome


def _outcome(seat: Seat) -> Wording | Outcome | None:
    if seat.outcome is Outcome.FORFEIT:
        return _("did not come")
    if seat.outcome is Outcome.DRAW and seat.victory_points:
        return Joined(" ", seat.outcome, f"({seat.victory_points:+})")
    if seat.outcome is not Outcome.VICTORY:
        return seat.outcome
    won = _("Major Victory ({points:+})") if seat.attacks else _("Minor Victory ({points:+})")
    won = won if seat.order else _("Victory by forfeit ({points:+})")
    return won.fill(points=seat.victory_points)


def _order(seat: Seat, round: int) -> Wording:
    points = seat.force.history[round].recovered
    recovered = _("recovered: {points}", points=points) if points else None
    order = Joined(", ", _with_fortifications(seat), _missing(seat), recovered)
    return Joined(": ", seat.force.name, order)


def _with_fortifications(seat: Seat) -> Wording | None:
    if not seat.order:
        return None
    counted = [Joined(": ", FORTIFICATIONS, seat.fortifications)] if seat.fortifications else []
    return Joined(" + ", seat.order.order, *seat.order.fortifications or counted)


def _missing(seat: Seat) -> Wording | None:
    return _("units missing: {missing}", missing=seat.units_missing) if seat.units_missing else None


def _scenario(battle: Battle) -> Wording | None:
    if not (scenario := battle.scenario):
        return None
    if battle.is_scenario_reported:
        return _("Scenario: {scenario}, as reported.", scenario=scenario)
    if len(battle.attackers) == 1:
        picker = battle.attackers[0].force.name
        return _("Scenario: {scenario}, picked by {attacker}.", scenario=scenario, attacker=picker)
    return _("Scenario: {scenario} (die: {die}).", scenario=scenario, die=battle.die)


def _how_to_play(battle: Battle) -> Iterator[Wording]:
    defenders = [seat.force.name for seat in battle.seats if not seat.attacks]
    if not defenders:
        yield _("Table edges follow the scenario.")
    elif battle.attackers:
        if not battle.scenario:
            yield _("{attacker} picks the scenario.", attacker=battle.attackers[0].force.name)
        yield _("{defender} picks the table edge.", defender=defenders[0])
    elif battle.counts_pins:
        yield _("In place of kills, score 1 for each enemy unit pinned and 2 for each assault won.")
    if battle.settings.arranged_defence:
        yield from (_("{player} may move one terrain piece.", player=name) for name in defenders)


def _result(seat: Seat, counts_pins: bool) -> Wording:
    lost = None if (units := _lost(seat)) is None else _("units lost: {lost}", lost=units)
    points = _points(seat) if counts_pins else None
    return Joined(": ", seat.force.name, Joined(", ", _outcome(seat), points, lost))


def _lost(seat: Seat) -> int | None:
    """Return the units that a player lost, or None if no battle was fought."""
    return seat.result and (seat.result.units_lost or (0 if seat.order else None))


def _points(seat: Seat) -> Wording | None:
    """Return the sum of a player's pins and assaults (B12), if he reported them."""
    if not (result := seat.result) or (total := in_game_points(result)) is None:
        return None
    working = f"{result.units_pinned} + {POINTS_PER_ASSAULT} × {result.assaults_won} = {total}"
    return _("points: {sum}", sum=working)
