"""Numbers as spreadsheets write them, where a point or a comma may mark decimals or thousands."""

import math
import re

from sim.inputs.cells import StoredNumber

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
    readings = {}
    for mark, group in (".,", ",.") if len(text) < 100 else ():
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


def is_sum(total: str, cells: list[str]) -> bool:
    """Whether, with either decimal mark, `total` is the sum of the numbers among `cells`."""
    numbers = [readings_of(cell) for cell in cells]
    return any(
        math.isclose(number, sum(readings.get(mark, 0) for readings in numbers), rel_tol=0.005)
        for mark, number in readings_of(total).items()
    )
