"""What is new in a view, as posts for Discord. A mark is the digest of one thing that it says."""

import re
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence, Set

from sheets_sync.base.home import digest
from sheets_sync.base.text import any_of
from sheets_sync.campaign.views.view import QuestionView, View, by_step
from sheets_sync.chat import bulletin
from sheets_sync.chat.bulletin import Section
from sheets_sync.chat.discord_post import Post
from sheets_sync.locale import Joined, Language, Showable, _, in_language, show
from sheets_sync.report.dispatch import plain

LONGEST_POST = 2_000  # characters in a post, counted in UTF-16 to be safe
MOST_PINGS = 100
MOST_CARDS = 200  # in one piece of news
# Our own tags pass through `plain` between these characters, which no cell can hold.
_OPEN, _CLOSE = "\x02", "\x03"
_USER, _TIME = "u", "t"
_TAG = re.compile(rf"{_OPEN}(?P<kind>{_USER}|{_TIME})(?P<number>\d+){_CLOSE}")
_DISCORD_TAGS = {_USER: "<@{}>", _TIME: "<t:{}:R>"}


def news(view: View, told: Set[str], map_picture: bytes | None) -> tuple[list[Post], set[str]]:
    """Return the posts for all whose mark is not in `told`, and the marks of the whole view."""
    marks: set[str] = set()
    mark_of = _mark_maker(view)

    def is_new(*facts: Showable) -> bool:
        """Note the mark of these facts, and return whether it is new. Call it for everything."""
        marks.add(mark := mark_of(facts))
        return mark not in told

    position, clock = view.position, bulletin.clock_section(view)
    cards = [
        card
        for card in bulletin.all_cards(view)
        if is_new(card.round, card.title, card.stage.name, card.gist)
    ]
    # A round ends once when the league moves on, and again when its postponed battle is played.
    rounds = len(position.by_round), position.present_round
    has_round_ended = is_new("rounds", *rounds) and max(rounds) > 1
    disputes = [it for it in view.disputes if is_new("dispute", it.title)]
    asked = [it for it in bulletin.pressing_questions(view) if is_new(*_question(it), str(it.due))]
    table = bulletin.table_section(view)
    # Between a round's games the table would be most of every post.
    is_only_news = is_new(table.lines) and not cards
    if told and not (is_only_news or has_round_ended):
        table = table._replace(lines=[])
    sections = [
        clock._replace(lines=[line for line in clock.lines if is_new(line)]),
        *bulletin.card_sections(view, cards[-MOST_CARDS:] if told else bulletin.recent_cards(view)),
        bulletin.disputes_section(disputes),
    ]
    posts = []
    if asked or any(section.lines for section in (*sections, table)):
        posts = list(_posts(view, [*sections, bulletin.awaited_section(view, _countdown), table]))
        if has_round_ended:
            from sheets_sync.report.picture import view_png  # slow to import

            posts[-1].picture = view_png(view, map_picture)
    reminders = _reminders(view)
    marks |= reminders.keys()
    if late := {mark: asked for mark, asked in reminders.items() if mark not in told}:
        posts += _reminder(view, late)
    return posts, marks


def is_outdated(post: Post, view: View) -> bool:
    """Return whether a post reminds of anything that has been answered, or is past its time."""
    return not _reminders(view).keys() >= set(post.reminds)


def _reminders(view: View) -> dict[str, QuestionView]:
    mark_of = _mark_maker(view)
    return {
        mark_of([*_question(asked), str(asked.reminded)]): asked
        for asked in view.awaited
        if asked.reminded and asked.due and (asked.reminded >= asked.due or not asked.is_overdue)
    }


def _reminder(view: View, late: dict[str, QuestionView]) -> Iterator[Post]:
    def pinged(name: str) -> str:
        id = view.discord_ids.get(name)
        return f"{name} {_OPEN}{_USER}{id}{_CLOSE}" if id else name

    steps = {step: [*map(pinged, who)] for step, who in by_step(late.values(), _countdown).items()}
    return _posts(view, [bulletin.steps_section(view, _("A reminder"), steps)], reminds=late)


def _question(asked: QuestionView) -> Sequence[Showable]:
    return *asked.question.slot, asked.question.against


def _mark_maker(view: View) -> Callable[[Sequence[Showable]], str]:
    """Return a function that makes marks, which depend on neither language nor players' names."""
    names = re.compile(any_of(view.numbers))

    def mark_of(facts: Sequence[Showable]) -> str:
        with in_language(Language.ENGLISH):
            text = show(list(facts))
        return digest(names.sub(lambda name: f"#{view.numbers[name[0]]}", text))[:12]

    return mark_of


def _countdown(asked: QuestionView) -> Showable:
    assert asked.due
    return Joined(", ", asked.deadline, f"{_OPEN}{_TIME}{asked.due.timestamp():.0f}{_CLOSE}")


def _posts(view: View, sections: Iterable[Section], reminds: Iterable[str] = ()) -> Iterator[Post]:
    text = bulletin.as_text(view, sections, plain, "**{}**".format)
    for piece in _pieces(text):
        pings = dict.fromkeys(number for kind, number in _TAG.findall(piece) if kind == _USER)
        yield Post(_with_tags(piece), list(pings)[:MOST_PINGS], reminds=list(reminds))


def _with_tags(text: str) -> str:
    return _TAG.sub(lambda tag: _DISCORD_TAGS[tag["kind"]].format(tag["number"]), text)


def _pieces(text: str) -> Iterator[str]:
    piece = ""
    for line in text.split("\n"):
        for part in textwrap.wrap(line, LONGEST_POST // 3, break_on_hyphens=False) or [""]:
            if len(_with_tags(f"{piece}{part}").encode("utf-16-le")) > 2 * LONGEST_POST:
                yield piece.strip()
                piece = ""
            piece += f"{part}\n"
    yield piece.strip()
