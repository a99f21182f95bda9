"""Telling which of those who join in a sync are owed an order book."""

from sheets_sync.base.text import fold
from sheets_sync.journal.ledger import Ledger


class Roster:
    """Who played before a sync, so that those who join in it can be told."""

    def __init__(self, ledger: Ledger, takes_rows: bool) -> None:
        may_renumber = ledger.is_new or ledger.predecessor
        self._stand_ins = None if may_renumber else ledger.stand_ins.copy()
        ledger = ledger.predecessor or ledger
        # The league was set up for order books, and its shared book takes no rows.
        self._is_for_all = bool(ledger.folder) and not takes_rows
        had_too_few = ledger.is_new and self._is_for_all and not ledger.order_books
        self._names = {} if had_too_few else {**ledger.names.playing}
        self._owners = [player for player, book in ledger.order_book_of.items() if book]

    def owed_a_book(self, ledger: Ledger) -> list[int]:
        """Return the newcomers who get an order book: all if the others have, or one's stand-in."""
        playing, owned = ledger.names.playing, ledger.order_book_of
        if self._stand_ins is None:
            names = set(map(fold, self._names.values()))
            others = {player for player, name in playing.items() if fold(name) in names}
        else:
            still_playing = self._names.keys() & playing.keys()
            others = {n for n in still_playing if self._stand_ins[n] == ledger.stand_ins[n]}
        all_have = self._is_for_all or (others and others <= owned.keys())
        newcomers = (player for player in playing if player not in others | owned.keys())
        return [player for player in newcomers if all_have or player in self._owners]
