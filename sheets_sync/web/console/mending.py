"""Opening a book or a backup, perhaps with a cure for what was refused."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from urllib.parse import urlencode

from flask import Response, redirect, request
from platformdirs import user_downloads_path
from werkzeug.wrappers import Response as Reply

from sheets_sync.audit.log_reader import Comparison
from sheets_sync.base.home import digest
from sheets_sync.base.problems import SyncError
from sheets_sync.books.links import is_link
from sheets_sync.campaign.gm.request import SyncRequest
from sheets_sync.campaign.views.view import View
from sheets_sync.commands.adopt import adopt
from sheets_sync.commands.bring_in import bring_in
from sheets_sync.commands.restore import restore
from sheets_sync.locale import Wording, _
from sheets_sync.syncing.opener import BookOpener
from sheets_sync.syncing.sync import run
from sheets_sync.web.console import cures, folders, google_key
from sheets_sync.web.console.frame import Console
from sheets_sync.web.console.gate import HOME
from sheets_sync.web.console.jobs import Done


class Unconfirmed(SyncError):
    """What adopting a Log would give."""

    def __init__(self, view: View, typed: Comparison) -> None:
        super().__init__("not-confirmed", _("Go on from this Log?"))
        self.view, self.typed = view, typed
        self.digest = digest(str([line.record for line in view.log]))


def add_routes(console: Console) -> None:
    routes = console.routes

    @routes.get("/open")
    def choose() -> Response:
        listing = folders.listing(request.args.get("folder"))
        key = google_key.state(console.site.opener)
        return console.page("open.html", listing=listing, downloads=user_downloads_path(), key=key)

    @routes.post("/open")
    def open_book() -> Reply:
        book, cure = request.form["book"].strip().strip('"'), request.form.get("cure")
        if not is_link(book):
            book = str(folders.typed(book).absolute())
            if os.path.isdir(book):  # as on another drive, which no listing leads to
                return redirect(f"{HOME}open?{urlencode({'folder': book})}", 303)
            if book.lower().endswith(".zip"):
                return redirect(f"{HOME}bring-in?{urlencode({'backup': book})}", 303)
        key, agreed = google_key.uploaded(), request.form.get("agreed")

        def task(opener: BookOpener) -> Done:
            opener = google_key.ready(opener, key, console.site.opener)
            if cure and not cures.is_still_needed(cure, book, opener):
                note = _("The book can be read again, so nothing had to be mended.")
                return host(console, book, opener, SyncRequest(), [note])
            if cure == "put_away":
                console.site.put_away(book)
                return Done(f"{HOME}campaigns", [_("The campaign is put away.")])
            address, notes = _prepare(book, cure, agreed, opener)
            flags = SyncRequest(
                moved=cure in ("moved", "restore"),
                republish=cure == "republish",
                restart=cure == "restart",
            )
            opener = replace(opener, ignore_lock=cure == "ignore_lock")
            return host(console, address, opener, flags, notes)

        return console.work(task, partial(refusal, console, book))

    @routes.get("/bring-in")
    def where_to() -> Response:
        backup = Path(request.args["backup"])
        return console.page(
            "bring_in.html", backup=str(backup), folder=str(folders.usual() / backup.stem)
        )

    @routes.post("/bring-in")
    def bring() -> Reply:
        backup, folder = (folders.typed(request.form[name]) for name in ("backup", "folder"))

        def task(opener: BookOpener) -> Done:
            with backup.open("rb") as source:
                brought = bring_in(source, folders.require_absolute(folder))
            return host(console, brought.book, opener, SyncRequest(), brought.notes)

        return console.work(task)


def host(
    console: Console, book: str, opener: BookOpener, flags: SyncRequest, notes: Sequence[Wording]
) -> Done:
    """Sync a book, which may be open, and serve its campaign."""
    campaign = run(book, flags, opener, lambda campaign: None).campaign
    worker = console.site.host(campaign.ledger)
    worker.carry_out(SyncRequest())  # it may have been served already, and be in trouble
    return Done(f"{HOME}{worker.id}", [*notes, *campaign.remarks])


def refusal(console: Console, book: str, error: SyncError) -> Reply:
    if isinstance(error, Unconfirmed):
        return console.page("adopt.html", book=book, adopted=error, view=error.view)
    return console.refusal(error, book=book)


def _prepare(
    book: str, cure: str | None, agreed: str | None, opener: BookOpener
) -> tuple[str, list[Wording]]:
    """The book to sync after the cure, and what to tell of it."""
    if cure == "restore":
        old = folders.usual() / "league.xlsx" if is_link(book) else Path(book)
        folder = old.parent if old.parent.is_dir() else folders.usual()
        fresh = str(folders.unused(folders.named(folder, old.stem)))
        restore(book, fresh, opener)
        return fresh, [_("The league's workbook is now {file}. Share that one.", file=fresh)]
    if cure == "adopt":
        adopt(opener.open(book), _confirmed_by(agreed))
        return book, [_("The campaign file is rebuilt. Give out the new links, under Share.")]
    return book, []


def _confirmed_by(agreed: str | None) -> Callable[[View, Comparison], bool]:
    def confirm(view: View, typed: Comparison) -> bool:
        if (shown := Unconfirmed(view, typed)).digest != agreed:
            raise shown
        return True

    return confirm
