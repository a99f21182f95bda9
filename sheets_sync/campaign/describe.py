"""Slots, answers and findings in words."""

from collections.abc import Mapping

from rules.questions import Fault
from rules.slots import EVERY, HAND_DICE, ROLL, SETTING, Answer, Entry, Origin, Past, Settled, Slot
from rules.transcript import Event
from sheets_sync.base.text import shorten
from sheets_sync.forms import words
from sheets_sync.forms.common import name_of
from sheets_sync.games.position import Standing, Standings, event_sentence, versus
from sheets_sync.journal.ledger import Ledger
from sheets_sync.locale import Joined, Showable, Word, Wording, _

LONGEST_QUOTE = 300  # the whole text is in the cell where it was typed, and in the Record

FAULTS = {
    "reports-disagree": _(
        "{first} here and {second} in {other} can't both be right. Agree on the result and correct "
        "one row."
    ),
    "report-too-early": _(
        "this full report was typed before its battle was known, so the number here may be a typo. "
        "Once the battle is known, it counts if you edit it or type it once more, or if the "
        "opponent's row agrees."
    ),
    "too-late": _(
        "this row is not legal, so the default counts instead. Clear it, or mend it for the GM to "
        "accept."
    ),
    "no-such-battle": _("no such battle took place. Correct the row, or clear it."),
    "unused-die": _("this die was not needed. Correct the row, if it was meant for another roll."),
}


def slot_title(ledger: Ledger, slot: Slot, *, with_round: bool = True) -> Wording:
    """Return a title such as "Round 2, Ola, order"."""
    game = ledger.game
    if slot.step == SETTING:
        return game.all_settings[slot.subject].word
    if feature := game.features.get(slot):
        return feature.title
    step = game.steps[slot.step].title
    subject: Showable = slot.subject
    if slot.step in (ROLL, HAND_DICE):
        name, _space, hex = slot.subject.partition(" ")
        subject = Joined(" ", game.form_of[HAND_DICE].column["roll"].kind.load(name), hex)
    return Joined(
        ", ",
        round_title(ledger, slot.round) if slot.round and with_round else None,
        ledger.names[slot.player] if slot.player else None,
        Joined(" ", step, subject) if subject else step,
    )


def round_title(ledger: Ledger, round: int) -> Wording:
    return _("Standing order") if round == EVERY else Joined(" ", ledger.game.round, round)


def battle_title(ledger: Ledger, slot: Slot, against: int) -> Wording:
    """Return a title such as "Round 2, Ola vs Jan"."""
    pair = pair_text(ledger, slot, against)
    return Joined(", ", round_title(ledger, slot.round), pair, slot.subject)


def pair_text(ledger: Ledger, slot: Slot, against: int) -> Wording:
    return versus(ledger.names[slot.player], ledger.names[against])


def answer_text(ledger: Ledger, slot: Slot, answer: Answer) -> Wording:
    """Return a text such as "Victory, Units lost: 4"."""
    kinds, form = ledger.game.kinds(slot).items(), ledger.game.form_of.get(slot.step)

    def row_text(entry: Entry) -> Wording:
        parts: list[Showable] = []
        for n, ((column, kind), value) in enumerate(zip(kinds, entry, strict=True)):
            if value is not None:
                shown = kind.shown(value, ledger.names)
                # The first cell speaks for itself, unless it is a bare round.
                heading = form.column[column].word if form and (n or column == "round") else None
                quoted = shorten(shown, LONGEST_QUOTE) if isinstance(shown, str) else shown
                parts.append(Joined(": ", heading, quoted) if heading else quoted)
        return Joined(", ", *parts) if parts else _("blank")

    return row_text(answer[0]) if len(answer) == 1 else Joined("; ", *map(row_text, answer))


def entry_text(ledger: Ledger, slot: Slot, settled: Settled, *, with_round: bool = True) -> Wording:
    title = slot_title(ledger, slot, with_round=with_round)
    return Joined(": ", title, answer_text(ledger, slot, settled.answer))


def act_lines(ledger: Ledger, act: int) -> list[Wording]:
    """Return what an act settled. A sealed order is only named, and an overruled row left out."""
    return [
        slot_title(ledger, slot) if it.sealed else entry_text(ledger, slot, it)
        for slot, it, _act, _line in ledger.history(lambda settlement: settlement.act == act)
        if it.origin is not Origin.OVERRULED
    ]


def edit_text(ledger: Ledger, slot: Slot, old: Answer, new: Answer) -> Wording:
    """Return a text such as "Rounds: was 3; now 5."."""
    if not new:
        message = _("{what}: removed: {old}.")
    elif set(old) <= set(new):
        message, new = _("{what}: new: {new}."), tuple(entry for entry in new if entry not in old)
    else:
        message = _("{what}: was {old}; now {new}.")
    was, now = (answer_text(ledger, slot, answer) for answer in (old, new))
    return message.fill(what=slot_title(ledger, slot), old=was, new=now)


def fault_text(ledger: Ledger, fault: Fault, **more: Showable) -> Wording:
    if fault.is_blank:
        return _("this cell is still empty.")
    return (ledger.game.faults.get(fault.code) or FAULTS[fault.code]).fill(fault.facts, **more)


def event_text(ledger: Ledger, event: Event) -> Wording:
    return event_sentence(event, ledger.game.events)


def replayed_text(ledger: Ledger, round: int) -> Wording:
    return _(
        "This version of sheets-sync replays {round} to other standings than were stored. Look at "
        "the numbers, and even them out with a ruling if the old ones should hold.",
        round=round_title(ledger, round),
    )


def renames(before: Past, after: Past) -> dict[str, str]:
    """Map each player's earlier name to his later one."""
    both = (slot for slot in before.players() if slot in after.settled)
    return {name_of(before.settled[s].answer[0]): name_of(after.settled[s].answer[0]) for s in both}


def standing_changes(
    before: Standings, after: Standings, renamed: Mapping[str, str]
) -> list[Wording]:
    """Return a line for each player whose figures differ, such as "Ola: Score 4 → 2"."""

    def figures(standing: Standing) -> dict[Word, Showable]:
        own = {word: standing.figures[key] for key, word in after.columns.items()}
        return {words.PLACE: standing.place, **own}

    old = {renamed.get(standing.player): figures(standing) for standing in before.players}
    lines: list[Wording] = []
    for standing in after.players:
        was = old.get(standing.player, {})  # a newcomer has no figures yet
        moves = [
            Joined(" ", word, *([_figure(was[word]), "→"] if was else []), _figure(now))
            for word, now in figures(standing).items()
            if was.get(word) != now
        ]
        if moves:
            lines.append(Joined(": ", standing.player, moves))
    return lines


def _figure(value: Showable) -> Showable:
    return _("none") if value is None else value
