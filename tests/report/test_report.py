import errno
import struct

import pytest
from lxml import etree, html
from markdown_it import MarkdownIt

from sheets_sync.report.dispatch import plain
from tests.support.club import Club, cli
from tests.support.demos import open_demos

NASTY = [
    "<img src=x onerror=alert(1)>",
    "@everyone **[a](http://b.c)**",
    "</script>&amp;",
    "1. #_~`|",
]


def report(club, folder, *options):
    assert cli("report", club.path, folder, *options).exit_code == 0
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def moldavia(tmp_path, pickled):
    open_demos(tmp_path)
    return Club(tmp_path / "moldavia.xlsx")


def test_a_full_disk_is_told_with_the_file(played, tmp_path, monkeypatch):
    def full(path, content):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("pathlib.Path.write_bytes", full)
    run = cli("report", played.path, tmp_path / "out")
    assert run.exit_code == 3
    assert f"{tmp_path / 'out/dispatch.md'} could not be written (No space left" in run.stderr


def test_a_league_gets_a_dispatch_and_a_page_without_secrets(played, tmp_path):
    before = report(played, tmp_path / "out")
    assert sorted(before) == ["dispatch.md", "index.html"]
    assert b"- Merry: Major Victory (+3), units lost: 4" in before["dispatch.md"]
    assert b"## Round 2\n\n**Merry vs Jan**" in before["dispatch.md"]
    played.type(Orders="2 | Merry | Attack").sync()
    attacking = report(played, tmp_path / "out")
    assert attacking["dispatch.md"] == before["dispatch.md"]
    played.set("Orders", C6="Defend").sync()
    assert report(played, tmp_path / "out") == attacking


@pytest.mark.sample(1)
@pytest.mark.parametrize(
    ("language", "words"),
    [("en", {"Iași", "Dniester", "Turn 2"}), ("pl", {"Jassy", "Dniestr", "Tura 2"})],
)
def test_the_map_of_moldavia(moldavia, tmp_path, language, words):
    files = report(moldavia, tmp_path / "out", "--language", language)
    assert words | {"Ola", "39", "D6"} <= set(etree.fromstring(files["map.svg"]).itertext())
    assert min(struct.unpack(">II", files["map.png"][16:24])) > 1500


@pytest.mark.slow
def test_the_png_has_its_text_from_our_own_font(moldavia, tmp_path):
    before = report(moldavia, tmp_path / "out")["map.png"]
    moldavia.set("Players", A2="Żaneta").sync(accept_changes=True)
    assert report(moldavia, tmp_path / "out")["map.png"] != before


def test_players_text_stays_text_on_a_plain_map(club, tmp_path):
    club.found("fire-and-sword", Hexes="A1 | <b>Town\nA2\nB1\nB2")
    club.append(
        {
            "Players": [
                [name, name, None, hex]
                for name, hex in zip(NASTY, ("A1", "A2", "B1", "B2"), strict=True)
            ],
            "Setup": [["Name", NASTY[0]]],
        }
    )
    club.sync()
    files = report(club, tmp_path / "out")
    page, map = html.fromstring(files["index.html"].decode()), etree.fromstring(files["map.svg"])
    assert (
        page.xpath("//tbody//th/a/span/text()"),
        page.xpath("//img"),
        len(page.xpath("//script")),
    ) == (
        NASTY,
        [],
        1,
    )
    assert ("<b>Town" in map.itertext(), "Dniester" in map.itertext()) == (True, False)
    dispatch = files["dispatch.md"].decode()
    assert "@everyone" not in dispatch
    posted = html.fromstring(MarkdownIt().render(dispatch))
    assert {element.tag for element in posted.iter()} == {
        "div",
        "h1",
        "h2",
        "p",
        "ul",
        "li",
        "strong",
    }
    assert all(name in posted.text_content().replace("\u200b", "") for name in NASTY)


@pytest.mark.parametrize(
    "text", [*NASTY, "- a", "12) b", "> c", "<@123>", "a\n# b", "www.d.e", "\\*"]
)
def test_markdown_shows_text_as_typed(text):
    item = html.fromstring(MarkdownIt().render(f"- {plain(text)}")).find("li")
    assert (len(item), item.text.replace("\u200b", "")) == (0, text.replace("\n", " "))


def test_with_a_bye_the_dispatch_still_has_the_round_that_has_just_finished(club, tmp_path):
    club.found("bolt-action", Players="Merry\nOla\nJan").sync(close="orders")
    club.sync(close="results")
    dispatch = report(club, tmp_path / "out")["dispatch.md"].decode()
    assert ("## Round 1\n" in dispatch, "## Round 2\n" in dispatch) == (True, True)
