"""What the next season takes from an old book. Nothing is written, and no campaign file is read."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import compress
from typing import NamedTuple

from rules.editions import Edition
from rules.slots import PLAYER, Answer, Fact, Slot
from sheets_sync.audit.log_reader import read_log
from sheets_sync.base.problems import Problem, SyncError
from sheets_sync.base.schedule import Deadline
from sheets_sync.books.book import Book
from sheets_sync.forms import common
from sheets_sync.forms.context import NO_CONTEXT, SettingValues
from sheets_sync.forms.deadlines import PAUSED_UNTIL
from sheets_sync.forms.form import Form, Setting
from sheets_sync.forms.kinds import Unreadable
from sheets_sync.forms.names import Names
from sheets_sync.forms.parsed_input import ParsedInput
from sheets_sync.forms.reader import FormReader
from sheets_sync.forms.rows import BookRows, TabRows, TypedRow
from sheets_sync.forms.setup_reader import read_settings, read_setup_tab, rows_of
from sheets_sync.games.game import Game, Rows
from sheets_sync.intake.rows import shared_rows
from sheets_sync.journal.ledger import Ledger
from sheets_sync.locale import Wording, _, current_language, in_language

# With the old seed, everybody would know the new season's dice.
FOR_ONE_SEASON = (common.DEADLINE, common.DICE_SEED, PAUSED_UNTIL)
COLUMNS_PASSED_OVER = ("repeated-heading", "misspelt-heading")
UNREADABLE = _("Nothing was written, since the old book can't be read:")


class OldSeason(NamedTuple):
    settings: Mapping[Setting[Fact], Fact]
    rows: Rows
    drop_outs: list[str]  # the names of those who left, though `rows` still has them
    notes: list[Wording]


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

    typed = parsed.answers
    settings = {s: typed[s.slot][0][0] for s in game.all_settings.values() if s.slot in typed}
    settings = {setting: lasting(value) for setting, value in settings.items()}
    rows: Rows = {
        form: [
            game.steps[slot.step].values(entry)
            for slot, answer in parsed.answers_on(form).items()
            for entry in answer
        ]
        for form in game.setup_forms
    }
    notes: list[Wording] = [
        _("Not carried over from the old book: {place}.", place=problem.place)
        for problem in skipped
    ]
    in_force = typed
    if played:
        in_force = {slot: settled.answer for slot, settled in played.settled.items()}
        if unaccepted := list(_unaccepted(played, typed)):
            note = _("Carried over as typed, though the old campaign was not played so: {what}.")
            notes.append(note.fill({"what": unaccepted}))
    values = SettingValues(settings)
    gone = [common.name_of(in_force[slot][0]) for slot in game.drop_outs(in_force, values)]
    return OldSeason(settings, game.carried_over(rows, values), gone, notes)


def lasting(value: Fact) -> Fact:
    """Return what outlasts a season of a setting's value: of deadlines, weekdays but no dates."""
    if not (isinstance(value, tuple) and value):
        return value
    kept = tuple(it for it in value if not (isinstance(it, Deadline) and isinstance(it.day, str)))
    return kept or None


def _as_played(game: Game, book: Book) -> Ledger | None:
    """Return the ledger in the book's Log, if the Log is whole and its campaign got under way."""
    with suppress(SyncError):
        log = read_log(book)
        if not log.faults and log.ledger.started and log.ledger.game is game:
            return log.ledger
    return None


def _read_settings(game: Game, book: BookRows, parsed: ParsedInput) -> Iterator[Problem]:
    """Read Setup, and yield what is skipped. A row named like a newer setting may be a note."""
    rows, settings = list(book.rows(common.SETUP)), game.all_settings.values()
    later = [setting for setting in settings if setting.since is not Edition.FIRST]
    apart = [row for setting in (*later, *FOR_ONE_SEASON) for row in rows_of(setting, rows)]
    first = [setting for setting in settings if setting not in (*later, *FOR_ONE_SEASON)]
    yield from read_settings([row for row in rows if row not in apart], first, {}, parsed)
    for setting in (setting for setting in later if setting not in FOR_ONE_SEASON):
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
                skipped.append(Problem(error.code, error.message, row.source.place(key)))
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
