"""Tying a row to the opponent it was written against, from the first sync that sees it."""

import json
from collections.abc import Iterator

from rules.slots import Slot, Typed
from rules.transcript import Transcript
from sheets_sync.base.home import digest
from sheets_sync.journal.answers import rows_of
from sheets_sync.journal.ledger import Ledger
from sheets_sync.journal.records import OpponentMeant


def opponents_meant(ledger: Ledger, typed: Typed) -> dict[Slot, int]:
    """Of the rows that stand as they were seen."""
    return {
        slot: seen.against
        for slot, seen in ledger.faced.items()
        if seen.against and seen.digest == row_digest(ledger, typed, slot)
    }


def rows_seen(ledger: Ledger, typed: Typed, transcript: Transcript) -> Iterator[OpponentMeant]:
    """What is new of them: a row that is in, or one that has been edited or cleared."""
    faced = typed.meant_for | transcript.faced
    for slot in sorted((faced.keys() | ledger.faced.keys()) - transcript.used - typed.sent.keys()):
        old = ledger.faced.get(slot, OpponentMeant(slot, 0, ""))
        now = OpponentMeant(slot, faced.get(slot, 0), row_digest(ledger, typed, slot))
        if now.against and now.digest and now != old:
            yield now
        elif old.against and now.digest != old.digest and not typed.in_doubt(slot):
            yield OpponentMeant(slot, 0, "")


def row_digest(ledger: Ledger, typed: Typed, slot: Slot) -> str:
    answer = typed.answers.get(slot)
    return digest(json.dumps(rows_of(ledger.game, slot, answer)))[:16] if answer else ""
