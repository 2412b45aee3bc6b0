"""What is printed on a script's cards."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sim.inputs.card_sheets import SHEET
from sim.inputs.looks import colour_named, thumbnail
from sim.model.views import Face
from sim.script.compiler.ir.context import Context
from sim.script.decks import Deck

# The titles of such columns, as a script spells them, the likeliest first.
_TEXTS = ("text", "rules_text", "rules", "card_text", "description", "ability", "effect")
_COLOURS = ("colour", "color", "cor", "farbe", "couleur")
_IMAGES = ("image", "picture", "art", "img", "illustration")

# Those that say where a place lies, each pair with the way in which its second runs down a page.
POSITIONS = (("x", "y", 1), ("longitude", "latitude", -1), ("lon", "lat", -1))
FOR_PICTURES = frozenset([*_COLOURS, *_IMAGES])


def faces_of(deck: Deck, context: Context, colours: Mapping[str, str]) -> list[Face]:
    """By row. `colours` are those that texts have on the boards."""
    if deck.cards is None:
        return []
    analysis, columns = context.analysis, deck.columns
    # A column that the rules read is a code for them, and no text for people.
    text = next((own for own in _TEXTS if own in columns and own not in analysis.columns), None)
    image = next((own for own in _IMAGES if own in columns), None)
    on_face = (
        analysis.columns - analysis.deck_columns - {own.casefold() for own in context.declared.sides.roles}
    )
    printed = [own for own in columns if own not in ("name", image, *[SHEET] * deck.cards.are_named)]
    faces = []
    for row, label in enumerate(deck.labels):
        cells = tuple((column, _cell(columns[column][row])) for column in printed if columns[column][row])
        origin = deck.cards.files[deck.cards.sheet_of[row]].origin
        has_image = image and origin and columns[image][row]
        faces.append(
            Face(
                label,
                cells,
                shown=tuple(own for own, cell in cells if own in on_face and not _is_part_of(label, cell)),
                text=str(columns[text][row] or "") if text else "",
                colour=colour_of_row(deck, row),
                image=thumbnail(Path(origin).parent, str(columns[image][row])) if image and has_image else "",
                keys=tuple(
                    (cell, colours[cell]) for _, cell in cells if isinstance(cell, str) and cell in colours
                ),
            )
        )
    return faces


def colour_cell(deck: Deck, row: int) -> str:
    cells = (deck.columns[own][row] for own in _COLOURS if own in deck.columns)
    return next((cell for cell in cells if cell and isinstance(cell, str)), "")


def colour_of_row(deck: Deck, row: int) -> str:
    return colour_named(cell) if (cell := colour_cell(deck, row)) else ""


def _is_part_of(name: str, cell: Any) -> bool:
    """The suit of the "7 of hearts" needs no line of its own."""
    return f" {cell} ".casefold() in f" {name} ".casefold()


def _cell(cell: Any) -> bool | int | float | str:
    """A placeholder that has been given no value is shown as it was written."""
    return cell if type(cell) in (bool, int, float) else str(cell)
