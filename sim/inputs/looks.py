"""The colours and the pictures that a sheet's cells name."""

import base64
import io
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from sim.inputs.spelling import fold

# Pictures are made this small, in pixels, since a replay carries those of all its cards.
_THUMBNAIL = (192, 192)
_PICTURE_FORMATS = ("PNG", "JPEG", "WEBP", "GIF")
# What players expect such ground to look like.
_GROUND = {
    "#2e8b57": ("forest", "wood", "woods", "jungle"),
    "#9acd32": ("grass", "meadow", "pasture", "plain", "plains"),
    "#1e90ff": ("water", "lake", "sea", "river"),
    "#ffd700": ("field", "fields", "wheat", "grain"),
    "#f4a460": ("desert", "sand"),
    "#a0522d": ("hill", "hills", "clay", "brick"),
    "#6b6b4a": ("swamp", "marsh"),
    "#555555": ("mountain", "mountains", "mine", "rock", "ore", "wall"),
}


def colour_named(text: str) -> str:
    """As "#rrggbb", for a name that the web knows or a code such as #c33. Empty if it is neither."""
    # Pillow is loaded only by games that are drawn.
    from PIL import ImageColor

    with suppress(ValueError):
        return "#{:02x}{:02x}{:02x}".format(*ImageColor.getrgb(text.replace(" ", ""))[:3])
    return ""


def colour_of_ground(text: str) -> str:
    return next((colour for colour, names in _GROUND.items() if fold(text) in names), "")


@lru_cache(maxsize=1024)
def thumbnail(folder: Path, cell: str) -> str:
    """A data URL of the picture that a cell names. Empty unless that is a picture within the folder."""
    from PIL import Image

    with suppress(OSError, ValueError, Image.DecompressionBombError):
        path = (folder / cell.replace("\\", "/")).resolve()
        if path.is_relative_to(folder) and path.is_file():
            with Image.open(path, formats=_PICTURE_FORMATS) as picture:
                picture.thumbnail(_THUMBNAIL)
                picture.convert("RGBA").save(small := io.BytesIO(), "WEBP")
            return "data:image/webp;base64," + base64.b64encode(small.getvalue()).decode()
    return ""
