import hypothesis
import pytest

from tests.support.club import Club

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test sees the real user's campaigns or keys."""
    monkeypatch.setenv("SHEETS_SYNC_HOME", str(tmp_path / "home"))
    for name in "HOME", "APPDATA":
        monkeypatch.setenv(name, str(tmp_path / "user"))
    for name in "GOOGLE_APPLICATION_CREDENTIALS", "SHEETS_SYNC_GOOGLE_URL":
        monkeypatch.delenv(name, raising=False)
    return tmp_path / "home"


@pytest.fixture
def club(tmp_path):
    return Club(tmp_path / "league.xlsx")


@pytest.fixture
def league(club):
    """Four players; in round 1 Merry meets Ola, and Jan meets Zofia."""
    return club.found("bolt-action", Players="Merry\nOla\nJan\nZofia")


@pytest.fixture
def played(league):
    """Round 1 is over: Merry has won 3 points, and Jan 1."""
    league.type(
        Orders="1 | Merry | Attack\n1 | Ola | Defend\n1 | Jan | Defend\n1 | Zofia | Defend",
        Results="1 | Merry | Victory | 4\n1 | Ola | Defeat | 1\n"
        "1 | Jan | Victory | 0\n1 | Zofia | Defeat | 3",
    )
    league.sync()
    return league


@pytest.fixture(scope="session")
def office(tmp_path_factory):
    return tmp_path_factory.mktemp("office")
