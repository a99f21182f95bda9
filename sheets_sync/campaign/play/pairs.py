"""The rows on Pairings, and the pairs that stay when the campaign starts (W1, W2)."""

from collections.abc import Iterator, Mapping

from rules.slots import Origin, Past, Settled, Slot
from rules.submissions import Submission
from sheets_sync.campaign import describe
from sheets_sync.campaign.play.opponents import row_digest
from sheets_sync.forms.parsed_input import ParsedInput
from sheets_sync.forms.reader import FormReader
from sheets_sync.forms.rows import BookRows
from sheets_sync.journal import records
from sheets_sync.journal.ledger import Ledger
from sheets_sync.locale import Wording, _


def note_first_pairs(ledger: Ledger, book: BookRows) -> None:
    """Record the rows on Pairings that count without the GM's decision."""
    if form := ledger.game.pairings:
        parsed = ParsedInput()
        FormReader(form, ledger.context, ledger.game.faults, parsed).read(book.tabs[form])
        rows = [(slot, row_digest(ledger, slot, it)) for slot, it in parsed.answers.items()]
        ledger.add(records.FirstPairs(rows))


def keep_pairs_as_made(ledger: Ledger, as_made: Past, parsed: ParsedInput) -> None:
    """Spare a first sync the pairing that `new` has done, if it could only come out the same."""
    if ledger.game.pairings and not (ledger.first_pairs or parsed.problems):
        [step] = ledger.game.pairings.steps
        setup = [(slot, it) for slot, it in as_made.settled.items() if slot.step != step.name]
        if setup == [*ledger.settled.items()]:
            ledger.settle(as_made.settled)


def gm_rows(ledger: Ledger, parsed: ParsedInput) -> dict[Slot, Submission]:
    """Return the rows on Pairings. Any player could have typed a new one, so it is a change."""
    game, first = ledger.game, ledger.first_pairs or {}
    typed = parsed.answers_on(game.pairings) if game.pairings else {}
    is_by_hand = game.is_paired_by_hand(ledger.settings)

    def is_new(slot: Slot) -> bool:
        return first.get(slot) != row_digest(ledger, slot, typed[slot])

    return {
        slot: Submission(answer, can_only_correct=not is_by_hand and is_new(slot))
        for slot, answer in typed.items()
    }


def untie_typed_pairs(
    ledger: Ledger,
    typed: Mapping[Slot, Submission],
    rows: dict[Slot, Submission],
    answers: Mapping[Slot, int],
) -> Iterator[Wording]:
    """At a first sync, let rows mean the pair that is typed for their player. Yield remarks."""
    told = _("{battle} was shown, but the rows of {player} count for the pair that is typed.")
    battles = {}
    opponents = {(slot.round, slot.player): it.answer[0][0] for slot, it in typed.items()}
    for slot, row in rows.items():
        if row.against and opponents.get((slot.round, slot.player), row.against) != row.against:
            rows[slot] = row._replace(against=None)
            if slot in answers and row.against != slot.player:
                battles[slot.round, slot.player] = describe.battle_title(ledger, slot, row.against)
    for (_round, player), battle in battles.items():
        yield told.fill({"battle": battle, "player": ledger.names[player]})


def keep_answered_pairs(
    ledger: Ledger, rows: Mapping[Slot, Submission], answers: Mapping[Slot, int]
) -> None:
    """As the campaign starts, bring back each shown pair that has an answer.

    An edit of Players may have broken it up, since no sync had seen that answer.
    """
    if not ledger.game.pairings:
        return
    [step] = ledger.game.pairings.steps
    typed = {slot for slot, it in ledger.settled.items() if it.origin is Origin.TYPED}
    fixed = typed | {slot for slot, row in rows.items() if not row.can_only_correct}
    pairs = []
    for slot, against in answers.items():
        if against not in (0, slot.player):
            own = Slot(slot.round, step.name, slot.player)
            entry = step.entry({"opponent": against})
            both = (own, entry), *step.twin(own, entry)
            pairs.append({its: Settled((it,), Origin.DEFAULT) for its, it in both})
    # Where two answered pairs share a player, the one that is shown now stays.
    for pair in sorted(pairs, key=lambda pair: not pair.items() <= ledger.settled.items()):
        if fixed.isdisjoint(pair):
            ledger.settle(pair)
            fixed.update(pair)
