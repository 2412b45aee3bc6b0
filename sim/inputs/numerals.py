"""Numbers as spreadsheets write them, where a point or a comma may mark decimals or thousands."""

import math
import re
from collections.abc import Mapping, Sequence

from sim.inputs.cells import StoredNumber

# East Asian keyboards type wide forms of the ASCII characters.
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}


def readings_of(text: str) -> dict[str, float]:
    """The number that a cell holds under each decimal mark, point or comma, with which it can be read."""
    if isinstance(text, StoredNumber):
        return dict.fromkeys(".,", float(text))
    text = text.translate(_FULL_WIDTH).lower().replace("−", "-").removeprefix("'")
    if text in ("inf", "+inf", "infinity", "∞"):
        return {".": math.inf, ",": math.inf}
    divisor = 100 if text.endswith("%") else 1
    text = text.removesuffix("%").strip()
    if len(text) >= 100:
        return {}
    readings = {}
    for mark, group in ((".", ","), (",", ".")):
        whole = rf"(\d+|[1-9]\d{{0,2}}([{group} _'’]\d{{3}})+)"
        if re.fullmatch(rf"[+-]?({whole}([{mark}]\d*)?|[{mark}]\d+)(e[+-]?\d{{1,2}})?", text, re.ASCII):
            readings[mark] = float(re.sub(f"[{group} _'’]", "", text).replace(mark, ".")) / divisor
    return readings


def decimal_marks(cells: list[str], separator: str) -> str:
    """The decimal marks that a file may be using.

    A number with one reading, such as 0,5, shows how to read those with two, such as 1,250.
    """
    typed = {cell for cell in cells if not isinstance(cell, StoredNumber)}
    readings = (readings_of(cell) for cell in typed if "." in cell or "," in cell)
    shown = {mark for reading in readings if len(reading) == 1 for mark in reading}
    if len(shown) == 1:
        return shown.pop()
    is_plain_csv = separator == "," and not any("," in cell and readings_of(cell) for cell in cells)
    return "." if is_plain_csv else ".,"


def possible_numbers(readings: Mapping[str, float], marks: str) -> list[float]:
    """What a cell could mean, from the lowest. Where its readings differ, only the file's `marks` count."""
    numbers = set(readings.values())
    return sorted({readings[mark] for mark in marks} if len(numbers) > 1 else numbers)


def ambiguity(cell: str, numbers: Sequence[float]) -> str:
    """The refusal of a cell such as 1,250, in words that follow its column's name."""
    return (
        f"is {cell!r}, which could mean {numbers[0]:g} or {numbers[1]:g}. Write it without a thousands "
        "separator, or with more or fewer than three decimals."
    )


def is_sum(total: str, cells: list[str]) -> bool:
    """Whether, with either decimal mark, `total` is the sum of the numbers among `cells`."""
    numbers = [readings_of(cell) for cell in cells]
    return any(
        math.isclose(number, sum(readings.get(mark, 0) for readings in numbers), rel_tol=0.005)
        for mark, number in readings_of(total).items()
    )
