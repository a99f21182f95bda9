import pytest

from tests.support.club import cli, codes
from tests.support.frozen import journal

ARMIES = "Ola | North | | A1\nJan | South | | B3"


def stored_map(club):
    return [row[3] for row in club.rows("Log") if len(row) > 3 and '"map"' in row[3]]


def drawn(club, folder):
    assert club.sync().status == 0
    assert cli("report", club.path, folder).exit_code == 0
    return (folder / "map.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize("typed", ["A1:B3", "a1 - b3", "B3:A1", "A3:B1", "A1\u2013B3", "A1 do B3"])
def test_a_range_is_stored_as_its_hexes(club, home, typed):
    club.found("fire-and-sword", Players=ARMIES, Hexes="A1\nA2 | Bar\nA3\nB1\nB2\nB3").sync()
    before = journal(home / "campaigns")
    club.edit(lambda book: book["Hexes"].delete_rows(2, 6))
    assert club.type(Hexes=f"A2 | Bar\n{typed}").sync().status == 0
    assert len(stored_map(club)) == 2
    assert journal(home / "campaigns") == before


def test_where_ranges_overlap_the_smallest_name_counts(club):
    hexes = "A1:D4\nC1:D2 | Marsh\nD1:D2 | Ford\nD2 | Bar\nC1:C2"
    assert club.found("fire-and-sword", Players=ARMIES, Hexes=hexes).sync().status == 0
    assert [club.text("Map").count(name) for name in ("Marsh", "Ford", "Bar")] == [2, 1, 1]


@pytest.mark.parametrize(
    ("hexes", "told"),
    [
        ("A1:B3\nA1:ZZ999", "Hexes A3: the range A1:ZZ999 is too large"),
        ("A1:B101", "Hexes A2: the range A1:B101 is too large"),
        ("A1:B3\nA1:K", "Hexes A3: 'A1:K' is not a hex or a range"),
        ("A1:B3\nA2 | Bar\nA2 | Lwów", "Hexes A4: this row and Hexes A3 disagree"),
    ],
)
def test_a_bad_row_is_told_with_its_cell(club, hexes, told):
    run = cli("sync", club.found("fire-and-sword", Players=ARMIES, Hexes=hexes).path)
    assert (run.exit_code, told in run.stderr) == (2, True), run.stderr


def test_a_range_that_grows_after_the_start_is_a_change(club):
    orders = "1 | Ola | No scouts\n1 | Jan | No scouts"
    club.found("fire-and-sword", Players=ARMIES, Hexes="A1:B3", Orders=orders).sync()
    assert club.set("Hexes", A2="b3 - a1").sync().changes == []
    changes = club.set("Hexes", A2="A1:C3").sync().changes
    assert [(change["tab"], change["cell"]) for change in changes] == [("Hexes", "A2")]
    club.type(Orders="2 | Jan | Scout | C3 | 5 | horse")
    assert [cell for _code, _tab, cell in codes(club.sync())] == ["D4"]
    assert club.sync(accept_changes=True).status == 0


@pytest.mark.real_workbooks
def test_a_dropdown_of_hexes_lets_an_unlisted_one_through(club):
    cli("new", "fire-and-sword", club.path, "--players", "Ola,Jan")

    def look(book):
        checks = [c for sheet in book for c in sheet.data_validations.dataValidation]
        assert {c.showErrorMessage for c in checks if "Hexes" in c.formula1} == {False}
        [own] = (c for c in book["Hexes"].data_validations.dataValidation if "A2" in c.sqref)
        assert int(own.formula1) >= len("AA100 - AB120")

    club.edit(look)


@pytest.mark.sample(1)
@pytest.mark.parametrize("added", ["K4 | Raszków", "A1:L12\nK4 | Raszków"])
def test_moldavia_with_more_hexes_keeps_its_border_and_rivers(club, tmp_path, added):
    cli("new", "fire-and-sword", club.path, "--players", "Ola,Jan")
    picture = drawn(club.type(Hexes=added), tmp_path)
    assert all(name in picture for name in ("Dniester", "Iași", "Raszków", "Natural Earth"))


@pytest.mark.slow
def test_moldavia_with_fewer_hexes_and_a_renamed_town_keeps_them_too(club, tmp_path):
    cli("new", "fire-and-sword", club.path, "--players", "Ola,Jan")
    capital = club.rows("Hexes").index(["G5", "Iași"]) + 1
    club.set("Hexes", **{f"B{capital}": "Stolica"}).edit(lambda b: b["Hexes"].delete_rows(2, 4))
    picture = drawn(club, tmp_path)
    assert [name in picture for name in ("Dniester", "Stolica", "Iași")] == [True, True, False]


@pytest.mark.sample(1)
@pytest.mark.parametrize("hexes", ["A1:K10", "A1:I10", "A1:H9", "A1:C3"])
def test_another_map_is_not_moldavia(club, tmp_path, hexes):
    club.found("fire-and-sword", Players=ARMIES, Hexes=hexes)
    assert "Dniester" not in drawn(club, tmp_path)
