"""Taking in the settings, the players and the map, without which nothing can be played.

Before the start an edit is taken as it is typed, and listed. Afterwards it is a change (W2).
"""

import re
from collections.abc import Iterator, Sequence
from itertools import count

from rules.slots import PLAYER, SETTING, Answer, Entry, Fact, Origin, Past, Settled, Slot
from sheets_sync.base import limits
from sheets_sync.base.problems import Place, Problem
from sheets_sync.base.text import fold, narrow_fold
from sheets_sync.campaign import describe
from sheets_sync.campaign.gm.review import Review
from sheets_sync.campaign.views.narrator import place_in_force
from sheets_sync.forms import common, words
from sheets_sync.forms.common import LANGUAGE, name_of
from sheets_sync.forms.context import Names
from sheets_sync.forms.form import Form, Setting, SettingEntry
from sheets_sync.forms.kinds import PlayerName
from sheets_sync.forms.parsed_input import ParsedInput
from sheets_sync.forms.reader import FormReader
from sheets_sync.forms.rows import BookRows
from sheets_sync.forms.setup_reader import read_settings, read_setup_tab, unusable
from sheets_sync.games.game import Game
from sheets_sync.journal.ledger import Ledger, Settlement
from sheets_sync.locale import _, in_language, set_language

Settings = Sequence[Setting[Fact]]
Answers = dict[Slot, Answer]
Setup = dict[Slot, Settled]  # the settings, the players and the map, ready to be settled

TAKEN = _("Taken before the start: {what}")
ROUNDED_ID = _(
    "this id was rounded, as a long number is, so nobody is pinged. Format the column as text, and "
    "paste the id again."
)
NO_ID = _(
    "this is not a Discord user id, so nobody is pinged. An id is up to 20 digits: copy it from "
    "Discord with Copy User ID."
)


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
        if is_first:
            _begin_again(ledger, _as_typed(ledger, free_settings, typed, by_row=True))
        else:
            _take_edits(review, free_settings, typed, parsed)
        waiting = {it.slot for it in settings if it not in free_settings}
        typed = {slot: answer for slot, answer in typed.items() if slot in waiting}
    set_language(ledger.language)
    review.take_gm_rows(typed, parsed)
    ledger.names.typed = names
    parsed.notices += _missed_players(ledger, review)
    for slot, answer in parsed.answers_on(ledger.game.form_of[PLAYER]).items():
        if (cell := common.discord_of(answer[0])) and not common.id_in(cell):
            message = ROUNDED_ID if re.fullmatch(r"\d[.,]\d+[Ee]\+\d+", cell) else NO_ID
            parsed.notices.append(Problem("bad-discord-id", message, parsed.place(slot, "discord")))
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


def _take_edits(review: Review, settings: Settings, typed: Answers, parsed: ParsedInput) -> None:
    """Begin the Log again if the set-up has been edited, unless it could then not be played."""
    # Each name that is typed over another is put to the GM (W3). Until he decides, the old stays.
    ledger, players = review.ledger, {slot: it for slot, it in typed.items() if slot.step == PLAYER}
    review.consider([it for it in review.changes_in(players, parsed) if it.meaning_of])
    undecided = [it for it in review.changes_in(players, parsed) if it.meaning_of]
    review.leave_pending(undecided)
    rows = typed | {edit.source: edit.old for change in undecided for edit in change.edits}
    rows = {slot: answer for slot, answer in rows.items() if answer}
    setup = _as_typed(ledger, settings, rows, by_row=not review.is_anything_personal)
    if _is_in_force(ledger, setup):
        return
    _begin_again(trial := Ledger(ledger.log), setup)
    if problems := setup_problems(trial, parsed):
        parsed.problems += problems
    else:
        _begin_again(ledger, setup)


def _read_setup(
    ledger: Ledger, book: BookRows, settings: Settings, is_first: bool
) -> tuple[ParsedInput, Answers]:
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
    refused = _namesakes(ledger, parsed)
    typed = {slot: it for slot, it in (typed | parsed.answers).items() if slot not in refused}
    if fatal := [it for it in parsed.problems if is_first or it.code == "newer-format"]:
        raise unusable(fatal)
    at_fault = {problem.place.tab for problem in parsed.problems if problem.place}
    for form in game.setup_forms:
        if not is_first and (form.tab in at_fault or form in book.misspelt):
            typed = _with_rows_in_force(ledger, form, typed)
    parsed.problems += mild
    return parsed, typed


def _with_rows_in_force(ledger: Ledger, form: Form, typed: Answers) -> Answers:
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


def with_sides_as_first_spelt(game: Game, in_force: Sequence[Entry], typed: Answers) -> Answers:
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


def _namesakes(ledger: Ledger, parsed: ParsedInput) -> set[Slot]:
    """Report each name that is like another, or one too many, and return the rows at fault."""
    first: dict[tuple[str, int | None], tuple[Slot, str]] = {}
    players, refused = parsed.answers_on(ledger.game.form_of[PLAYER]), set()
    for slot, answer in players.items():
        typed = name_of(answer[0])
        other, name = first.setdefault((fold(typed), ledger.names.number(typed)), (slot, typed))
        if other != slot:
            message = _(
                "'{name}' can't be told from '{other}' in {cell}, since letter case, accents and "
                "the kind of dash or quote don't count. Give one of them another name.",
                name=typed,
                other=name,
                cell=parsed.place(other, "name"),
            )
            parsed.problems.append(Problem("same-name", message, parsed.place(slot, "name")))
            refused |= {slot, other}
        if slot.nth > limits.PLAYERS:
            message = _("too many players: the limit is {most}.", most=limits.PLAYERS)
            parsed.problems.append(Problem("too-large", message, parsed.place(slot, "name")))
            return set(players)
    return refused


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


def _as_typed(ledger: Ledger, settings: Settings, typed: Answers, by_row: bool) -> Setup:
    """Return the set-up to settle. It has every setting, lest a later default alter one."""
    setup = {}
    for setting in settings:
        default = (SettingEntry(setting.default_in(ledger.edition)),)
        answer = typed.get(setting.slot, default)
        setup[setting.slot] = Settled(answer, Origin.DEFAULT if answer == default else Origin.TYPED)
    entrants = [answer for slot, answer in typed.items() if slot.step == PLAYER]
    for number, answer in zip(_numbers(ledger, entrants, by_row), entrants, strict=True):
        setup[Slot(0, PLAYER, nth=number)] = Settled(answer)
    setup |= {s: Settled(it) for s, it in typed.items() if s.step not in (SETTING, PLAYER)}
    values = ledger.game.settings_in(setup)
    with in_language(values[LANGUAGE]):
        implied = ledger.game.implied(values, typed)
    return setup | {slot: Settled(answer, Origin.DEFAULT) for slot, answer in implied.items()}


def _is_in_force(ledger: Ledger, setup: Setup) -> bool:
    settled = {slot for slot in ledger.settled if _is_setup(ledger, slot)}
    return (
        all(slot in setup or _is_shown_deadline(ledger, slot, setup) for slot in settled)
        and ledger.past.players() == [slot for slot in setup if slot.step == PLAYER]
        and all(ledger.answer_in_force(slot) == it.answer for slot, it in setup.items())
    )


def _begin_again(ledger: Ledger, setup: Setup) -> None:
    """Begin the Log with this set-up, and the GM's rulings, dice and pairs for those who stay."""

    def lasts(settlement: Settlement) -> bool:
        slot, settled = settlement.slot, settlement.settled
        if slot.step == SETTING:
            return _is_shown_deadline(ledger, slot, setup)
        if slot.step not in ledger.game.form_of or _is_setup(ledger, slot):
            return False
        cells = zip(ledger.game.kinds(slot).values(), settled.answer[0], strict=True)
        named = {slot.player, *(it for kind, it in cells if isinstance(kind, PlayerName))}
        return settled.origin is Origin.TYPED and named <= players

    players = {0, *(slot.nth for slot in setup if slot.step == PLAYER)}
    lasting = ledger.history(lasts)
    if ledger.settled:
        ledger.begin(ledger.game)
    ledger.settle(setup)
    ledger.restate(lasting)


def edits_since(ledger: Ledger, before: Past) -> Iterator[Problem]:
    """Yield a notice for each way in which the set-up in force differs from an earlier one."""
    for slot in {**before.settled, **ledger.settled}:
        was, now = before.settled.get(slot), ledger.settled.get(slot)
        is_typed = any(it and it.origin is Origin.TYPED for it in (was, now))
        old, new = (it.answer if it else () for it in (was, now))
        if is_typed and old != new and _is_setup(ledger, slot):
            gone = tuple(entry for entry in old if entry not in new)
            added = tuple(entry for entry in new if entry not in old)
            what = describe.edit_text(ledger, slot, gone, added)
            yield Problem("setup-edited", TAKEN.fill(what=what))
    stayed = [slot for slot in ledger.past.players() if slot in before.settled]
    if stayed != [slot for slot in before.players() if slot in ledger.settled]:
        yield Problem("setup-edited", TAKEN.fill(what=_("the players are in another order.")))


def _is_setup(ledger: Ledger, slot: Slot) -> bool:
    return slot.step == SETTING or ledger.game.form_of.get(slot.step) in ledger.game.setup_forms


def _is_shown_deadline(ledger: Ledger, slot: Slot, setup: Setup) -> bool:
    """Whether it is a setting in use that the set-up leaves out, since its edits are changes."""
    is_left_out = slot.step == SETTING and slot not in setup
    return is_left_out and ledger.context.uses(ledger.game.all_settings[slot.subject])


def _numbers(ledger: Ledger, entrants: Sequence[Answer], by_row: bool) -> list[int]:
    """Number the players. Each keeps his number by his name, or else, if `by_row`, by his row."""
    known = ((ledger.names.number(name), name) for name in (name_of(it[0]) for it in entrants))
    numbers = [n if n and fold(ledger.names[n]) == fold(name) else None for n, name in known]
    for row, former in enumerate(ledger.past.players()[: len(numbers)] if by_row else ()):
        if numbers[row] is None and former.nth not in numbers:
            numbers[row] = former.nth
    unused = count(max(ledger.numbers_used(PLAYER), default=0) + 1)
    return [number or next(unused) for number in numbers]
