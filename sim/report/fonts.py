"""Finds installed fonts for the characters that matplotlib's own font lacks, such as Japanese ones."""

from contextlib import suppress
from functools import cache

from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

# It has a box for every character, so it would seem to cover any text.
_PLACEHOLDER = "Last Resort"


def families_for(text: str) -> list[str]:
    """The usual font, and then as many others as the text needs and this machine has."""
    families = ["sans-serif"]
    missing = {ord(character) for character in text if not character.isascii() and character.isprintable()}
    if missing:
        missing -= _characters_of(font_manager.findfont("DejaVu Sans"))
    if not missing:
        return families
    _add_newer_fonts()
    for font in sorted(font_manager.fontManager.ttflist, key=lambda font: font.name):
        is_regular = font.style == "normal" and font.weight in (400, "normal", "regular")
        if is_regular and not font.name.startswith(_PLACEHOLDER) and missing & _characters_of(font.fname):
            families.append(font.name)
            if not (missing := missing - _characters_of(font.fname)):
                break
    return families


@cache
def _add_newer_fonts() -> None:
    """matplotlib lists the fonts once and keeps that list, so it misses any that were installed since."""
    listed = {font.fname for font in font_manager.fontManager.ttflist}
    for path in sorted(set(font_manager.findSystemFonts()) - listed):
        with suppress(OSError, RuntimeError):
            font_manager.fontManager.addfont(path)


@cache
def _characters_of(path: str) -> frozenset[int]:
    # matplotlib's list of fonts may still name one that has been removed.
    with suppress(OSError, RuntimeError):
        return frozenset(FT2Font(path).get_charmap())
    return frozenset()
