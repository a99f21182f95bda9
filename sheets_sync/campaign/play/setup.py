"""Taking in the settings, the players and the map, without which nothing can be played."""

from collections.abc import Iterator, Mapping, Sequence

from rules.slots import PLAYER, Answer, Entry, Fact, Settled, Slot
from sheets_sync.base import limits
from sheets_sync.base.problems import Place, Problem
from sheets_sync.base.text import fold, narrow_fold
from sheets_sync.campaign import describe
from sheets_sync.campaign.gm.review import Review
from sheets_sync.campaign.play import before_start
from sheets_sync.campaign.views.narrator import place_in_force
from sheets_sync.forms import common, words
from sheets_sync.forms.common import name_of
from sheets_sync.forms.discord_ids import fault_of, id_in
from sheets_sync.forms.form import Form, Setting
from sheets_sync.forms.names import Names
from sheets_sync.forms.parsed_input import ParsedInput
from sheets_sync.forms.reader import FormReader
from sheets_sync.forms.rows import BookRows
from sheets_sync.forms.setup_reader import read_settings, read_setup_tab, unusable
from sheets_sync.games.game import Game
from sheets_sync.journal.ledger import Ledger
from sheets_sync.locale import _, set_language


def take_setup(ledger: Ledger, book: BookRows, review: Review, *, is_first: bool) -> ParsedInput:
    """Parse the set-up, and settle it or put its edits to the GM (W2).

    A fault stops a book's first sync. Later, what is in force goes on counting (W6).
    """
    settings = list(filter(ledger.context.uses, ledger.game.all_settings.values()))
    parsed, typed = _read_setup(ledger, book, settings, is_first)
    typed = with_sides_as_first_spelt(ledger.game, ledger.entrants, typed)
    names = {name_of(answer[0]) for slot, answer in typed.items() if slot.step == PLAYER}
    if ledger.started:
        free = {it.slot: typed.pop(it.slot) for it in settings if it.is_free and it.slot in typed}
        edited = (slot for slot, answer in free.items() if answer != ledger.answer_in_force(slot))
        ledger.settle({slot: Settled(free[slot]) for slot in edited})
    else:
        # Any player could move a deadline, so once one is shown, edits need the GM's acceptance.
        is_timed = ledger.timetable.has_had_deadlines and not is_first
        free_settings = [it for it in settings if not (it.is_for_clock and is_timed)]
        _take_as_typed(ledger, free_settings, typed, parsed, review, is_first)
        waiting = {it.slot for it in settings if it not in free_settings}
        typed = {slot: answer for slot, answer in typed.items() if slot in waiting}
    set_language(ledger.language)
    review.take_gm_rows(typed, parsed)
    ledger.names.typed = names
    parsed.notices += [*_missed_players(ledger, review), *_wrong_discord_ids(parsed)]
    return parsed


def setup_problems(ledger: Ledger, parsed: ParsedInput) -> list[Problem]:
    """Return why the set-up can't be played. The rulings of round 0 must be in by now."""
    problems = []
    if len(ledger.names.playing) < 2:
        message = _("a campaign needs at least two players. Type their names here.")
        first_cell = Place(words.PLAYERS, str(words.PLAYERS), "A2")
        problems.append(Problem("too-few-players", message, first_cell))
        # These notices say which rows were not taken for players.
        problems += (it for it in parsed.notices if it.place and it.place.tab is words.PLAYERS)
    for slot, fault, _other in ledger.game.faults_in_setup(ledger.past):
        place = place_in_force(ledger, parsed, slot, fault.column)
        problems.append(Problem(fault.code, describe.fault_text(ledger, fault), place))
    return problems


def _take_as_typed(
    ledger: Ledger,
    settings: Sequence[Setting[Fact]],
    typed: Mapping[Slot, Answer],
    parsed: ParsedInput,
    review: Review,
    is_first: bool,
) -> None:
    """Begin the Log again if the set-up has been edited, unless it could then not be played."""
    if is_first:
        before_start.begin_again(ledger, before_start.as_typed(ledger, settings, typed, True))
        return
    typed = before_start.without_undecided_names(ledger, typed, parsed, review)
    setup = before_start.as_typed(ledger, settings, typed, not review.is_anything_personal)
    if before_start.is_in_force(ledger, setup):
        return
    before_start.begin_again(trial := Ledger(ledger.log), setup)
    if problems := setup_problems(trial, parsed):
        parsed.problems += problems
    else:
        before_start.begin_again(ledger, setup)


def _read_setup(
    ledger: Ledger, book: BookRows, settings: Sequence[Setting[Fact]], is_first: bool
) -> tuple[ParsedInput, dict[Slot, Answer]]:
    """Return the parsed set-up, and its answers, with those in force for what can't be read."""
    game, setup_tabs = ledger.game, book.tabs[common.SETUP]
    in_force = {it.slot: ledger.answer_in_force(it.slot) for it in settings}
    parsed = ParsedInput(
        problems=[it for tab in setup_tabs for it in tab.problems],
        notices=[it for tab in setup_tabs for it in tab.notices],
    )
    typed = in_force if parsed.problems else {}
    mild = read_settings(book.rows(common.SETUP), settings, in_force, parsed, ledger.edition)
    for form in game.setup_forms:
        reader = FormReader(form, ledger.context, game.faults, parsed)
        read_setup_tab(reader, book.tabs[form], ledger.names if ledger.started else Names())
    typed = typed | parsed.answers
    for problem, slots in _namesakes(ledger, parsed):
        parsed.problems.append(problem)
        typed = {slot: it for slot, it in typed.items() if slot.step != PLAYER or slot not in slots}
    if fatal := [it for it in parsed.problems if is_first or it.code == "newer-format"]:
        raise unusable(fatal)
    at_fault = {problem.place.tab for problem in parsed.problems if problem.place}
    for form in game.setup_forms:
        if not is_first and (form.tab in at_fault or form in book.misspelt):
            typed = _with_rows_in_force(ledger, form, typed)
    parsed.problems += mild
    return parsed, typed


def _with_rows_in_force(
    ledger: Ledger, form: Form, typed: Mapping[Slot, Answer]
) -> dict[Slot, Answer]:
    """Stand in for a tab's bad rows: with each player who seems gone, or with the whole map."""
    [step] = form.steps
    others = {slot: answer for slot, answer in typed.items() if slot.step != step.name}
    if step.name != PLAYER:
        in_force = ledger.settled.items()
        return others | {slot: it.answer for slot, it in in_force if slot.step == step.name}
    rows = [(slot, answer) for slot, answer in typed.items() if slot.step == PLAYER]
    listed = {fold(name_of(answer[0])) for _slot, answer in rows}
    for row, entrant in enumerate(ledger.entrants):
        if fold(name_of(entrant)) not in listed:
            rows.insert(row, (Slot(0, PLAYER, nth=-1 - row), (entrant,)))  # it has no cell
    return others | dict(rows)


def with_sides_as_first_spelt(
    game: Game, in_force: Sequence[Entry], typed: Mapping[Slot, Answer]
) -> dict[Slot, Answer]:
    """Give each side one spelling, so that a phone's added full stop makes no new side."""
    step, sides = game.steps[PLAYER], dict[str, str]()
    settled = {narrow_fold(str(step.values(entrant)["side"])) for entrant in in_force}
    has_look_alikes = len({fold(side).rstrip(".,;") for side in settled}) < len(settled)

    def respelt(answer: Answer) -> Answer:
        values = step.values(answer[0])
        if isinstance(side := values["side"], str):
            folded = narrow_fold(side) if has_look_alikes else fold(side).rstrip(".,;")
            values["side"] = sides.setdefault(folded, side)
        return (step.entry(values),)

    return {slot: respelt(a) if slot.step == PLAYER else a for slot, a in typed.items()}


def _namesakes(ledger: Ledger, parsed: ParsedInput) -> Iterator[tuple[Problem, list[Slot]]]:
    """Yield a problem for each name that is like another, or too many, with the rows at fault."""
    first: dict[tuple[str, int | None], tuple[Slot, str]] = {}
    for slot, (entrant, *_more) in parsed.answers.items():
        if slot.step != PLAYER:
            continue
        typed = name_of(entrant)
        other, name = first.setdefault((fold(typed), ledger.names.number(typed)), (slot, typed))
        if other != slot:
            message = _(
                "'{name}' can't be told from '{other}' in {cell}, since letter case, accents and "
                "the kind of dash or quote don't count. Give one of them another name.",
                name=typed,
                other=name,
                cell=parsed.place(other, "name"),
            )
            yield Problem("same-name", message, parsed.place(slot, "name")), [slot, other]
        if slot.nth > limits.PLAYERS:
            message = _("too many players: the limit is {most}.", most=limits.PLAYERS)
            yield Problem("too-large", message, parsed.place(slot, "name")), [*parsed.answers]
            return


def _missed_players(ledger: Ledger, review: Review) -> Iterator[Problem]:
    """Yield a notice of players whose rows were deleted, since that does not drop them."""
    renamed = {s.nth for change in review.pending for s in change.answers if s.step == PLAYER}
    listed = renamed | set(map(ledger.names.number, ledger.names.typed))
    if gone := [name for number, name in ledger.names.playing.items() if number not in listed]:
        message = _(
            "Gone from this tab, but still in the campaign: {players}. Put their rows back. "
            "{leaving}",
            players=gone,
            leaving=ledger.game.leaving,
        )
        yield Problem("player-gone", message, Place(words.PLAYERS, str(words.PLAYERS)))


def _wrong_discord_ids(parsed: ParsedInput) -> Iterator[Problem]:
    for slot, (entrant, *_more) in parsed.answers.items():
        if slot.step == PLAYER and (cell := common.discord_of(entrant)) and not id_in(cell):
            yield Problem("bad-discord-id", fault_of(cell), parsed.place(slot, "discord"))
