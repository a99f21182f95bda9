"""The routes of a player's page and of the league's, each reached by the secret in its link."""

import re
import time
from collections import defaultdict, deque

from flask import Blueprint, abort, jsonify, redirect, request
from werkzeug import Response

from sheets_sync.campaign.pages import sending
from sheets_sync.campaign.pages.answer_forms import page_view
from sheets_sync.campaign.pages.page_view import PageView
from sheets_sync.campaign.pages.receipt import repeats_last_row
from sheets_sync.campaign.views.view import LEAGUE
from sheets_sync.forms.form import Form
from sheets_sync.journal.stored_values import MAP_PICTURE
from sheets_sync.locale import Joined, Language, Wording, _, current_language, set_language, show
from sheets_sync.web import forms, pages
from sheets_sync.web.site import Site

MINUTE = 60
MOST_ANSWERS = 60  # that one link may send in a minute
# The User-Agents with which chat programs fetch a pasted link, to show a preview of it.
PREVIEWER = re.compile(r"bot[/-]|telegrambot|externalhit|preview|^whatsapp|^viber", re.I)
SAVED = _("Your answer is saved, and will show here in a moment.")
OUTDATED = _(
    "The campaign has moved on since that form was shown, so it was not taken. Look again."
)


class Guest:
    """A visitor with a valid link, and the campaign that it leads to."""

    def __init__(self, site: Site, token: str, *, as_player: bool) -> None:
        visit = site.visit(token, as_player=as_player) or abort(404)
        self.worker, self.audience, self._page_cache, token, league = visit
        self.campaign = self._page_cache.campaign
        if as_player and self.audience not in self.campaign.ledger.names.playing:
            abort(404)
        if as_player and request.method != "HEAD" and not PREVIEWER.search(str(request.user_agent)):
            self.worker.uptime.note(self.campaign.ledger.id, self.audience)
        self.is_behind = self.worker.is_behind_for(self.audience, self.campaign.ledger)
        usual = self.campaign.language
        set_language(pages.language_named(request.args.get("lang")) or usual)
        # The language travels in the address, so that a GET stores no choice.
        self._queries = {it: "" if it is usual else f"?lang={it.value}" for it in Language}
        self.path = f"/{'p' if as_player else 'l'}/{token}"
        self._league = f"/l/{league}"
        self.address = self.path + self._queries[current_language()]

    def page(self) -> pages.Page:
        """Return the visitor's page, which is rendered once after each sync."""
        return self._page_cache.page((self.address, self.is_behind), self.audience, self._new_page)

    def send(self, form: Form) -> Response | None:
        """Put the request's answer into the inbox, or return the page that says why not."""
        campaign, player, fields = self.campaign, self.audience, request.form
        rows, shown = forms.rows_sent(form, fields), (fields.get("against"), fields.get("confirms"))
        try:
            sent = sending.SentRows(campaign, player, form, rows)
            new = sent.cancelled() if "cancel" in fields else sent.answers(*shown)
        except sending.Outdated:
            return pages.reply(self._own_page(page_view(campaign, player), OUTDATED), 409)
        except sending.Illegal as illegal:
            page = page_view(campaign, player)
            alert: Wording = Joined(" ", _("That was not taken:"), *illegal.faults.values())
            if meant := forms.form_meant(page.forms, form.tab, fields.get("form_id"), rows[0]):
                refilled = meant._replace(rows=rows, faults=illegal.faults)
                page.forms[page.forms.index(meant)] = refilled
                alert = _("That was not taken. Mend what is marked below, and send it again.")
            return pages.reply(self._own_page(page, alert), 422)
        is_double_tap = not self.is_behind and repeats_last_row(campaign, player, new)
        if new and not is_double_tap:
            self.worker.receive(campaign.ledger, player, new)
        return None

    def _new_page(self) -> pages.Page:
        if self.audience == LEAGUE:
            return self._render("league.html", view=self.campaign.seen_by(LEAGUE), caveat=None)
        page = page_view(self.campaign, self.audience)
        return self._own_page(page, SAVED if self.is_behind else None)

    def _own_page(self, page: PageView, alert: Wording | None) -> pages.Page:
        return self._render("player.html", **page._asdict(), alert=alert, html=forms)

    def _render(self, template: str, **values: object) -> pages.Page:
        query = self._queries[current_language()]
        return pages.render(
            template,
            path=self.path,
            language_query=query,
            live=self.address,  # from which the page refreshes itself
            switch=self.path + self._queries[pages.other_language()],
            league="" if self.audience == LEAGUE else self._league + query,
            backdrop=f"{self._league}/map" if MAP_PICTURE.read(self.campaign.ledger.id) else None,
            **values,
        )


def blueprint(site: Site) -> Blueprint:
    routes = Blueprint("players", __name__)
    answered: defaultdict[str, deque[float]] = defaultdict(lambda: deque(maxlen=MOST_ANSWERS))

    @routes.get("/l/<token>")
    def league(token: str) -> Response:
        return pages.reply(Guest(site, token, as_player=False).page())

    @routes.get("/l/<token>/map")
    def map_picture(token: str) -> Response:
        picture = MAP_PICTURE.read(Guest(site, token, as_player=False).worker.id) or abort(404)
        response = Response(picture, mimetype="image/jpeg")
        response.add_etag()
        response.headers["Cache-Control"] = "private, no-cache"
        return response.make_conditional(request)

    @routes.get("/p/<token>")
    def player(token: str) -> Response:
        return pages.reply(Guest(site, token, as_player=True).page())

    @routes.get("/p/<token>/manifest.json")
    def manifest(token: str) -> Response:
        guest = Guest(site, token, as_player=True)
        return jsonify(
            name=show(guest.campaign.seen_by(guest.audience).name),
            start_url=guest.address,
            scope="/",
            display="standalone",
            icons=[{"src": f"{pages.ASSETS}/icon.png", "sizes": "512x512", "type": "image/png"}],
        )

    @routes.route("/p/<token>/<tab>", methods=["GET", "POST"])
    def answer(token: str, tab: str) -> Response:
        guest = Guest(site, token, as_player=True)
        by_path = {forms.path_of(it.tab): it for it in guest.campaign.ledger.game.player_forms}
        form = by_path.get(tab) or abort(404)
        if request.method == "POST":
            times = answered[guest.path]
            if len(times) == MOST_ANSWERS and time.monotonic() - times[0] < MINUTE:
                abort(429)
            times.append(time.monotonic())
            if refused := guest.send(form):
                return refused
        back, worker, player = guest.address, guest.worker, guest.audience
        del guest  # or every waiting request would keep an outdated campaign in memory
        worker.current(player)
        return redirect(back, 303)

    return routes
