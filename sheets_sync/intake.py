"""Taking in the shared book: the GM's tabs go to the ledger, the players' rows to the rules."""

from collections.abc import Iterator, Mapping

from rules.slots import PLAYER, SETTING, Answer, Origin, Settled, Slot
from sheets_sync import describe, limits
from sheets_sync.books.book import Tabs
from sheets_sync.forms import common, words
from sheets_sync.forms.form import Form, Setting
from sheets_sync.forms.headings import misspelt_tab, titles_of
from sheets_sync.forms.reader import FormReader
from sheets_sync.forms.reading import Reading
from sheets_sync.forms.setup import Setup, need_tab, unusable
from sheets_sync.journal.changes import changes_of, gm_edits
from sheets_sync.journal.ledger import Ledger
from sheets_sync.journal.review import Review
from sheets_sync.locale import _, speak
from sheets_sync.problems import Place, Problem, SyncError
from sheets_sync.text import fold


def take_ground(book: Tabs, setup: Setup, ledger: Ledger, review: Review) -> Reading:
    """Settings, players and map. A fault in any of them stops the sync."""
    game, reading = setup.game, setup.reading
    if not ledger.started:
        ledger.begin(game)
    elif game is not ledger.game:
        message = _(
            "This campaign is played by the rules {rules}. Put that back on {setup}, or add "
            "--restart to start a new campaign.",
            rules=ledger.game.name,
            setup=words.SETUP,
        )
        raise SyncError("other-rules", message)
    need_tab(book, words.PLAYERS)
    for form in game.ground:
        FormReader(form, ledger.context, game.faults, reading).read(book)
    if problems := [*reading.problems, *reading.notices, *_namesakes(reading)]:
        raise unusable(problems)

    typed = _with_sides_as_first_spelt(reading.typed.answers)
    if not ledger.started:
        typed = _settle_settings(ledger, typed)
    free = [Slot(0, SETTING, subject=name) for name in common.FREE]
    for slot in free:
        if slot in typed and typed[slot] != ledger.settled[slot].answer:
            ledger.settle({slot: Settled(typed[slot])})
    speak(ledger.settings["language"])
    take_gm_rows(typed, reading, ledger, review)
    if not ledger.started:
        implied = game.implied(game.rules_in(ledger.settled), reading.typed)
        ledger.settle({slot: Settled(answer, Origin.DEFAULT) for slot, answer in implied.items()})
    if problems := list(_ground_problems(ledger, reading)):
        raise unusable(problems)
    ledger.names.typed = {fold(a[0].name) for slot, a in typed.items() if slot.step == PLAYER}
    reading.problems += setup.strangers
    reading.notices += _missed_players(ledger, review)
    return reading


def take_forms(book: Tabs, reading: Reading, ledger: Ledger, review: Review) -> None:
    """The other tabs. A bad row there holds up only what depends on it."""
    game = ledger.game
    ours = [words.SETUP, *words.WRITTEN_TABS, *(form.tab for form in (*game.ground, *game.forms))]
    known = {title for tab in ours for title in titles_of(tab, book.titles)}
    strangers = [title for title in book.titles if title not in known]
    for form in (*game.ground, *game.forms):
        if not titles_of(form.tab, book.titles) and (slip := misspelt_tab(form.tab, strangers)):
            reading.problems.append(slip)
            FormReader(form, ledger.context, game.faults, reading).give_up()
    for form in game.forms:
        reader = FormReader(form, ledger.context, game.faults, reading)
        reader.read(book)
        reading.problems += _usurpers(reader, ledger)
        if form.tab in (words.RULINGS, words.DICE):
            take_gm_rows(_undisputed(form, reading), reading, ledger, review)


def take_gm_rows(
    typed: Mapping[Slot, Answer], reading: Reading, ledger: Ledger, review: Review
) -> None:
    edits = list(gm_edits(ledger, typed))
    if ledger.started:
        review.pending += review.consider(changes_of(ledger, edits, reading))
    else:
        ledger.settle({edit.slot: edit.new for edit in edits})


def _settle_settings(ledger: Ledger, typed: Mapping[Slot, Answer]) -> dict[Slot, Answer]:
    """Every setting, so that a later release's defaults change nothing. Returns the other rows."""
    for name, default in ledger.game.defaults.items():
        slot = Slot(0, SETTING, subject=name)
        answer = typed.get(slot, (Setting(default),))
        is_default = answer[0].value == default
        ledger.settle({slot: Settled(answer, Origin.DEFAULT if is_default else Origin.TYPED)})
    return {slot: answer for slot, answer in typed.items() if slot.step != SETTING}


def _undisputed(form: Form, reading: Reading) -> dict[Slot, Answer]:
    answers = reading.answers(form).items()
    numbered = any(step.identity for step in form.steps)  # its rows can't contradict each other
    return {slot: a for slot, a in answers if numbered or slot not in reading.typed.disputed}


def _with_sides_as_first_spelt(typed: Mapping[Slot, Answer]) -> dict[Slot, Answer]:
    sides: dict[str, str] = {}
    return {
        slot: (answer[0]._replace(side=sides.setdefault(fold(answer[0].side), answer[0].side)),)
        if slot.step == PLAYER and answer[0].side
        else answer
        for slot, answer in typed.items()
    }


def _namesakes(reading: Reading) -> Iterator[Problem]:
    first: dict[str, tuple[Slot, str]] = {}
    for slot, (entrant, *_more) in reading.typed.answers.items():
        if slot.step != PLAYER:
            continue
        other, name = first.setdefault(fold(entrant.name), (slot, entrant.name))
        if other != slot:
            message = _(
                "'{name}' can't be told from '{other}' in {cell}, since letter case and accents "
                "don't count. Give one of them another name.",
                name=entrant.name,
                other=name,
                cell=reading.place(other, "name"),
            )
            yield Problem("same-name", message, reading.place(slot, "name"))
        if slot.nth > limits.PLAYERS:
            message = _("too many players: the limit is {most}.", most=limits.PLAYERS)
            yield Problem("too-large", message, reading.place(slot, "name"))
            return


def _missed_players(ledger: Ledger, review: Review) -> Iterator[Problem]:
    """Deleting his row is the obvious way to drop a player, and it does nothing."""
    renamed = {s.nth for change in review.pending for s in change.answers if s.step == PLAYER}
    listed = renamed | set(map(ledger.names.number, ledger.names.typed))
    if gone := [name for number, name in ledger.names.playing.items() if number not in listed]:
        message = _(
            "Gone from this tab, but still in the campaign: {players}. {leaving}",
            players=gone,
            leaving=ledger.game.leaving,
        )
        yield Problem("player-gone", message, Place(words.PLAYERS, str(words.PLAYERS)))


def _ground_problems(ledger: Ledger, reading: Reading) -> Iterator[Problem]:
    if len(ledger.names.playing) < 2:
        message = _("a campaign needs at least two players. Type their names here.")
        yield Problem("too-few-players", message, Place(words.PLAYERS, str(words.PLAYERS), "A2"))
    for slot, fault, _other in ledger.game.ground_faults(ledger.settled):
        place = place_in_force(ledger, reading, slot, fault.field)
        yield Problem(fault.code, describe.fault_text(ledger, fault), place)


def place_in_force(ledger: Ledger, reading: Reading, slot: Slot, field: str) -> Place | None:
    """The cell of a settled slot. A numbered row is looked for, since it may have moved."""
    if identity := ledger.game.steps[slot.step].identity:
        wanted = identity(ledger.settled[slot].answer[0])
        rows = reading.typed.answers.items()
        same = (s for s, answer in rows if s.step == slot.step and identity(answer[0]) == wanted)
        slot = next(same, slot._replace(nth=-1))
    return reading.place(slot, field)


def _usurpers(reader: FormReader, ledger: Ledger) -> Iterator[Problem]:
    for slot, entry, source in reader.usurped:
        old = ledger.settled.get(slot)
        if old is None or old.sealed or entry not in old.answer:  # else it's from before his book
            message = _(
                "this row of the shared book does not count, since {player} has an order book and "
                "only that is read. Type it there, and clear this row.",
                player=ledger.names[slot.player],
            )
            yield Problem("has-order-book", message, source.place(), concerns=(slot.player,))
