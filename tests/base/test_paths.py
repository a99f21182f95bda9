import os
from pathlib import Path

import pytest

from sheets_sync.base.disk import caseless, same_location
from sheets_sync.syncing.opener import location_of
from tests.support.club import Club


@pytest.fixture
def mac(monkeypatch):
    """Imitate a disk that finds a file under any case, and does not say how its name is spelt."""
    stat = os.stat

    def any_case(path, **options):
        if isinstance(path, int):
            return stat(path, **options)
        root, *names = Path(path).absolute().parts
        for name in names:
            there = (n for n in os.listdir(root) if caseless(n) == caseless(name))
            root = os.path.join(root, next(there, name))
        return stat(root, **options)

    monkeypatch.setattr(os, "stat", any_case)


def test_a_book_named_in_another_case_is_the_same_book(played, mac, home):
    other = Club(played.path.parent.with_name(played.path.parent.name.upper()) / "League.XLSX")
    assert location_of(other.address) == played.address
    assert other.sync(close="orders").status == 0
    assert (played.sync().status, len(list(home.glob("backups/*")))) == (0, 1)


@pytest.mark.parametrize("exists", [True, False])
@pytest.mark.parametrize("stored", ["ŁÓDŹ.xlsx", "ło\u0301dz\u0301.xlsx"])
def test_a_location_stored_in_another_spelling(tmp_path, mac, stored, exists):
    if exists:
        (tmp_path / "łódź.xlsx").touch()
    assert same_location(str(tmp_path / stored), str(tmp_path / "łódź.xlsx"))
    assert not same_location(str(tmp_path / stored), str(tmp_path / "lodz.xlsx"))


def test_case_matters_in_a_link(mac):
    link = "https://docs.google.com/spreadsheets/d/"
    found = [same_location(old, f"{link}a") for old in (f"{link}a", f"{link}A", None)]
    assert found == [True, False, False]


@pytest.mark.parametrize("files", [0, 1, 2])
def test_a_disk_that_heeds_case_has_two_books(tmp_path, files):
    if os.path.exists(str(tmp_path).upper()):
        pytest.skip("this disk ignores case")
    names = [str(tmp_path / name) for name in ("league.xlsx", "League.xlsx")]
    for name in names[:files]:
        Path(name).touch()
    assert (same_location(*names), list(map(location_of, names))) == (False, names)
