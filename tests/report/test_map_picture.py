from base64 import b64decode
from io import BytesIO

import pytest
from lxml import etree
from PIL import Image

from sheets_sync.layout.backdrop import load_map_picture
from tests.support.club import cli

GREEN, BLUE = (0, 160, 0), (0, 0, 200)


@pytest.fixture
def war(club):
    club.found("fire-and-sword", Hexes="A1:C3", Players="Ola | | | A1\nJan | | | C3").sync()
    return club


@pytest.fixture
def scan(tmp_path):
    """Green in the west and blue in the east, as a phone held upside down saves it."""
    picture, exif = Image.new("RGB", (400, 300), GREEN), Image.Exif()
    picture.paste(BLUE, (0, 0, 200, 300))
    exif[0x0112], exif[0x010F] = 3, "A phone"
    picture.save(tmp_path / "skan mapy.jpg", exif=exif)
    return tmp_path / "skan mapy.jpg"


def report(club, *options):
    return cli("report", club.path, club.path.parent / "out", *options)


def drawn(club):
    return etree.parse(club.path.parent / "out/map.svg")


def test_it_is_remembered_until_it_is_taken_off(war, scan, tmp_path):
    assert report(war, "--map-picture", scan).exit_code == 0
    scan.unlink()
    war.sync(close="orders")
    war.sync(restart=True)
    report(war)
    assert "data:image/jpeg" in (tmp_path / "out/index.html").read_text(encoding="utf-8")
    colours = Image.open(tmp_path / "out/map.png").convert("RGB").getcolors(10**6)
    assert sum(n for n, (red, green, _blue) in colours if green > red + 90) > 50_000
    for options in ["--no-map-picture"], []:
        report(war, *options)
        assert drawn(war).find(".//{*}image") is None


def test_it_is_stretched_upright_to_the_outermost_hexes(war, scan):
    report(war, "--map-picture", scan)
    image = drawn(war).find(".//{*}image")
    corners = " ".join(drawn(war).xpath("//*[@data-hex]/@points")).split()
    xs, ys = zip(*(map(float, corner.split(",")) for corner in corners), strict=True)
    x, y, width, height = (float(image.get(name)) for name in ("x", "y", "width", "height"))
    assert [x, y, x + width, y + height] == pytest.approx(
        [min(xs), min(ys), max(xs), max(ys)], abs=1
    )
    kept = Image.open(BytesIO(b64decode(image.get("href").partition(",")[2])))
    assert (kept.getpixel((9, 9)), dict(kept.getexif())) == (pytest.approx(GREEN, abs=5), {})


def test_what_is_no_picture_or_too_large_is_refused_and_changes_nothing(war, scan, tmp_path):
    report(war, "--map-picture", scan)
    whole, vast = scan.read_bytes(), BytesIO()
    Image.new("1", (10_000, 10_000)).save(vast, "PNG")
    for content, reason in (
        (b"<svg><script>alert(1)</script></svg>", "is not a picture"),
        (b"", "is not a picture"),
        (whole[: len(whole) // 2], "is not a picture"),
        (whole.ljust(20_000_001, b"\0"), "is over 20 MB"),
        (vast.getvalue(), "has too many pixels"),
    ):
        (tmp_path / "map.png").write_bytes(content)
        run = report(war, "--map-picture", tmp_path / "map.png")
        assert (run.exit_code, f"map.png {reason}" in run.stderr) == (2, True)
    assert report(war, "--map-picture", tmp_path / "missing.png").exit_code == 2
    assert report(war, "--map-picture", scan, "--no-map-picture").exit_code == 2
    report(war)
    assert drawn(war).find(".//{*}image") is not None


def test_a_game_without_a_map_takes_none(played, scan):
    run = report(played, "--map-picture", scan)
    assert (run.exit_code, "has no map" in run.stderr) == (2, True)


def test_a_scan_of_sixteen_bit_greys_keeps_its_shades(tmp_path):
    Image.new("I;16", (40, 30), 0x8000).save(tmp_path / "scan.png")
    grey = Image.open(BytesIO(load_map_picture(tmp_path / "scan.png"))).getpixel((5, 5))
    assert grey == pytest.approx((128, 128, 128), abs=2)
