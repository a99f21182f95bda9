"""Writing a fresh workbook from the campaign file."""

from collections import Counter
from collections.abc import Hashable, Iterable

from rules.slots import PLAYER, Answer, Fact, Slot
from sheets_sync.base.text import key
from sheets_sync.campaign.advance import as_settled
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.campaign.gm.edits import gm_edits
from sheets_sync.campaign.views.view import LEAGUE, View
from sheets_sync.commands.ledgers import stored_ledger
from sheets_sync.commands.new import form_pages, in_order
from sheets_sync.forms.common import SETUP
from sheets_sync.forms.features import without_features
from sheets_sync.forms.form import Form, Group, Values
from sheets_sync.forms.parsed_input import ParsedInput
from sheets_sync.forms.reader import FormReader
from sheets_sync.forms.rows import TypedRow
from sheets_sync.games.game import Rows, Way
from sheets_sync.intake.row_slots import setting_names
from sheets_sync.intake.stale_save import last_seen
from sheets_sync.journal.ledger import Ledger
from sheets_sync.journal.snapshots import SHARED_BOOK
from sheets_sync.layout.page import Page, cell
from sheets_sync.locale import set_language
from sheets_sync.syncing.opener import BookOpener
from sheets_sync.syncing.publish import lay_out
from sheets_sync.tabs.blank_forms import INPUT, AsTyped, form_page, help_page
from sheets_sync.tabs.stamps import Stamp, Stamps, add_tabs


def restore(address: str, new_address: str, opener: BookOpener) -> View:
    ledger = stored_ledger(address, opener)
    set_language(ledger.language)
    campaign, book = as_settled(ledger), opener.open(new_address, create=True)
    stamps = Stamps(book)
    # With its snapshot's number, the new book is merged like an old copy if more is seen meanwhile.
    number = max(ledger.snapshots.get(SHARED_BOOK, {}), default=None)
    pages, _last_change = lay_out(campaign, stamps, number)
    written = [help_page(ledger.game, way := _way(ledger)), *pages]
    stamps.fit(written, Stamp(ledger.id, ledger.revision), ours=False)
    add_tabs(book, in_order([*written, *_filled_forms(campaign, way)]))
    return campaign.seen_by(LEAGUE)


def _way(ledger: Ledger) -> Way:
    """Return the way of the book that was last seen, or else the one that the ledger suggests."""
    game = ledger.game
    if seen := ledger.snapshots.get(SHARED_BOOK):
        return game.way_of(last_seen(game.player_forms, seen).tabs)
    if ledger.order_book_of.keys() == ledger.names.playing.keys():
        return Way.ORDER_BOOKS
    return Way.AT_THE_TABLE if game.is_at_the_table(ledger.settings) else Way.OPEN


def _filled_forms(campaign: Campaign, way: Way) -> list[Page]:
    """Return the tabs that people fill: the rows last seen there, and what else is settled."""
    ledger, game, parsed = campaign.ledger, campaign.ledger.game, ParsedInput()
    seen = last_seen([SETUP, *game.all_forms], ledger.snapshots.get(SHARED_BOOK, {}))
    seen = without_features(seen, ledger.unaccepted(game))
    for form in game.all_forms:
        FormReader(form, ledger.context, game.faults, parsed).read(seen.tabs[form])
    gave_way = _replaced_by_pages(campaign, parsed)
    dropped = [source for slot in gave_way for source in parsed.sources.get(slot, {}).values()]
    settled = settled_rows(campaign, parsed.without(gave_way))
    setup, *blank = form_pages(game, ledger.context, settled, way)
    _put_settings(setup, seen.rows(SETUP))
    pages = {page.tab: page for page in (setup, *blank)}
    spare: dict[Hashable, int] = {at: source.row for at, source in parsed.spare_rows.items()}
    for form in filter(lambda form: any(seen.rows(form)), game.all_forms):
        by_row: dict[int, list[Values]] = {}  # 0 is for the end of the tab
        for row in settled[form]:
            at = form, row.get("round"), row.get("player")
            by_row.setdefault(spare.get(at, 0), []).append(row)
        rows: list[Values] = []
        for source, cells in seen.rows(form):
            rows += by_row.pop(source.row, [] if source in dropped else [AsTyped(cells)])
        pages[form.tab] = form_page(form, rows + by_row.get(0, []), ledger.context)
    return list(pages.values())


def _replaced_by_pages(campaign: Campaign, seen: ParsedInput) -> set[Slot]:
    """Return the slots whose rows gave way to what is now settled, and answer nothing else."""
    ledger, used = campaign.ledger, campaign.replay.transcript.used
    rows = {slot: [(it.tab, it.row) for it in its.values()] for slot, its in seen.sources.items()}
    uses = Counter(row for its in rows.values() for row in its)
    return {
        slot
        for slot, digest in ledger.inbox.overridden.items()
        if digest and slot in used and not ledger.settled[slot].sealed
        if all(uses[row] == 1 for row in rows.get(slot, ()))
    }


def _put_settings(setup: Page, seen: Iterable[TypedRow]) -> None:
    """Put what Setup last showed over the values in force, so that its changes go on waiting."""
    names = setting_names()
    rows = {names[name]: row for row in setup.rows if (name := key(str(row[0].value))) in names}
    titles = [{"setting": title} for group in Group for title in group.value.spellings]
    for typed in (AsTyped(row.cells) for row in seen if row.cells not in titles):
        if row := rows.pop(names.get(key(str(typed.get("setting"))), ""), None):
            row[1] = cell(typed.get("value"), row[1].style)
        else:
            setup.add([typed.get("setting"), typed.get("value")], [INPUT, INPUT])


def settled_rows(campaign: Campaign, seen: ParsedInput) -> Rows:
    """Return rows for what is settled and has no `seen` row. A sealed order gets none."""
    game, ledger = campaign.ledger.game, campaign.ledger
    transcript = campaign.replay.transcript
    live = transcript.used.union(*(dispute.versions for dispute in transcript.disputes))
    rows: dict[Form, dict[Hashable, dict[str, Fact]]] = {form: {} for form in game.all_forms}
    twins: set[Slot] = set()
    typed = _by_settled_slot(ledger, seen)
    others = (slot for slot in ledger.settled if slot.step != PLAYER)
    by_round = sorted(others, key=lambda slot: (slot.round, slot.nth, ledger.lines[slot]))
    for slot in *ledger.past.players(), *by_round:
        form, settled = game.form_of.get(slot.step), ledger.settled[slot]
        if not form or settled.sealed or slot in twins or seen.bad_rows.may_be_for(slot):
            continue
        was_typed = settled.origin.is_typed or form in game.setup_forms
        if not was_typed or (form.by_players and slot not in live):
            continue
        step = game.steps[slot.step]
        there = set(typed.get(slot) or typed.get(slot.without_subject, ()))
        beside = [twin for entry in settled.answer for twin, _entry in step.twin(slot, entry)]
        beside += [slot._replace(step=step.part_of)] if step.part_of else []
        if not there <= set(settled.answer) or not typed.keys().isdisjoint(beside):
            continue  # the settled row would disagree with the one that is there
        for entry in (entry for entry in settled.answer if entry not in there):
            twins.update(twin for twin, _entry in step.twin(slot, entry))
            row: dict[str, Fact] = {}
            row |= {"round": slot.round, "player": slot.player} if slot.round else {}
            row |= dict.fromkeys(step.subject_from, slot.subject or None)
            row |= {form.selector: step.when[0]} if form.selector else {}
            # Steps that the same words select share a row, as an order and its scenario do.
            which = slot._replace(step=""), step.when, entry if step.several_by else None
            rows[form].setdefault(which, row).update(
                (column, it) for column, it in step.values(entry).items() if it is not None
            )
    return {form: list(by_key.values()) for form, by_key in rows.items()}


def _by_settled_slot(ledger: Ledger, seen: ParsedInput) -> dict[Slot, Answer]:
    """Return the answers that a settled row must neither repeat nor replace."""
    numbered = {s: it for s, it in seen.answers.items() if ledger.game.steps[s.step].identity}
    typed = {slot: it for slot, it in seen.answers.items() if slot not in numbered}
    typed |= {edit.slot: edit.new.answer for edit in gm_edits(ledger, numbered)}
    unedited = Counter(numbered.values())
    for slot, settled in ledger.settled.items():
        if slot not in typed and unedited[settled.answer]:
            typed[slot] = settled.answer
            unedited[settled.answer] -= 1
    withdrawn = ledger.withdrawn_answers.items()
    return {s: it for s, it in withdrawn if it != ledger.answer_in_force(s)} | typed
