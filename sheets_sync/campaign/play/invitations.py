"""Giving out order books, and withdrawing them.

The answers in a withdrawn order book go on counting, and the shared book's older rows under its
owner's name stay dead.
"""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress

from sheets_sync.base.home import digest
from sheets_sync.base.problems import SyncError
from sheets_sync.base.text import fold, visible
from sheets_sync.campaign.gm.edits import same_people
from sheets_sync.campaign.gm.request import SyncRequest, player_number
from sheets_sync.campaign.play.opponents import row_digest
from sheets_sync.forms.common import LINKS_ONLY
from sheets_sync.forms.features import without_features
from sheets_sync.forms.form import KEYS, Form
from sheets_sync.forms.kinds import PlayerName, Unreadable
from sheets_sync.forms.parsed_input import ParsedInput
from sheets_sync.forms.reader import FormReader
from sheets_sync.forms.rows import BookRows, TabRows, TypedRow
from sheets_sync.journal import records
from sheets_sync.journal.ledger import Ledger
from sheets_sync.locale import _

RowsOfPlayer = Callable[[int], BookRows]  # those of his order book, even if it is lost


def take_invitations(
    ledger: Ledger, request: SyncRequest, shared: BookRows, rows_of_player: RowsOfPlayer | None
) -> None:
    if (typed := request.withdrawal) is not None:
        orphan = next((name for name in ledger.orphans if fold(name) == fold(typed)), None)
        player = 0 if orphan else player_number(ledger.context, typed)
        name = orphan or ledger.names[player]
        if not orphan and player not in ledger.order_book_of:
            raise SyncError("no-order-book", _("{player} has no order book.", player=name))
        if player and rows_of_player:
            _keep_answers(ledger, player, rows_of_player(player), shared)
        ledger.add(records.OrderBookWithdrawn(name))
        if player in ledger.invited:
            ledger.add(records.Uninvited(player))
    if request.folder and request.folder != ledger.folder:
        ledger.add(records.Folder(request.folder))
    for name, book in request.invitations:
        ledger.add(records.OrderBook(ledger.names[player_number(ledger.context, name)], book))
    if former := ledger.predecessor:
        # A restart hands order books on by name, which a newcomer may just have taken.
        for owner in former.order_book_of.keys() - same_people(former, ledger).keys():
            if ledger.names.number(name := former.names[owner]):
                ledger.add(records.OrderBookWithdrawn(name))
    ledger.add(*(records.Invited(it) for it in ledger.order_book_of if it not in ledger.invited))


def _keep_answers(ledger: Ledger, player: int, his: BookRows, shared: BookRows) -> None:
    """Record the answers in `his` order book, and the shared rows under his name as dead."""
    game, parsed = ledger.game, ParsedInput({player})
    his = without_features(his, ledger.unaccepted(game))
    for form in game.player_forms:
        FormReader(form, ledger.context, game.faults, parsed, player).read(his.tabs[form])
        filled = (row for row in shared.rows(form) if row.cells.keys() - set(KEYS))
        dead = [_digest(row) for row in filled if _player(ledger, row) == player]
        others = [it for it in ledger.dead_rows.get(form.tab.english, []) if it not in dead]
        ledger.add(records.DeadRows(form.tab.english, others + dead))
    for slot, answer in parsed.answers.items():
        if not parsed.bad_rows.may_be_for(slot):
            copies = parsed.copies.get(slot, 1)
            ledger.add(records.WithdrawnAnswer(slot, records.rows_of(game, slot, answer), copies))


def without_dead_rows(
    ledger: Ledger, form: Form, tabs: Sequence[TabRows], parsed: ParsedInput
) -> Sequence[TabRows]:
    """Return a form's tabs without their dead rows, and forget any that was edited or cleared."""
    if not (unfound := [*ledger.dead_rows.get(form.tab.english, [])]):
        return tabs
    dead = []
    for row in (row for tab in tabs for row in tab.rows):
        if _digest(row) in unfound:  # so a second copy of it, typed anew, counts
            unfound.remove(_digest(row))
            dead.append(row)
    if unfound and tabs and not any(tab.problems for tab in tabs):
        ledger.add(records.DeadRows(form.tab.english, [*map(_digest, dead)]))
    ignored = ParsedInput(set(ledger.names.playing), ignored_rows=parsed.ignored_rows)
    FormReader(form, ledger.context, ledger.game.faults, ignored).read([TabRows(dead)])
    return [tab._replace(rows=[row for row in tab.rows if row not in dead]) for tab in tabs]


def add_withdrawn_answers(ledger: Ledger, parsed: ParsedInput) -> None:
    """Add the answers from withdrawn order books, each until a row or a page replaces it."""
    typed = set(parsed.answers)
    for slot, answer in ledger.withdrawn_answers.items():
        whole = slot._replace(step=ledger.game.steps[slot.step].part_of or slot.step)
        is_read = slot.player in parsed.order_book_owners or not ledger.settings[LINKS_ONLY]
        is_replaced = is_read and not typed.isdisjoint([slot, slot.without_subject, whole])
        # It must not come back when he cancels the standing order from his page that replaced it.
        if is_replaced or ledger.inbox.overridden.get(slot) == row_digest(ledger, slot, answer):
            ledger.add(records.WithdrawnAnswer(slot, []))
        else:
            parsed.answers[slot], parsed.copies[slot] = answer, ledger.withdrawn[slot].copies
            parsed.withdrawn.add(slot)


def _player(ledger: Ledger, row: TypedRow) -> int | None:
    with suppress(Unreadable):
        return PlayerName().read(row.cells.get("player"), ledger.context)
    return None


def _digest(row: TypedRow) -> str:
    return digest(json.dumps(sorted((c, visible(str(v))) for c, v in row.cells.items())))[:16]
