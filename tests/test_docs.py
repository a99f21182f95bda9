import re
import shlex

import pytest

from docs import generate
from sheets_sync.base import limits
from tests.support.club import Club, cli, parts
from tests.support.outside import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]


def test_the_references_are_current():
    for name, text in generate.references().items():
        assert (ROOT / "docs" / name).read_text(encoding="utf-8") == text, "run make generated"


def test_the_templates_are_current_and_ready(tmp_path):
    def ours(path):
        return {
            name: data for name, data in parts(path).items() if re.search("sheets/|styles", name)
        }

    generate.make_templates(tmp_path)
    made = sorted(tmp_path.glob("*.xlsx"))
    assert [path.name for path in made] == sorted(p.name for p in (ROOT / "templates").iterdir())
    for path in made:
        assert ours(ROOT / "templates" / path.name) == ours(path), "run make generated"
        assert len(Club(path).sync().waiting) == 4


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_to_a_heading_find_it(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#([^)]+)", page.read_text("utf-8")):
        text = (page.parent / (file or page.name)).read_text("utf-8").lower()
        headings = re.findall(r"(?m)^#+ (.*)", text)
        assert anchor in [re.sub(r"[^\w -]", "", it).replace(" ", "-") for it in headings]


def test_the_readme_lists_every_page_and_every_picture_is_shown():
    readme, *manual = (page.read_text(encoding="utf-8") for page in PAGES)
    assert [it for it in PAGES[1:] if f"({it.relative_to(ROOT).as_posix()})" not in readme] == []
    for picture in (ROOT / "docs/images").iterdir():
        assert any(f"images/{picture.name}" in text for text in (readme, *manual)), picture


def test_the_reference_states_every_limit():
    assert set(generate.LIMITS) == set(filter(str.isupper, vars(limits))) - {"MEGABYTE"}


def test_the_manual_is_short():
    def words(page):
        return len(page.read_text(encoding="utf-8").split())

    left_out = generate.references()
    english = [it for it in PAGES if it.parent.name != "pl" and it.name not in left_out]
    assert sum(map(words, english)) <= 12_000
    assert words(ROOT / "docs/gm.md") < 900


@pytest.mark.parametrize(
    ("english", "polish"),
    [("bolt-action.md", "bolt-action.md"), ("fire-and-sword.md", "ogniem-i-mieczem.md")],
)
def test_both_languages_have_every_rule(english, polish):
    def numbers(page):
        text = (ROOT / "docs" / page).read_text(encoding="utf-8")
        return [int(it) for it in re.findall(r"(?m)^\*\*[BF](\d+)\*\*", text)]

    found = numbers(english)
    assert sorted(found) == list(range(1, max(found) + 1))
    assert numbers(f"pl/{polish}") == found


@pytest.mark.parametrize("page", ["README.md", "docs/gm.md", "docs/pl/szybki-start.md"])
def test_the_commands_run_as_printed(page, tmp_path, monkeypatch):
    (tmp_path / "club").mkdir()
    monkeypatch.chdir(tmp_path / "club")
    lines = re.findall(r"(?m)^sheets-sync (.*)", (ROOT / page).read_text(encoding="utf-8"))
    assert "--preset club" in lines[0]
    assert [cli(*shlex.split(line)).exit_code for line in lines] == [0] * len(lines)
