"""Which book each player answers in, and the parsing of its rows once the players are known.

A bad row or book holds up only what depends on it.
"""

from collections.abc import Callable, Iterator, Mapping

from rules.slots import EVERY, Answer, Slot
from rules.transcript import Transcript
from sheets_sync.base.problems import Place, Problem
from sheets_sync.campaign.play.invitations import add_withdrawn_answers, without_dead_rows
from sheets_sync.forms.common import LINKS_ONLY
from sheets_sync.forms.context import NO_CONTEXT
from sheets_sync.forms.features import without_features
from sheets_sync.forms.parsed_input import ParsedInput
from sheets_sync.forms.reader import FormReader
from sheets_sync.forms.rows import BookRows
from sheets_sync.journal.ledger import Ledger
from sheets_sync.locale import Wording, _

OrderBookRows = Mapping[str, BookRows | Wording]  # by location; or why it can't be read

HAS_BOOK = _(
    "this row of the shared book does not count, since {player} has an order book and only that is "
    "read. Type it there, and clear this row."
)
NOT_KNOWN = _(
    "The order book of {player} is not known to this campaign file, so he is held up. Invite him "
    "to it again."
)
NO_PLACE = _(
    "These players have no order book, and this book has no {tabs:or} tab for them: {players}."
).with_cure(
    _("The GM makes order books with: sheets-sync invite BOOK --all"),
    on_a_page=_("The GM can give them the links to their pages instead, under Share."),
)
HAD_BOOK = _(
    "this row does not count, since it was here while {player} had an order book. Clear it; or, "
    "for it to count, edit it or type it once more."
)


def read_answers(
    ledger: Ledger, shared: BookRows, order_books: OrderBookRows, parsed: ParsedInput
) -> ParsedInput:
    """Add to `parsed` the rows that are not set-up, by the names and settings now in force."""
    game, context, ignored = ledger.game, ledger.context, ledger.unaccepted(ledger.game)
    parsed.order_book_owners = set(ledger.order_book_of)
    for player, location in ledger.order_book_of.items():
        readers = [FormReader(f, context, game.faults, parsed, player) for f in game.player_forms]
        if location is None:
            for reader in readers:
                reader.give_up()
            message = NOT_KNOWN.fill(player=ledger.names[player])
            parsed.notices.append(Problem("invite-again", message))
        elif isinstance(book := order_books[location], BookRows):
            book = without_features(book, ignored)
            for reader in readers:
                if tabs := book.tabs[reader.form]:
                    reader.read(tabs)
                else:
                    hint = book.misspelt.get(reader.form)
                    reason = _("It has no {tab} tab. {hint}", tab=reader.form.tab, hint=hint)
                    _hold_up([reader], reason, parsed)
        else:
            _hold_up(readers, book, parsed)
    shared = without_features(shared, ignored)
    for form in game.all_forms:
        if typo := shared.misspelt.get(form):
            parsed.problems.append(typo)
            FormReader(form, context, game.faults, parsed).give_up()
    for form in game.forms:
        tabs = without_dead_rows(ledger, form, shared.tabs[form], parsed)
        FormReader(form, context, game.faults, parsed).read(tabs)
    add_withdrawn_answers(ledger, parsed)
    return parsed


def rulings_and_dice(ledger: Ledger, parsed: ParsedInput) -> dict[Slot, Answer]:
    """Return the rows that no rule asks for, but for those that contradict each other."""
    return {
        slot: answer
        for form in ledger.game.forms
        if form.needs_decision
        for slot, answer in parsed.answers_on(form).items()
        if slot not in parsed.bad_rows.slots or ledger.game.steps[slot.step].identity
    }


def missing_places(
    ledger: Ledger, parsed: ParsedInput, transcript: Transcript, last_seen: Callable[[], BookRows]
) -> Iterator[Problem]:
    """Yield a notice for each tab or column that players need, and for those who have no tab."""
    yield from _missing_columns(ledger, parsed)
    without_book = ledger.names.playing.keys() - parsed.order_book_owners
    absent = [form for form in ledger.game.player_forms if (form, 0) not in parsed.columns]
    seen = last_seen().tabs if without_book and absent else {}
    for form in filter(seen.get, absent):
        message = _(
            "there is no such tab, so nothing can be typed. Rename it back, or add it with its "
            "headings."
        )
        yield Problem("missing-tab", message, Place(form.tab, str(form.tab)))
    stranded = [
        (form.tab, ledger.names[slot.player])
        for slot in (question.slot for question in transcript.awaited)
        if (form := ledger.game.form_of[slot.step]) in absent and not seen.get(form)
        if slot.player in without_book and not ledger.inbox.has_opened(ledger.game, slot.player)
    ]
    if stranded and not ledger.settings[LINKS_ONLY]:
        tabs, players = (list(dict.fromkeys(them)) for them in zip(*stranded, strict=True))
        yield Problem("no-place", NO_PLACE.fill(tabs=tabs, players=players))


def _missing_columns(ledger: Ledger, parsed: ParsedInput) -> Iterator[Problem]:
    """Yield a notice for each tab that was made before a setting called for more columns."""
    message = _(
        "the settings now call for more columns. Type these headings on the right: {names}."
    )
    for (form, owner), there in parsed.columns.items():
        usual = form.columns_under(NO_CONTEXT.settings)
        added = (it for it in form.columns_under(ledger.settings) if it not in usual)
        if names := [it.word for it in added if it.key not in there and ledger.context.uses(it)]:
            place = Place(form.tab, str(form.tab), owner=ledger.names[owner] if owner else None)
            yield Problem("missing-column", message.fill(names=names), place)


def note_what_is_not_read(ledger: Ledger, parsed: ParsedInput) -> None:
    """Report ownerless order books and ignored rows. Call it last: play may end the cause."""
    for name in ledger.orphans:
        message = _(
            "The order book made for {player} is not read, since no player has that name "
            "now. Invite its owner to it again.",
            player=name,
        ).with_cure(_("If he has left, use sheets-sync invite with --withdraw."))
        parsed.notices.insert(0, Problem("orphan-order-book", message))
    for round, player, source in parsed.leavers_rows:
        if round == EVERY or round > len(ledger.rounds_ended):
            message = _(
                "this row is no longer read, since {player} has taken this player's place. What "
                "was settled stands.",
                player=ledger.names[player],
            )
            parsed.notices.append(Problem("replaced", message, source.place()))
    for slot, entry, source in parsed.ignored_rows:
        old = ledger.settled.get(slot)
        if old and not old.sealed and entry in old.answer:  # it is from before his book
            continue
        is_owner = slot.player in parsed.order_book_owners
        code, message = ("has-order-book", HAS_BOOK) if is_owner else ("had-order-book", HAD_BOOK)
        said = message.fill(player=ledger.names[slot.player])
        problem = Problem(code, said, source.place(), concerns=(slot.player,))
        (parsed.problems if is_owner else parsed.notices).append(problem)


def _hold_up(readers: list[FormReader], reason: Wording, parsed: ParsedInput) -> None:
    for reader in readers:
        reader.give_up()
    message = _("it can't be read, so its owner is held up. {reason}", reason=reason)
    place = Place(None, "", owner=readers[0].context.names[readers[0].owner])
    parsed.problems.append(Problem("order-book-unreadable", message, place))
