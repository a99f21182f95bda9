"""Writing the report. It is made from the Log and the league's view, so it holds no secret."""

from contextlib import suppress
from pathlib import Path

from sheets_sync.audit.log_reader import read_log
from sheets_sync.base import disk
from sheets_sync.base.problems import FAILED, SyncError
from sheets_sync.books.excel.files import make_folder
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.campaign.gm.request import SyncRequest
from sheets_sync.campaign.views.view import LEAGUE, View
from sheets_sync.journal import file
from sheets_sync.journal.stored_values import MAP_PICTURE
from sheets_sync.layout import backdrop
from sheets_sync.layout.drawing import png, source
from sheets_sync.locale import Language, _, current_language, in_language, set_language
from sheets_sync.report.dispatch import dispatch
from sheets_sync.report.picture import view_svg
from sheets_sync.report.templating import web_page
from sheets_sync.syncing.opener import BookOpener
from sheets_sync.syncing.sync import run

FROM_THE_LOG = _("Some of those who are awaited here may have answered already.")


def report(
    address: str,
    opener: BookOpener,
    folder: Path,
    language: Language | None,
    map_picture: Path | None,
    no_map_picture: bool,
) -> list[Path]:
    book = opener.open(address)
    log = read_log(book)
    view = log.require_unaltered()
    if language:
        set_language(language)
    campaign = log.ledger.id
    if map_picture:
        if not view.position.atlas:
            raise SyncError("no-map", _("This campaign has no map to put a picture under."))
        MAP_PICTURE.write(campaign, backdrop.load_map_picture(map_picture))
    elif no_map_picture and MAP_PICTURE.read(campaign):
        MAP_PICTURE.write(campaign, None)
    picture = MAP_PICTURE.read(campaign) if view.position.atlas else None
    is_the_gms = file.campaign_at(book.location) == campaign
    fuller = _with_who_is_awaited(view, address, opener) if is_the_gms else None
    view = fuller or view
    page = web_page(view, picture, None if fuller else FROM_THE_LOG)
    files = {"dispatch.md": dispatch(view).encode(), "index.html": page.encode()}
    if view.position.atlas:
        svg = view_svg(view, picture)
        files |= {"map.svg": source(svg).encode(), "map.png": png(svg)}
    make_folder(folder)
    for name, content in files.items():
        _save(folder / name, content)
    return [folder / name for name in files]


def league_page(campaign: Campaign) -> str:
    """Return the league's page of a campaign that is being served, as one file."""
    with in_language(campaign.language):
        return web_page(campaign.seen_by(LEAGUE), MAP_PICTURE.read(campaign.ledger.id), None)


def _with_who_is_awaited(view: View, address: str, opener: BookOpener) -> View | None:
    """Add what the Log lacks: deadlines, disputes, and who has given an order that is secret."""
    with suppress(SyncError), in_language(current_language()):
        now = run(address, SyncRequest(dry_run=True), opener).view
        # What has been typed since the last sync opens no new question here.
        slots = {asked.question.slot for asked in (*view.awaited, *view.optional)}
        awaited = [asked for asked in now.awaited if asked.question.slot in slots]
        progress = now.progress if view.position.finished and now.disputes else view.progress
        return view._replace(awaited=awaited, disputes=now.disputes, progress=progress)
    return None


def _save(path: Path, content: bytes) -> None:
    try:
        disk.with_retries(lambda: path.write_bytes(content))
    except OSError as error:
        message = _(
            "{file} could not be written ({reason}). Make sure that the disk has room and that "
            "the folder can be written, and try again.",
            file=str(path),
            reason=disk.reason(error),
        )
        raise SyncError("not-written", message, status=FAILED) from error
