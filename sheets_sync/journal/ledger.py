"""The ledger is the journal in memory: the state that its records add up to.

Until the campaign starts, the GM may edit the set-up freely, and each edit begins the Log again.
"""

import secrets
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from itertools import product
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from rules.editions import LATEST
from rules.slots import PLAYER, SETTING, Answer, Entry, Past, Settled, Slot
from rules.submissions import BadRows, Submissions
from sheets_sync.base.home import digest
from sheets_sync.base.text import fold
from sheets_sync.books.links import is_link
from sheets_sync.forms.common import LANGUAGE, name_of
from sheets_sync.forms.context import Context, Handover, Names, SettingValues
from sheets_sync.forms.features import Feature
from sheets_sync.forms.form import SettingEntry
from sheets_sync.games import GAMES
from sheets_sync.games.game import Game, Replay
from sheets_sync.journal import records
from sheets_sync.journal.inbox import Inbox
from sheets_sync.journal.records import Act, Line, Record
from sheets_sync.journal.snapshots import Snapshot
from sheets_sync.journal.timetable import Timetable
from sheets_sync.locale import Language


class Settlement(NamedTuple):
    """One answer, as it was settled once. A later one may have taken its place."""

    slot: Slot
    settled: Settled
    act: int  # the number of the act that settled it, or 0
    line: int  # its place on the Log


class Ledger:
    game: Game

    def __init__(
        self,
        lines: Sequence[Line] = (),
        snapshots: Iterable[Snapshot] = (),
        inbox: Inbox | None = None,
    ) -> None:
        self.inbox = inbox or Inbox()
        self.stored = len(lines)  # how many records the campaign file has
        self.id, self.edition = new_id(), LATEST
        self.log: list[Line] = []
        self.settlements: dict[int, Settlement] = {}  # the public ones, by line
        self.settled: dict[Slot, Settled] = {}
        self.lines: dict[Slot, int] = {}  # where each slot's answer in force stands on the Log
        self.names = Names()
        self.handovers: dict[str, Handover] = {}  # by folded name
        self.stand_ins = Counter[int]()  # how often each player has been replaced
        self.has_links = False  # a page's link has been made
        self.is_new = False  # `new` has made the book, and no sync has read it
        self.started = False  # a sync has seen an answer, so the GM's edits are changes
        self.first_setup: Past | None = None  # as the first sync left it, if it has been edited
        self.first_pairs: dict[Slot, str] | None = None  # see `records.FirstPairs`
        self.acts: dict[int, Act] = {}  # those not undone, by number
        self.acts_ever = 0  # how many there have been, undoings included
        self.revisions: dict[str, int] = {}  # all that the Log has had, with the journal's length
        self.secret: str | None = None  # for the dice; None once it has been shown
        self.commitment: str | None = None  # the hash of the latest secret
        self.rejected: dict[str, str] = {}  # from a change's digest to its offer's, or to itself
        self.invited: set[int] = set()  # the players whom the Log gives an order book
        self.copies: dict[Slot, int] = {}  # the most identical rows that each slot has had
        self.opponents_meant: dict[Slot, records.OpponentMeant] = {}
        self.overwritten: dict[Slot, int] = {}  # see `records.Overwritten`
        self.withdrawn: dict[Slot, records.WithdrawnAnswer] = {}
        self.lost_order_books: dict[int, str | None] = {}  # see `records.OrderBook`
        self.dead_rows: dict[str, list[str]] = {}  # their digests, by tab
        self.timetable = Timetable()
        self.predecessors: set[str] = set()  # the campaigns whose books it took over
        self.rounds_ended: dict[int, records.RoundEnded] = {}
        self.location: str | None = None
        self.folder: str | None = None  # see `records.Folder`
        self.has_drive_files = False  # the tool has made files for it in the GM's Drive
        self.made_sheet: str | None = None
        self.published = ""  # the revision of the last write that is known to have ended well
        self.to_do_changed: records.LastChange | None = None
        # The key is the owner's number; before the start his name, which may be a new player's.
        self._order_books: dict[str | int, str | None] = {}
        self.journal: list[Line] = []
        self._history: list[Settlement] = []
        self._starters: tuple[int, ...] = ()  # the players who needed no act of the GM's
        self._replaced_names: set[str] = set()
        self._player_numbers: set[int] = set()
        for line in lines:
            self.apply(line)
        self.snapshots: dict[str, dict[int, Snapshot]] = {}  # by book and number, oldest first
        for snapshot in snapshots:
            self.snapshots.setdefault(snapshot.book, {})[snapshot.number] = snapshot
        # These are not yet in the campaign file.
        self.unsaved: list[Line] = []
        self.unsaved_snapshots: list[Snapshot] = []
        self.predecessor: Ledger | None = None  # whose stored values it takes over

    @property
    def revision(self) -> str:
        return self.log[-1].check if self.log else ""

    @property
    def past(self) -> Past:
        return Past(self.settled, self.edition, self._starters)

    @property
    def entrants(self) -> list[Entry]:
        """The rows of Players that are in force, in order."""
        return [self.settled[slot].answer[0] for slot in self.past.players()]

    @property
    def settings(self) -> SettingValues:
        return self.game.settings_in(self.settled)

    @property
    def language(self) -> Language:
        return self.settings[LANGUAGE]

    @property
    def context(self) -> Context:
        unaccepted = [feature.part for feature in self.unaccepted(self.game)]
        names, replaced = self.names, self.replaced_names
        return Context(names, self.settings, self.handovers, unaccepted, replaced, self.edition)

    @property
    def replaced_names(self) -> set[str]:
        """The folded names of the people whose places others have taken."""
        return self._replaced_names.difference(map(fold, self.names.playing.values()))

    @property
    def order_book_of(self) -> dict[int, str | None]:
        """Each player's order book, by his number. It is None if he must be invited again."""
        books: dict[int | None, str | None] = dict.fromkeys(self.invited)
        books |= {self._owner(key): book for key, book in self._order_books.items()}
        return {number: books[number] for number in self.names.playing if number in books}

    @property
    def order_books_by_name(self) -> dict[str, str]:
        """The players' order books whose locations are known, by their owners' names."""
        return {self.names[player]: book for player, book in self.order_book_of.items() if book}

    @property
    def sheet(self) -> str | None:
        """The shared book's link, if it is a Google Sheet."""
        return self.location if is_link(self.location or "") else None

    @property
    def has_lost_its_book(self) -> bool:
        book = self.location
        return book is not None and not is_link(book) and not Path(book).exists()

    @property
    def order_books(self) -> list[str]:
        """The locations of all order books, whether or not their owners still play."""
        return [book for book in self._order_books.values() if book]

    @property
    def orphans(self) -> list[str]:
        """The names on order books that belong to no player."""
        return [key for key in self._order_books if isinstance(key, str) and not self._owner(key)]

    @property
    def withdrawn_answers(self) -> dict[Slot, Answer]:
        """The answers from withdrawn order books that no row has replaced."""
        return {
            slot: records.answer_of(self.game, slot, record.rows)
            for slot, record in self.withdrawn.items()
            if record.rows and slot.player in self.names.playing and slot.step in self.game.steps
        }

    def snapshots_of(self, player: int) -> dict[int, Snapshot]:
        """Return the snapshots of a player's order book, even if he must be invited again."""
        books = self.order_book_of
        book = player in books and (books[player] or self.lost_order_books.get(player))
        return dict(self.snapshots.get(book, {})) if book else {}

    def unaccepted(self, game: Game) -> list[Feature]:
        """Return the game's features that are newer than the campaign, and so are ignored."""
        newer = (it for it in game.features.values() if it.part.since > self.edition)
        return [feature for feature in newer if feature.slot not in self.settled]

    def is_own(self, campaign: str) -> bool:
        """Whether a book with this id is one of this campaign's."""
        return campaign == self.id or campaign in self.predecessors

    def answer_in_force(self, slot: Slot) -> Answer:
        """Return the settled answer. A setting that is newer than the campaign has its default."""
        if settled := self.settled.get(slot):
            return settled.answer
        if slot.step == SETTING:
            return (SettingEntry(self.game.all_settings[slot.subject].default_in(self.edition)),)
        return ()

    def handover(self, former: int, newcomer: Entry) -> Handover:
        """Return the last round in which a name that passes to a newcomer means the `former`."""
        steps = self.game.player_steps
        played = (
            slot.round for slot in self.settled if slot.player == former and slot.step in steps
        )
        # A leaver who comes back must be able to answer in the round that is under way.
        is_stand_in = fold(name_of(newcomer)) in self._replaced_names
        last = max(played, default=0) - is_stand_in
        return Handover(former, max(self.game.first_round(newcomer) - 1, last), is_stand_in)

    def numbers_used(self, step: str) -> set[int]:
        """Return the numbers that players or rulings have had, even those that were undone."""
        if step == PLAYER:
            return set(self._player_numbers)
        return {earlier.slot.nth for earlier in self._history if earlier.slot.step == step}

    def history(self, is_wanted: Callable[[Settlement], bool]) -> list[Settlement]:
        """Return each of the wanted settlements that has not been undone."""
        return [it for it in self._history if self._stands(it) and is_wanted(it)]

    def at_revision(self, revision: str) -> "Ledger":
        """Return the ledger as it stood when a book was given this revision."""
        return Ledger(self.journal[: self.revisions[revision]])

    def replay_settled(self) -> Replay:
        """Replay with every tab unreadable, so that no default or standing order settles more."""
        bad_rows = BadRows(tabs=set(product(self.game.form_of, self.names.playing)))
        return self.game.replay(self.past, Submissions({}, bad_rows, set(self.order_book_of)))

    def length_at(self, revision: str) -> int:
        """Return how many records of the present Log a book of that revision has."""
        return next((n for n, line in enumerate(self.log, 1) if line.check == revision), 0)

    def add(self, *new: Record) -> None:
        for record in new:
            self.unsaved.append(line := records.write(record, self.revision))
            self.apply(line)

    def add_snapshot(self, *new: Snapshot) -> None:
        for snapshot in new:
            earlier = self.snapshots.setdefault(snapshot.book, {})
            if earlier.get(snapshot.number) != snapshot:
                earlier[snapshot.number] = snapshot
                self.unsaved_snapshots.append(snapshot)

    def begin(self, game: Game) -> None:
        """Start the Log afresh, with the features that the GM has accepted."""
        accepted = self.history(lambda settlement: settlement.slot in game.features)
        self.add(records.Begun(self.id, game.name, self.edition))
        self.commit_to(self.secret or new_secret())
        self.restate(accepted)

    def restate(self, history: Iterable[Settlement]) -> None:
        """Settle these again on a Log that was begun afresh, so that they can still be undone."""
        for slot, settled, act, _line in history:
            self.settle({slot: settled}, act)

    def commit_to(self, secret: str) -> None:
        """Keep a dice secret, and put its hash on the Log."""
        if secret != self.secret:
            self.add(records.SecretDrawn(secret))
        self.add(records.Commitment(digest(secret)))

    def settle(
        self,
        new: Mapping[Slot, Settled],
        act: int = 0,
        by: Act = Act.ACCEPTANCE,
        time: datetime | None = None,
    ) -> None:
        """Record the answers that are not in force yet, as part of the numbered `act` if any."""
        for slot, settled in new.items():
            if self.settled.get(slot) != settled:
                record = records.record_of(self.game, slot, settled)
                self.add(replace(record, act=act, by=by, time=time) if act else record)

    def apply(self, line: Line) -> None:
        match record := line.record:
            case records.Answered():
                self._take_answer(record)
            case records.Begun():
                self._take_beginning(record)
            case records.LaidOut():
                self.is_new = True
            case records.Started():
                self._start()
            case records.FirstPairs():
                self.first_pairs = dict(record.rows)
            case records.Replaced():
                self._take_replacement(record.player)
            case records.Undone():
                self.acts.pop(record.act, None)
                self.acts_ever += 1
                self._rebuild_settled()
            case records.SecretDrawn():
                self.secret = record.secret
            case records.Commitment():
                self.commitment = record.hash
            case records.SecretShown():
                self.secret = None
            case records.Rejected():
                self.rejected[record.change] = record.offer or record.change
            case records.OrderBook(name, book):
                self.lost_order_books[self.names.number(name) or 0] = record.lost
                owner = self.names.number(name) if self.started else name
                kept = {o: b for o, b in self._order_books.items() if not b or b != book}
                self._order_books = kept | {owner or name: book}
            case records.Folder():
                self.folder, self.made_sheet = record.folder, record.sheet or self.made_sheet
                self.has_drive_files |= is_link(record.folder)
            case records.Invited():
                self.invited.add(record.player)
            case records.Uninvited():
                self.invited.discard(record.player)
                self._order_books.pop(record.player, None)  # a Log has no other record of that
            case records.OrderBookWithdrawn(name):
                gone = name, self.names.number(name) or name
                books = self._order_books.items()
                self._order_books = {o: b for o, b in books if (self._owner(o) or o) not in gone}
            case records.WithdrawnAnswer():
                self.withdrawn[record.slot] = record
            case records.DeadRows():
                self.dead_rows[record.tab] = record.digests
            case records.TookOver():
                self.predecessors.add(record.campaign)
            case records.OpponentMeant():
                self.opponents_meant[record.slot] = record
            case records.Overwritten():
                self.overwritten[record.slot] = record.round
            case records.Dated():
                self.timetable.apply(record)
            case records.InboxRead():
                self.inbox.taken = record.number
            case records.Overridden():
                self.inbox.overridden[record.slot] = record.digest
            case records.Superseded():
                self.inbox.superseded.add(record.number)
            case records.SetAside():
                self.inbox.set_aside.add(record.number)
            case records.Copies():
                self.copies[record.slot] = record.copies
            case records.RoundEnded():
                self.rounds_ended[record.round] = record
            case records.Located():
                self.location = record.book
            case records.Published():
                self.published = record.revision
                self.timetable.show()
            case records.LastChange():
                self.to_do_changed = record
        self.journal.append(line)
        if record.is_public:
            self.log.append(line)
            self.revisions[line.check] = len(self.journal)

    def _take_beginning(self, record: records.Begun) -> None:
        if not (game := GAMES.get(record.rules)):
            raise records.NewerFormat
        is_edit = self.names.playing and not self.is_new and game is self.game
        self.first_setup = (self.first_setup or self.past) if is_edit else None
        # The new Log knows nobody's former names.
        present_name, books = self.names.playing.get, self._order_books.items()
        self._order_books = {present_name(self._owner(key) or 0, key): it for key, it in books}
        self.id, self.edition, self.game, self.is_new = record.campaign, record.edition, game, False
        self.log, self.settlements, self.acts, self._history = [], {}, {}, []
        self.names, self.invited, self._starters = Names(), set(), ()
        self._rebuild_settled()

    def _start(self) -> None:
        self._order_books = dict(self.order_book_of.items())
        self.started = True

    def _take_replacement(self, player: int) -> None:
        """Forget what was the leaver's own: his names, his rows and any order that is sealed."""
        self.stand_ins[player] += 1
        self._replaced_names |= self.names.ever_of(player)
        self._replaced_names.discard(fold(self.names[player]))
        rows = self.opponents_meant.items()
        self.opponents_meant = {slot: it for slot, it in rows if slot.player != player}
        self.withdrawn = {slot: it for slot, it in self.withdrawn.items() if slot.player != player}
        sealed = self.history(lambda it: it.slot.player == player and it.settled.sealed)
        self._history = [it for it in self._history if it not in sealed]
        self._rebuild_settled()

    def _take_answer(self, record: records.Answered) -> None:
        new = Settlement(*records.answer_in(self.game, record), record.act, len(self.log))
        if record.is_public:
            self.settlements[new.line] = new
        if record.by:
            self.acts[record.act] = record.by
            self.acts_ever = max(self.acts_ever, record.act)
        for row in new.slot, new.slot.without_subject:
            self.opponents_meant.pop(row, None)
        self.timetable.close((new.slot, new.settled.against))
        if new.settled.origin.is_typed and new.slot.step in self.game.player_steps:
            self.timetable.hear(new.slot)
        if new.slot.step == PLAYER and not new.act:
            self._starters += (new.slot.nth,)
        self._history.append(new)
        self._put_in_force(new)

    def _put_in_force(self, settlement: Settlement) -> None:
        slot, settled = settlement.slot, settlement.settled
        self.settled[slot], self.lines[slot] = settled, settlement.line
        if slot.step == PLAYER:
            name = name_of(settled.answer[0])
            former = self.names.number(name, narrowly=True) or slot.nth
            if former != slot.nth and slot._replace(nth=former) in self.settled:
                self.handovers[fold(name)] = self.handover(former, settled.answer[0])
            self.names.add(slot.nth, name)
            self._player_numbers.add(slot.nth)
        elif not self.started and slot.step in self.game.player_steps:
            self._start()

    def _stands(self, settlement: Settlement) -> bool:
        return not settlement.act or settlement.act in self.acts

    def _owner(self, key: str | int) -> int | None:
        if isinstance(key, str):
            return self.names.number(key)
        # A player who was undone and accepted again has a new number.
        return key if key in self.names.playing else self.names.number(self.names[key])

    def _rebuild_settled(self) -> None:
        self.settled, self.lines, self.handovers = {}, {}, {}
        for settlement in filter(self._stands, self._history):
            self._put_in_force(settlement)
        self.names.keep_only(slot.nth for slot in self.settled if slot.step == PLAYER)


def new_id() -> str:
    return secrets.token_hex(4)


def new_secret() -> str:
    return secrets.token_hex(16)
