"""A season, with no command but serve."""

import re
import socket

import pytest

from tests.support.browser import axe_findings, layout_faults, tab, unfold
from tests.support.club import Club, cli
from tests.support.served import server

NAMES = ["Ola", "Jan", "Zofia", "Łukasz Chrząszczewski", "Ewa", "Piotr", "Adam"]


def press(page, label, nth=0):
    page.locator("main :is(a, button):visible", has_text=re.compile(f"^{label}")).nth(nth).click()
    page.wait_for_url(lambda url: "/work/" not in url)


def is_sound(page):
    unfold(page)
    assert (layout_faults(page), axe_findings(page)) == ({}, [])
    return True


def report(phone, link, fold, outcome, lost, opponents):
    phone.goto(link)
    unfold(phone)
    form = phone.locator(f"form[id*='{fold}']")
    form.locator(f"[value={outcome}]").check()
    form.locator("[name='Units lost']").fill(str(lost))
    form.locator('[name="Opponent\'s units lost"]').fill(str(opponents))
    form.locator("[type=submit]").click()
    phone.wait_for_load_state()


@pytest.mark.slow
def test_a_polish_league_of_seven(browser, tmp_path):
    with (
        server("--public-url", "https://liga.example.org") as served,
        tab(browser, 390, locale="pl") as gm,
        tab(browser, 390) as phone,
    ):
        gm.goto(served.console)
        assert is_sound(gm)
        filled = {
            "name": "Zima",
            "players": "\n".join(NAMES),
            "sides": "Alianci, Oś",
            "rounds": "1",
        }
        filled |= {
            "orders_due": "wt 20.00",
            "results_due": "niedziela 22:00",
            "folder": str(tmp_path),
        }
        for name, value in filled.items():
            gm.fill(f"#{name}", value)
        gm.check("[value=order-books]")
        press(gm, "Rozpocznij kampanię")
        assert is_sound(gm)
        share = gm.url.partition("?")[0]
        press(gm, "Karty do wydruku")
        assert gm.locator(".qr").count() == len(NAMES) + 1
        assert gm.pdf().startswith(b"%PDF")
        cards = zip(NAMES, re.findall(r"/p/[\w-]+", gm.inner_text("main")), strict=True)
        link = {name: served.address + path for name, path in cards}

        today = share.removesuffix("/share")
        gm.goto(today)
        assert gm.locator(".due").count() == 3
        (a, b), (c, d), (late, _other) = (
            it.split(", ") for it in gm.locator(".card h3").all_inner_texts()
        )
        for name in a, b, c, d:
            phone.goto(link[name])
            phone.locator("[value=Attack]").first.check()
            phone.locator("[type=submit]").first.click()
            phone.wait_for_selector(".receipt")
        report(phone, link[a], "result", "Victory", 1, 2)
        report(phone, link[b], "result", "Victory", 2, 1)
        report(phone, link[c], "result", "Victory", 0, 0)
        report(phone, link[c], "result", "Victory", 4, 0)

        gm.wait_for_selector("text=Zmiana")  # with no reload
        assert is_sound(gm)
        press(gm, f"Racja: {b}")
        assert is_sound(gm)
        press(gm, "Uznaj")
        press(gm, "Zatwierdź…")
        assert f"{c}: " in gm.inner_text(".card")
        press(gm, "Zatwierdź")
        for _step in "orders", "results":
            press(gm, "Zamknij…")
            assert late in gm.inner_text(".card")
            press(gm, "Zamknij")
        assert "Kampania zakończona" in gm.inner_text("header")
        press(gm, "Cofnij…")
        press(gm, "Cofnij")
        assert late in gm.inner_text(".card h3")

        press(gm, "Rozpocznij następny sezon")
        gm.fill("#name", "Wiosna")
        press(gm, "Rozpocznij kampanię")
        assert gm.inner_text("h1") == "Wiosna"

    winter, spring = Club(tmp_path / "Zima.xlsx"), Club(tmp_path / "Wiosna.xlsx")
    standings = {it["player"]: it for it in winter.sync().standings}
    assert [standings[name]["victory_points"] for name in (a, b, c, d)] == [0, 3, 3, 0]
    assert standings[c]["replacement_points"] == 6 - 4  # the club's pool, less his losses
    assert sorted(spring.rows("Gracze")) == sorted(winter.rows("Gracze"))
    assert "Termin rozkazów | wtorek 20:00" in spring.text("Ustawienia")


@pytest.mark.slow
def test_a_hex_campaign_on_google_and_a_move_to_another_port(
    browser, google, sheet, tmp_path, monkeypatch
):
    monkeypatch.delenv("GOOGLE_APPLICATION_CREDENTIALS")
    with server() as served, tab(browser, 1366) as gm:
        gm.goto(served.console)
        gm.check("[value=fire-and-sword]")
        gm.fill("#players", "Ola, Jan")
        gm.click("#google > summary")
        gm.fill("#link", sheet.address)
        gm.set_input_files("#key-file", tmp_path / "key.json")
        press(gm, "Start the campaign")
        assert "The campaign is ready" in gm.inner_text("main")
        assert is_sound(gm)
        gm.fill("#port", str(free_port()))
        press(gm, "Save")
        gm.wait_for_url(lambda url: not url.startswith(served.address))
        gm.click("text=Today")
        assert gm.locator(".card h3").all_inner_texts() == ["Ola", "Jan"]
    assert "Scout" in sheet.text("To do")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@pytest.mark.slow
@pytest.mark.real_workbooks
def test_a_gm_who_changes_his_mind(browser, played, tmp_path):
    cli("backup", played.path, tmp_path / "backup.zip")
    with server(played.set("Results", D2=0).path) as served, tab(browser, 390) as gm:
        gm.goto(served.console)
        press(gm, "Reject…")
        press(gm, "Reject it")
        gm.go_back()
        assert gm.inner_text("main h2") == "This has been done"
        press(gm, "Go to Today")
        assert is_sound(gm)
        press(gm, "Accept it after all…")
        press(gm, "Accept it")

        gm.goto(f"{served.address}/gm/open?folder={tmp_path}")
        press(gm, "backup.zip")
        gm.click("text=Bring it in")
        gm.wait_for_selector("[name=go_back]")
        assert is_sound(gm)
        press(gm, "Go back to the backup")
        assert "Taken back: Round 1, Merry, result" in gm.inner_text("main")

        gm.click("nav >> text=New")
        gm.check("[value=postpone]")
        gm.check("[value=fire-and-sword]")
        assert gm.locator("[value=postpone]").is_hidden()
        gm.fill("#players", "Ola, Jan")
        press(gm, "Start the campaign")
        assert "The campaign is ready" in gm.inner_text("main")
