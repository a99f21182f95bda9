"""The columns, steps and settings that every game has."""

import re
from collections.abc import Callable, Iterable
from enum import Enum

from rules.dice import Die
from rules.editions import Edition
from rules.questions import Fault
from rules.slots import PLAYER, ROLL, RULING, SETTING, Answer, Entry, Fact
from sheets_sync.base import limits
from sheets_sync.base.text import fold
from sheets_sync.books.book import Value
from sheets_sync.forms import words
from sheets_sync.forms.context import Context
from sheets_sync.forms.form import ClockSetting, Column, Form, Group, Setting, SettingEntry, Step
from sheets_sync.forms.kinds import Choice, Kind, Name, PlayerName, Switch, Text
from sheets_sync.forms.numbers import Number
from sheets_sync.locale import Language, Phrase, Word, _

MakeEntry = Callable[[Iterable[Fact]], Entry]


class DiscordId(Text):
    """A player's Discord id. A wrong one costs him a ping, and stops nothing."""

    description = _("a user id, as text")

    def read(self, value: Value | None, context: Context) -> str | None:
        if isinstance(value, int | float) and value >= 10**15:  # a number cell keeps 15 digits
            value = f"{value:.5E}"  # the last digits are lost, and would name a stranger
        return super().read(value, context)


PLAYER_COLUMN = Column("player", words.PLAYER, PlayerName(), 16, needed=True)
DIE_1 = Column("die_1", words.DIE_1, Number(1, 6), 7)
DIE_2 = Column("die_2", words.DIE_2, Number(1, 6), 7)
DISCORD = Column(
    "discord",
    Word("Discord", "Discord", "Discord id"),
    DiscordId(),
    21,
    is_remark=True,
    since=Edition.SECOND,
    meaning=_("It holds each player's user id, to ping him when he is late."),
)

OPEN_YOUR_BOOK = _(
    "Open your order book. Its {briefing} says what to type, on its {orders} and {results}."
)
RULED = _("{player}, by the GM's ruling: {what} {value:+}.")

SETTING_STEP = Step(SETTING, SettingEntry._make, ("value",), "", _("setting"))
ROLL_STEP = Step(ROLL, Die._make, ("value",), "", _("roll"))

SETUP = Form(
    words.SETUP,
    (
        Column("setting", words.SETTING, Text(), 38, needed=True),
        Column("value", words.VALUE, Text(), 26, needed=True),
    ),
    (),
    _("The campaign's settings. A blank one has its default."),
    identified_by=("setting",),
)

# Rules and Format say how to read the book, and are no part of a campaign.
RULES = Setting[str | None](
    "rules", Word("Rules", "Zasady"), Name(), None, _("The game."), group=Group.TOOL
)
FORMAT = Setting(
    "format", Word("Format", "Format"), Number(1), 1, _("The layout's version."), group=Group.TOOL
)

NAME = Setting[str | None](
    "name",
    Word("Name", "Nazwa kampanii"),
    Text(limits.SETTING_LENGTH),
    None,
    _("The campaign's name."),
    is_free=True,
    group=Group.CAMPAIGN,
)
LANGUAGE = Setting(
    "language",
    Word("Language", "Język"),
    Choice(Language),
    Language.ENGLISH,
    _("What the tool writes in: en or pl. Both are always read."),
    is_free=True,
    group=Group.CAMPAIGN,
)
DEADLINE = Setting[str | None](
    "deadline",
    Word("Deadline", "Termin"),
    Text(limits.SETTING_LENGTH),
    None,
    _("Any text, for reminders. The clock goes by Orders due and Results due instead."),
    is_free=True,
    group=Group.DEADLINES,
)
DICE_SEED = Setting[str | None](
    "dice_seed",
    Word("Dice seed", "Ziarno losowania"),
    Text(limits.SETTING_LENGTH),
    None,
    _("Leave blank. Any text here makes the dice public and repeatable."),
    group=Group.TOOL,
)
LINKS_ONLY = ClockSetting(  # it decides whose answers have come in time
    "links_only",
    Word("Links only", "Tylko linki", "Tylko przez linki"),
    Switch(),
    False,
    _("Whether players answer only on their pages, so that nobody can type under another's name."),
)
SETTINGS = (NAME, LANGUAGE, DEADLINE, DICE_SEED)  # the rules read none of these


def confirmation(rule: str) -> Setting[bool]:
    return Setting(
        "confirmation",
        Word("Confirmation", "Potwierdzanie wyników"),
        Switch(),
        False,
        _("Whether a full report waits for the opponent's row."),
        rule,
        is_house_rule=True,
        since=Edition.SECOND,
    )


def name_of(entrant: Entry) -> str:
    """Return the name, with which every game's entry for a row on Players begins."""
    return str(entrant[0])


def discord_of(entrant: Entry) -> str:
    """Return the Discord cell, with which every game's entry for a row on Players ends."""
    return str(entrant[-1] or "")


def id_in(cell: str) -> str | None:
    found = re.fullmatch(r"'?(?:<@!?)?(\d{1,20})>?", cell, re.ASCII)
    return found[1] if found else None


def added_in(edition: Edition, meaning: Phrase, *columns: Column) -> list[Column]:
    return [column._replace(since=edition, meaning=meaning) for column in columns]


def opponents(english: str, polish: str, kind: Kind[Fact], width: int = 8) -> Column:
    """Return a column in which a full report speaks for the opponent."""
    word = Word(f"Opponent's {english}", f"{polish} przeciwnika", f"Opponent {english}")
    return Column(f"opponents_{english.replace(' ', '_')}", word, kind, width)


def players_form(make_entry: MakeEntry, rule: str, *own: Column) -> Form:
    columns = (
        Column("name", words.PLAYER, Name(), 16, needed=True),
        Column("side", words.SIDE, Name(), 14),
        *own,
        DISCORD,
    )
    keys = tuple(column.key for column in columns)
    step = Step(PLAYER, make_entry, keys, rule, _("player"), identity=lambda e: fold(name_of(e)))
    return Form(words.PLAYERS, columns, (step,), _("Who plays."), identified_by=("name",))


def rulings_form(
    make_entry: MakeEntry,
    rule: str,
    round: Column,
    awards: Iterable[Enum],
    value: Column,
    faults: Callable[[Answer], Iterable[Fault]] = lambda answer: (),
) -> Form:
    columns = (
        round,
        PLAYER_COLUMN,
        Column("what", words.WHAT, Choice(awards), 22, needed=True),
        value,
        Column("reason", words.REASON, Text(), 30, is_remark=True),
    )
    keys = tuple(column.key for column in columns)
    whom_and_what = keys[: keys.index("value")]
    step = Step(
        RULING,
        make_entry,
        keys,
        rule,
        _("ruling"),
        identity=lambda ruling: ruling[: len(whom_and_what)],
        spacing=1024,
        faults=faults,
    )
    purpose = _("The GM's awards and penalties. {round} 0 is the start.", round=round.word)
    return Form(
        words.RULINGS,
        columns,
        (step,),
        purpose,
        needs_decision=True,
        identified_by=whom_and_what,
        rows_add_up=True,
    )


def dice_form(step: Step, round: Column, rolls: Iterable[Enum], *own: Column) -> Form:
    roll = Column("roll", words.ROLL, Choice(rolls), 19, needed=True)
    purpose = _("Dice rolled by hand. The tool rolls all the others.")
    return Form(
        words.DICE, (round, roll, PLAYER_COLUMN, *own), (step,), purpose, needs_decision=True
    )
