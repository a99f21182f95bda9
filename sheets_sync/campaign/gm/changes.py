"""Changes: answers that differ from what is settled, and wait for the GM."""

import json
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace

from rules.slots import PLAYER, Settled, Slot
from rules.transcript import Edit
from sheets_sync.base.home import digest
from sheets_sync.base.problems import Place, Problem
from sheets_sync.base.text import fold
from sheets_sync.campaign import describe
from sheets_sync.forms.common import name_of
from sheets_sync.forms.context import is_fuller_name
from sheets_sync.forms.parsed_input import ParsedInput
from sheets_sync.journal.ledger import Ledger
from sheets_sync.journal.records import rows_of
from sheets_sync.locale import Joined, Wording, _

ID_LENGTH = 6
RENAMED = _(
    "Renamed: accept this if {new} is {old} under another name, with the same link, order book and "
    "orders."
)
REPLACED = _(
    "Replaced: accept this if {new} is another person, who takes the place and the points of "
    "{old}, but no link, order book or unrevealed order."
)


@dataclass
class Change:
    digest: str
    place: Place | None
    message: Wording
    edits: Sequence[Edit]
    parts: Sequence[str] = ()  # if it is an offer: the digest of each feature in it
    meaning_of: "Change | None" = None  # a name typed over another is renamed or replaced (W3)
    replaces: int = 0  # the player whose place another person takes by it

    @property
    def id(self) -> str:
        return self.digest[:ID_LENGTH]

    @property
    def answers(self) -> dict[Slot, Settled]:
        return {edit.slot: edit.new for edit in self.edits}

    @property
    def notice(self) -> Problem:
        """The change as it is listed, with its cell and its id."""
        players = tuple(dict.fromkeys(edit.slot.player for edit in self.edits))
        return Problem("change", self.message, self.place, concerns=players, id=self.id)


def changes_of(ledger: Ledger, edits: Iterable[Edit], parsed: ParsedInput) -> list[Change]:
    """Group the edits into one change for each decision that the GM has to make."""
    together: dict[Hashable, list[Edit]] = {}
    for edit in edits:
        together.setdefault(_decided_with(ledger, edit, parsed), []).append(edit)
    if not together:
        return []
    changes, seen = [], Counter[str]()
    in_force = Counter(settled for slot, settled in ledger.settled.items() if not slot.round)
    for row in (it for group in together.values() for it in _rejected_apart(ledger, group)):
        content = edits_digest(ledger, row)
        # Equal rulings all apply, so each needs an id of its own, whatever becomes of the rest.
        seen[content] += 1
        alike = 0 if row[0].old else in_force[row[0].new]
        place, told = _cell(ledger, row[0], parsed), []
        for edit in row:
            is_elsewhere = _row_of(edit, parsed) != _row_of(row[0], parsed)
            where = _cell(ledger, edit, parsed) if is_elsewhere else None
            told.append(Joined(": ", where, _message(ledger, edit)))
        message = Joined(" ", *told, _handover(ledger, row) or _namesake(ledger, row[0]))
        changes.append(Change(_digest_of(ledger, row, alike + seen[content]), place, message, row))
    return changes


def renamed_or_replaced(change: Change) -> list[Change]:
    """Return the two meanings of a change that types a name over another (W3), or else none."""
    for edit in (it for it in change.edits if it.slot.step == PLAYER and it.old):
        names = {"old": name_of(edit.old[0]), "new": name_of(edit.new.answer[0])}
        if fold(names["old"]) != fold(names["new"]):
            said = [Joined(" ", change.message, it.fill(names)) for it in (RENAMED, REPLACED)]
            renamed, replaced = (replace(change, message=it, meaning_of=change) for it in said)
            replaced.digest, replaced.replaces = digest(f"{change.digest} replaced"), edit.slot.nth
            return [renamed, replaced]
    return []


def without_cells(ledger: Ledger, change: Change) -> Wording:
    """Return the change's message for a player, without cells that may be in another's book."""
    return Joined(" ", *(_message(ledger, edit) for edit in change.edits))


def edits_digest(ledger: Ledger, edits: Sequence[Edit], nth: int | None = None) -> str:
    """Return a digest of the edits. `nth` tells apart changes that have the same edits."""
    stored = []
    for slot, _source, old, new in edits:
        rows = [rows_of(ledger.game, slot, answer) for answer in (old, new.answer)]
        slot = slot if old else slot._replace(nth=0)  # a new row's number may shift
        stored.append((slot, new.against, rows))
    return digest(json.dumps(stored) + ("" if nth is None else str(nth)))


def _digest_of(ledger: Ledger, edits: Sequence[Edit], nth: int) -> str:
    """Return a change's digest. A pair that was rejected before its round stays rejected."""
    if ledger.game.pairings and ledger.game.pairings is ledger.game.form_of.get(edits[0].slot.step):
        earlier = edits_digest(ledger, [edit._replace(old=()) for edit in edits], nth)
        if earlier in ledger.rejected:
            return earlier
    return edits_digest(ledger, edits, nth)


def _decided_with(ledger: Ledger, edit: Edit, parsed: ParsedInput) -> Hashable:
    """Return a key that edits share if they are decided together: a row, a game or a name."""
    slot, form = edit.slot, ledger.game.form_of.get(edit.source.step)
    if form and form.by_players and not form.is_secret and edit.new.against:
        return slot.round, edit.source.step, frozenset([slot.player, edit.new.against])
    if slot.step == PLAYER:
        return fold(name_of((edit.old or edit.new.answer)[0]))
    return _row_of(edit, parsed) or slot


def _rejected_apart(ledger: Ledger, edits: list[Edit]) -> list[list[Edit]]:
    """Split a game's edits if one player's were rejected, so that those don't come back."""
    each: dict[int, list[Edit]] = {}
    for edit in edits:
        each.setdefault(edit.source.player, []).append(edit)
    alone = (edits_digest(ledger, his, nth=1) for his in each.values())
    is_split = len(each) > 1 and any(it in ledger.rejected for it in alone)
    return [*each.values()] if is_split else [edits]


def _row_of(edit: Edit, parsed: ParsedInput) -> Hashable:
    first = next((entry for entry in edit.new.answer if entry not in edit.old), None)
    source = parsed.source(edit.source, first)
    return source and (source.place(), source.row)


def _handover(ledger: Ledger, edits: Sequence[Edit]) -> Wording | None:
    """Return a note on whose rows are whose, if a newcomer takes a renamed player's name."""
    if edits[0].slot.step != PLAYER or len(edits) < 2:
        return None
    last = ledger.handover(edits[0].slot.nth, edits[1].new.answer[0]).last_round
    return _(
        "Rows under the name {name} stay with {renamed} up to {round}; later ones are the "
        "newcomer's, so retype any that are not.",
        name=name_of(edits[0].old[0]),
        renamed=name_of(edits[0].new.answer[0]),
        round=describe.round_title(ledger, last),
    )


def _namesake(ledger: Ledger, edit: Edit) -> Wording | None:
    """Return a warning if a newcomer may really be a renamed player, whose name was taken."""
    if edit.slot.step != PLAYER or edit.old:
        return None
    new = name_of(edit.new.answer[0])
    old = next((name for name in ledger.names.playing.values() if is_fuller_name(new, name)), None)
    return old and _(
        "If that is {name} under a new name, don't accept this: first only rename that row, and "
        "accept; then add the newcomer.",
        name=old,
    )


def _cell(ledger: Ledger, edit: Edit, parsed: ParsedInput) -> Place | None:
    new = next((entry for entry in edit.new.answer if entry not in edit.old), edit.new.answer[0])
    old = next((entry for entry in edit.old if entry not in edit.new.answer), None)
    step = ledger.game.steps[edit.slot.step]
    was = step.values(old) if old else {}
    differing = (column for column, value in step.values(new).items() if was.get(column) != value)
    return parsed.place(edit.source, next(differing, None), new)


def _message(ledger: Ledger, edit: Edit) -> Wording:
    old, new = edit.old, edit.new.answer
    if old == new:
        return _(
            "{what}: {new} was given for another battle. Accept it if it holds for this one.",
            what=describe.slot_title(ledger, edit.slot),
            new=describe.answer_text(ledger, edit.slot, new),
        )
    joins = edit.slot.step == PLAYER and not old
    caution = ledger.game.joining(new[0], ledger.edition) if joins else None
    return Joined(" ", describe.edit_text(ledger, edit.slot, old, new), caution)
