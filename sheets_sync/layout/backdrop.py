"""Prepare the GM's own picture of the map, over which the hexes and armies are drawn."""

import warnings
from base64 import b64encode
from io import BytesIO
from pathlib import Path

from PIL import Image, ImageOps

from sheets_sync.base.limits import MEGABYTE, PICTURE_SIZE
from sheets_sync.base.problems import SyncError
from sheets_sync.layout.drawing import LARGEST_PNG, PAPER
from sheets_sync.locale import Phrase, _

FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF")


def load_map_picture(path: Path) -> bytes:
    """Return the picture as a new JPEG: upright, scaled down, and without a photo's location."""

    def refusal(message: Phrase) -> SyncError:
        return SyncError("bad-picture", message.fill(file=path.name))

    with path.open("rb") as file:
        content = file.read(PICTURE_SIZE + 1)
    if len(content) > PICTURE_SIZE:
        message = _("{file} is over {most} MB. Save the picture smaller, or as a JPEG.")
        raise refusal(message.fill(most=PICTURE_SIZE // MEGABYTE))
    try:
        with warnings.catch_warnings(action="error", category=Image.DecompressionBombWarning):
            return _as_jpeg(Image.open(BytesIO(content), formats=FORMATS))
    except (Image.DecompressionBombWarning, Image.DecompressionBombError):
        raise refusal(_("{file} has too many pixels. Save the picture smaller.")) from None
    except (OSError, ValueError, SyntaxError):
        message = _("{file} is not a picture that can be read. Save it as a PNG or a JPEG.")
        raise refusal(message) from None


def _as_jpeg(picture: Image.Image) -> bytes:
    upright = ImageOps.exif_transpose(picture)
    if upright.mode.startswith("I"):  # a scanner's 16-bit greys, which converting would clip
        upright = upright.convert("I").point(lambda grey: grey / 256)
    upright = upright.convert("RGBA")
    upright.thumbnail((LARGEST_PNG, LARGEST_PNG))
    opaque = Image.new("RGB", upright.size, PAPER)
    opaque.paste(upright, mask=upright)
    saved = BytesIO()
    opaque.save(saved, "JPEG", quality=82)
    return saved.getvalue()


def data_url(jpeg: bytes | None) -> str | None:
    return f"data:image/jpeg;base64,{b64encode(jpeg).decode()}" if jpeg else None
