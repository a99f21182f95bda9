"""The GM's console. It calls the functions that the commands call."""

from flask import Blueprint

from sheets_sync.web.console import forecast, gate, opening, share, start, today
from sheets_sync.web.console.common import Console
from sheets_sync.web.site import Site


def blueprint(site: Site) -> Blueprint:
    console = Console(site)
    console.routes.before_request(gate.admit)
    console.routes.after_request(gate.with_referrer)
    for module in start, opening, today, share, forecast:
        module.add_routes(console)
    return console.routes
