"""Sort a view's cards into the games still to play and the results."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from sheets_sync.campaign.views.view import QuestionView, View
from sheets_sync.games.position import Card, Stage

Waiting = Sequence[QuestionView]  # open questions of one step, which are due at the same time


class Fixture(NamedTuple):
    """A game still to play, and the answers that it awaits."""

    card: Card
    waiting: Sequence[Waiting]

    def awaits(self, player: str) -> bool:
        return any(asked.player == player for it in self.waiting for asked in it)


class Fixtures(NamedTuple):
    now: Sequence[Fixture]  # the oldest round first, since a late game holds up the next
    others: Sequence[Waiting]  # questions that belong to no game, such as scouting or pairing
    byes: Sequence[Card]
    coming: Sequence[Fixture]  # paired, but not to be played yet


def fixtures(view: View) -> Fixtures:
    unclaimed = list(view.awaited)
    now, coming = [], []
    for card in sorted(view.position.cards, key=lambda card: (card.stage, card.round)):
        if card.stage is Stage.COMING:
            coming.append(Fixture(card, []))
        elif card.stage is not Stage.OVER:
            theirs = (asked for asked in unclaimed if asked.player in card.players)
            its_questions = [asked for asked in theirs if _is_about(asked, card)]
            claimed = {asked.question.slot for asked in its_questions}
            unclaimed = [asked for asked in unclaimed if asked.question.slot not in claimed]
            now.append(Fixture(card, _grouped(its_questions)))
    rounds = {it.card.round for it in now if it.card.stage is not Stage.POSTPONED}
    over = (card for card in view.position.cards if card.stage is Stage.OVER)
    byes = [card for card in over if card.is_bye and card.round in rounds]
    return Fixtures(now, _grouped(unclaimed), byes, coming)


def results(view: View) -> Mapping[int, Sequence[Card]]:
    """Return the finished cards by round, the newest round first.

    An unfinished round is left out while its only finished cards are byes.
    """
    rounds: dict[int, list[Card]] = {}
    for card in view.position.cards:
        if card.stage is Stage.OVER:
            rounds.setdefault(card.round, []).append(card)
    return {
        round: cards
        for round, cards in sorted(rounds.items(), reverse=True)
        if round < len(view.position.by_round) or not all(card.is_bye for card in cards)
    }


def disputed_cards(view: View) -> list[Card]:
    """Return the games that have a result for the time being, which a player disputes."""
    found = []
    for dispute in view.disputes:
        subject, battle = dispute.slots[0].subject, (dispute.round, {*dispute.players})
        cards = [it for it in view.position.cards if (it.round, {*it.players}) == battle]
        # Of a pair's games in one round, those with a subject come before the one without.
        found += [it for it in cards if subject in it.subjects][:1] if subject else cards[-1:]
    return [card for card in found if card.stage is Stage.OVER]


def _is_about(asked: QuestionView, card: Card) -> bool:
    slot = asked.question.slot
    is_here = slot.round == card.round and slot.subject in ("", *card.subjects)
    return is_here and {asked.player, asked.opponent} == set(card.players)


def _grouped(awaited: Sequence[QuestionView]) -> list[Waiting]:
    groups: dict[tuple[str, datetime | None], list[QuestionView]] = {}
    for asked in awaited:
        groups.setdefault((str(asked.step), asked.due), []).append(asked)
    return [*groups.values()]
