"""Rebuilding a ledger from a book's Log, for `adopt` and `audit`."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sheets_sync.base.problems import Place, Problem, SyncError, capped
from sheets_sync.books.book import Book, cell_name
from sheets_sync.campaign.advance import advance, as_settled
from sheets_sync.campaign.describe import slot_title
from sheets_sync.campaign.gm.request import SyncRequest
from sheets_sync.campaign.views.view import LEAGUE, View
from sheets_sync.forms import words
from sheets_sync.intake.rows import refuse_order_book, shared_rows
from sheets_sync.journal import records
from sheets_sync.journal.ledger import Ledger
from sheets_sync.locale import Joined, Wording, _, set_language
from sheets_sync.tabs.stamps import Stamps

# What a record that was altered by hand may raise, when it is read or replayed.
BAD_RECORD_ERRORS = (
    ValueError,
    LookupError,
    TypeError,
    AttributeError,
    AssertionError,
    ArithmeticError,
    RecursionError,
)
USUAL_COLUMN = 4  # of the records, should their heading be gone
UNKNOWN = "?"  # the check of a record that could not be read
DIFFERENCES = _("Typed rows that differ from the Log, and don't count")
UNSETTLED = _("Rows that are not settled yet, and will count as they stand: look them over")
LEFT_BEHIND = _(
    "Answers on this computer that don't count, since the Log has another answer or other players"
)


@dataclass
class BookLog:
    ledger: Ledger = field(default_factory=Ledger)
    places: list[Place] = field(default_factory=list)  # the cell of each record
    faults: list[Problem] = field(default_factory=list)
    view: View | None = None  # None if the records can't be replayed

    def require_unaltered(self) -> View:
        """Refuse a Log with faults, and return the league's view of any other."""
        if self.faults or not self.view:
            message = _("The {log} has been altered. The GM's next sync mends it.", log=words.LOG)
            raise SyncError("log-altered", message, self.faults)
        return self.view


class Comparison(NamedTuple):
    """How the typed rows compare with the Log."""

    differences: list[Wording]  # the rows that contradict the Log
    # The rows that the Log lacks. Only a campaign file knows which of them a sync has held back.
    unsettled: list[Wording]
    left_behind: Sequence[Wording] = ()  # the answers that only this computer's file holds

    @property
    def sections(self) -> list[tuple[Wording, Sequence[Wording]]]:
        return list(zip((DIFFERENCES, UNSETTLED, LEFT_BEHIND), self, strict=True))


def read_log(book: Book) -> BookLog:
    refuse_order_book(book)
    stamps, log = Stamps(book), BookLog()
    stamped = stamps.tabs.get(words.LOG)
    titles = [stamped.title] if stamped else words.titles_of(words.LOG, book.titles)
    if not titles or not stamps.stamp:
        message = _(
            "This book has no {log} of a campaign. The GM's next sync writes one.", log=words.LOG
        )
        raise SyncError("no-log", message)
    grid, previous = book.grid(titles[0]), ""
    top = next(iter(grid.rows.values()), {})
    column = next((n for n, text in top.items() if text in words.RECORD.spellings), USUAL_COLUMN)
    for number, row in list(grid.rows.items())[1:]:
        if column in row:
            place = Place(words.LOG, grid.title, cell_name(number, column))
            previous = _apply_record(log, str(row[column]), place, previous)
    if previous not in (stamps.stamp.revision, UNKNOWN):
        message = _("records are missing from the end, or have been added there.")
        log.faults.append(Problem("log-cut", message, Place(words.LOG, grid.title)))
    try:
        set_language(log.ledger.language)
        log.view = as_settled(log.ledger).seen_by(LEAGUE)
    except BAD_RECORD_ERRORS:
        message = _("these records are not a campaign that can be replayed.")
        log.faults.append(Problem("log-altered", message, Place(words.LOG, grid.title)))
    return log


def compare(book: Book, log: BookLog) -> Comparison:
    try:
        campaign = advance(Ledger(log.ledger.log), shared_rows(book), SyncRequest(dry_run=True))
    except SyncError as error:
        return Comparison([str(error)], [])
    parsed, ledger = campaign.parsed, log.ledger
    settled = {*ledger.settled, *(slot.without_subject for slot in ledger.settled)}
    beyond = (s for s in parsed.sources if s.step in ledger.game.player_steps and s not in settled)
    rows, more = capped([Joined(": ", parsed.place(s), slot_title(ledger, s)) for s in beyond])
    return Comparison([str(change.notice) for change in campaign.changes], [*rows, *more])


def _apply_record(log: BookLog, text: str, place: Place, previous: str) -> str:
    """Apply one record, and return its check. `previous` is the check of the record before it."""
    message = _("this record was altered, or the one before it removed.")
    altered = Problem("log-altered", message, place)
    try:
        data = json.loads(text)
        check = str(data["check"])
        is_intact = previous == UNKNOWN or check == records.check_of(data, previous)
        try:
            _apply_line(log.ledger, records.read(text))
        except records.NewerFormat:
            if data["v"] <= records.VERSION and (log.faults or not is_intact):
                raise ValueError(text) from None  # no later version wrote that
            message = _("This book is for a newer sheets-sync. Upgrade the tool.")
            raise SyncError("newer-format", message) from None
    except BAD_RECORD_ERRORS:
        if previous != UNKNOWN:
            log.faults.append(altered)
        return UNKNOWN
    log.places.append(place)
    if not is_intact:
        log.faults.append(altered)
    return check


def _apply_line(ledger: Ledger, line: records.Line) -> None:
    record = line.record
    if not record.is_public or isinstance(record, records.Begun) == bool(ledger.log):
        raise ValueError(line.kind)
    if isinstance(record, records.Begun) and not re.fullmatch("[0-9a-f]{8}", record.campaign):
        raise ValueError(record.campaign)  # it names a file
    ledger.apply(line)
