"""The account of each turn: its fights and steps, in sentences and in cells, and its news."""

from collections.abc import Iterable, Iterator

from rules.fire_and_sword import entries
from rules.fire_and_sword.campaign import War
from rules.fire_and_sword.entries import Level, Outcome
from rules.fire_and_sword.questions import BattleTerms
from rules.fire_and_sword.settings import Battles
from rules.fire_and_sword.turn import Fight, Turn
from rules.slots import RULING
from rules.transcript import Event
from sheets_sync.games import position
from sheets_sync.games.fire_and_sword.atlas import fight_name
from sheets_sync.games.fire_and_sword.prompts import AFTER_A_DRAW, SEEN_BY_WINNER, terms_to_play
from sheets_sync.games.fire_and_sword.sentences import EVENTS, GISTS
from sheets_sync.games.fire_and_sword.words import BIG_POINTS, SMALL_POINTS, STRENGTH
from sheets_sync.games.position import Card, NewsItem, Stage, for_both, told, versus, victory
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
# The events that are news, each with the step whose order it brought to nothing, if any.
NEWS: dict[str, str | None] = {
    **dict.fromkeys(["arrived", "returned", "kept-waiting", "broken", "driven-off", "cut-off"]),
    **dict.fromkeys(["ruled", "placed", "retired"]),
    **dict.fromkeys(["blocked", "turned-back"], entries.SCOUTING),
    "lapsed": entries.DECISION,
    **dict.fromkeys(["gave-way", "all-stayed"], entries.MOVEMENT),
}
BARRED = _(
    "{player}: the army could not move to {hexes:or}. It needs a free hex that its party has "
    "entered. After a division battle the winner may take only its hex, and the loser none."
)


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
    fielded = fight.fighters if fight.first.strength else ()
    force = _("{player}, strength {strength}")
    forces = [
        Joined(": ", force.fill(player=it.army.name, strength=it.strength), it.roster)
        for it in fielded
    ]
    waiting = _("Waiting for the result.") if fielded else _("Waiting for the orders.")
    story, (verdict, result) = _story(turn, fight, fight.story), _verdict(fight)
    rosters = (Joined(": ", it.army.name, it.roster) for it in fielded if it.roster)
    others = [event for event in fight.story if event.code not in IN_COLUMNS]
    details = Joined("\n", Joined(" · ", *rosters), Joined(" ", *_story(turn, fight, others)))
    return Card(
        turn.number,
        names,
        Joined("\n", occasion, versus(*names)),
        [*forces, *story] if fight.outcome else [waiting, *forces, *story],
        Stage.OVER if fight.outcome else Stage.OPEN,
        Joined("; ", verdict, *told(fight.story, GISTS)) if verdict else None,
        occasion,
        subjects=[str(hex) for hex in fight.hexes],
        outcomes=(fight.outcome, fight.outcome.mirror) if fight.outcome else (),
        winner=fight.winner.army.name if fight.winner else None,
        is_drawn=fight.outcome is Outcome.DRAW,
        cells=[result or waiting, *_columns(fight), details if fielded else None],
    )


def _story(turn: Turn, fight: Fight, events: Iterable[Event]) -> list[Wording]:
    """Return the terms of a fight, these of its events, and what else there is to know of it."""
    lines: list[Wording] = []
    is_by_dice = any(event.rule == "F18" for event in fight.story)
    if fight.level is Level.DIVISION and fight.first.strength and not is_by_dice:
        lines += _terms_played(fight.terms) if fight.outcome else terms_to_play(fight.terms)
    lines += told(events, EVENTS)
    if fight.reporter:
        lines.append(position.REPORTED_BY.fill(player=fight.reporter.name))
    return [*lines, AFTER_A_DRAW] if _is_pending_draw(turn, fight) else lines


def _columns(fight: Fight) -> list[Showable]:
    """Return the fight's cells under `BATTLE_COLUMNS`."""
    first, second = fight.fighters
    scored = [event.facts for event in fight.story if event.code == "scored"]
    return [
        for_both(first.strength, second.strength) if first.strength else None,
        for_both(first.loss, second.loss) if fight.outcome else None,
        for_both(*(it["big"] for it in scored)),
        for_both(*(it["small"] for it in scored)),
    ]


def _terms_played(terms: BattleTerms) -> Iterator[Wording]:
    if terms.is_fields_of_glory:
        yield _("Scenario: Pola Chwały (Fields of Glory).")
    elif terms.role:
        yield _(
            "{chooser} fielded less, and chose: {role}.", chooser=terms.chooser, role=terms.role
        )


def _verdict(fight: Fight) -> tuple[Showable, Showable]:
    """Return who won, for a chat and for a cell. Until then a chat is told the strengths."""
    if not fight.outcome:
        first, second = fight.first.strength, fight.second.strength
        return _("strength {first} / {second}", first=first, second=second) if first else None, None
    if not fight.winner:
        return fight.outcome, fight.outcome
    name, how = fight.winner.army.name, fight.best
    if any(event.code == "scored" for event in fight.story):
        return _("{player} wins. {victory}", player=name, victory=how), victory(name, how)
    by_dice = _("{player} wins by the dice", player=name)
    return by_dice, by_dice


def news_items(turn: Turn) -> Iterator[NewsItem]:
    """Yield what each player is told besides his battles. It is made of public facts alone."""
    stories = [*turn.events_by_step.values(), *(battle.story for battle in turn.battles)]
    for event in (event for story in stories for event in story if event.code in NEWS):
        [text] = told([event], EVENTS)
        yield from (NewsItem(turn.number, it, text, NEWS[event.code]) for it in event.players)
    for army, hexes in turn.barred.items():
        if hexes:
            text = BARRED.fill(player=army.name, hexes=hexes)
            yield NewsItem(turn.number, army.name, text, entries.MOVEMENT)
    for fight in turn.skirmishes:
        if _is_pending_draw(turn, fight):
            yield from (NewsItem(turn.number, army.name, AFTER_A_DRAW) for army in fight.armies)
        elif fight.winner and fight.best in SEEN_BY_WINNER and _may_yet_field(turn, fight):
            seen = SEEN_BY_WINNER[fight.best].fill(winner=fight.winner.army.name)
            warning = Joined(" ", _("A division battle may follow."), seen)
            yield NewsItem(turn.number, fight.against(fight.winner).army.name, warning)


def _is_pending_draw(turn: Turn, fight: Fight) -> bool:
    """Return whether this is a drawn skirmish whose division battle is yet to come or lapse."""
    is_drawn = fight.level is Level.SKIRMISH and fight.outcome is Outcome.DRAW
    return is_drawn and not turn.has_come_to(entries.DIVISION, fight.first.army.number)


def _may_yet_field(turn: Turn, claim: Fight) -> bool:
    """Return whether the claim may still lead to a battle whose divisions are chosen in secret."""
    if not turn.has_come_to(entries.DIVISION, claim.first.army.number):
        return turn.settings.battles is not Battles.DICE and all(it.hex for it in claim.armies)
    return any(battle.claim is claim and not battle.first.strength for battle in turn.battles)
