"""The console's page for a forecast."""

import json

import pytest
from lxml import html

from tests.support.club import cli
from tests.support.gm import GM
from tests.support.served import pages_of

pytestmark = pytest.mark.real_workbooks


@pytest.fixture
def gm(club):
    with pages_of(club.found("bolt-action", Players="<b>Ola\nJan")) as pages:
        gm = GM(pages)
        gm.open(f"{gm.today}/forecast")
        yield gm


def test_it_charts_what_the_command_gives_for_the_same_settings(gm, club):
    settings = "--set", "Replacement points=40", "--set", "Confirmation=yes"
    told = json.loads(cli("forecast", club.path, "--json", "--seasons", 50, *settings).stdout)
    confirmation, debt = (
        html.fromstring(gm.page.text).xpath(
            "//*[@id = $id]/option[. = $text]/@value", id=id, text=text
        )[0]
        for id, text in [("confirmation", "yes"), ("shortfall", "debt")]
    )
    page = gm.press(
        "Play the seasons", seasons=50, replacement_points=40, confirmation=confirmation
    )
    own, tried = html.fromstring(page.text).xpath("//ul[@class='bars']/li")[:2]
    first = told["players"][0]
    [then] = (it for it in told["tried"]["players"] if it["player"] == first["player"])
    for bar, label, figures in (own, first["player"], first), (tried, "(as tried)", then):
        assert bar.text_content().startswith(f"{label} {figures['wins']:.0%} ± ")
        assert bar.xpath(".//rect/@width") == [f"{figures['wins']:.1%}"]
    assert "This is a model" in gm.text and "<b>Ola" in gm.text
    assert gm.form("Play the seasons")[1]["confirmation"] == confirmation
    gm.press("Play the seasons", shortfall=debt, replacement_points="-")
    assert "Replacement points: blank; Shortfall: debt; Confirmation: yes" in gm.text
    assert "This is a model" not in gm.open(f"{gm.today}/forecast").text


@pytest.mark.parametrize(
    ("typed", "message"),
    [({"rounds": "many"}, "'many'"), ({"seasons": "100001"}, "from 1 to 100000")],
)
def test_a_refusal_keeps_what_was_typed(gm, typed, message):
    assert gm.press("Play the seasons", **typed).status_code == 422
    assert message in gm.text and "--set" not in gm.text
    assert gm.form("Play the seasons")[1].items() >= typed.items()
