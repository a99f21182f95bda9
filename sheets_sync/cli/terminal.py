"""What the GM sees and is asked. Colour goes only to a terminal, and no text is markup."""

import io
import os
import shutil
import sys
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, zip_longest
from typing import TypeVar

import click

from sheets_sync.base.problems import capped, condensed
from sheets_sync.base.text import key
from sheets_sync.campaign.views.view import View, by_step
from sheets_sync.forms import words
from sheets_sync.locale import Joined, Showable, Word, Wording, _, ngettext, show
from sheets_sync.tabs.to_do import awaited_longest

BAR = 20  # characters
MOST_NEWS, MOST_NAMES = 6, 12  # to keep to one screen; the book has the rest
ON_WINDOWS = sys.platform == "win32"
# A prompt shows one language's keys, and accepts those of both.
YES, NO = Word("y", "t", "yes", "tak"), Word("n", "n", "no", "nie")
ACCEPT = Word("a", "z", "accept", "zatwierdź")
REJECT = Word("r", "o", "reject", "odrzuć")
LATER = Word("l", "p", "later", "później")

T = TypeVar("T")


def prepare_streams() -> None:
    """Make standard output fit for Polish letters and for colour, on any system."""
    for name in "stdout", "stderr":
        if getattr(sys, name) is None:  # under pythonw
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: SIM115
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            # Windows would give a file or a pipe its old code page, which lacks letters.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    if ON_WINDOWS:
        import colorama

        colorama.just_fix_windows_console()  # Windows 10 starts with colour codes off


def say(
    text: Showable = "",
    *,
    indent: int = 0,
    err: bool = False,
    fg: str | None = None,
    bold: bool | None = None,
    dim: bool | None = None,
) -> None:
    stream, margin = sys.stderr if err else sys.stdout, " " * indent
    lines = [margin + line for line in show(text).split("\n")]
    if stream.isatty():
        width = shutil.get_terminal_size().columns - 1
        wrapper = textwrap.TextWrapper(width, break_on_hyphens=False, break_long_words=False)
        wrapper.subsequent_indent = margin + "  " * bool(indent)
        lines = [wrapper.fill(line) for line in lines]
    text = "\n".join(lines)
    if (fg or bold or dim) and not os.environ.get("NO_COLOR"):
        text = click.style(text, fg=fg, bold=bold, dim=dim)
    click.echo(text, err=err)


def quoted(address: object) -> str:
    """Return an address as it must be typed in any shell."""
    text = str(address)
    return text if all(c.isalnum() or c in "./\\:_-" for c in text) else f'"{text}"'


def progress(text: Wording) -> None:
    say(text, err=True, dim=True)


def bar(share: float) -> str:
    return ("#" * round(BAR * share)).ljust(BAR, "-")


def progress_bar(done: int, steps: int) -> None:
    """Draw a bar over the last one. Outside a terminal, only the full one is shown."""
    if sys.stderr.isatty() or done == steps:
        click.echo(f"[{bar(done / steps)}] {100 * done // steps:3}%\r", nl=done == steps, err=True)


def show_books(
    sheet: str | None, order_books: Mapping[str, str], advice: Wording | None = None
) -> None:
    """List the league's sheet and the order books, with how to give each out."""
    section(_("The league's sheet, for everybody"), [sheet] if sheet else [])
    books = (Joined(": ", name, book) for name, book in order_books.items())
    section(_("Order books, each for its player alone"), books)
    if advice:
        say(advice, indent=2)


def section(title: Wording, lines: Iterable[Showable], colour: str | None = None) -> None:
    if lines := list(lines):
        say()
        say(title, bold=True, fg=colour)
        for line in lines:
            say(line, indent=2)


def show_sync(view: View, *, dry_run: bool = False) -> None:
    say(view.title, bold=True)
    if dry_run:
        say(_("A dry run: nothing was settled, rolled, revealed or written."))
        if view.held_back:
            say(_("Orders or dice are ready: a real sync would go further."))
    else:
        section(_("What happened"), _news(view))
    show_standings(view)
    awaited = (Joined(": ", step, _first_names(who)) for step, who in by_step(view.awaited).items())
    section(_("Awaited"), awaited, "cyan")
    if len(longest := awaited_longest(view)) > 1:
        section(_("Awaited longest"), longest[:1], "cyan")
    section(_("Notices"), [*chain(*capped(view.remarks)), *condensed(view.notices)])
    section(_("Problems"), condensed(view.problems), "red")
    for dispute in view.disputes:
        section(dispute.heading, [*dispute.accounts, dispute.outlook], "red")
    changes = capped([f"{change.id}  {change}" for change in view.changes])
    section(_("Changes that wait for the GM"), chain(*changes), "yellow")
    if view.changes:
        say(_("Decide with --accept ID, --reject ID or --accept-changes."), indent=2, dim=True)


def show_campaign(view: View) -> None:
    say(view.title, bold=True)
    show_standings(view)


def show_standings(view: View) -> None:
    standings = view.position.standings
    headings: list[Showable] = ["#", words.PLAYER, words.SIDE, *standings.columns.values(), None]
    rows: list[list[Showable]] = [
        [it.place, it.player, it.side, *map(it.figures.get, standings.columns), it.remark]
        for it in standings.players[:MOST_NAMES]
    ]
    has_sides = any(standing.side for standing in standings.players)
    if not has_sides:
        for row in headings, *rows:
            del row[2]
    # Headings have a word a line, to fit a narrow window.
    stacked = [show(heading).split()[::-1] for heading in headings]
    top = list(zip_longest(*stacked))[::-1]
    text_columns = {1, 2 if has_sides else 1, len(headings) - 1}
    say()
    click.echo("\n".join(table([*top, *rows], left=text_columns)))
    if len(standings.players) > MOST_NAMES:
        say(_more(len(standings.players) - MOST_NAMES, words.STANDINGS), indent=2, dim=True)
    if standings.sides:
        say(standings.sides_summary, indent=2)
    if view.position.finished and standings.is_led_by_a_tie_break:
        why = _("The best scores are equal. {tab} shows what decides.", tab=words.STANDINGS)
        say(why, indent=2)


def _news(view: View) -> list[Wording]:
    fresh = [line for line in view.log if line.number >= view.news_from]
    news = [line.sentence for line in fresh if line.is_play]
    if len(news) > MOST_NEWS:
        return [_more(len(news) - MOST_NEWS, words.LOG), *news[-MOST_NEWS:]]
    return news if fresh else [_("Nothing new was settled.")]


def _first_names(names: list[str]) -> list[str]:
    more = len(names) - MOST_NAMES
    return [*names[:MOST_NAMES], f"… (+{more})"] if more > 0 else names


def _more(count: int, tab: Wording) -> Wording:
    return ngettext("({n} more line on {tab})", "({n} more lines on {tab})", count, tab=tab)


def table(rows: Sequence[Sequence[Showable]], left: set[int]) -> list[str]:
    cells = [[show(value) for value in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return [
        "".join(
            "  " + (cell.ljust(width) if n in left else cell.rjust(width))
            for n, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in cells
    ]


class TerminalDialogue:
    def about_change(self, change: Wording, effects: Sequence[Wording]) -> bool | None:
        _show_effects(change, effects)
        question = _("Accept (a), reject (r) or leave for later (l)?")
        answers = {ACCEPT: True, YES: True, REJECT: False, NO: False, LATER: None}
        return _ask(question, answers, LATER)

    def about_close(self, round: Wording, effects: Sequence[Wording]) -> bool:
        _show_effects(_("{round}: closing settles these.", round=round), effects)
        return agrees(_("Close them?"))


def agrees(question: Wording) -> bool:
    return _ask(_("{question} Yes (y) or no (n)", question=question), {YES: True, NO: False}, NO)


def _show_effects(title: Wording, effects: Sequence[Wording]) -> None:
    say(err=True)
    say(title, bold=True, err=True)
    for effect in effects:
        say(effect, indent=2, err=True)


def _ask(question: Wording, answers: Mapping[Word, T], default: Word) -> T:
    """Ask until the answer is a known one. click's own check would complain in English."""
    known = {key(spelling): it for word, it in answers.items() for spelling in word.spellings}
    while True:
        typed: str = click.prompt(str(question), str(default), err=True)
        if key(typed) in known:
            return known[key(typed)]
