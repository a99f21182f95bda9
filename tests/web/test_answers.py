"""What a form gets in reply: 303, 422 or 409."""

import pytest
from lxml import html
from openpyxl import load_workbook

from sheets_sync.journal import file
from tests.support.club import awaited, by_player, cli
from tests.support.served import OPPONENTS, pages_of, text

HEXES = "Ola | | | D6\nJan | | | F6"


@pytest.fixture
def pages(league):
    with pages_of(league) as pages:
        yield pages


@pytest.fixture
def war(club):
    with pages_of(club.found("fire-and-sword", Players=HEXES)) as pages:
        yield pages


def letters(pages):
    return file.last_inbox_number(pages.site.workers[0].id)


def faulty_fields(reply):
    """The names of the fields that have a reason beside them."""
    assert reply.status_code == 422
    page = html.fromstring(reply.text)
    fields = page.xpath("//*[@aria-invalid]")
    assert all(page.get_element_by_id(it.get("aria-describedby")).text for it in fields)
    return {it.name for it in fields}


def refused_form(reply):
    (form,) = html.fromstring(reply.text).xpath("//form[.//*[@aria-invalid]]")
    return form.form_values()


def test_a_legal_answer_is_saved_before_the_reply_leads_back_to_the_page(pages):
    reply = pages.post("Ola", "orders", Round=1, Order="Attack")
    assert (reply.status_code, reply.location, letters(pages)) == (303, pages.path("Ola"), 1)
    assert "Received: Round 1, order: Attack" in pages.text("Ola")
    assert [player for player, _step in awaited(pages.sync())] == ["Merry", "Jan", "Zofia"]


def test_fields_take_the_words_of_a_cell_but_no_other_players_name(pages):
    pages.send("Ola", "orders", Round="1", Order=" atak ", Player="Merry")
    assert "Received: Round 1, order: Attack" in pages.text("Ola")
    assert ("Merry", "order") in awaited(pages.sync())


def test_an_illegal_report_comes_back_as_it_was_filled(pages):
    pages.fill("Orders", "1 | Ola | Attack\n1 | Merry | Defend")
    reply = pages.post(
        "Ola", "results", Round=1, Outcome="Victory", Units_lost=-2, **{OPPONENTS: 3}
    )
    assert faulty_fields(reply) == {"Units lost"}
    assert {("Outcome", "Victory"), ("Units lost", "-2"), (OPPONENTS, "3")} <= {
        *refused_form(reply)
    }
    assert letters(pages) == 2


def test_an_illegal_party_is_marked_among_the_others(war):
    parties = {"Hex": ["E6", "H9"], "Strength": ["5", "6"], "Roster": ["horse", "foot"]}
    reply = war.post("Ola", "orders", Turn=1, Order="Scout", **parties)
    assert faulty_fields(reply) == {"Hex"}
    assert html.fromstring(reply.text).xpath("//*[@aria-invalid]/@id")[0].endswith("-1-hex")
    assert [v.strip() for name, v in refused_form(reply) if name == "Roster"][:2] == parties[
        "Roster"
    ]
    assert letters(war) == 0


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"Round": 1},
        {"Order": "Attack"},
        {"Round": 1, "Order": "Charge"},
        {"Round": 2, "Order": "Attack"},
        {"Round": "every", "Order": "Attack"},
        {"Round": [1, 2], "Order": ["Attack", "Attack"]},
        {"Round": 1, "Order": ["Attack", "Defend"]},
        {"Round": 1, "Order": "Attack", "Fortification 1": "Trench"},
        {"Round": 1, "Scenario": "Manhunt"},
    ],
    ids=str,
)
def test_no_other_row_is_taken_for_an_order(pages, fields):
    reply = pages.post("Ola", "orders", **fields)
    assert (reply.status_code, letters(pages)) == (422, 0)
    assert html.fromstring(reply.text).xpath("//*[contains(@class, 'alert')]")


def test_nor_for_scouting(war):
    for fields in (
        {"Order": "Scout"},
        {"Order": "Scout", "Hex": "E6", "Strength": 5},  # F4 wants a roster
        {"Order": "Scout", "Hex": ["E6", "E6"], "Strength": [5, 6], "Roster": ["a", "b"]},
        {"Order": "Scout", "Hex": "E6", "Strength": 500, "Roster": "a"},
        {"Order": "Scout", "Hex": "E6", "Strength": 5, "Roster": "a" * 9000},
        {"Order": ["No scouts", "Stay"]},
        {"Order": "Move", "Hex": "A6"},
        {"Order": "Scout", "Hex": "E6; E7", "Strength": 5, "Roster": "a"},
        {"Turn": "every", "Order": "Move", "Hex": "E6"},
    ):
        assert war.post("Ola", "orders", **{"Turn": 1} | fields).status_code == 422, fields
    assert letters(war) == 0


def test_a_form_from_before_a_re_pairing_is_not_taken(pages):
    (form,) = html.fromstring(pages.get("Ola").text).xpath("//article//form")
    filled = dict(form.form_values()) | {"Order": "Attack"}
    pages.type(Pairings="1 | Ola | Jan")
    pages.sync(accept_changes=True)
    reply = pages.client.post(form.action, data=filled)
    assert (reply.status_code, letters(pages)) == (409, 0)
    assert "against Jan" in text(reply)


def test_an_order_is_replaced_until_the_reveal_and_is_then_a_change(pages):
    pages.fill("Orders", "1 | Ola | Attack\n1 | Ola | Defend\n1 | Merry | Attack")
    assert pages.sync().changes == []
    pages.order("Ola", "Attack")
    (change,) = pages.sync().changes
    assert "was Defend; now Attack" in change["message"]
    assert "This waits for the GM" in pages.text("Ola")
    pages.order("Ola", "Defend")
    assert pages.sync().changes == []


def test_a_settled_result_is_changed_by_the_gms_word_alone(pages):
    pages.fill("Orders", "1 | Ola | Attack\n1 | Merry | Defend")
    pages.report("Ola", "Victory", 1, 2)
    pages.report("Ola", "Defeat", 1, 2)
    result = pages.sync()
    assert (by_player(result, "victory_points")["Ola"], len(result.changes)) == (3, 1)
    result = pages.sync(accept_changes=True)
    assert (by_player(result, "victory_points")["Ola"], result.changes) == (0, [])
    assert cli("undo", pages.club.path).exit_code in (0, 1)
    assert by_player(pages.sync(), "victory_points")["Ola"] == 3


def test_a_double_tap_or_back_does_nothing(pages):
    orders = "1 | Ola | Attack\n1 | Merry | Defend"
    for _tap in range(2):
        pages.fill("Orders", orders)
    for _tap in range(2):
        pages.report("Ola", "Victory", 1, 2)
    assert letters(pages) == 3
    pages.fill("Orders", orders)
    # Ola has sent a report since, so only her order is kept once more, for its receipt.
    assert (letters(pages), pages.sync().changes) == (4, [])
    assert "Received: Round 1, order: Defend" in pages.text("Merry")


def test_a_new_row_takes_back_what_the_last_one_said_ahead(pages):
    pages.fill("Orders", "1 | Ola | Attack | Manhunt\n1 | Ola | Defend\n1 | Ola | Attack")
    pages.fill("Orders", "1 | Jan | Attack | Envelopment\n1 | Merry | Defend\n1 | Zofia | Defend")
    pages.rest()
    log = pages.club.text("Log")
    assert ("Ola, scenario" in log, "Jan, scenario: Envelopment" in log) == (False, True)


def test_a_report_for_a_former_opponent_says_nothing_of_the_new_battle(pages):
    pages.fill("Orders", "1 | Ola | Attack\n1 | Merry | Defend")
    pages.report("Ola", "Victory", 1, 2)
    pages.type(Pairings="1 | Ola | Jan")
    pages.sync(accept_changes=True)
    pages.sync(accept_changes=True)
    pages.fill("Orders", "1 | Ola | Attack\n1 | Jan | Defend")
    assert "Ola reports" not in pages.text("Jan")
    pages.report("Jan", "Victory", 0, 4)
    result = pages.sync()
    assert (result.problems, result.changes) == ([], [])
    assert by_player(result, "victory_points") == {"Jan": 1, "Ola": 0, "Merry": 0, "Zofia": 0}


def test_an_order_for_an_undone_pairing_is_no_change_to_the_first(pages):
    pages.fill("Orders", "1 | Ola | Attack\n1 | Merry | Defend")
    pages.type(Pairings="1 | Ola | Jan")
    pages.sync(accept_changes=True)
    pages.sync(accept_changes=True)
    pages.order("Ola", "Defend")
    pages.rest()
    cli("undo", pages.club.path)
    result = pages.sync()
    assert ("Ola", "result") in awaited(result)
    assert [change["tab"] for change in result.changes] == ["Pairings"]


def test_a_standing_order_answers_until_it_is_taken_back(war):
    war.send("Ola", "orders", Turn="every", Order="No scouts")
    assert awaited(war.sync()) == [("Jan", "scouting")]
    war.send("Ola", "orders", Turn="every", Order="No scouts", cancel="")
    assert awaited(war.sync()) == [("Ola", "scouting"), ("Jan", "scouting")]


@pytest.mark.sample(1)
@pytest.mark.parametrize("roster", ["<script>alert(1)</script>", "=1+1", "a\x00\x01\x0bb\r\nc"])
@pytest.mark.real_workbooks
def test_a_roster_or_name_stays_text(club, roster):
    name = "<i>Ola</i>"
    club.found("fire-and-sword", Players=f"{name} | | | D6\nJan | | | F6")
    club.edit(lambda book: book["Players"].append(["=Ewa", None, None, "E2"]))
    club.edit(lambda book: setattr(book["Players"]["A4"], "data_type", "s"))
    with pages_of(club) as pages:
        pages.send(name, "orders", Turn=1, Order="Scout", Hex="E6", Strength=5, Roster=roster)
        pages.fill("Orders", "1 | Jan | Scout | E6 | 5 | horse\n1 | =Ewa | No scouts")
        for reader in name, "Jan", None:
            page = html.fromstring(pages.get(reader).text)
            assert (
                page.xpath("//i[text() = 'Ola'] | //script[not(@src)][contains(., 'alert')]") == []
            )
            assert name in page.text_content()
        assert roster[0] + roster[1:] * roster.isprintable() in pages.text(name)
        assert pages.sync().problems == []
    restored = club.path.with_name("restored.xlsx")
    assert cli("restore", club.path, restored).exit_code == 0
    for path in club.path, restored:
        cells = [
            c for tab in load_workbook(path) for row in tab.iter_rows() for c in row if c.value
        ]
        assert "=Ewa" in [cell.value for cell in cells]
        assert [cell.value for cell in cells if cell.data_type == "f"] == []
    assert cli("audit", club.path).exit_code == 0


def confirm_form(pages, player):
    (form,) = html.fromstring(pages.get(player).text).xpath("//form[button = 'Confirm']")
    return {"path": form.action, "data": dict(form.form_values())}


@pytest.mark.parametrize("told", [False, True], ids=["orders sent", "across the table"])
def test_a_report_that_waits_for_confirmation_is_confirmed_in_one_tap(club, told):
    club.found("bolt-action", Players="Ola\nJan", Setup="Confirmation | yes")
    orders = {"Order": "Attack", "Opponent's order": "Attack"} if told else {}
    with pages_of(club) as pages:
        if not told:
            pages.fill("Orders", "1 | Ola | Attack\n1 | Jan | Attack")
        cells = {"Units lost": 1, OPPONENTS: 4} | orders
        pages.send("Ola", "results", Round=1, Outcome="Victory", **cells)
        form = confirm_form(pages, "Jan")
        assert [pages.client.post(**form).status_code for _tap in range(2)] == [303, 303]
        assert by_player(pages.sync(), "replacement_points") == {"Ola": 5, "Jan": 2}


def test_counts_decide_a_stand_off_with_no_outcome_given(pages):
    pages.fill("Orders", "1 | Ola | Defend\n1 | Merry | Defend")
    counts = {"Round": 1, "Units_lost": 1, "Assaults_won": 0}
    pages.send("Merry", "results", Outcome="Defeat", Units_pinned=1, **counts)
    pages.send("Ola", "results", Units_pinned=5, **counts)
    assert by_player(pages.sync(), "victory_points")["Ola"] == 1


def test_nobody_confirms_figures_that_he_was_not_shown(club):
    club.found("bolt-action", Players="Ola\nJan", Setup="Confirmation | yes")
    with pages_of(club) as pages:
        pages.fill("Orders", "1 | Ola | Attack\n1 | Jan | Attack")
        pages.report("Ola", "Victory", 1, 2)
        form = confirm_form(pages, "Jan")
        pages.report("Ola", "Victory", 1, 6)
        assert pages.client.post(**form).status_code == 409
        assert awaited(pages.sync()) == [("Jan", "result")]


def test_a_receipt_says_when_its_answer_no_longer_counts(pages):
    pages.order("Ola", "Attack")
    pages.type(Pairings="1 | Ola | Jan")
    pages.sync(accept_changes=True)
    assert "for another opponent" in pages.text("Ola", "reply")
    pages.fill("Orders", "1 | Ola | Attack\n1 | Jan | Attack")
    pages.report("Ola", "Victory", 1, 4)
    pages.report("Jan", "Victory", 0, 5)
    pages.sync(uphold=["Ola"])
    assert "upheld your opponent's report" in pages.text("Jan", "reply")
    assert "overruled" in pages.text("Jan", "settled")
    pages.report("Ola", "Victory", 0, 4)
    assert "Received" in pages.text("Ola", "reply")
    pages.sync(reject=[pages.sync().changes[0]["id"]])
    assert "rejected" in pages.text("Ola", "reply")


def test_a_division_that_scouts_have_seen_is_not_replaced_in_silence(war):
    war.fill("Orders", "1 | Ola | Scout | E6 | 10 | horse\n1 | Jan | Scout | E6 | 10 | foot")
    war.fill("Results", "1 | Ola | Skirmish | | Strategic victory | 3 | 2 | 20")
    war.fill("Results", "1 | Jan | Skirmish | | Strategic defeat | 1 | 2 | 20")
    war.fill("Orders", "1 | Ola | Fight\n1 | Jan | Field | | 33 | a")
    assert "Received" in war.text("Jan", "reply")
    war.fill("Orders", "1 | Jan | Field | | 44 | b")
    assert "Your first order stands" in war.text("Jan", "reply")


def test_a_standing_division_that_could_never_count_is_refused(club):
    club.found("fire-and-sword", Players=HEXES, Setup="Minimum division | 12")
    with pages_of(club) as war:
        order = {"Turn": "every", "Order": "Field"}
        assert faulty_fields(war.post("Ola", "orders", Strength=30, **order)) == {"Roster"}
        too_few = war.post("Ola", "orders", Strength=11, Roster="a", **order)
        assert faulty_fields(too_few) == {"Strength"}
        war.send("Ola", "orders", Strength=12, Roster="a", **order)
        war.send("Ola", "orders", cancel="", **order)
        assert "taken back" in war.text("Ola", "reply")


def form_of(pages, player, step):
    forms = html.fromstring(pages.get(player).text).xpath(f"//form[contains(@id, '-{step}-')]")
    return forms[0].action, {name: value.strip() for name, value in forms[0].form_values()}


def test_a_confirmation_does_not_hold_for_other_losses(club):
    club.found("bolt-action", Players="Ola\nJan", Setup="Confirmation | yes")
    report = {"Round": 1, "Outcome": "Victory", "Units lost": 0, "Order": "Attack"}
    with pages_of(club) as pages:
        pages.order("Ola", "Defend")
        pages.send("Jan", "results", **report, **{OPPONENTS: 1, "Opponent's order": "Attack"})
        pages.client.post(**confirm_form(pages, "Ola"))
        pages.send("Jan", "results", **report, **{OPPONENTS: 9, "Opponent's order": "Defend"})
        assert by_player(pages.sync(), "replacement_points")["Ola"] == 6


def test_a_postponed_battle_that_is_reported_late_can_be_disputed(club):
    club.found("bolt-action", Players="Ola\nJan", Setup="Rounds | 4")
    with pages_of(club) as pages:
        pages.fill("Orders", "1 | Ola | Attack\n1 | Jan | Attack")
        pages.send("Ola", "results", Round=1, Outcome="Postponed")
        pages.fill("Orders", "2 | Ola | Attack\n2 | Jan | Attack")
        pages.report("Ola", "Draw", 0, 0, round=2)
        pages.report("Ola", "Victory", 0, 5)
        forms = html.fromstring(pages.get("Jan").text).xpath("//form[button = 'Confirm']")
        assert {form.fields["Round"] for form in forms} == {"1", "2"}
        pages.rest()
        assert "Round 1, result: The row of Ola says: Victory" in club.text("To do")


def test_an_own_report_is_not_made_a_full_one_by_its_form(pages):
    pages.fill("Orders", "1 | Ola | Attack\n1 | Merry | Attack")
    pages.report("Ola", "Victory", 1)
    _action, filled = form_of(pages, "Merry", "result")
    assert (filled["Outcome"], filled[OPPONENTS]) == ("Defeat", "")


def test_a_rejected_correction_does_not_come_back_with_the_opponents(pages):
    pages.fill("Orders", "1 | Ola | Attack\n1 | Merry | Attack")
    pages.fill("Results", "1 | Ola | Victory | 1\n1 | Merry | Defeat | 5\n1 | Merry | Draw | 0")
    pages.sync(reject=[pages.sync().changes[0]["id"]])
    pages.report("Ola", "Victory", 2)
    pools = by_player(pages.sync(accept_changes=True), "replacement_points")
    assert (pools["Ola"], pools["Merry"]) == (4, 1)


def test_a_role_given_ahead_is_in_the_receipt_and_outlasts_a_new_strength(war):
    war.fill("Orders", "1 | Ola | Scout | E6 | 10 | horse\n1 | Jan | Scout | E6 | 10 | foot")
    war.fill("Results", "1 | Ola | Skirmish | | Tactical victory | 3 | 2 | 20 | 1 | 2 | 20")
    war.fill("Orders", "1 | Ola | Fight\n1 | Jan | Field | | 20 | a | Attacker")
    assert "Field, Strength: 20, Roster: a; role: Attacker" in war.text("Jan", "reply")
    assert form_of(war, "Jan", "field")[1]["Role"] == "Attacker"


def test_a_plan_that_he_gave_up_is_not_kept_with_no_scouts(war):
    war.send("Ola", "orders", Turn=1, Order="No scouts", Hex=["E6", "D5"], Roster=["hussars", "x"])
    war.send("Jan", "orders", Turn=1, Order="No scouts")
    war.until_published()
    log = war.club.text("Log")
    assert ("Ola, scouting: No scouts" in log, "hussars" in log) == (True, False)


def test_one_hex_for_two_parties_is_refused_without_naming_a_cell(war):
    reply = war.post("Ola", "orders", Turn=1, Order="Scout", Hex=["E6", "E6"], Strength=[5, 6])
    assert (reply.status_code, "you have given this twice" in text(reply)) == (422, True)


def test_a_decision_without_a_hex_is_for_all_of_his_victories(club):
    club.found("fire-and-sword", Players="Ola | | | D6\nJan | | | D7\nEwa | | | D5")
    club.type(Orders="1 | Ola | Scout | D7 | 5 | horse\n1 | Ola | Scout | D5 | 5 | horse")
    with pages_of(club.type(Orders="1 | Jan | No scouts\n1 | Ewa | No scouts")) as pages:
        pages.send("Ola", "orders", Turn=1, Order="Withdraw")
        pages.until_published()
    chat = cli("chat", club.path).stdout
    assert all(f"Ola declines battle at {hex}" in chat for hex in ("D5", "D7"))
