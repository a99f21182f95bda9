"""The account of each fight and step of a hex campaign: in sentences, and as a row of Battles."""

from collections.abc import Iterable, Iterator

from rules.fire_and_sword import entries
from rules.fire_and_sword.campaign import War
from rules.fire_and_sword.entries import Level, Outcome
from rules.fire_and_sword.questions import BattleTerms
from rules.fire_and_sword.turn import Fight, Turn
from rules.slots import RULING
from rules.transcript import Event
from sheets_sync.games.fire_and_sword.news import is_pending_draw
from sheets_sync.games.fire_and_sword.prompts import AFTER_A_DRAW, terms_to_play
from sheets_sync.games.fire_and_sword.scenes import fight_name
from sheets_sync.games.fire_and_sword.sentences import EVENTS, GISTS
from sheets_sync.games.fire_and_sword.words import BIG_POINTS, SMALL_POINTS, STRENGTH
from sheets_sync.games.position import REPORTED_BY, Card, Stage, for_both, told, victory
from sheets_sync.layout.styles import NUMBER, Columns
from sheets_sync.locale import Joined, Showable, Wording, _

BATTLE_COLUMNS: Columns = [
    (heading, 9, NUMBER) for heading in (STRENGTH, _("Losses"), BIG_POINTS, SMALL_POINTS)
]
IN_COLUMNS = ("scored", "lost")  # those say all that these events do
STEP_TITLES = {
    entries.ARRIVAL: _("Arrivals"),
    entries.SCOUTING: _("Scouting"),
    entries.SKIRMISH: _("After the skirmishes"),
    entries.DECISION: _("Decisions"),
    entries.DIVISION: _("After the battles"),
    entries.MOVEMENT: _("Movement"),
    RULING: _("End of the turn"),
}


def cards(war: War) -> Iterator[Card]:
    for turn in war.turns:
        fights = {entries.SKIRMISH: turn.skirmishes, entries.DIVISION: turn.battles}
        for step, story in turn.events_by_step.items():
            yield from (_fight_card(turn, fight) for fight in fights.get(step, []))
            if story:
                gist = Joined("; ", *gists) if (gists := told(story, GISTS)) else None
                yield Card(
                    turn.number, (), STEP_TITLES[step], told(story, EVENTS), Stage.OVER, gist
                )


def _fight_card(turn: Turn, fight: Fight) -> Card:
    names = [army.name for army in fight.armies]
    occasion = Joined(" ", fight_name(fight), fight.hexes)
    title = Joined("\n", occasion, _("{first} vs {second}", first=names[0], second=names[1]))
    stage = Stage.OVER if fight.outcome else Stage.OPEN
    verdict, is_fielded = _verdict(fight), bool(fight.first.strength)
    state = _("Waiting for the result.") if is_fielded else _("Waiting for the orders.")
    forces = [
        Joined(
            ": ", _("{player}, strength {strength}", player=name, strength=it.strength), it.roster
        )
        for name, it in zip(names, fight.fighters, strict=True)
        if is_fielded
    ]
    story, result = _story(turn, fight, fight.story), verdict
    if fight.winner and any(it.code == "scored" for it in fight.story):
        result = victory(fight.winner.army.name, fight.best)
    rosters = (Joined(": ", it.army.name, it.roster) for it in fight.fighters if it.roster)
    others = [event for event in fight.story if event.code not in IN_COLUMNS]
    details = Joined("\n", Joined(" · ", *rosters), Joined(" ", *_story(turn, fight, others)))
    return Card(
        turn.number,
        names,
        title,
        [*forces, *story] if fight.outcome else [state, *forces, *story],
        stage,
        verdict and Joined("; ", verdict, *told(fight.story, GISTS)),
        occasion,
        subjects=[str(hex) for hex in fight.hexes],
        outcomes=(fight.outcome, fight.outcome.mirror) if fight.outcome else (),
        winner=fight.winner.army.name if fight.winner else None,
        is_drawn=fight.outcome is Outcome.DRAW,
        cells=[
            result if fight.outcome else state,
            *_columns(fight),
            details if is_fielded else None,
        ],
    )


def _story(turn: Turn, fight: Fight, events: Iterable[Event]) -> list[Wording]:
    """Return the terms of a fight, these of its events, and what else there is to know of it."""
    lines: list[Wording] = []
    is_by_dice = any(event.rule == "F18" for event in fight.story)
    if fight.level is Level.DIVISION and fight.first.strength and not is_by_dice:
        lines += _terms_played(fight.terms) if fight.outcome else terms_to_play(fight.terms)
    lines += told(events, EVENTS)
    if fight.reporter:
        lines.append(REPORTED_BY.fill({"player": fight.reporter.name}))
    return [*lines, AFTER_A_DRAW] if is_pending_draw(turn, fight) else lines


def _columns(fight: Fight) -> list[Showable]:
    """Return the fight's cells under `BATTLE_COLUMNS`."""
    first, second = fight.fighters
    scored = [event.facts for event in fight.story if event.code == "scored"]
    return [
        for_both(first.strength, second.strength) if first.strength else None,
        for_both(first.loss, second.loss) if fight.outcome else None,
        for_both(*(it["big"] for it in scored)) if scored else None,
        for_both(*(it["small"] for it in scored)) if scored else None,
    ]


def _terms_played(terms: BattleTerms) -> Iterator[Wording]:
    if terms.is_fields_of_glory:
        yield _("Scenario: Pola Chwały (Fields of Glory).")
    elif terms.role:
        yield _(
            "{chooser} fielded less, and chose: {role}.", chooser=terms.chooser, role=terms.role
        )


def _verdict(fight: Fight) -> Wording | Outcome | None:
    """Return who won, or until then the strengths that have been revealed."""
    if fight.winner:
        name = fight.winner.army.name
        if any(event.code == "scored" for event in fight.story):
            return _("{player} wins. {victory}", player=name, victory=fight.best)
        return _("{player} wins by the dice", player=name)
    if fight.outcome:
        return fight.outcome
    first, second = fight.first.strength, fight.second.strength
    return _("strength {first} / {second}", first=first, second=second) if first else None
