"""The league's Log, in words."""

from collections import defaultdict
from collections.abc import Iterator

from rules.slots import Origin
from rules.transcript import Event, Transcript
from sheets_sync.campaign import describe
from sheets_sync.campaign.views.view import LogLine
from sheets_sync.journal import records
from sheets_sync.journal.ledger import Ledger, Settlement
from sheets_sync.journal.records import Act, Record
from sheets_sync.locale import Joined, Wording, _
from sheets_sync.locale.moments import moment

ACTS = {
    Act.ACCEPTANCE: _("(a change, accepted by the GM)"),
    Act.CLOSING: _("(closed by the GM)"),
    Act.POSTPONING: _("(by the GM)"),
}
ORIGINS = {
    Origin.STANDING: _("(a standing order)"),
    Origin.REPORTED: _("(from a full report)"),
    Origin.UPHELD: _("(upheld by the GM in a dispute, B24)"),
    Origin.OVERRULED: _("(overruled by the GM in a dispute, B24)"),
}
UNDONE = {
    Act.CLOCK: _("The GM took back what the clock did last."),
    Act.ACCEPTANCE: _("The GM took back his last acceptance of changes."),
    Act.CLOSING: _("The GM took back his last close."),
    Act.POSTPONING: _("The GM took back his last postponement."),
    Act.UPHOLDING: _("The GM took back his last decision on a dispute."),
}


def log_lines(ledger: Ledger, transcript: Transcript) -> Iterator[LogLine]:
    """Yield every public record in order, with what the rules made of it."""
    game, events = ledger.game, _events_by_line(ledger, transcript)
    for number, (record, text, _check) in enumerate(ledger.log):
        if isinstance(record, records.Answered):
            slot = (settlement := ledger.settlements[number]).slot
            is_play = slot.step in game.player_steps
            sentence = _answer_sentence(ledger, settlement, record)
            yield LogLine(number, slot.round, game.rule_of(slot), sentence, text, is_play)
        else:
            yield LogLine(number, 0, "", _sentence(ledger, record), text, False)
        for event in events.get(number, ()):
            sentence = describe.event_text(ledger, event)
            yield LogLine(number, event.round, event.rule, sentence, None, True)


def _events_by_line(ledger: Ledger, transcript: Transcript) -> dict[int, list[Event]]:
    """Put each event under the last record that it follows from, so the Log only grows."""
    events: dict[int, list[Event]] = defaultdict(list)
    latest: dict[int, int] = defaultdict(int)  # by player; the GM's entries concern everybody
    for item in transcript.trail:
        if not isinstance(item, Event):
            if item in ledger.lines and not ledger.settled[item].sealed:
                latest[item.player] = max(latest[item.player], ledger.lines[item])
        elif not item.audience:
            concerned = [0, *item.about] if item.about else latest
            events[max((latest[player] for player in concerned), default=0)].append(item)
    return events


def _answer_sentence(ledger: Ledger, settlement: Settlement, record: records.Answered) -> Wording:
    slot, settled = settlement.slot, settlement.settled
    by = record.by and ACTS.get(record.by)
    if record.time:
        by = _("(by the clock, {moment})", moment=moment(record.time))
    how: Wording | None = ORIGINS.get(settled.origin) or by
    if not how and settled.origin is Origin.DEFAULT:
        how = _("(automatic)") if slot.round else _("(default)")
    elif settled.origin is Origin.REPORTED:
        how = Joined(" ", how, by)
    entry = describe.entry_text(ledger, slot, settled, with_round=False)
    return Joined(" ", entry, how) if how else entry


def _sentence(ledger: Ledger, record: Record) -> Wording:
    match record:
        case records.Begun():
            return _("The campaign begins: {game}.", game=ledger.game.title)
        case records.Commitment():
            return _(
                "The dice come from a secret, shown at the end. Its hash begins {hash}.",
                hash=record.hash[:16],
            )
        case records.LaidOut():
            return _("The book is ready for its first sync.")
        case records.Replaced():
            return _("{player} has taken another's place.", player=ledger.names[record.player])
        case records.Invited():
            return _("{player} has an order book.", player=ledger.names[record.player])
        case records.Uninvited():
            return _("{player} has an order book no more.", player=ledger.names[record.player])
        case records.SecretShown():
            return _(
                "The dice secret was {secret}. Anybody can check the dice with sheets-sync audit.",
                secret=record.secret,
            )
        case records.Undone():
            return UNDONE[record.by]
        case records.Replayed():
            return describe.replayed_text(ledger, record.round)
    raise ValueError(record)
