"""A view's position as text. It is here and not in `report`, since `print` in a script shows it too."""

import math
from collections import Counter
from collections.abc import Iterable
from itertools import groupby

from sim.model.views import Area, Card, CounterView, Seat, Value, View, ZoneName, ZoneView

UNSEEN = "?"
A_CARD = "a card"


def position_text(view: View, own_seat: int | None = None) -> str:
    lines = [view.words] if view.words else []
    for area in view.areas:
        counters, grids = counter_lines(area)
        zones = [
            f"{zone.name.label} ({len(zone.cards)}): {_listed(zone)}" for zone in area.zones if zone.cards
        ]
        if area.owner is None:
            lines += [*filter(None, [counters]), *grids, *zones]
        else:
            you = " (you)" if area.owner == own_seat else ""
            lines.append(f"{area_title(area)}{you}: {counters}")
            lines += [f"  {line}" for line in (*grids, *zones)]
    return "\n".join(lines)


def area_title(area: Area) -> str:
    if area.owner is None:
        return "Shared"
    return ", ".join(filter(None, [f"Seat {area.owner + 1}", area.team, area.role, "out" * area.is_out]))


def value_text(value: Value) -> str:
    # A replay asks for hundreds of plain cards in each of its steps.
    if type(value) is Card and value.name is not None and not value.counters:
        return value.name
    match value:
        case Card(name, counters):
            name = UNSEEN if name is None else name
            marks = ", ".join(f"{counter} {value_text(count)}" for counter, count in counters)
            return f"{name} ({marks})" if marks else name
        case Seat(seat):
            return f"seat {seat + 1}"
        case ZoneName(label, owner):
            return label if owner is None else f"seat {owner + 1}’s {label}"
        case None | "":
            return "–"
        case bool():
            return "yes" if value else "no"
        case float():
            return f"{value:g}"
        case tuple():
            return f"({', '.join(map(value_text, value))})"
    return str(value)


def option_text(value: Value) -> str:
    if value is None:
        return "nothing"
    return A_CARD if value == Card(None) else value_text(value)


def counted_names(names: Iterable[str], is_ordered: bool) -> list[tuple[str, int]]:
    """In an ordered zone, only neighbours are counted together."""
    if is_ordered:
        return [(name, len(list(run))) for name, run in groupby(names)]
    return list(Counter(names).items())


def with_count(name: str, count: int) -> str:
    return f"{name} ×{count}" if count > 1 else name


def tally(names: Iterable[str], is_ordered: bool = False) -> str:
    """Such as "Copper ×3, Estate"."""
    return ", ".join(with_count(name, count) for name, count in counted_names(names, is_ordered))


def counter_lines(area: Area) -> tuple[str, list[str]]:
    """The single counters as one line, and the lines of the grids."""
    singles, grids = [], []
    for counter in area.counters:
        cells = _cells(counter)
        match counter.axes:
            case ():
                singles.append(f"{counter.name} {cells[0]}")
            case (tuple(keys),):
                named = ", ".join(f"{key} {cell}" for key, cell in zip(keys, cells, strict=True))
                grids.append(f"{counter.name}: {named}")
            case _:
                grids += _grid(counter.name, cells, _size(counter.axes[-1]))
    return ", ".join(singles), grids


def _listed(zone: ZoneView) -> str:
    names = list(map(value_text, zone.cards))
    return "unseen" if set(names) == {UNSEEN} else tally(names, zone.is_ordered)


def _cells(counter: CounterView) -> list[str]:
    if counter.values is None:
        return [UNSEEN] * math.prod(map(_size, counter.axes))
    return list(map(value_text, counter.values))


def _size(axis: int | tuple[str, ...]) -> int:
    return axis if isinstance(axis, int) else len(axis)


def _grid(name: str, cells: list[str], row_length: int) -> list[str]:
    width = max(map(len, cells))
    rows = [
        " ".join(cell.rjust(width) for cell in cells[start : start + row_length])
        for start in range(0, len(cells), row_length)
    ]
    return [f"{name}: {rows[0]}"] if len(rows) == 1 else [f"{name}:", *(f"  {row}" for row in rows)]
