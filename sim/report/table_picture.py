"""A view as a picture."""

import itertools
import re
from collections.abc import Iterator

from sim.model.picture import Label, Shape, rectangle
from sim.model.view_text import area_title, counted_names, counter_lines, value_text, with_count
from sim.model.views import View, ZoneView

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
    rows = itertools.count()
    for area in view.areas:
        counters, grids = counter_lines(area)
        top = _ROW * next(rows)
        is_next = view.decision is not None and area.owner == view.decision.seat
        yield rectangle(0, top + 2, _WIDTH, _ROW - 4, "#fbe9c6" if is_next else "#f1f1ee", "none")
        title = area_title(area) + (", to decide" if is_next else "")
        yield Label(6, top + _ROW / 2, title, _SIZE + 1, anchor="start")
        yield Label(max(_MARGIN, 20 + _LETTER * len(title)), top + _ROW / 2, counters, _SIZE, anchor="start")
        for line in grids:
            yield from _grid_line(line, _ROW * next(rows))
        for zone in area.zones:
            if zone.cards:
                yield from _zone_picture(zone, rows)
    if any(zone.cards for area in view.areas for zone in area.zones):
        yield Label(6, _ROW * next(rows) + _ROW / 2, _LEGEND, _SIZE - 1, "#666666", "start")


def _grid_line(line: str, top: float) -> Iterator[Shape]:
    """Letters differ in width, so each word is put where it would be in a terminal."""
    # In a row of a grid that holds players, "seat 2" counts as one word.
    holds_players = line.startswith(" ") and "seat" in line
    for word in re.finditer(r"\S+(?: \d+(?= |$))?" if holds_players else r"\S+", line):
        yield Label(14 + 8 * word.start(), top + _ROW / 2, word[0], _SIZE, anchor="start")


def _zone_picture(zone: ZoneView, rows: Iterator[int]) -> Iterator[Shape]:
    top, left = _ROW * next(rows), float(_MARGIN)
    yield Label(
        14, top + _ROW / 2, f"{_short(zone.name.label)} ({len(zone.cards)})", _SIZE, "#444444", "start"
    )
    runs = counted_names(map(value_text, zone.cards), zone.is_ordered)
    tiles = [with_count(_short(name), count) for name, count in runs]
    if len(tiles) > _MOST_TILES:
        tiles = [f"{sum(count for _, count in runs[:-_MOST_TILES])} more", *tiles[-_MOST_TILES:]]
    for tile in tiles:
        width = 12 + _LETTER * len(tile)
        if left + width > _WIDTH:
            top, left = _ROW * next(rows), _MARGIN
        yield rectangle(left, top + 3, width, _ROW - 6, _FILLS[zone.seen_by], "#777777")
        yield Label(left + width / 2, top + _ROW / 2, tile, _SIZE)
        left += width + 4


def _short(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"
