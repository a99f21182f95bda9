"""Writing a fresh workbook from the campaign file."""

from collections.abc import Hashable

from rules.slots import PLAYER, Fact, Slot
from sheets_sync.campaign.advance import as_settled
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.campaign.views.view import LEAGUE, View
from sheets_sync.commands.ledgers import stored_ledger
from sheets_sync.commands.new import add_tabs, form_pages, in_order
from sheets_sync.forms.form import Form
from sheets_sync.games.game import Rows
from sheets_sync.journal.ledger import Ledger
from sheets_sync.locale import set_language
from sheets_sync.syncing.opener import BookOpener
from sheets_sync.syncing.publish import lay_out
from sheets_sync.tabs.blank_forms import help_page
from sheets_sync.tabs.stamps import Stamp, Stamps


def restore(address: str, new_address: str, opener: BookOpener) -> View:
    ledger = stored_ledger(address, opener)
    set_language(ledger.language)
    campaign, book = as_settled(ledger), opener.open(new_address, create=True)
    stamps = Stamps(book)
    pages, _last_change = lay_out(campaign, stamps, snapshot_number=None)
    written = [help_page(ledger.game), *pages]
    stamps.fit(written, Stamp(ledger.id, ledger.revision), ours=False)
    forms = form_pages(ledger.game, ledger.context, typed_rows(campaign))
    add_tabs(book, in_order([*written, *forms]))
    return campaign.seen_by(LEAGUE)


def typed_rows(campaign: Campaign) -> Rows:
    """Return rows that say what is settled. A sealed order stays in the campaign file alone."""
    game, ledger = campaign.ledger.game, campaign.ledger
    transcript = campaign.replay.transcript
    live = transcript.used.union(*(dispute.versions for dispute in transcript.disputes))
    rows: dict[Form, dict[Hashable, dict[str, Fact]]] = {form: {} for form in game.all_forms}
    twins: set[Slot] = set()
    for slot in _slots_in_order(ledger):
        form, settled = game.form_of.get(slot.step), ledger.settled[slot]
        if not form or settled.sealed or slot in twins:
            continue
        was_typed = settled.origin.is_typed or form in game.setup_forms
        if not was_typed or (form.by_players and slot not in live):
            continue
        step = game.steps[slot.step]
        for entry in settled.answer:
            twins.update(twin for twin, _entry in step.twin(slot, entry))
            row: dict[str, Fact] = {}
            row |= {"round": slot.round, "player": slot.player} if slot.round else {}
            row |= dict.fromkeys(step.subject_from, slot.subject or None)
            row |= {form.selector: step.when[0]} if form.selector else {}
            # Steps that the same words select share a row, as an order and its scenario do.
            which = slot._replace(step=""), step.when, entry if step.several_by else None
            rows[form].setdefault(which, row).update(step.values(entry))
    return {form: list(by_key.values()) for form, by_key in rows.items()}


def _slots_in_order(ledger: Ledger) -> list[Slot]:
    others = (slot for slot in ledger.settled if slot.step != PLAYER)
    by_round = sorted(others, key=lambda slot: (slot.round, slot.nth, ledger.lines[slot]))
    return [*ledger.past.players(), *by_round]
