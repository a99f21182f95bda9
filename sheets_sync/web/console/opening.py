"""Opening a book or a backup, perhaps with a cure for what was refused."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlencode

from flask import redirect, request
from platformdirs import user_downloads_path
from werkzeug import Response

from sheets_sync.audit.log_reader import Comparison
from sheets_sync.base.home import digest
from sheets_sync.base.problems import SyncError
from sheets_sync.books.excel.files import make_folder
from sheets_sync.books.links import is_link
from sheets_sync.campaign.gm.request import SyncRequest
from sheets_sync.campaign.views.view import View
from sheets_sync.commands.adopt import adopt
from sheets_sync.commands.bring_in import Behind, bring_in
from sheets_sync.commands.restore import restore
from sheets_sync.locale import Wording, _
from sheets_sync.syncing.opener import BookOpener
from sheets_sync.syncing.sync import run_for_pages
from sheets_sync.web.console import cures, folders
from sheets_sync.web.console.common import Console
from sheets_sync.web.console.gate import HOME
from sheets_sync.web.console.jobs import Done


class Unconfirmed(SyncError):
    """The GM has yet to confirm an adoption. This carries what he must be shown first."""

    def __init__(self, view: View, comparison: Comparison) -> None:
        super().__init__("not-confirmed", _("Go on from this Log?"))
        self.view, self.comparison = view, comparison
        self.digest = digest(str([line.record for line in view.log]))


def add_routes(console: Console) -> None:
    def book_refusal(error: SyncError, book: str, is_moved: bool = False) -> Response:
        trouble = cures.trouble(error, book, console.site.opener, is_moved)
        if isinstance(error, Unconfirmed):
            return console.page("adopt.html", trouble=trouble, view=error.view)
        return console.page("refused.html", status=409, trouble=trouble)

    @console.routes.get("/open")
    def choose_book() -> Response:
        listing = folders.Listing(request.args.get("folder"))
        key = cures.key_state(console.site.opener)
        return console.page("open.html", listing=listing, downloads=user_downloads_path(), key=key)

    @console.routes.post("/open")
    def open_book() -> Response:
        book = request.form["book"].strip().strip('"')
        if not is_link(book):
            book = str(folders.parse_path(book).absolute())
            # A folder may be on another drive, which no listing leads to.
            if os.path.isdir(book) and not book.endswith(".numbers"):
                return redirect(f"{HOME}open?{urlencode({'folder': book})}", 303)
            if book.lower().endswith(".zip"):
                return redirect(f"{HOME}bring-in?{urlencode({'backup': book})}", 303)
        cure, confirmed_digest = request.form.get("cure"), request.form.get("confirmed")
        key, was_moved = cures.uploaded_key(), bool(request.form.get("moved"))
        is_moved = was_moved or cure == "moved"  # it holds for whatever is refused next

        def task(opener: BookOpener) -> Done:
            opener = cures.with_key(opener, key, console.site.opener)
            if cure and not cures.is_still_needed(cure, book, opener, was_moved):
                note = _("The book can be read again, so nothing had to be mended.")
                return host(console, book, opener, SyncRequest(), [note])
            if cure == "put_away":
                console.site.put_away(book)
                return Done(f"{HOME}campaigns", [_("The campaign is put away.")])
            address, notes = _apply_cure(book, cure, confirmed_digest, opener)
            flags = SyncRequest(
                moved=is_moved or cure == "restore",
                republish=cure == "republish",
                restart=cure == "restart",
            )
            opener = replace(opener, ignore_lock=cure == "ignore_lock")
            return host(console, address, opener, flags, notes)

        return console.start_job(task, refuse=lambda error: book_refusal(error, book, is_moved))

    @console.routes.get("/bring-in")
    def choose_folder() -> Response:
        backup = Path(request.args["backup"])
        folder = folders.unused_path(folders.default() / backup.stem)
        return console.page("bring_in.html", paths=(backup, folder), error=None, go_back=False)

    @console.routes.post("/bring-in")
    def bring_backup_in() -> Response:
        backup, folder = (folders.parse_path(request.form[name]) for name in ("backup", "folder"))
        go_back, book = "go_back" in request.form, ""

        def task(opener: BookOpener) -> Done:
            nonlocal book
            book, _view, notes = bring_in(backup, folders.require_absolute(folder), go_back=go_back)
            return host(console, book, opener, SyncRequest(), notes)

        def refuse(error: SyncError) -> Response:
            if book:  # it is brought in, and its first sync was refused
                return book_refusal(error, book)
            paths, is_behind = (backup, folder), go_back or isinstance(error, Behind)
            return console.page(
                "bring_in.html", status=409, paths=paths, error=error, go_back=is_behind
            )

        return console.start_job(task, refuse=refuse)


def host(
    console: Console, book: str, opener: BookOpener, flags: SyncRequest, notes: Sequence[Wording]
) -> Done:
    """Sync a book, which may be open, and serve its campaign."""
    campaign = run_for_pages(book, flags, opener).campaign
    worker = console.site.host(campaign.ledger)
    worker.carry_out(SyncRequest())  # it may have been served already, and be in trouble
    return Done(f"{HOME}{worker.id}", [*notes, *campaign.remarks])


def _apply_cure(
    book: str, cure: str | None, confirmed_digest: str | None, opener: BookOpener
) -> tuple[str, list[Wording]]:
    """Restore or adopt, if that is the cure. Return the book to sync, and notes for the GM."""

    def confirm(view: View, comparison: Comparison) -> bool:
        if (unconfirmed := Unconfirmed(view, comparison)).digest != confirmed_digest:
            raise unconfirmed
        return True

    if cure == "restore":
        old = folders.default() / "league.xlsx" if is_link(book) else Path(book)
        folder = old.parent if old.parent.is_dir() else folders.default()
        fresh = str(folders.unused_path(folders.workbook_path(folder, old.stem)))
        make_folder(folder)
        restore(book, fresh, opener)
        return fresh, [_("The league's workbook is now {file}. Share that one.", file=fresh)]
    if cure == "adopt":
        return book, adopt(opener.open(book), confirm)
    return book, []
