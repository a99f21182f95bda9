import re
from string import Formatter

import pytest
from babel.messages.pofile import read_po

from sheets_sync.locale import Joined, Language, _, in_language, ngettext, show_on_a_page
from tests.support.catalogue import sentences
from tests.support.club import Club, awaited, cli
from tests.support.outside import ROOT

with (ROOT / "sheets_sync/locale/pl/LC_MESSAGES/messages.po").open("rb") as file:
    CATALOGUE = {message.id: message.string for message in read_po(file) if message.id}


def fields(text):
    return {(name, spec) for _text, name, spec, _conversion in Formatter().parse(text) if name}


def test_every_sentence_is_translated_with_the_same_facts():
    assert {message for _file, message in sentences()} == CATALOGUE.keys()
    for english, polish in CATALOGUE.items():
        for form in polish if isinstance(polish, tuple) else [polish]:
            assert form, english
            assert fields(form) == fields(english if isinstance(english, str) else english[0])


@pytest.mark.parametrize(
    ("n", "word"), [(1, "wiersz"), (2, "wiersze"), (5, "wierszy"), (12, "wierszy"), (22, "wiersze")]
)
def test_plurals(n, word):
    with in_language(Language.POLISH):
        assert f"{n} {word} " in str(
            ngettext("({n} more line on {tab})", "({n} more lines on {tab})", n, tab="")
        )


CAMPAIGNS = {
    "bolt-action": [
        ("Setup", "Rounds | 2", "Ustawienia", "Liczba bitew | 2"),
        ("Setup", "Prepared positions | yes", "Ustawienia", "Przygotowane pozycje | tak"),
        ("Orders", "1 | Ola | Attack | Manhunt", "Rozkazy", "1 | Ola | Atak | Manhunt"),
        ("Orders", "1 | Jan | Defend | | Trench", "Rozkazy", "1 | Jan | Obrona | | Okop"),
        ("Results", "1 | Ola | Victory | 4", "Wyniki", "1 | Ola | Zwycięstwo | 4"),
        ("Results", "1 | Jan | Withdrew | 3", "Wyniki", "1 | Jan | Przerwanie bitwy | 3"),
        ("Rulings", "1 | Jan | Victory points | 1", "Decyzje prowadzącego", "1 | Jan | KPZ | 1"),
        (
            "Orders",
            "2 | Ola | Defend\n2 | Jan | Defend",
            "Rozkazy",
            "2 | Ola | Obrona\n2 | Jan | Obrona",
        ),
        (
            "Results",
            "2 | Ola | Draw | 1\n2 | Jan | Draw | 0",
            "Wyniki",
            "2 | Ola | Remis | 1\n2 | Jan | Remis | 0",
        ),
    ],
    "fire-and-sword": [
        ("Players", "B2 | Lwy\nB3 | Orły\nD3 | E5", "Gracze", "B2 | Lwy\nB3 | Orły\nD3 | E5"),
        ("Setup", "Turns | 1", "Ustawienia", "Liczba tur | 1"),
        ("Dice", "1 | Division | Ola | | 6 | 6", "Rzuty", "1 | Dywizja | Ola | | 6 | 6"),
        ("Dice", "1 | Division | Jan | | 1 | 3", "Rzuty", "1 | Dywizja | Jan | | 1 | 3"),
        ("Orders", "1 | Ola | Scout | E4 | 11 | x", "Rozkazy", "1 | Ola | Podjazd | E4 | 11 | x"),
        ("Orders", "1 | Jan | Scout | E4 | 9 | x", "Rozkazy", "1 | Jan | Podjazd | E4 | 9 | x"),
        (
            "Results",
            "1 | Ola | Skirmish | | Historic victory | 7 | 10 | 25",
            "Wyniki",
            "1 | Ola | Starcie Podjazdów | | Zwycięstwo Historyczne | 7 | 10 | 25",
        ),
        (
            "Results",
            "1 | Jan | Skirmish | | Historic defeat | 1 | 7 | 22",
            "Wyniki",
            "1 | Jan | Starcie Podjazdów | | Porażka Historyczna | 1 | 7 | 22",
        ),
        ("Orders", "1 | Ola | Fight", "Rozkazy", "1 | Ola | Bitwa"),
        (
            "Orders",
            "1 | Jan | Field | | 30 | x",
            "Rozkazy",
            "1 | Jan | Wystawienie dywizji | | 30 | x",
        ),
        (
            "Results",
            "1 | Ola | Division | | Dice\n1 | Jan | Division | | Dice",
            "Wyniki",
            "1 | Ola | Dywizja | | Losowo\n1 | Jan | Dywizja | | Losowo",
        ),
        ("Orders", "1 | Ola | Move | E4", "Rozkazy", "1 | Ola | Ruch | E4"),
    ],
}
ENGLISH = re.compile(
    r"(?<!-)\b(the|and|for|of|is|or|with|Round|Turn|Player|Attack|Defend|Scout|Draw|Dice|points|Hex)\b"
)


def fill(club, tab, text):
    if text[0].isdigit():
        return club.type(**{tab: text})
    if tab in ("Setup", "Ustawienia"):
        return club.setting(*text.split(" | "))
    return club.set(tab, **dict(line.split(" | ") for line in text.splitlines()))


@pytest.mark.usefixtures("pickled")
@pytest.mark.parametrize("rules", CAMPAIGNS)
def test_a_campaign_wholly_in_polish_is_its_english_twin(rules, tmp_path):
    english, polish = Club(tmp_path / "en.xlsx"), Club(tmp_path / "pl.xlsx")
    cli("new", rules, english.path, "--open-orders", "--players", "Ola,Jan")
    shown = cli(
        "new", rules, polish.path, "--open-orders", "--players", "Ola,Jan", "--language", "pl"
    ).stdout
    for tab, text, polish_tab, polish_text in CAMPAIGNS[rules]:
        result = fill(english, tab, text).sync(accept_changes=True)
        shown += cli("sync", fill(polish, polish_tab, polish_text).path, "--accept-changes").output
        shown += repr(
            [
                [v for v in row if not str(v).startswith("{")]
                for rows in polish.tabs().values()
                for row in rows
            ]
        )
    assert (result.finished, result.problems) == (True, [])
    assert polish.sync() == english.sync()
    assert ENGLISH.findall(shown.replace("fire-and-sword", "").replace(tmp_path.name, "")) == []
    assert rules == "bolt-action" or "10 ÷ 25 × 11 = 4,4, po zaokrągleniu 4 PS" in shown


def test_only_the_league_has_a_sentence_with_rundy():
    shared = {message for file, message in sentences() if "bolt_action" not in file}
    assert [it for it in shared if "rund" in str(CATALOGUE.get(it)).lower()] == []


def test_a_hex_campaign_has_tury_in_every_tab_briefing_and_command(club, tmp_path):
    order_book, shown = Club(tmp_path / "ola.xlsx"), []

    def run(*arguments):
        shown.append(cli(*arguments).output)
        shown.extend(repr(book.tabs()) for book in (club, order_book) if book.path.exists())

    run(
        "new",
        "fire-and-sword",
        club.path,
        "--open-orders",
        "--players=Ola,Jan",
        "--language=pl",
        "--rounds=2",
    )
    club.set("Gracze", D2="E4", D3="E6")
    run("invite", club.path, "Ola", order_book.path)
    order_book.type(Rozkazy="1 | Podjazd | E5 | 10 | x\nzawsze | Bitwa\n9 | Ruch | E5")
    club.type(Rozkazy="1 | Jan | Podjazd | E5 | 6 | x\nzawsze | Jan | Ruch | E5")
    run("sync", club.path)
    order_book.type(Wyniki="1 | Podjazd | E5 | Zwycięstwo Taktyczne | 9 | 10 | 25 | 3 | 10 | 20")
    club.type(Wyniki="1 | Jan | Podjazd | E5 | Remis | 3 | 10 | 20")
    club.type(**{"Decyzje prowadzącego": "1 | Jan | PS | 2"})
    for options in ("--dry-run", "--postpone=Jan", "--uphold=Ola", "--accept-changes"):
        run("sync", club.path, options)
    run("undo", club.path)
    for closing in ("orders", "results", "orders", "orders", "orders"):
        run("sync", club.path, "--close", closing)
    run("audit", club.path)
    text = "\n".join(shown).replace(str(tmp_path), "")
    for passed in ("Spór: Tura 1", "Stały rozkaz", "Bitwa dywizyjna", "Kampania zakończona"):
        assert passed in text
    assert "Jan traci 10 ÷ 20 × 6 = 3 PS." in text  # F8, with nothing to round
    assert re.findall(r"(?i).{0,30}rund.{0,30}", text) == []


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ("z", "Zatwierdzono"),
        ("Zatwierdz", "Zatwierdzono"),
        ("a", "Zatwierdzono"),
        ("o", "Odrzucono"),
        ("r", "Odrzucono"),
        ("x\no", "Odrzucono"),
        ("p", "Zmiany do zatwierdzenia"),
        ("", "Zmiany do zatwierdzenia"),
    ],
)
def test_the_prompt_offers_polish_keys_and_takes_english_ones_too(played, monkeypatch, keys, said):
    monkeypatch.setattr("sheets_sync.cli.frame.is_interactive", lambda: True)
    played.type(Setup="Language | pl").set("Results", D2=1)
    run = cli("sync", played.path, input=f"{keys}\n")
    assert "Zatwierdzić (z), odrzucić (o) czy zostawić na później (p)? [p]" in run.stderr
    assert (said in run.stdout, "Error" in run.output) == (True, False)


def test_problems_are_polish_in_the_book_and_english_in_json(club):
    cli(
        "new",
        "bolt-action",
        club.path,
        "--open-orders",
        "--players",
        "Merry,Ola",
        "--language",
        "pl",
    )
    [problem] = club.set("Rozkazy", B2="Mery", C2="Atak").sync().problems
    assert (problem["tab"], "Did you mean Merry?" in problem["message"]) == ("Orders", True)
    assert "Rozkazy B2: nie ma gracza „Mery”. Czy chodzi o: Merry?" in club.text("Do zrobienia")
    club.set("Ustawienia", B8="dużo")
    assert "Popraw te komórki" in cli("sync", club.path, "--restart").stderr


@pytest.mark.parametrize("kind", ["club", "sheet"])
def test_changing_language_leaves_no_twin_tabs(kind, request):
    club = request.getfixturevalue(kind)
    cli("new", "bolt-action", club.address, "--open-orders", "--players", "Merry,Ola")
    club.sync(close="orders")
    english = list(club.tabs())
    assert club.setting("Language", "polski").sync().status == 0
    assert [title for title in club.tabs() if title not in english] == [
        "Pomoc",
        "Do zrobienia",
        "Tabela",
        "Bitwy",
        "Kronika",
        "Dziennik",
    ]
    assert len(club.tabs()) == len(english)
    assert awaited(club.setting("Language", "en").sync())[0] == ("Merry", "result")
    assert list(club.tabs()) == english


def test_a_tab_that_a_members_formula_reads_keeps_its_title(played):
    played.edit(lambda book: book.create_sheet("Mine").append(["=Standings!B2"]))
    played.type(Setup="Language | pl").sync()
    assert ("Bitwy" in played.tabs(), "Tabela" in played.tabs()) == (True, False)
    assert played.rows("Standings")[0][:2] == ["Miejsce", "Gracz"]


def test_a_help_tab_that_the_gm_has_added_to_stays(club):
    cli("new", "bolt-action", club.path, "--open-orders", "--players", "Merry,Ola")
    club.set("Help", B20="We meet on Fridays").setting("Language", "pl").sync()
    assert "We meet on Fridays" in club.text("Help")


def test_a_cure_is_told_by_command_but_on_a_page_in_its_own_words():
    fault = _("{file} is lost.")
    cured = fault.with_cure(_("Adopt {file}."), on_a_page=_("Rebuild {file}.")).fill({"file": "A"})
    assert str(cured) == "A is lost. Adopt A."
    assert show_on_a_page(Joined(": ", "B2", cured)) == "B2: A is lost. Rebuild A."
    assert show_on_a_page(fault.fill({"file": "A"}).with_cure(_("Adopt it."))) == "A is lost."
