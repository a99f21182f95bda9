"""The account of each battle of a Bolt Action league: in sentences, and as a row of Battles."""

from collections.abc import Iterator
from itertools import groupby

from rules.bolt_action.battle import Battle, Seat
from rules.bolt_action.campaign import League
from rules.bolt_action.entries import Outcome
from rules.bolt_action.results import POINTS_PER_ASSAULT, in_game_points
from sheets_sync.forms import words
from sheets_sync.games.bolt_action.forms import FORTIFICATIONS, SCENARIO, UNITS_LOST
from sheets_sync.games.bolt_action.prompts import would_miss
from sheets_sync.games.bolt_action.sentences import EVENTS
from sheets_sync.games.position import REPORTED_BY, Card, NewsItem, Stage, for_both, told, victory
from sheets_sync.layout.styles import NUMBER, TEXT, Columns
from sheets_sync.locale import Joined, Showable, Wording, _

BATTLE_COLUMNS: Columns = [
    (words.ORDERS, 18, TEXT),
    (UNITS_LOST, 12, NUMBER),
    (SCENARIO, 22, TEXT),
]


def cards(league: League) -> list[Card]:
    """Return the battles, byes and rulings, round by round."""
    battles = (_card(battle, league) for battle in league.battles)
    rulings = (
        Card(round, (), words.RULINGS, told(its, EVENTS), Stage.OVER)
        for round, its in groupby(league.rulings, lambda it: it.round)
    )
    return sorted([*battles, *rulings], key=lambda card: card.round)


def rulings(league: League) -> list[NewsItem]:
    return [NewsItem(it.round, it.players[0], told([it], EVENTS)[0]) for it in league.rulings]


def _card(battle: Battle, league: League) -> Card:
    names, stage = [seat.force.name for seat in battle.seats], _stage(battle)
    if len(names) == 1:
        points = league.settings.bye_points
        bye = _("A bye. Victory points: {points:+}.", points=points)
        return Card(
            battle.round, names, names[0], [bye], stage, _("a bye ({points:+})", points=points)
        )
    outcomes = [seat.outcome for seat in battle.seats] if stage is Stage.OVER else []
    winner = next((seat for seat in battle.seats if seat.outcome is Outcome.VICTORY), None)
    gist = _gist(battle, stage, winner)
    result = winner and victory(winner.force.name, _outcome(winner))
    return Card(
        battle.round,
        names,
        _("{first} vs {second}", first=names[0], second=names[1]),
        list(_story(battle, stage, league)),
        stage,
        gist,
        outcomes=outcomes,
        winner=winner.force.name if winner else None,
        is_drawn=Outcome.DRAW in outcomes,
        cells=[
            _state(battle, stage) or result or gist,
            *_columns(battle),
            Joined(" ", *_details(battle, stage, league)),
        ],
    )


def _stage(battle: Battle) -> Stage:
    if not battle.is_open:
        return Stage.COMING
    if battle.is_postponed:
        return Stage.POSTPONED
    return Stage.OVER if len(battle.seats) == 1 or battle.seats[0].result else Stage.OPEN


def _state(battle: Battle, stage: Stage) -> Wording | None:
    """Return what an unfinished battle waits for."""
    if stage is Stage.COMING:
        return _("Opens when both have finished their earlier rounds.")
    if stage is Stage.POSTPONED:
        return _("Postponed: it counts in this round once it is played.")
    if stage is Stage.OVER:
        return None
    if battle.seats[0].order:
        return _("Waiting for the result.")
    at_the_table = _("To be played: the two choose their orders at the table.")
    return at_the_table if battle.is_at_the_table else _("Waiting for the orders.")


def _story(battle: Battle, stage: Stage, league: League) -> Iterator[Wording]:
    if state := _state(battle, stage):
        yield state
    yield from (_order(seat, battle.round) for seat in battle.seats if seat.order)
    if battle.scenario:
        yield _scenario(battle)
    if stage is Stage.OVER:
        yield from (_result(seat, battle.counts_pins) for seat in battle.seats)
    yield from _remarks(battle, stage, league)


def _remarks(battle: Battle, stage: Stage, league: League) -> Iterator[Wording]:
    if stage is Stage.OVER:
        if battle.reporter:
            yield REPORTED_BY.fill({"player": battle.reporter})
    elif battle.seats[0].order:
        yield from _how_to_play(battle, league)
    elif stage is not Stage.COMING:
        yield from _shortfalls(battle)


def _columns(battle: Battle) -> list[Showable]:
    """Return the battle's cells under `BATTLE_COLUMNS`."""
    first, second = battle.seats
    orders = [_with_fortifications(seat) for seat in battle.seats]
    lost = [_lost(seat) if seat.result else None for seat in battle.seats]
    scenario: Showable = battle.scenario
    if battle.scenario and battle.die and not battle.is_scenario_reported:
        scenario = _("{scenario} (die: {die})", scenario=battle.scenario, die=battle.die)
    return [
        for_both(*orders) if first.order or second.order else None,
        for_both(*lost) if lost != [None, None] else None,
        scenario,
    ]


def _details(battle: Battle, stage: Stage, league: League) -> Iterator[Wording]:
    """Yield what the story tells and no column does."""
    for seat in battle.seats:
        ending = _outcome(seat) if seat.outcome in (Outcome.WITHDREW, Outcome.FORFEIT) else None
        points = _points(seat) if battle.counts_pins else None
        if facts := [it for it in (ending, _missing(seat), points) if it]:
            yield Joined("", Joined(": ", seat.force.name, facts), ".")
    yield from _remarks(battle, stage, league)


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
    return won.fill({"points": seat.victory_points})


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


def _scenario(battle: Battle) -> Wording:
    if battle.is_scenario_reported:
        return _("Scenario: {scenario}, as reported.", scenario=battle.scenario)
    if len(battle.attackers) == 1:
        return _(
            "Scenario: {scenario}, picked by {attacker}.",
            scenario=battle.scenario,
            attacker=battle.attackers[0].force.name,
        )
    return _("Scenario: {scenario} (die: {die}).", scenario=battle.scenario, die=battle.die)


def _how_to_play(battle: Battle, league: League) -> Iterator[Wording]:
    defenders = [seat.force.name for seat in battle.seats if not seat.attacks]
    if not defenders:
        yield _("Table edges follow the scenario.")
    elif battle.attackers:
        if not battle.scenario:
            yield _("{attacker} picks the scenario.", attacker=battle.attackers[0].force.name)
        yield _("{defender} picks the table edge.", defender=defenders[0])
    elif battle.counts_pins:
        yield _("In place of kills, score 1 for each enemy unit pinned and 2 for each assault won.")
    if league.settings.arranged_defence:
        yield from (_("{player} may move one terrain piece.", player=name) for name in defenders)


def _result(seat: Seat, counts_pins: bool) -> Wording:
    lost = None if (units := _lost(seat)) is None else _("units lost: {lost}", lost=units)
    points = _points(seat) if counts_pins else None
    return Joined(": ", seat.force.name, Joined(", ", _outcome(seat), points, lost))


def _lost(seat: Seat) -> int | None:
    """Return the units that a player lost, or None if no battle was fought."""
    assert seat.result
    return seat.result.units_lost or (0 if seat.order else None)


def _points(seat: Seat) -> Wording | None:
    """Return the sum of a player's pins and assaults (B12), if he reported them."""
    if not (result := seat.result) or (total := in_game_points(result)) is None:
        return None
    working = f"{result.units_pinned} + {POINTS_PER_ASSAULT} × {result.assaults_won} = {total}"
    return _("points: {sum}", sum=working)
