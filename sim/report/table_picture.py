"""A view as a picture."""

import re
from collections.abc import Iterator
from functools import lru_cache

from sim.model.picture import Label, Shape, rectangle
from sim.model.view_text import area_title, counted_names, counter_lines, value_text, with_count
from sim.model.views import View

# These are in the picture's own units. `_LETTER` is a letter's usual width at the font size `_SIZE`.
_WIDTH, _MARGIN, _ROW, _LETTER, _SIZE = 900, 150, 27, 7.1, 12
_LONGEST_NAME = 26
_MOST_TILES = 36
_FILLS = {"all": "#ffffff", "top": "#ffffff", "owner": "#e3edf8", "nobody": "#e2e2e2"}
_LEGEND = (
    "White cards are seen by all, blue ones by their owner, and grey ones by nobody. A pile’s top is last."
)


def picture_of(view: View) -> Iterator[Shape]:
    yield from view.picture
    top = 0
    for area in view.areas:
        counters, grids = counter_lines(area)
        is_next = view.decision is not None and area.owner == view.decision.seat
        yield rectangle(0, top + 2, _WIDTH, _ROW - 4, "#fbe9c6" if is_next else "#f1f1ee", "none")
        title = area_title(area) + (", to decide" if is_next else "")
        yield Label(6, top + _ROW / 2, title, _SIZE + 1, anchor="start")
        yield Label(max(_MARGIN, 20 + _LETTER * len(title)), top + _ROW / 2, counters, _SIZE, anchor="start")
        top += _ROW
        for line in grids:
            yield from _grid_line(line, top)
            top += _ROW
        for zone in (own for own in area.zones if own.cards):
            names = tuple(map(value_text, zone.cards))
            shapes, top = _zone_picture(zone.name.label, names, zone.is_ordered, _FILLS[zone.seen_by], top)
            yield from shapes
    if any(zone.cards for area in view.areas for zone in area.zones):
        yield Label(6, top + _ROW / 2, _LEGEND, _SIZE - 1, "#666666", "start")


# Most of a replay's picture stays from one step to the next.
@lru_cache(maxsize=256)
def _grid_line(line: str, top: int) -> list[Shape]:
    """Letters differ in width, so each word is put where it would be in a terminal."""
    # In a row of a grid that holds players, "seat 2" counts as one word.
    holds_players = line.startswith(" ") and "seat" in line
    words = re.finditer(r"\S+(?: \d+(?= |$))?" if holds_players else r"\S+", line)
    return [Label(14 + 8 * word.start(), top + _ROW / 2, word[0], _SIZE, anchor="start") for word in words]


@lru_cache(maxsize=256)
def _zone_picture(
    label: str, names: tuple[str, ...], is_ordered: bool, fill: str, top: int
) -> tuple[list[Shape], int]:
    """Its shapes, and the top of the row below them."""
    left, title = float(_MARGIN), f"{_short(label)} ({len(names)})"
    shapes: list[Shape] = [Label(14, top + _ROW / 2, title, _SIZE, "#444444", "start")]
    runs = counted_names(names, is_ordered)
    tiles = [with_count(_short(name), count) for name, count in runs]
    if len(tiles) > _MOST_TILES:
        tiles = [f"{sum(count for _, count in runs[:-_MOST_TILES])} more", *tiles[-_MOST_TILES:]]
    for tile in tiles:
        width = 12 + _LETTER * len(tile)
        if left + width > _WIDTH:
            top, left = top + _ROW, _MARGIN
        shapes.append(rectangle(left, top + 3, width, _ROW - 6, fill, "#777777"))
        shapes.append(Label(left + width / 2, top + _ROW / 2, tile, _SIZE))
        left += width + 4
    return shapes, top + _ROW


def _short(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"
