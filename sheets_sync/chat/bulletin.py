"""The message of the moment, as a GM would post it: the news, the games, who is awaited."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from sheets_sync.campaign.views.view import Disputed, QuestionView, View, by_step
from sheets_sync.forms import words
from sheets_sync.games.position import Card, Stage, Standing
from sheets_sync.locale import Joined, Showable, Wording, _, ngettext, show
from sheets_sync.report.fixtures import disputed_cards

MOST_PLACES = 12
MOST_NAMED = 3  # when all who play are awaited, more than this are called "everybody"
CLOCK_NOTICE_CODES = ("paused", "clock-stopped")


class Section(NamedTuple):
    title: Wording | None
    lines: Sequence[Showable]
    bullet: str = "• "


def bulletin(view: View) -> str:
    """Return the message as plain text, to paste into any chat."""

    def plain(text: Showable) -> str:
        return " ".join(show(text).split()).replace("@", "@\u200b")  # it must ping nobody

    sections = [
        clock_section(view),
        *card_sections(view, recent_cards(view)),
        disputes_section(view.disputes),
        awaited_section(view),
        table_section(view),
    ]
    return as_text(view, sections, plain)


def as_text(
    view: View,
    sections: Iterable[Section],
    line: Callable[[Showable], str],
    heading: Callable[[str], str] = str,
) -> str:
    paragraphs = [heading(line(view.title))]
    for title, lines, bullet in sections:
        if lines:
            top = [heading(line(title))] if title else []
            paragraphs.append("\n".join([*top, *(bullet + line(it) for it in lines)]))
    return "\n\n".join(paragraphs)


def all_cards(view: View) -> list[Card]:
    """Return the cards for a chat. A disputed game's result is told once the dispute is over."""
    disputed = disputed_cards(view)
    return [it for it in view.position.cards if (it.players or it.gist) and it not in disputed]


def recent_cards(view: View) -> list[Card]:
    """Return the cards still to be played, and those of the highest and the last played round."""
    played = view.rounds_played()
    highest = max(played, default=1)
    return [
        card
        for card in all_cards(view)
        if card.stage is not Stage.OVER or card.round >= highest or card.round in played[-1:]
    ]


def card_sections(view: View, cards: Sequence[Card]) -> Iterator[Section]:
    """Yield what is over, and then who plays whom. A bye goes with its round's pairings."""
    paired = {card.round for card in cards if card.stage not in (Stage.OVER, Stage.POSTPONED)}

    def heading(card: Card) -> tuple[bool, int]:
        return card.round in paired if card.is_bye else card.stage is not Stage.OVER, card.round

    for (is_to_play, number), group in groupby(sorted(cards, key=heading), heading):
        round = Joined(" ", view.round_word, number)
        title = _("{round}: to play", round=round) if is_to_play else round
        lines = [Joined(": ", show(card.title).replace("\n", ", "), card.gist) for card in group]
        yield Section(title, lines)


def disputes_section(disputes: Iterable[Disputed]) -> Section:
    return Section(_("The reports disagree"), [dispute.title for dispute in disputes])


def pressing_questions(view: View) -> list[QuestionView]:
    """Return the awaited questions, soonest due first. Postponed ones count only if alone."""
    awaited = [asked for asked in view.awaited if not asked.is_postponed] or view.awaited
    return sorted(awaited, key=lambda asked: asked.due.timestamp() if asked.due else math.inf)


def awaited_section(
    view: View, when: Callable[[QuestionView], Showable] = lambda asked: asked.deadline
) -> Section:
    position = view.position
    byes = (card for card in position.cards if card.is_bye)
    resting = {card.players[0] for card in byes if card.round == position.present_round}
    playing = {it.player for it in position.standings.players if not it.remark} - resting
    steps = {
        step: _("everybody") if len(names) > MOST_NAMED and {*names} == playing else names
        for step, names in by_step(pressing_questions(view), when).items()
    }
    return steps_section(view, _("Awaited"), steps)


def steps_section(view: View, title: Wording, steps: Mapping[str, Showable]) -> Section:
    lines = [Joined(": ", step, names) for step, names in steps.items()]
    return Section(title, [*lines, view.deadline] if lines and view.deadline else lines)


def clock_section(view: View) -> Section:
    return Section(None, [it.message for it in view.notices if it.code in CLOCK_NOTICE_CODES], "")


def table_section(view: View) -> Section:
    standings = view.position.standings

    def line(it: Standing) -> Wording:
        return Joined(", ", f"{it.place}. {it.player}: {it.figures[standings.total]}", it.remark)

    lines: list[Showable] = [*map(line, standings.players)]
    if (rest := len(lines) - MOST_PLACES) > 1:
        lines[MOST_PLACES:] = [ngettext("({n} more line)", "({n} more lines)", rest)]
    lines += [standings.sides_summary] if standings.sides else []
    return Section(words.STANDINGS, lines if view.rounds_played() else [], "")
