"""The journal's records, as they are stored. The public ones are the Record column of Log.

Every stored name is spelt out here, in a game's forms and in its settings. None may ever change.
"""

import json
import re
from datetime import datetime
from enum import Enum
from typing import ClassVar, NamedTuple

import msgspec
from msgspec import field

from rules.editions import Edition
from rules.slots import Answer, Origin, Settled, Slot
from sheets_sync.base.home import digest
from sheets_sync.base.problems import Json
from sheets_sync.forms.kinds import Stored
from sheets_sync.games.game import Game

VERSION = 1
TOO_EARLY = -1  # in older campaign files, the opponent meant by a row that came too early

Key = tuple[Slot, int]  # identifies a question: its slot, and the opponent


class NewerFormat(Exception):
    """A record holds what only a later version knows. To drop that would change the campaign."""


class Act(Enum):
    """The kind of an act, which is one decision of the GM's or the clock's that can be undone."""

    ACCEPTANCE = "acceptance"
    CLOCK = "clock"
    CLOSING = "closing"
    POSTPONING = "postponing"
    UPHOLDING = "upholding"


class Record(msgspec.Struct, tag_field="kind", omit_defaults=True, forbid_unknown_fields=True):
    """One entry of the journal. Unless it is `Public`, it stays in the campaign file."""

    is_public: ClassVar[bool] = False


class Public(Record):
    """A record that is on the Log too, with a check of itself and all before it."""

    is_public: ClassVar[bool] = True


class Begun(Public, tag="begun"):
    """The Log starts afresh, as it does whenever the set-up is edited before the start."""

    campaign: str = field(name="id")
    rules: str = field(name="rules")
    edition: Edition = field(name="edition", default=Edition.FIRST)


class LaidOut(Public, tag="laid-out"):
    """The Log so far is what `new` wrote, and the book has yet to have its first sync."""


class Answered(Public, tag="entry", kw_only=True):
    """A slot was settled."""

    round: int = field(name="round", default=0)
    step: str = field(name="step")
    player: int = field(name="player", default=0)
    subject: str = field(name="subject", default="")
    nth: int = field(name="nth", default=0)
    against: int = field(name="against", default=0)
    origin: Origin = field(name="origin")
    rows: list[dict[str, Stored]] = field(name="rows")  # without their blank cells
    act: int = field(name="act", default=0)  # the number of the act that settled it, if any
    by: Act | None = field(name="by", default=None)
    time: datetime | None = field(name="time", default=None)  # if the clock did it


class Sealed(Answered, tag="sealed"):
    """A slot was settled with an answer that is not public yet."""

    is_public = False


class Invited(Public, tag="invited"):
    """A player has an order book."""

    player: int = field(name="player")


class Uninvited(Public, tag="uninvited"):
    """A player has an order book no more."""

    player: int = field(name="player")


class Replaced(Public, tag="replaced"):
    """Another person has taken a player's place, or has left it again by an undo (W3)."""

    player: int = field(name="player")
    act: int = field(name="act", default=0)


class Commitment(Public, tag="commitment"):
    """The dice to come have the secret with this hash."""

    hash: str = field(name="hash")


class SecretShown(Public, tag="secret"):
    """The campaign is over, and its dice secret is shown."""

    secret: str = field(name="secret")


class Undone(Public, tag="undone"):
    act: int = field(name="act")
    by: Act = field(name="by")


class Replayed(Public, tag="replayed"):
    """A later version gave a round other standings than were stored."""

    round: int = field(name="round")


class Started(Record, tag="started"):
    """A sync has seen the first answer, so every edit of the set-up is a change (W2)."""


class FirstPairs(Record, tag="first-pairs"):
    """These rows were on Pairings at the first sync, and need no decision of the GM's (W2)."""

    rows: list[tuple[Slot, str]] = field(name="rows")  # each with its digest


class SecretDrawn(Record, tag="key"):
    secret: str = field(name="secret")


class Located(Record, tag="location"):
    book: str | None = field(name="book")  # None once another campaign has taken its place


class Published(Record, tag="published"):
    revision: str = field(name="revision")  # the check of the last record that reached the book


class Rejected(Record, tag="rejected"):
    change: str = field(name="change")  # the digest of a change, or of one feature in an offer
    offer: str = field(name="offer", default="")  # the digest of that whole offer


class OrderBook(Record, tag="order-book"):
    player: str = field(name="player")  # his name
    book: str | None = field(name="book")  # None if he must be invited again
    lost: str | None = field(name="lost", default=None)  # then where his snapshots were taken


class Folder(Record, tag="folder"):
    """New order books go to this folder, on the GM's computer or in his Google Drive."""

    folder: str = field(name="folder")
    sheet: str | None = field(name="sheet", default=None)  # the league's, if the tool made it there


class OrderBookWithdrawn(Record, tag="order-book-withdrawn"):
    player: str = field(name="player")  # his name


class WithdrawnAnswer(Record, tag="withdrawn-answer"):
    """An order book held this answer when it was withdrawn. It is private, and goes on counting."""

    slot: Slot = field(name="slot")
    rows: list[dict[str, Stored]] = field(name="rows")  # none once a new row has replaced it
    copies: int = field(name="copies", default=1)


class DeadRows(Record, tag="dead-rows"):
    """These rows of the shared book are from before their player's order book was withdrawn."""

    tab: str = field(name="tab")
    digests: list[str] = field(name="digests")  # of each that still stands as it was


class TookOver(Record, tag="took-over"):
    """This campaign took another's place in the same books, whose old copies may still turn up."""

    campaign: str = field(name="id")


class OpponentMeant(Record, tag="faced"):
    """A sync has seen a row that is not settled, and this is whom it was typed against (W1)."""

    slot: Slot = field(name="slot")
    against: int = field(name="against")  # 0 if he is not known, or the row is gone
    digest: str = field(name="digest")  # of the row
    is_early: bool = field(name="early", default=False)
    is_renewed: bool = field(name="renewed", default=False)
    is_private: bool = field(name="private", default=False)


class Overwritten(Record, tag="overwritten"):
    """An order that a sync had seen was changed in the shared book, during this round (W4)."""

    slot: Slot = field(name="slot")
    round: int = field(name="round")


class Dated(Record):
    time: datetime = field(name="time")


class Opened(Dated, tag="asked"):
    """These questions were first published."""

    questions: list[Key] = field(name="questions")


class Timed(Dated, tag="timed"):
    """These questions got a due moment, or lost it."""

    due: datetime | None = field(name="due")
    terms: str = field(name="terms")  # a digest of what it was worked out from
    questions: list[Key] = field(name="questions")
    is_grace: bool = field(name="grace", default=False)  # since the pages were down (C4)


class Reminded(Dated, tag="reminded"):
    """A reminder of these questions went out, before they fell due."""

    questions: list[Key] = field(name="questions")


class Lapsed(Dated, tag="lapsed"):
    """A due moment passed, and the answers to these questions were still missing."""

    moment: datetime = field(name="moment")
    questions: list[Key] = field(name="questions")


class Heard(Dated, tag="heard"):
    """These slots have answers that are not settled yet."""

    slots: list[Slot] = field(name="slots")


class Ticked(Dated, tag="ticked"):
    """The clock has got this far; or, `afresh`, the GM has restarted it from here."""

    afresh: bool = field(name="afresh", default=False)


class InboxRead(Record, tag="taken"):
    """A sync has read the answers from pages, up to this number."""

    number: int = field(name="number")


class Overridden(Record, tag="overridden"):
    """A slot's rows give way to a page, or to Links only, while they stay as they are."""

    slot: Slot = field(name="slot")
    digest: str = field(name="digest")  # empty once they have changed or gone


class Superseded(Record, tag="superseded"):
    """An answer from a page counts no more, since a later row counts or its sender has left."""

    number: int = field(name="number")


class SetAside(Record, tag="set-aside"):
    """An answer from a page was against a player who has since been replaced."""

    number: int = field(name="number")


class Copies(Record, tag="copies"):
    """A row stands this many times, so only a further copy renews a set-aside answer."""

    slot: Slot = field(name="slot")
    copies: int = field(name="copies")


class RoundEnded(Record, tag="standings"):
    """The standings after a round, to compare later replays with."""

    round: int = field(name="round")
    acts: int = field(name="acts")  # how many acts there had been
    rows: list[list[int | bool | str | None]] = field(name="rows")  # the values in the JSON's order


class LastChange(Record, tag="seen"):
    """The tab To do last changed at this time."""

    digest: str = field(name="digest")
    time: str = field(name="time")


def _descendants(base: type[Record]) -> list[type[Record]]:
    return [kind for child in base.__subclasses__() for kind in (child, *_descendants(child))]


_KINDS = {it.__struct_config__.tag: it for it in _descendants(Record) if it not in (Public, Dated)}
_decode = msgspec.json.Decoder(dict).decode
_UNKNOWN_NAME = re.compile("Object contains unknown field|Invalid enum value")


class Line(NamedTuple):
    """A record, with its text exactly as it was first written."""

    record: Record
    text: str
    check: str  # empty if it is private

    @property
    def kind(self) -> str:
        return str(self.record.__struct_config__.tag)


def write(record: Record, previous_check: str) -> Line:
    data = {"v": VERSION, **msgspec.to_builtins(record)}
    if record.is_public:
        data["check"] = check_of(data, "" if isinstance(record, Begun) else previous_check)
    return Line(record, json.dumps(data, ensure_ascii=False), data.get("check", ""))


def read(text: str) -> Line:
    """Decode a record. One that no version wrote raises ValueError, LookupError or TypeError."""
    data = _decode(text)
    if data.pop("v") > VERSION or data["kind"] not in _KINDS:
        raise NewerFormat
    check = data.pop("check", "")
    try:
        record: Record = msgspec.convert(data, _KINDS[data["kind"]])
    except msgspec.ValidationError as error:
        raise (NewerFormat if _UNKNOWN_NAME.match(str(error)) else ValueError) from error
    if not isinstance(check, str) or bool(check) != record.is_public:
        raise ValueError(check)
    return Line(record, text, check)


def check_of(data: Json, previous: str) -> str:
    content = {name: value for name, value in data.items() if name != "check"}
    return digest(previous + json.dumps(content, sort_keys=True))[:10]


def rows_of(game: Game, slot: Slot, answer: Answer) -> list[dict[str, Stored]]:
    rows = (zip(game.kinds(slot).items(), entry, strict=True) for entry in answer)
    return [{key: kind.dump(it) for (key, kind), it in row if it is not None} for row in rows]


def record_of(game: Game, slot: Slot, settled: Settled) -> Answered:
    kind, rows = Sealed if settled.sealed else Answered, rows_of(game, slot, settled.answer)
    return kind(**slot._asdict(), against=settled.against, origin=settled.origin, rows=rows)


def answer_in(game: Game, record: Answered) -> tuple[Slot, Settled]:
    slot = Slot(record.round, record.step, record.player, record.subject, record.nth)
    answer = answer_of(game, slot, record.rows)
    return slot, Settled(answer, record.origin, record.against, isinstance(record, Sealed))


def answer_of(game: Game, slot: Slot, rows: list[dict[str, Stored]]) -> Answer:
    try:
        step, kinds = game.steps[slot.step], game.kinds(slot)
        return tuple(
            step.entry({column: kinds[column].load(value) for column, value in row.items()})
            for row in rows
        )
    except KeyError as unknown:  # a step, a setting, a column or a choice
        raise NewerFormat from unknown
