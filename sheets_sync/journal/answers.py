"""A game's settled answers as records, and back."""

from rules.slots import Answer, Settled, Slot
from sheets_sync.forms.kinds import Stored
from sheets_sync.games.game import Game
from sheets_sync.journal.records import Answered, NewerFormat, Sealed


def rows_of(game: Game, slot: Slot, answer: Answer) -> list[dict[str, Stored]]:
    rows = (zip(game.kinds(slot).items(), entry, strict=True) for entry in answer)
    return [{key: kind.dump(it) for (key, kind), it in row if it is not None} for row in rows]


def record_of(game: Game, slot: Slot, settled: Settled) -> Answered:
    kind, rows = Sealed if settled.sealed else Answered, rows_of(game, slot, settled.answer)
    return kind(**slot._asdict(), against=settled.against, origin=settled.origin, rows=rows)


def answer_in(game: Game, record: Answered) -> tuple[Slot, Settled]:
    slot = Slot(record.round, record.step, record.player, record.subject, record.nth)
    answer = answer_of(game, slot, record.rows)
    return slot, Settled(answer, record.origin, record.against, isinstance(record, Sealed))


def answer_of(game: Game, slot: Slot, rows: list[dict[str, Stored]]) -> Answer:
    try:
        step, kinds = game.steps[slot.step], game.kinds(slot)
        return tuple(
            step.entry({column: kinds[column].load(value) for column, value in row.items()})
            for row in rows
        )
    except KeyError as unknown:  # a step, a setting, a column or a choice
        raise NewerFormat from unknown
