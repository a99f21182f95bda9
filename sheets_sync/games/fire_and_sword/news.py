"""What each player is told of a turn besides his battles. It is made of public facts alone."""

from collections.abc import Iterator

from rules.fire_and_sword import entries
from rules.fire_and_sword.entries import Level, Outcome
from rules.fire_and_sword.settings import Battles
from rules.fire_and_sword.turn import Fight, Turn
from sheets_sync.games.fire_and_sword.prompts import AFTER_A_DRAW, SEEN_BY_WINNER
from sheets_sync.games.fire_and_sword.sentences import EVENTS
from sheets_sync.games.position import NewsItem, told
from sheets_sync.locale import Joined, _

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


def news_items(turn: Turn) -> Iterator[NewsItem]:
    stories = [*turn.events_by_step.values(), *(battle.story for battle in turn.battles)]
    for event in (event for story in stories for event in story if event.code in NEWS):
        [text] = told([event], EVENTS)
        yield from (NewsItem(turn.number, it, text, NEWS[event.code]) for it in event.players)
    for army, hexes in turn.barred.items():
        if hexes:
            text = BARRED.fill({"player": army.name, "hexes": hexes})
            yield NewsItem(turn.number, army.name, text, entries.MOVEMENT)
    for fight in turn.skirmishes:
        if is_pending_draw(turn, fight):
            yield from (NewsItem(turn.number, army.name, AFTER_A_DRAW) for army in fight.armies)
        elif fight.winner and fight.best in SEEN_BY_WINNER and _may_yet_field(turn, fight):
            seen = SEEN_BY_WINNER[fight.best].fill({"winner": fight.winner.army.name})
            warning = Joined(" ", _("A division battle may follow."), seen)
            yield NewsItem(turn.number, fight.against(fight.winner).army.name, warning)


def is_pending_draw(turn: Turn, fight: Fight) -> bool:
    """Return whether this is a drawn skirmish whose division battle is yet to come or lapse."""
    is_drawn = fight.level is Level.SKIRMISH and fight.outcome is Outcome.DRAW
    return is_drawn and not turn.has_come_to(entries.DIVISION, fight.first.army.number)


def _may_yet_field(turn: Turn, claim: Fight) -> bool:
    """Return whether the claim may still lead to a battle whose divisions are chosen in secret."""
    if not turn.has_come_to(entries.DIVISION, claim.first.army.number):
        return turn.settings.battles is not Battles.DICE and all(it.hex for it in claim.armies)
    return any(battle.claim is claim and not battle.first.strength for battle in turn.battles)
