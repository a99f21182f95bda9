"""Playing the campaign on from the ledger, and keeping what that settles."""

from dataclasses import dataclass, field
from functools import partial

from rules.dice import keyed_die
from rules.report import Report, State
from rules.slots import Origin, Settled, Slot
from sheets_sync import describe
from sheets_sync.forms import words
from sheets_sync.forms.kinds import PlayerName, Unreadable
from sheets_sync.forms.reading import Reading
from sheets_sync.journal import records
from sheets_sync.journal.changes import changes_of
from sheets_sync.journal.ledger import Ledger, new_secret
from sheets_sync.journal.review import Review
from sheets_sync.locale import Joined, Wording, _
from sheets_sync.options import Options
from sheets_sync.problems import SyncError
from sheets_sync.result import standing_json

CLOSABLE = {"orders": words.ORDERS, "results": words.RESULTS}


@dataclass
class Played:
    state: State
    report: Report
    remarks: list[Wording] = field(default_factory=list)  # for the GM, about this sync alone


def play_on(ledger: Ledger, reading: Reading, review: Review, options: Options) -> Played:
    secret = ledger.secret or new_secret()  # a campaign that is reopened needs a new one

    def replay() -> Played:
        dice = (
            None if options.dry_run else partial(keyed_die, ledger.settings["dice_seed"] or secret)
        )
        return Played(*ledger.game.replay(ledger.settled, reading.typed, dice))

    played, accepted = replay(), len(review.accepted)
    waiting = review.consider(changes_of(ledger, played.report.edits, reading))
    while len(review.accepted) > accepted:
        played, accepted = replay(), len(review.accepted)
        waiting = review.consider(changes_of(ledger, played.report.edits, reading))
    review.check_ids()
    if options.close:
        _keep(ledger, played, secret, review.act)
        remarks = _close(ledger, reading, played.report, options)
        played = replay()
        played.remarks += remarks
        waiting = review.unrejected(changes_of(ledger, played.report.edits, reading))
    review.pending += waiting
    _keep(ledger, played, secret, review.act)
    if ledger.started:
        played.remarks += _compare_rounds(ledger, played.state)
    return played


def undo(ledger: Ledger) -> Wording:
    if not ledger.acts:
        raise SyncError("nothing-to-undo", _("There is no close or acceptance to take back."))
    act, by = max(ledger.acts.items())
    entries = [entry for entry in ledger.entries.values() if entry.act == act]
    ledger.add(records.UNDONE, act=act, by=by)
    told = (describe.entry_text(ledger, entry.slot, entry.settled) for entry in entries)
    return _("Taken back: {what}.", what=Joined("; ", *told))


def _close(ledger: Ledger, reading: Reading, report: Report, options: Options) -> list[Wording]:
    """Give defaults to those awaited now, and to nobody whom that brings up next."""
    named = [player_number(ledger, name) for name in options.close_for]
    closing: dict[Slot, Settled] = {}
    remarks: list[Wording] = []
    for question in report.questions:
        slot = question.slot
        if ledger.game.form_of[slot.step].tab is not CLOSABLE[options.close or ""]:
            continue
        if named and slot.player not in named:
            continue
        what = describe.slot_title(ledger, slot)
        unseen = [s.player for s in question.closing if (s.step, s.player) in reading.typed.unseen]
        if not question.closing:
            remarks.append(_("Not closed, since the reports disagree: {what}.", what=what))
        elif set(unseen) <= set(named):
            closing |= question.closing
            remarks += [
                _("Closed although his rows could not be read: {what}.", what=what)
                for player in unseen
                if player == slot.player
            ]
        else:
            remarks.append(
                _(
                    "Not closed, since rows could not be read: {what}. To close it all the same, "
                    "add --for and the name: {players}.",
                    what=what,
                    players=[ledger.names[player] for player in unseen],
                )
            )
    if not options.dry_run:
        ledger.settle(closing, ledger.acts_ever + 1, records.CLOSING)
    told = _("Would be closed: {what}.") if options.dry_run else _("Closed: {what}.")
    closed = [
        told.fill({"what": describe.entry_text(ledger, slot, settled)})
        for slot, settled in closing.items()
        if settled.origin is Origin.DEFAULT
    ]
    return [*closed, *remarks] or [_("There was nothing to close: see below what is awaited.")]


def player_number(ledger: Ledger, name: str) -> int:
    """Of a player named on the command line."""
    try:
        return PlayerName().parse(name, ledger.context)
    except Unreadable as error:
        raise SyncError(error.code, _("Nothing was done: {reason}", reason=error.message)) from None


def _keep(ledger: Ledger, played: Played, secret: str, act: int) -> None:
    new = played.report.settled
    rolled = any(settled.origin is Origin.ROLLED for settled in new.values())
    if ledger.secret is None and (rolled or not played.state.finished):
        ledger.commit_to(secret)
    for slot, settled in new.items():
        # What takes the place of an answer that an acceptance displaced is undone with it.
        old = ledger.settled.get(slot)
        displaces = old and not old.sealed and not settled.sealed
        ledger.settle({slot: settled}, act if displaces else 0, records.ACCEPTANCE)
    if played.state.finished and ledger.secret:
        ledger.add(records.SECRET, secret=ledger.secret)


def _compare_rounds(ledger: Ledger, state: State) -> list[Wording]:
    """Keep each finished round's standings, and say if they moved without the GM's word."""
    remarks: list[Wording] = []
    for round, standings in enumerate(state.after_round, start=1):
        rows = [list(standing_json(standing).values()) for standing in standings]
        stored = ledger.standings.get(round)
        if stored and stored["acts"] == ledger.acts_ever:
            if stored["rows"] == [row[: len(stored["rows"][0])] for row in rows]:
                continue
            ledger.add(records.REPLAYED, round=round)
            remarks.append(describe.REPLAYED.fill({"round": round}))
        ledger.add(records.STANDINGS, round=round, acts=ledger.acts_ever, rows=rows)
    return remarks
