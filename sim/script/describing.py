"""A scene in words."""

from collections.abc import Iterator
from typing import Any

from sim.model.scoring import NO_ROLE
from sim.model.view_text import UNSEEN, tally, value_text
from sim.script.inventory import Item
from sim.script.scenes import Scene


def in_words(scene: Scene, own_seat: int | None = None) -> str:
    lines = []
    for owner in (None, *range(scene.rules.players)):
        counters, grids = counter_lines(scene, owner)
        own = [
            f"{scene.zone(n).label} ({len(names)}): {_listed(scene, n, names)}"
            for n, names in filled_zones(scene, owner)
        ]
        if owner is None:
            lines += [*filter(None, [counters]), *grids, *own]
        else:
            you = " (you)" if owner == own_seat else ""
            lines.append(f"{seat_title(scene, owner)}{you}: {counters}")
            lines += [f"  {line}" for line in (*grids, *own)]
    return "\n".join(lines)


def card_texts(scene: Scene) -> list[str]:
    """The properties of each kind of card that the viewer knows the place of, or is offered."""
    deck, facts = scene.deck, scene.rules.script
    offered = set() if scene.state.ending else set(scene.options())
    known = {facts.row[card] for card in range(facts.card_count) if scene.knows(card)}
    texts = []
    for row, name in enumerate(deck.names):
        cells = {column: cells[row] for column, cells in deck.columns.items() if column != "name"}
        printed = [f"{column} {value_text(cell)}" for column, cell in cells.items() if cell]
        if printed and (row in known or name in offered):
            texts.append(f"{name}: {', '.join(printed)}")
    return texts


def seat_title(scene: Scene, owner: int) -> str:
    """A team that `team_of` settles may be a secret, and so is told only with the result."""
    seating, parts = scene.context.declared.seating, [f"Seat {owner + 1}"]
    if seating.teams and not seating.team_of:
        parts.append(seating.teams[owner % len(seating.teams)])
    if seating.roles and scene.state.role[owner] != NO_ROLE:
        parts.append(seating.roles[scene.state.role[owner]])
    if scene.position.is_out[owner]:
        parts.append("out")
    return ", ".join(parts)


def filled_zones(scene: Scene, owner: int | None) -> Iterator[tuple[int, list[str]]]:
    """The owner's zones that hold cards, each as its number and its cards' names."""
    for number, zone in scene.zones():
        if zone.owner == owner and (names := scene.names_in(number)):
            yield number, names


def _listed(scene: Scene, number: int, names: list[str]) -> str:
    if set(names) == {UNSEEN}:
        return "unseen"
    return tally(names, scene.zone(number).item.component.is_ordered)


def counter_lines(scene: Scene, owner: int | None) -> tuple[str, list[str]]:
    """The single counters as one line, and the lines of the grids."""
    singles, grids = [], []
    for item, values in scene.counts(owner):
        axes, values = item.own_axes, values or [UNSEEN] * item.places_per_owner
        if item.name in ("is_out", "turns") or (item.name == "extra_turns" and values == [0]):
            continue
        if not axes:
            singles.append(f"{item.name} {value_text(values[0])}")
        elif len(axes) == 1 and isinstance(axes[0], tuple):
            named = ", ".join(
                f"{key} {value_text(value)}" for key, value in zip(axes[0], values, strict=True)
            )
            grids.append(f"{item.name}: {named}")
        else:
            grids += _grid(item, values)
    return ", ".join(singles), grids


def _grid(item: Item, values: list[Any]) -> list[str]:
    cells, length = list(map(value_text, values)), item.sizes[-1]
    width = max(map(len, cells))
    rows = [
        " ".join(cell.rjust(width) for cell in cells[start : start + length])
        for start in range(0, len(cells), length)
    ]
    return [f"{item.name}: {rows[0]}"] if len(rows) == 1 else [f"{item.name}:", *(f"  {row}" for row in rows)]
