"""Making a forecast from what the league may see of a book. Nothing is written or locked."""

from collections.abc import Mapping, Sequence

from rules.slots import Fact, Past, Settled, Slot
from sheets_sync.audit.log_reader import read_log
from sheets_sync.base import limits
from sheets_sync.base.problems import SyncError, ignoring
from sheets_sync.books.book import Book
from sheets_sync.campaign import describe
from sheets_sync.campaign.advance import advance
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.campaign.gm.request import SyncRequest
from sheets_sync.commands.season import given_settings
from sheets_sync.forecast.seasons import estimates
from sheets_sync.forecast.summary import Forecast, Run
from sheets_sync.forms.form import Setting, SettingEntry
from sheets_sync.forms.kinds import Choice
from sheets_sync.games import GAMES
from sheets_sync.intake.rows import shared_rows
from sheets_sync.journal.ledger import Ledger
from sheets_sync.locale import Joined, Showable, _, set_language
from sheets_sync.syncing.opener import BookOpener

RANGES = {"draws": 1, "losses": 12, "missing_unit": 1}  # the most that each number may be


def forecast(
    address: str,
    opener: BookOpener,
    settings: Sequence[str] = (),
    seasons: int = 1000,
    seed: str = "",
    numbers: Mapping[str, float] = {},
) -> Forecast:
    """Play the book's campaign to its end many times, and afresh if `settings` are to be tried."""
    if not 1 <= seasons <= limits.SEASONS:
        message = _("The number of seasons must be from 1 to {most}.", most=limits.SEASONS)
        raise SyncError("bad-options", message)
    for name, value in numbers.items():
        if not 0 <= value <= RANGES[name]:
            message = _("--{option} must be from 0 to {most}.", most=RANGES[name])
            raise SyncError("bad-options", message.fill(option=name.replace("_", "-")))
    ledger = _public_ledger(opener.open(address))
    game, tried = ledger.game, given_settings(ledger.game, settings)
    trial = {it.slot: Settled((SettingEntry(value),)) for it, value in tried.items()}
    past = _as_played(ledger)
    if faults := game.faults_in_setup(past._replace(settled={**past.settled, **trial})):
        message = _("A campaign could not start with these settings:")
        raise SyncError(
            "bad-options", Joined(" ", message, describe.fault_text(ledger, faults[0].fault))
        )
    trials: list[Mapping[Slot, Settled] | None] = [{}, trial] if trial else [None]
    runs: list[Run] = []

    def count(done: int) -> None:
        opener.count_steps(len(runs) * seasons + done, len(trials) * seasons)

    for it in trials:
        model = GAMES.model(game)(past, numbers, it)
        for name in numbers.keys() - model.numbers.keys():
            message = _("--{option} means nothing in this game.", option=name.replace("_", "-"))
            raise SyncError("bad-options", message)
        runs.append(Run(model, estimates(model, seasons, seed, count)))
    shown = [describe.entry_text(ledger, slot, it) for slot, it in trial.items()]
    return Forecast(seasons, runs, shown)


def settings_to_try(campaign: Campaign) -> dict[Setting[Fact], Showable]:
    """Return the rules' numbers and choices, each with its value in force."""
    settings, values = campaign.ledger.game.settings, campaign.ledger.settings
    return {it: values[it] for it in settings if it.kind.is_number or isinstance(it.kind, Choice)}


def _public_ledger(book: Book) -> Ledger:
    """Return what the Log holds. Before the start, the GM's tabs count as they stand."""
    ledger = Ledger()
    with ignoring("no-log"):  # as in a template that has never been synced
        log = read_log(book)
        log.require_unaltered()
        ledger = log.ledger
    if not any(slot.step in ledger.game.player_steps for slot in ledger.settled):
        inputs = shared_rows(book)
        tabs = {form: [] if form.by_players else it for form, it in inputs.shared.tabs.items()}
        inputs = inputs._replace(shared=inputs.shared._replace(tabs=tabs))
        ledger = advance(Ledger(ledger.log), inputs, SyncRequest(dry_run=True)).ledger
    set_language(ledger.language)
    return ledger


def _as_played(ledger: Ledger) -> Past:
    """Return what is settled, without the players' answers that a correction has left unused."""
    transcript, steps = ledger.replay_settled().transcript, ledger.game.player_steps
    used = transcript.used
    settled = {s: it for s, it in ledger.settled.items() if s in used or s.step not in steps}
    for dispute in transcript.disputes:  # play would wait for the GM, so he is imagined too
        settled |= dispute.upholding.get(dispute.slots[1].player, {})
    return ledger.past._replace(settled=settled)
