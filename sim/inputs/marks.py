"""What a cell that is no number may hold: a mark for yes or no, a dash, a placeholder, or words."""

import re
from collections.abc import Collection

from sim.inputs.numerals import CURRENCY, readings_of
from sim.inputs.spelling import without_accents

_TICKS = frozenset("✓✔☑✅√")
_CROSSES = frozenset("x×✗✘❌")
_YES = _TICKS | {"x", "×", "yes", "true", "sim", "sí", "oui", "ja", "verdadeiro", "verdadero", "vrai", "wahr"}
_NO = {"no", "false", "não", "nao", "non", "nein", "falso", "faux", "falsch", "☐"}
# A single letter may as well stand for a colour or a suit, so it is a flag only in such company.
_INITIALS = ({"y", "n"}, {"t", "f"})
# These may be ordinary words, so they count only where the game asks for yes or no.
_EXPECTED_YES = {
    *("1", "y", "t", "s", "j", "on", "☒", "si", "vero", "waar", "sant", "sann", "sand", "tosi", "kylla"),
    *("tak", "prawda", "ano", "pravda", "igen", "igaz", "evet", "dogru", "да", "истина", "是", "はい"),
}
_EXPECTED_NO = {
    *("0", "n", "f", "off", "✗", "✘", "❌", "nee", "onwaar", "nej", "nei", "falskt", "falsk", "usann"),
    *("epatosi", "ei", "nie", "fałsz", "ne", "nepravda", "nem", "hamis", "hay\u0131r", "yanl\u0131s"),
    *("нет", "ложь", "否", "いいえ"),
}
# The accounting format shows 0 as a dash beside the currency.
_DASH = re.compile(rf"({CURRENCY} ?)?[-–—−]( ?{CURRENCY})?")
_NO_VALUE = re.compile(
    r"[-–—−?.…_/]+|n[./]?[ad]\.?|tb[acd]|to ?do|none|null|nan|nil|nenhuma?|ningun[oa]|aucune?|keine?", re.I
)


def is_dash(cell: str) -> bool:
    """Among numbers or marks, a dash stands for 0 or no."""
    return bool(_DASH.fullmatch(cell))


def flag_meanings(cells: Collection[str], is_expected: bool = False) -> dict[str, bool]:
    """Whether each cell means yes, for those that mean yes or no in the company of the others."""
    marks = {cell: _mark(cell) for cell in cells if cell and not is_dash(cell)}
    present = set(marks.values())
    yes, no = set(_YES), set(_NO)
    if is_expected or present in _INITIALS:
        yes |= _EXPECTED_YES
        no |= _EXPECTED_NO
        marks = {cell: _expected_mark(cell) for cell in marks}
    if present & _TICKS:
        # Beside a tick, a cross means no, but the letter x could still mean either.
        yes -= _CROSSES
        no |= _CROSSES - {"x", "×"}
    return {cell: mark in yes for cell, mark in marks.items() if mark in yes or mark in no}


def stands_for_no_value(cell: str) -> bool:
    """Such as "?", "n/a" or "TBD"."""
    return bool(_NO_VALUE.fullmatch(cell))


def says_no(cell: str) -> bool:
    """Whether a person would take this text for false, though Python takes any text for true."""
    is_zero = set(readings_of(cell).values()) == {0}
    # A lone letter among texts is more often a direction or a grade.
    is_no = flag_meanings([cell], is_expected=True).get(cell) is False and _mark(cell) not in ("n", "f", "ne")
    return is_zero or is_no or is_dash(cell) or stands_for_no_value(cell)


def is_word(cell: str) -> bool:
    """Whether a cell holds something other than a number or a mark."""
    mark = _mark(cell)
    return bool(cell) and not (mark in _YES or mark in _NO or readings_of(cell) or is_dash(cell))


def _mark(cell: str) -> str:
    return cell.casefold().rstrip("\ufe0e\ufe0f")


def _expected_mark(cell: str) -> str:
    numbers = set(readings_of(cell).values())
    return f"{min(numbers):g}" if numbers in ({0}, {1}) else without_accents(_mark(cell))
