"""Numbers as people write them, where a point or a comma may mark decimals or thousands."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from sim.inputs.cells import StoredNumber
from sim.inputs.spelling import FULL_WIDTH

CURRENCY = r"(?:R?\$|[€£¥₹₽₩])"

# Editors turn a minus into a dash.
_PLAIN_FORMS = FULL_WIDTH | dict.fromkeys(map(ord, "−–"), ord("-"))
_LONGEST_NUMBER = 100
_NUMBER = re.compile(
    rf"'?(?P<sign>[+-]?) ?(?P<currency>{CURRENCY})? ?(?P<digits>[+-]?[\d.,][\d.,_'’ ]*?(?:[eE][+-]?\d\d?)?)"
    rf" ?(?P<suffix>{CURRENCY}|[%+])?",
    re.ASCII,
)
# By decimal mark, what may group thousands, and the digits that it allows.
_DIGITS = {
    mark: (
        re.compile(f"[{group} _'’]"),
        re.compile(
            rf"[+-]?((\d+|[1-9]\d{{0,2}}([{group} _'’]\d{{3}})+)([{mark}]\d*)?|[{mark}]\d+)([eE][+-]?\d+)?"
        ),
    )
    for mark, group in ((".", ","), (",", "."))
}


@lru_cache(maxsize=2**16, typed=True)
def readings_of(cell: str) -> Mapping[str, float]:
    """By each decimal mark with which it can be read, the number in a cell such as "2,5", "$3" or "3+"."""
    if isinstance(cell, StoredNumber) or (cell.isascii() and cell.isdigit() and len(cell) < _LONGEST_NUMBER):
        return dict.fromkeys(".,", float(cell))
    if not (parts := _parts_of(cell)):
        return {}
    digits, divisor = parts["sign"] + parts["digits"], 100 if parts["suffix"] == "%" else 1
    return {
        mark: float(grouping.sub("", digits).replace(mark, ".")) / divisor
        for mark, (grouping, allowed) in _DIGITS.items()
        if allowed.fullmatch(digits)
    }


def _parts_of(cell: str) -> re.Match[str] | None:
    return _NUMBER.fullmatch(cell.translate(_PLAIN_FORMS)) if len(cell) < _LONGEST_NUMBER else None


def count_in(cell: str) -> int | None:
    """A whole number from 0 up that stands bare, as a number of things does. "$3" and "3+" are none."""
    parts, numbers = _parts_of(cell), readings_of(cell).values()
    if not (parts and numbers) or parts["currency"] or parts["suffix"]:
        return None
    return min((int(number) for number in numbers if number >= 0 and number.is_integer()), default=None)


def currency_of(cell: str) -> str:
    return "".join(re.findall(CURRENCY, cell))


def decimal_marks(cells: Iterable[str], separator: str) -> str:
    """The decimal marks that a file may be using.

    A number with one reading, such as 0,5, shows how to read those with two, such as 1,250.
    """
    typed = {cell for cell in cells if ("." in cell or "," in cell) and not isinstance(cell, StoredNumber)}
    shown = {mark for reading in map(readings_of, typed) if len(reading) == 1 for mark in reading}
    if len(shown) == 1:
        return shown.pop()
    is_plain_csv = separator == "," and not any("," in cell and readings_of(cell) for cell in typed)
    return "." if is_plain_csv else ".,"


def possible_numbers(cell: str, marks: str) -> list[float]:
    """What a cell could mean, from the lowest. Where its readings differ, only the file's `marks` count."""
    readings = readings_of(cell)
    numbers = set(readings.values())
    return sorted({readings[mark] for mark in marks} if len(numbers) > 1 else numbers)


def ambiguity(cell: str, numbers: Sequence[float]) -> str:
    """The refusal of a cell such as 1,250, in words that follow its column's name."""
    return (
        f"is {cell!r}, which could mean {numbers[0]:g} or {numbers[1]:g}. Write it without a thousands "
        "separator, or with more or fewer than three decimals."
    )


def read_as_sentence(title: str, cell: str, number: float) -> str:
    """The warning for a cell that may mean more than its number, such as "3+"."""
    return f"In {title!r:.80}, {cell!r} was read as {number:g}."
