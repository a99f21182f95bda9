"""What a player last sent from his page, and whether it still counts."""

from collections.abc import Mapping

from rules.slots import EVERY, Origin, Settled, Slot
from sheets_sync.campaign import describe
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.campaign.pages.page_view import Receipt
from sheets_sync.journal.inbox import PageAnswer
from sheets_sync.journal.ledger import Ledger
from sheets_sync.locale import Joined, Wording, _


def receipt(campaign: Campaign, player: int) -> Receipt | None:
    ledger = campaign.ledger
    if not (row := _last_row(ledger, player)):
        return None
    parts = [
        Joined(
            ": ",
            describe.slot_title(ledger, slot._replace(player=0), with_round=not n),
            describe.answer_text(ledger, slot, sent.answer) if sent.answer else _("taken back"),
        )
        for n, (slot, sent) in enumerate(row.items())
    ]
    setbacks = [_setback(campaign, slot, sent) for slot, sent in row.items()]
    setbacks += (_news_of(campaign, slot) for slot in _sent_for_later(campaign, min(row)))
    return Receipt(min(row).round, Joined("; ", *parts), next(filter(None, setbacks), None))


def repeats_last_row(campaign: Campaign, player: int, new: Mapping[Slot, Settled]) -> bool:
    """Whether he has just sent this. An earlier answer that is sent again needs a new receipt."""
    last = _last_row(campaign.ledger, player)
    sent = {slot: Settled(it.answer, against=it.against) for slot, it in last.items()}
    is_held = any(campaign.replay.transcript.submissions.at(slot).is_held for slot in new)
    return new.items() <= sent.items() and not is_held


def _last_row(ledger: Ledger, player: int) -> dict[Slot, PageAnswer]:
    """Return the row that he sent last. It may fill several slots, as a division and its role."""
    game = ledger.game
    his = {slot: it for slot, it in ledger.inbox.answers(game).items() if slot.player == player}
    if not (last := next(reversed(his), None)):
        return {}
    beside = (s for s in his if s.step != last.step and his[s].answer and game.share_a_row(last, s))
    return {s: his[s] for s in sorted([last, *beside], key=lambda s: [*game.steps].index(s.step))}


def _sent_for_later(campaign: Campaign, last: Slot) -> list[Slot]:
    """Return what he had sent ahead, for steps of the same round that come after this one."""
    ledger, trail = campaign.ledger, campaign.replay.transcript.trail
    if last not in trail:
        return []
    sent = ledger.inbox.answers(ledger.game)
    his = (it for it in sent if (it.round, it.player) == (last.round, last.player))
    earlier = trail[: trail.index(last) + 1]
    return [it for it in his if it not in earlier]


def _news_of(campaign: Campaign, slot: Slot) -> Wording | None:
    """Return what the news says of an order, if it came to nothing."""
    about = slot.round, campaign.ledger.names[slot.player], slot.step
    news = campaign.replay.position.news_items
    told = [it.text for it in news if (it.round, it.player, it.failed_step) == about]
    return Joined(" ", *told) if told else None


def _setback(campaign: Campaign, slot: Slot, sent: PageAnswer) -> Wording | None:
    """Return why an answer from a page does not count, or None if it does."""
    transcript, settled = campaign.replay.transcript, campaign.ledger.settled.get(slot)
    question, state = transcript.asked.get(slot), campaign.replay.state
    if sent.answer and question and sent.against not in (0, question.against):
        return _("That was for another opponent, so it no longer counts.")
    if transcript.submissions.at(slot).is_held:
        return _("A row has been typed under your name since. Send your order again, if it holds.")
    if told := _news_of(campaign, slot):
        return told
    is_past = slot.round != EVERY and (state.finished or slot.round < state.round)
    is_its_own = campaign.ledger.game.form_of[slot.step].leads_its_row(slot.step)
    if sent.answer and is_past and is_its_own and not (question or settled):
        return _("Its step never came, so it was not used.")
    if not settled or any(slot in change.answers for change in campaign.changes):
        return None
    if settled.sealed and settled.answer != sent.answer:
        return _(
            "Your first order stands, since the enemy's scouts have seen it. This one goes to the "
            "GM as a change, once both are revealed."
        )
    if any(edit.slot == slot for edit in transcript.edits):
        return _("The GM has rejected that change, so the settled answer stands.")
    if settled.origin is Origin.OVERRULED:
        return _("The GM has upheld your opponent's report instead.")
    return None
