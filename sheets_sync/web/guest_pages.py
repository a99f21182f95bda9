"""Renders a player's page and the league's, each from the values made for its audience."""

from typing import NamedTuple

from sheets_sync.campaign.pages.page_view import PageView
from sheets_sync.campaign.views.view import View
from sheets_sync.locale import Joined, Wording, _
from sheets_sync.web import forms
from sheets_sync.web.pages import Page, PageLanguage, render


class Addresses(NamedTuple):
    """The addresses that a page refers to."""

    own: str
    league: str
    backdrop: str | None  # of the GM's picture of the map, if he has given one
    language: PageLanguage


def league_page(view: View, addresses: Addresses) -> Page:
    return _render("league.html", view, addresses, caveat=None)


def player_page(
    page: PageView, addresses: Addresses, alert: Wording | None, refusal: forms.Refusal | None
) -> Page:
    """A refused answer is put back into its form, or told of in an alert if no form fits it."""
    shown = [*page.forms]
    if refusal and (form := forms.form_meant(shown, refusal)):
        shown[shown.index(form)] = form._replace(rows=refusal.rows, faults=refusal.faults)
    elif refusal:
        alert = Joined(" ", _("That was not taken:"), *refusal.faults.values())
    return _render(
        "player.html",
        page.view,
        addresses,
        forms=shown,
        html=forms,
        receipt=page.receipt,
        alert=alert,
        league=addresses.language.address(addresses.league),
    )


def _render(template: str, view: View, addresses: Addresses, **facts: object) -> Page:
    path, language = addresses.own, addresses.language
    return render(
        template,
        view=view,
        path=path,
        page_language=language,
        live=language.address(path),
        switch=language.switch(path),
        backdrop=addresses.backdrop if view.position.atlas else None,
        **facts,
    )
