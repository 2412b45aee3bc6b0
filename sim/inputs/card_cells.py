"""What the cells of a card list hold: numbers as designers write them, marks for yes and no, or words."""

import math
import re
from collections.abc import Collection

from sim.inputs.numerals import readings_of

_TICKS = frozenset("✓✔☑✅√")
_CROSSES = frozenset("x×✗✘❌")
_YES = _TICKS | {"x", "×", "yes", "true", "sim", "sí", "oui", "ja", "verdadeiro", "verdadero", "vrai", "wahr"}
_NO = {"no", "false", "não", "nao", "non", "nein", "falso", "faux", "falsch", "☐"}
# A single letter may as well stand for a colour or a suit, so it is a flag only in such company.
_INITIALS = ({"y", "n"}, {"t", "f"})
_DASHES = frozenset("-–—−")
_ADORNED = re.compile(r"([+\-−]?) ?([$€£¥]|R\$)? ?([+\-−]?[\d.,][\d., ]*?) ?([$€£¥]|\+)?")


def is_dash(cell: str) -> bool:
    """Among numbers or marks, a dash stands for nothing."""
    return cell in _DASHES


def number_readings(cell: str) -> dict[str, float]:
    """By decimal mark, the number in a cell such as "2,5", "$3", "3€" or "3+"."""
    readings = readings_of(cell)
    if not readings and len(cell) < 100 and (adorned := _ADORNED.fullmatch(cell)):
        readings = readings_of(adorned[1] + adorned[3])
    return {mark: number for mark, number in readings.items() if math.isfinite(number)}


def bare_number(cell: str) -> str:
    """The cell without a currency's sign."""
    return cell if readings_of(cell) else cell.strip("R$€£¥+ ")


def currency_of(cell: str) -> str:
    return "".join(re.findall("[$€£¥]", cell))


def flag_meanings(cells: Collection[str], is_expected: bool = False) -> dict[str, bool]:
    """Whether each cell means yes, for those that mean yes or no in the company of the others."""
    marks = {cell: _mark(cell) for cell in cells if cell and not is_dash(cell)}
    present = set(marks.values())
    yes, no = set(_YES), set(_NO)
    if present & _TICKS:
        # Beside a tick, a cross means no, but the letter x could still mean either.
        yes -= _CROSSES
        no |= _CROSSES - {"x", "×"}
    if is_expected or present in _INITIALS:
        yes |= {"y", "t", "s", "1"}
        no |= {"n", "f", "0"}
    return {cell: mark in yes for cell, mark in marks.items() if mark in yes or mark in no}


def is_word(cell: str) -> bool:
    """Whether a cell holds something other than a number or a mark."""
    mark = _mark(cell)
    return bool(cell) and not (is_dash(cell) or mark in _YES or mark in _NO or number_readings(cell))


def _mark(cell: str) -> str:
    return cell.casefold().rstrip("\ufe0e\ufe0f")
