"""The shape of a tile, written as rows of letters such as "XX/X.", and the ways in which it can lie."""

from collections.abc import Iterator

MOST_CELLS = 8
# An orientation is one number: its count of cells, and then for each but the first, how far it is from that.
COUNT_BITS, OFFSET_BITS = 4, 4
OFFSET_BIAS = 1 << OFFSET_BITS - 1
EXAMPLE = '"AB" or "XX/X."'
_GAPS = ".-_"

_Cells = list[tuple[int, int, str]]


def cells_of(shape: str) -> _Cells:
    """In reading order, each with its letter. Empty if the text is no shape."""
    rows = shape.replace("/", " ").split()
    cells = [(x, y, sign) for y, row in enumerate(rows) for x, sign in enumerate(row) if sign not in _GAPS]
    is_small = len(cells) <= MOST_CELLS and all(x + y < OFFSET_BIAS for x, y, _ in cells)
    return cells if is_small and all(sign.isalnum() or sign in "#■" for *_, sign in cells) else []


def orientations(
    shape: str, on_hexes: bool, flips: bool, extent: tuple[int, int] | None, most_cells: int
) -> list[int]:
    """Two that put the same letters in the same places count once."""
    if not 0 < len(cells := cells_of(shape)) <= most_cells:
        raise ValueError(shape)
    distinct: dict[frozenset[tuple[int, int, str]], int] = {}
    for turned in _turned(cells, on_hexes, flips):
        left, top = min(x for x, _, _ in turned), min(y for _, y, _ in turned)
        moved = frozenset((x - left, y - top, sign) for x, y, sign in turned)
        if not extent or all(x < extent[0] and y < extent[1] for x, y, _ in moved):
            distinct.setdefault(moved, _packed(turned))
    return list(distinct.values())


def _turned(cells: _Cells, on_hexes: bool, flips: bool) -> Iterator[_Cells]:
    for own in (cells, [(y, x, sign) for x, y, sign in cells])[: 1 + flips]:
        for _ in range(6 if on_hexes else 4):
            yield own
            own = [(-y, x + y if on_hexes else x, sign) for x, y, sign in own]


def _packed(cells: _Cells) -> int:
    (first_x, first_y, _), *others = cells
    offsets = [own + OFFSET_BIAS for x, y, _ in others for own in (x - first_x, y - first_y)]
    return len(cells) | sum(own << COUNT_BITS + OFFSET_BITS * place for place, own in enumerate(offsets))
