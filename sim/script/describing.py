"""A scene in words and as a picture."""

import itertools
import re
from collections.abc import Iterator
from typing import Any

from sim.model.picture import Label, Shape, rectangle
from sim.model.scoring import NO_ROLE
from sim.script.inventory import Item
from sim.script.scenes import UNSEEN, Scene, counted_names, tally, with_count

# In the picture's own units.
_WIDTH, _MARGIN, _ROW, _LETTER, _SIZE = 900, 150, 27, 7.1, 12
_LONGEST_NAME = 26
_MOST_TILES = 36
_FILLS = {"all": "#ffffff", "top": "#ffffff", "owner": "#e3edf8", "nobody": "#e2e2e2"}
_LEGEND = (
    "White cards are seen by all, blue ones by their owner, and grey ones by nobody. A pile’s top is last."
)


def in_words(scene: Scene, own_seat: int | None = None) -> str:
    lines = []
    for owner in (None, *range(scene.rules.players)):
        counters, grids = _counters(scene, owner)
        own = [
            f"{scene.zone(n).label} ({len(names)}): {_listed(scene, n, names)}"
            for n, names in _zones(scene, owner)
        ]
        if owner is None:
            lines += [*filter(None, [counters]), *grids, *own]
        else:
            lines += [
                f"{_title(scene, owner)}{' (you)' * (owner == own_seat)}: {counters}",
                *(f"  {line}" for line in (*grids, *own)),
            ]
    return "\n".join(lines)


def card_texts(scene: Scene) -> list[str]:
    """The properties of each kind of card that the viewer knows the place of, or is offered."""
    deck, facts = scene.deck, scene.rules.script
    offered = set() if scene.state.ending else set(scene.options())
    known = {facts.row[card] for card in range(facts.card_count) if scene.knows(card)}
    texts = []
    for row, name in enumerate(deck.names):
        cells = {column: cells[row] for column, cells in deck.columns.items() if column != "name"}
        printed = [f"{column} {counted(cell)}" for column, cell in cells.items() if cell]
        if printed and (row in known or name in offered):
            texts.append(f"{name}: {', '.join(printed)}")
    return texts


def _title(scene: Scene, owner: int) -> str:
    """A team that `team_of` settles may be a secret, and so is told only with the result."""
    seating, parts = scene.context.declared.seating, [f"Seat {owner + 1}"]
    if seating.teams and not seating.team_of:
        parts.append(seating.teams[owner % len(seating.teams)])
    if seating.roles and scene.state.role[owner] != NO_ROLE:
        parts.append(seating.roles[scene.state.role[owner]])
    return ", ".join(parts + ["out"] * scene.position.is_out[owner])


def _zones(scene: Scene, owner: int | None) -> Iterator[tuple[int, list[str]]]:
    """Those that hold cards."""
    for number, zone in scene.zones():
        if zone.owner == owner and (names := scene.names_in(number)):
            yield number, names


def _listed(scene: Scene, number: int, names: list[str]) -> str:
    if set(names) == {UNSEEN}:
        return "unseen"
    return tally(names, scene.zone(number).item.component.is_ordered)


def _counters(scene: Scene, owner: int | None) -> tuple[str, list[str]]:
    """The single counters as one line, and the lines of the grids."""
    singles, grids = [], []
    for item, values in scene.counts(owner):
        axes = item.own_axes
        if item.name in ("is_out", "turns") or (item.name == "extra_turns" and values == [0]):
            continue
        if not axes:
            singles.append(f"{item.name} {counted(values[0])}")
        elif len(axes) == 1 and isinstance(axes[0], tuple):
            named = ", ".join(f"{key} {counted(value)}" for key, value in zip(axes[0], values, strict=True))
            grids.append(f"{item.name}: {named}")
        else:
            grids += _grid(item, values)
    return ", ".join(singles), grids


def _grid(item: Item, values: list[Any]) -> list[str]:
    cells, length = list(map(counted, values)), item.sizes[-1]
    width = max(map(len, cells))
    rows = [
        " ".join(cell.rjust(width) for cell in cells[start : start + length])
        for start in range(0, len(cells), length)
    ]
    return [f"{item.name}: {rows[0]}"] if len(rows) == 1 else [f"{item.name}:", *(f"  {row}" for row in rows)]


def counted(value: Any) -> str:
    """A counter's value."""
    if value is None or value == "" or isinstance(value, bool):
        return "yes" if value else "no" if value is False else "–"
    return f"{value:g}" if isinstance(value, float) else str(value)


def as_picture(scene: Scene) -> Iterator[Shape]:
    rows = itertools.count()
    for owner in (None, *range(scene.rules.players)):
        counters, grids = _counters(scene, owner)
        top = _ROW * next(rows)
        is_next = owner == scene.state.seat and not scene.state.ending
        yield rectangle(0, top + 2, _WIDTH, _ROW - 4, "#fbe9c6" if is_next else "#f1f1ee", "none")
        title = "Shared" if owner is None else _title(scene, owner) + ", to decide" * is_next
        yield Label(6, top + _ROW / 2, title, _SIZE + 1, anchor="start")
        yield Label(max(_MARGIN, 20 + _LETTER * len(title)), top + _ROW / 2, counters, _SIZE, anchor="start")
        for line in grids:
            yield from _grid_line(line, _ROW * next(rows))
        for number, names in _zones(scene, owner):
            yield from _zone_picture(scene, number, names, rows)
    if scene.deck.cards:
        yield Label(6, _ROW * next(rows) + _ROW / 2, _LEGEND, _SIZE - 1, "#666666", "start")


def _grid_line(line: str, top: float) -> Iterator[Shape]:
    """Letters differ in width, so each word is put where it would be in a terminal."""
    for word in re.finditer(
        r"\S+(?: \d+(?= |$))?" if line.startswith(" ") and "seat" in line else r"\S+", line
    ):
        yield Label(14 + 8 * word.start(), top + _ROW / 2, word[0], _SIZE, anchor="start")


def _zone_picture(scene: Scene, number: int, names: list[str], rows: Iterator[int]) -> Iterator[Shape]:
    zone, top, left = scene.zone(number), _ROW * next(rows), float(_MARGIN)
    yield Label(14, top + _ROW / 2, f"{_short(zone.label)} ({len(names)})", _SIZE, "#444444", "start")
    runs = counted_names(names, zone.item.component.is_ordered)
    tiles = [with_count(_short(name), count) for name, count in runs]
    if len(tiles) > _MOST_TILES:
        tiles = [f"{sum(count for _, count in runs[:-_MOST_TILES])} more", *tiles[-_MOST_TILES:]]
    for tile in tiles:
        width = 12 + _LETTER * len(tile)
        if left + width > _WIDTH:
            top, left = _ROW * next(rows), _MARGIN
        yield rectangle(left, top + 3, width, _ROW - 6, _FILLS[zone.item.component.seen_by], "#777777")
        yield Label(left + width / 2, top + _ROW / 2, tile, _SIZE)
        left += width + 4


def _short(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"
