"""Start: a new campaign, or the next season of one, from one form."""

import re
from collections.abc import Mapping
from enum import Enum
from pathlib import Path

from flask import request
from werkzeug import Response

from rules.slots import Fact
from sheets_sync.base import clock
from sheets_sync.base.problems import SyncError
from sheets_sync.books.excel.files import make_folder
from sheets_sync.campaign.gm.request import SyncRequest
from sheets_sync.commands.doctor import examine
from sheets_sync.commands.ledgers import campaign_at
from sheets_sync.commands.new import GOOGLE
from sheets_sync.commands.season import Proposal, SeasonRequest, start_season
from sheets_sync.forms import common, deadlines
from sheets_sync.forms.context import NO_CONTEXT
from sheets_sync.forms.form import Setting
from sheets_sync.forms.kinds import Unreadable
from sheets_sync.games import GAMES
from sheets_sync.games.game import Game, Way
from sheets_sync.locale import Language, Wording, _, current_language, in_language, show, word_for
from sheets_sync.syncing.opener import BookOpener
from sheets_sync.web.console import cures, folders
from sheets_sync.web.console.common import Console
from sheets_sync.web.console.jobs import Done
from sheets_sync.web.console.opening import host
from sheets_sync.web.worker import CampaignWorker

Filled = Mapping[str, str]  # the form's values, by field
WAYS = {  # besides the game's usual way
    Way.ORDER_BOOKS: _("In secret, in an order book for each player"),
    Way.OPEN: _("In the shared book, for all to see"),
}
_BULLET = re.compile(r"^\s*(?:\d+(?:[.)](?!\d)|\t)|[-\u2013\u2014*•]\s)\s*")
# A refusal is shown beside the field that lists the beginning of its code.
FIELDS = {
    "name": ("name-taken",),
    "players": ("bad-players",),
    "sides": ("bad-sides",),
    "folder": ("no-folder",),
    "link": ("bad-link", *cures.GOOGLE_REFUSALS),
}


def add_routes(console: Console) -> None:
    def form(filled: Filled, faults: Mapping[str, Wording], **more: object) -> Response:
        return console.page(
            "start.html",
            worker=None,
            status=422 if faults else 200,
            filled=filled,
            faults=faults,
            games=GAMES,
            ways=WAYS,
            asked=_settings(GAMES[filled["rules"]]),
            key=cures.key_state(console.site.opener),
            **more,
        )

    @console.routes.get("/start")
    def blank() -> Response:
        old = console.worker(request.args["after"]) if "after" in request.args else None
        console.set_language(old)
        if not old:
            return form(_defaults(), {})
        proposal = Proposal(old.current().campaign)
        return form(_next_season(old, proposal), {}, left_behind=proposal.notes)

    @console.routes.post("/start")
    def start() -> Response:
        filled = request.form.to_dict()
        # The games differ in these choices, so each has a field of its own.
        filled.setdefault("late_results", filled.get(f"late_results {filled['rules']}", ""))
        key = cures.uploaded_key()
        if "browse" in filled:
            listing = folders.Listing(filled["browse"] or filled.get("folder"))
            return form(filled | {"folder": str(listing.folder)}, {}, listing=listing)
        if faults := _faults(filled):
            return form(filled, faults)

        def refuse(error: SyncError) -> Response:
            field = next((it for it in FIELDS if error.code.startswith(FIELDS[it])), "")
            return form(filled, {field: error.wording})

        def task(opener: BookOpener) -> Done:
            opener = cures.with_key(opener, key, console.site.opener)
            book, notes = _start(filled, opener)
            done = host(console, book, opener, SyncRequest(), notes)
            return done._replace(next=f"{done.next}/share")

        return console.start_job(task, refuse=refuse)


def _settings(game: Game) -> dict[str, Setting[Fact]]:
    """Return the settings that the form asks for, by their fields' names."""
    clock_settings = deadlines.ORDERS_DUE, deadlines.RESULTS_DUE, deadlines.LATE_ORDERS
    asked = common.NAME, *clock_settings, deadlines.TIME_ZONE, common.LINKS_ONLY
    own: dict[str, Setting[Fact]] = {"rounds": game.last_round, "late_results": game.late_results}
    return {setting.key: setting for setting in asked} | own


def _defaults() -> dict[str, str]:
    return {
        "rules": next(iter(GAMES)),
        "language": current_language().value,
        "time_zone": clock.zone_name() or "",
        "folder": str(folders.default()),
        "preset": "club",
    }


def _next_season(old: CampaignWorker, proposal: Proposal) -> dict[str, str]:
    filled = _defaults() | {
        "old_book": old.address,
        "rules": proposal.game.name,
        "language": proposal.language.value,
        "players": "\n".join(proposal.players),
        "preset": "",
    }
    if Path(old.address).is_absolute():
        filled["folder"] = str(Path(old.address).parent)
    elif proposal.is_in_drive:
        filled["place"] = GOOGLE
    with in_language(proposal.language):
        for name, setting in _settings(proposal.game).items():
            if value := proposal.settings.get(setting):
                # A choice's field has its English word.
                filled[name] = (
                    word_for(value).english if isinstance(value, Enum | bool) else show(value)
                )
    return filled


def _faults(filled: Filled) -> dict[str, Wording]:
    faults: dict[str, Wording] = {}
    with in_language(Language(filled["language"])):  # it decides whether day or month comes first
        for name, setting in _settings(GAMES[filled["rules"]]).items():
            try:
                setting.kind.read(filled.get(name), NO_CONTEXT)
            except Unreadable as error:
                faults[name] = error.message
    names = _names(filled.get("players", ""))
    if any("\t" in name for name in names):
        faults["players"] = _("That is more than one column. Paste only the names.")
    elif len(names) < 2:
        faults["players"] = _("Give at least two names, one on each line.")
    return faults


def _names(pasted: str) -> list[str]:
    """Split a list of names at its lines, or at commas. A line's only comma may be in a name."""
    lines = [line.strip(" \t,;") for line in pasted.strip().splitlines()]
    by_commas = len(lines) == 1 or any(len(re.findall("[,;]", line)) > 1 for line in lines)
    names = re.split("[,;]", ",".join(lines)) if by_commas else lines
    return [name for it in names if (name := _BULLET.sub("", it).strip())]


def _new_workbook(filled: Filled, game: Game) -> Path:
    with in_language(Language(filled["language"])):
        name = filled.get("name") or show(game.title)
    wanted = folders.workbook_path(folders.parse_path(filled.get("folder", "")), name)
    # The GM may have gone Back to mend a typo. A next season may well have the last one's name.
    if not filled.get("old_book") and wanted.exists() and campaign_at(str(wanted)):
        message = _(
            "You have started a campaign of this name already, in {book}. Edit its players and "
            "settings there, or give this one another name.",
            book=str(wanted),
        )
        raise SyncError("name-taken", message)
    make_folder(wanted.parent)
    return folders.unused_path(wanted)


def _start(filled: Filled, opener: BookOpener) -> tuple[str, list[Wording]]:
    game = GAMES[filled["rules"]]
    if book := filled.get("link", "").strip():
        for passed in examine(book, opener):
            opener.progress(passed)
    elif filled.get("place") == GOOGLE:
        book = GOOGLE
    else:
        book = str(_new_workbook(filled, game))
    # A blank field follows the preset, but in a next season it clears the old book's setting.
    given = {s.word.english: filled.get(name, "") for name, s in _settings(game).items()}
    season = SeasonRequest(
        game.name,
        book,
        old_book=filled.get("old_book"),
        preset=filled.get("preset") or None,
        players=_names(filled["players"]),
        sides=_names(filled.get("sides", "")),
        settings=[f"{name}={it}" for name, it in given.items() if it or filled.get("old_book")],
        language=Language(filled["language"]),
        way=next((way for way in WAYS if way.value == filled.get("way")), None),
    )
    _ledger, book, notes = start_season(season, opener)
    return book, [_("The campaign is ready, in {book}. Now give out the links.", book=book), *notes]
