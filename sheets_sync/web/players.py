"""A player's page and the league's, each reached by the secret in its link."""

import time
from collections import defaultdict, deque

from flask import Blueprint, Response, abort, jsonify, redirect, request
from werkzeug.wrappers import Response as Reply

from rules.slots import Settled, Slot
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.campaign.pages.answer_forms import forms_of
from sheets_sync.campaign.pages.receipt import last_row, receipt
from sheets_sync.campaign.pages.sending import (
    Illegal,
    Outdated,
    Preconditions,
    cancelled,
    validated_answers,
)
from sheets_sync.campaign.views.view import LEAGUE
from sheets_sync.forms.common import LANGUAGE
from sheets_sync.forms.form import Form
from sheets_sync.journal.map_picture import MAP_PICTURE
from sheets_sync.locale import Joined, Wording, _, show
from sheets_sync.web.forms import Refused, path_of, rows_sent, slip_form, slip_meant
from sheets_sync.web.pages import ASSETS, PageLanguage, render, reply
from sheets_sync.web.site import Site
from sheets_sync.web.worker import CampaignWorker, Page, PageCache

MOST_ANSWERS, MINUTE = 60, 60
OUTDATED = _(
    "The campaign has moved on since that form was shown, so it was not taken. Look again."
)


class Guest:
    """Whoever has come with a link that is good."""

    def __init__(self, site: Site, token: str, *, as_player: bool) -> None:
        visit = site.visit(token, as_player=as_player) or abort(404)
        self.worker: CampaignWorker = visit.worker
        self.audience, self.path = visit.audience, f"/{'p' if as_player else 'l'}/{token}"
        self.shown: PageCache = visit.shown
        self._league = f"/l/{visit.league}"
        self.campaign: Campaign = self.shown.campaign
        if as_player and self.audience not in self.campaign.ledger.names.playing:
            abort(404)
        self.is_behind = self.worker.is_behind_for(self.audience, self.campaign.ledger)
        self.page_language = PageLanguage.spoken(self.campaign.ledger.settings[LANGUAGE])

    def page(self) -> Page:
        waits = (
            _("Your answer is saved, and will show here in a moment.") if self.is_behind else None
        )
        return self.shown.page(
            (self.path, self.page_language, self.is_behind),
            lambda: self.players_page(waits) if self.audience else self._render("league.html"),
        )

    def players_page(
        self, alert: Wording | None, refused: tuple[Form, Refused] | None = None
    ) -> Page:
        desk = forms_of(self.campaign, self.audience)
        faulty = refused and slip_meant(desk.slips, *refused, request.form.get("slip"))
        if refused and not faulty:
            alert = Joined(" ", _("That was not taken:"), *refused[1].faults.values())
        forms = [
            slip_form(slip, desk.texts, refused[1] if refused and slip is faulty else None)
            for slip in desk.slips
        ]
        last = receipt(self.campaign, self.audience)
        return self._render("player.html", forms=forms, receipt=last, alert=alert)

    def _render(self, template: str, **facts: object) -> Page:
        ledger, view = self.campaign.ledger, self.campaign.seen_by(self.audience)
        return render(
            template,
            view=view,
            path=self.path,
            page_language=self.page_language,
            live=self.page_language.address(self.path),
            switch=self.page_language.switch(self.path),
            league="" if self.audience == LEAGUE else self.page_language.address(self._league),
            backdrop=f"{self._league}/map"
            if view.position.atlas and MAP_PICTURE.read(ledger.id)
            else None,
            caveat=None,
            **facts,
        )


def blueprint(site: Site) -> Blueprint:
    pages = Blueprint("players", __name__)
    answered: defaultdict[str, deque[float]] = defaultdict(lambda: deque(maxlen=MOST_ANSWERS))

    @pages.get("/l/<token>")
    def league(token: str) -> Response:
        return reply(Guest(site, token, as_player=False).page())

    @pages.get("/l/<token>/map")
    def map_picture(token: str) -> Response:
        picture = MAP_PICTURE.read(Guest(site, token, as_player=False).worker.id) or abort(404)
        response = Response(picture, mimetype="image/jpeg")
        response.add_etag()
        response.headers["Cache-Control"] = "private, no-cache"
        response.make_conditional(request)
        return response

    @pages.get("/p/<token>")
    def player(token: str) -> Response:
        return reply(Guest(site, token, as_player=True).page())

    @pages.get("/p/<token>/manifest.json")
    def manifest(token: str) -> Response:
        guest = Guest(site, token, as_player=True)
        return jsonify(
            name=show(guest.campaign.seen_by(guest.audience).name),
            start_url=guest.page_language.address(guest.path),
            scope="/",
            display="standalone",
            icons=[{"src": f"{ASSETS}/icon.png", "sizes": "512x512", "type": "image/png"}],
        )

    @pages.route("/p/<token>/<tab>", methods=["GET", "POST"])
    def answer(token: str, tab: str) -> Reply:
        guest = Guest(site, token, as_player=True)
        forms = {path_of(form): form for form in guest.campaign.ledger.game.player_forms}
        form = forms.get(tab) or abort(404)
        if request.method == "POST":
            times = answered[token]
            if len(times) == MOST_ANSWERS and time.monotonic() - times[0] < MINUTE:
                abort(429)
            times.append(time.monotonic())
            if refusal := _take(guest, form):
                return refusal
        back, worker, player = guest.page_language.address(guest.path), guest.worker, guest.audience
        del guest  # or each who waits would keep an outdated campaign in memory
        worker.current(player)
        return redirect(back, 303)

    return pages


def _take(guest: Guest, form: Form) -> Response | None:
    campaign, rows = guest.campaign, rows_sent(form, request.form)
    preconditions = Preconditions(
        request.form.get("against", type=int), request.form.get("confirms")
    )
    try:
        if "cancel" in request.form:
            new = cancelled(campaign, guest.audience, form, rows)
        else:
            new = validated_answers(campaign, guest.audience, form, rows, preconditions)
    except Outdated:
        return reply(guest.players_page(OUTDATED), 409)
    except Illegal as illegal:
        return reply(guest.players_page(None, (form, Refused(rows, illegal.faults))), 422)
    if new and not _is_repeat(guest, new):
        guest.worker.receive(campaign.ledger, guest.audience, new)
    return None


def _is_repeat(guest: Guest, new: dict[Slot, Settled]) -> bool:
    """Of what he sent last, as after a double tap. An earlier answer needs a receipt again."""
    last = last_row(guest.campaign.ledger, guest.audience)
    sent = {slot: Settled(it.answer, against=it.against) for slot, it in last.items()}
    return not guest.is_behind and new.items() <= sent.items()
