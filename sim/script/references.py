"""Checks the columns whose cells name something else: a row, a place or a shape.

The script shows which those are, by using them so. A cell that names nothing becomes a placeholder.
"""

from collections.abc import Sequence
from difflib import get_close_matches

from sim.inputs.card_columns import placeholder
from sim.inputs.card_sheets import Sheets
from sim.inputs.spelling import matching
from sim.script import shapes
from sim.script.compiler.ir.context import Context, Reference
from sim.script.geometry import end_columns, geometry_of


def checked(column: str, cells: Sequence[str], sheet: str, cards: Sheets, context: Context) -> list[str]:
    """One sheet's cells, spelt like what they name. Empty if that sheet's column holds something else."""
    targets = sorted(context.analysis.references.get(column, ()))
    if not targets:
        return []
    names = names_for(column, cards, context)
    takes_shapes, known = any(own.sort == "shape" for own in targets), set(names)

    def spelt(cell: str) -> str | None:
        if cell in known or (takes_shapes and shapes.cells_of(cell)):
            return cell
        return alike[0] if len(alike := matching(cell, names)) == 1 else None

    spellings = {cell: spelt(cell) for cell in cells if cell}
    # A column may hold other things for other rows, so it is checked only if most of it looks like names.
    alike = [bool(spellings[cell] or get_close_matches(cell, names, 1, 0.75)) for cell in cells if cell]
    if not _holds_ends(column, sheet, cards, context) and (not any(alike) or 2 * sum(alike) < len(alike)):
        return []
    return [cell and (spellings[cell] or _misspelt(cell, names, targets[0])) for cell in cells]


def names_for(column: str, cards: Sheets, context: Context) -> list[str]:
    """All that a cell of the column could name."""
    targets = sorted(context.analysis.references.get(column, ()))
    return list(dict.fromkeys(name for own in targets for name in _names(own, cards, context)))


def _names(target: Reference, cards: Sheets, context: Context) -> Sequence[str]:
    if target.sort == "place":
        item = context.declared.inventory.items[target.name]
        is_a_map = item.component.links is not None
        return (geometry_of(item.name, item.component, {}, cards) if is_a_map else item.geometry).names
    if target.sort == "row":
        return cards.lists[target.name].names if target.name else cards.names
    return ()


def _holds_ends(column: str, sheet: str, cards: Sheets, context: Context) -> bool:
    return any(
        item.component.links == sheet and column in end_columns(item.name, item.component, cards.lists[sheet])
        for item in context.declared.inventory.boards
    )


def _misspelt(cell: str, names: Sequence[str], target: Reference) -> str:
    if target.sort == "shape":
        return placeholder(
            cell, f"which is no shape of up to {shapes.MOST_CELLS} cells, such as {shapes.EXAMPLE}", "X"
        )
    nearest = get_close_matches(cell, names, 1, 0.5)
    problem = f"which is no {target.sort} of {target.name or 'the card list'}"
    return placeholder(
        cell, problem + "".join(f" (did you mean {own!r}?)" for own in nearest), (nearest or names)[0]
    )
