"""What the next season takes from an old book. Nothing is written, and no campaign file is read."""

from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import compress
from typing import NamedTuple

from rules.editions import Edition
from rules.slots import PLAYER, Answer, Fact, Past, Settled, Slot
from sheets_sync.audit.log_reader import read_log
from sheets_sync.base.problems import Problem, SyncError
from sheets_sync.base.schedule import Deadline
from sheets_sync.base.text import fold
from sheets_sync.books.book import Book
from sheets_sync.campaign.play.setup import with_sides_as_first_spelt
from sheets_sync.forms import common, words
from sheets_sync.forms.context import NO_CONTEXT, Names, SettingValues
from sheets_sync.forms.deadlines import LATE_ORDERS, ORDERS_DUE, PAUSED_UNTIL, RESULTS_DUE, Late
from sheets_sync.forms.form import Form, Setting, Values
from sheets_sync.forms.kinds import Unreadable, expect_type
from sheets_sync.forms.parsed_input import ParsedInput
from sheets_sync.forms.reader import FormReader
from sheets_sync.forms.rows import BookRows, TabRows, TypedRow
from sheets_sync.forms.setup_reader import read_settings, read_setup_tab, rows_of
from sheets_sync.games.game import Game, Rows, Way
from sheets_sync.intake.rows import shared_rows
from sheets_sync.journal.ledger import Ledger
from sheets_sync.locale import Showable, Wording, _, current_language, in_language

# With the old seed, everybody would know the new season's dice.
FOR_ONE_SEASON = (common.DEADLINE, common.DICE_SEED, PAUSED_UNTIL)
COLUMNS_PASSED_OVER = ("repeated-heading", "misspelt-heading")
UNREADABLE = _("Nothing was written, since the old book can't be read:")
STAYS_BEHIND = _(
    "Results, rulings and pairings stay in the old book, as do your own tabs and columns. Links "
    "and order books are new, and the chat's webhook and a picture of the map are not carried over."
)
Settings = Mapping[Setting[Fact], Fact]


class OldSeason(NamedTuple):
    settings: Settings  # as typed: see `lasting`
    rows: Rows  # as typed: see `Game.carried_over`
    drop_outs: list[str]  # the names of those who left, though `rows` still has them
    notes: list[Wording]
    way: Way
    first_pairs: Container[tuple[str, str]] = ()  # folded names; a bye is against oneself

    def met_first(self, player: str, opponent: str) -> bool:
        return (fold(player), fold(opponent)) in self.first_pairs


def old_season(game: Game, book: Book) -> OldSeason:
    """Read the old book's tabs as they stand, since the GM may have tidied them for the purpose."""
    try:
        with in_language(current_language()):  # reading a book switches to its language
            inputs, played = shared_rows(book), _as_played(game, book)
    except SyncError as error:
        raise error.reworded(UNREADABLE) from None
    if inputs.game is not game:
        message = _(
            "The old book is for the rules {old}, not {new}. Name the same rules, or leave out "
            "--from.",
            old=inputs.game.name,
            new=game.name,
        )
        raise SyncError("other-rules", message)
    parsed = ParsedInput()
    skipped = list(_read_settings(game, inputs.shared, parsed))
    for form in game.setup_forms:
        tabs = _without_notes(form, inputs.shared.tabs[form], skipped)
        reader = FormReader(form, NO_CONTEXT, game.faults, parsed)
        read_setup_tab(reader, tabs, played.names if played else Names())
    if parsed.problems:
        raise SyncError("bad-setup", UNREADABLE, parsed.problems)

    typed = parsed.answers = with_sides_as_first_spelt(game, (), parsed.answers)
    settings = {s: typed[s.slot][0][0] for s in game.all_settings.values() if s.slot in typed}
    rows: Rows = {
        form: [
            game.steps[slot.step].values(entry)
            for slot, answer in parsed.answers_on(form).items()
            for entry in answer
        ]
        for form in game.setup_forms
    }
    notes = [_("Not carried over from the old book: {place}.", place=it.place) for it in skipped]
    in_force = typed
    if played:
        in_force = {slot: settled.answer for slot, settled in played.settled.items()}
        if unaccepted := list(_unaccepted(played, typed)):
            note = _("Carried over as typed, though the old campaign was not played so: {what}.")
            notes.append(note.fill(what=unaccepted))
    values = SettingValues(settings)
    gone = [common.name_of(in_force[slot][0]) for slot in game.drop_outs(in_force, values)]
    all_have_books = played and played.invited >= played.names.playing.keys()
    way = Way.ORDER_BOOKS if all_have_books else game.way_of(inputs.shared.tabs)
    past = played.past if played else Past({slot: Settled(it) for slot, it in typed.items()})
    return OldSeason(settings, rows, gone, [*notes, STAYS_BEHIND], way, _first_pairs(game, past))


def lasting(game: Game, old: Settings, given: Settings) -> tuple[Settings, list[Wording]]:
    """Return the settings that outlast a season, and notes on those that are not `given` anew."""
    kept = {s: value for s, value in old.items() if value is not None and s not in FOR_ONE_SEASON}
    notes: list[Wording] = []
    if cleared := [s.word for s in FOR_ONE_SEASON if old.get(s) and not given.get(s)]:
        notes.append(_("Left blank, being for one season only: {settings}.", settings=cleared))
    for due, late in (ORDERS_DUE, LATE_ORDERS), (RESULTS_DUE, game.late_results):
        listed = expect_type(kept.pop(due, ()), tuple)
        weekly = tuple(it for it in listed if not isinstance(expect_type(it, Deadline).day, str))
        if weekly:
            kept[due] = weekly
        if weekly != listed and given.get(due) in (None, weekly):
            notes.append(_("The dates in {due} are not carried over. Give new ones.", due=due.word))
        if not given.get(due, weekly):
            was = kept.pop(late, Late.REMIND)
            facts: dict[str, Showable] = {"late": late.word, "due": due.word, "was": was}
            if given.get(late, Late.REMIND) is not Late.REMIND:
                notes.append(_("{late} does nothing while {due} is blank.").fill(facts))
            elif was is not Late.REMIND:
                note = _("{late} was {was}, and is now remind, since {due} is blank.")
                notes.append(note.fill(facts))
    return kept, notes


def notes_on_players(form: Form, old: OldSeason, rows: Sequence[Values]) -> Iterator[Wording]:
    """Yield who, and which cells, the old Players had and the new one's `rows` have not."""
    was = {str(row["name"]): row for row in old.rows.get(form, [])}
    now = {fold(str(row["name"])): row for row in rows}
    absent = [name for name in was if fold(name) not in now]
    yield from left_out([name for name in absent if fold(name) in map(fold, old.drop_outs)])
    if others := [name for name in absent if fold(name) not in map(fold, old.drop_outs)]:
        yield _("In the old book, but not among the players given: {names}.", names=others)
    for column in form.columns[1:]:
        cells = {name: row.get(column.key) for name, row in was.items() if name not in absent}
        names = [n for n, it in cells.items() if it not in (None, now[fold(n)].get(column.key))]
        if names:
            yield _("{column} is not carried over for: {names}.", column=column.word, names=names)


def left_out(drop_outs: Sequence[str]) -> Iterator[Wording]:
    if drop_outs:
        yield _(
            "Left out, having dropped out of the old campaign: {names}. To bring anybody back, "
            "add a row on {players}.",
            names=drop_outs,
            players=words.PLAYERS,
        )


def _as_played(game: Game, book: Book) -> Ledger | None:
    """Return the ledger in the book's Log, if the Log is whole and its campaign got under way."""
    with suppress(SyncError):
        log = read_log(book)
        if not log.faults and log.ledger.started and log.ledger.game is game:
            return log.ledger
    return None


def _first_pairs(game: Game, past: Past) -> set[tuple[str, str]]:
    """Return who met whom in round 1, or would have in a book that was never played."""
    pairs = game.replay(past).transcript.pairs if game.pairings else {}
    name = {slot.nth: fold(common.name_of(past.settled[slot].answer[0])) for slot in past.players()}
    return {(name[own], name[other]) for (round, own), other in pairs.items() if round == 1}


def _read_settings(game: Game, book: BookRows, parsed: ParsedInput) -> Iterator[Problem]:
    """Read Setup, and yield what is skipped. A row named like a newer setting may be a note."""
    rows, settings = list(book.rows(common.SETUP)), game.all_settings.values()
    later = [it for it in settings if it.since is not Edition.FIRST or it in FOR_ONE_SEASON]
    apart = [row for setting in later for row in rows_of(setting, rows)]
    first = [setting for setting in settings if setting not in later]
    yield from read_settings([row for row in rows if row not in apart], first, {}, parsed)
    for setting in later:
        alone = ParsedInput()
        mild = read_settings(rows_of(setting, rows), [setting], {}, alone)
        if problems := [*mild, *alone.problems]:
            yield problems[0]
        else:
            parsed.answers |= alone.answers


def _without_notes(form: Form, tabs: Sequence[TabRows], skipped: list[Problem]) -> list[TabRows]:
    """Drop the unreadable cells of newer columns, which may hold the members' own notes."""
    first = {column.key for column in form.columns if column.since is Edition.FIRST}
    skipped += (it for tab in tabs for it in tab.notices if it.code in COLUMNS_PASSED_OVER)

    def cleared(row: TypedRow) -> TypedRow:
        cells = dict(row.cells)
        for key in [key for key in cells if key not in first]:
            try:
                form.column[key].kind.read(cells[key], NO_CONTEXT)
            except Unreadable as error:
                del cells[key]
                skipped.append(error.at(row.source.place(key)))
        return row._replace(cells=cells)

    return [
        tab._replace(rows=[cleared(row) for row in tab.rows if row.cells.keys() & first])
        for tab in tabs
    ]


def _unaccepted(played: Ledger, typed: Mapping[Slot, Answer]) -> Iterator[Wording]:
    """Yield the settings and players that the GM has not accepted: anybody may have typed them."""
    game = played.game
    for setting in game.settings:
        if setting.slot in typed and typed[setting.slot] != played.answer_in_force(setting.slot):
            yield setting.word
    form, step = game.form_of[PLAYER], game.steps[PLAYER]
    counts = [not form.column[key].is_remark for key in step.columns]
    known = [list(compress(entrant, counts)) for entrant in played.entrants]
    for slot, (entrant, *_more) in typed.items():
        if slot.step == PLAYER and list(compress(entrant, counts)) not in known:
            yield common.name_of(entrant)
