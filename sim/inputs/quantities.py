"""Finds the column that says how many copies of a card there are, under any of its usual names."""

import re
from collections.abc import Mapping, Sequence
from difflib import get_close_matches

from sim.inputs.numerals import readings_of
from sim.inputs.spelling import fold


def _folded(names: str) -> frozenset[str]:
    return frozenset(map(fold, names.split(",")))


# In English, Portuguese, Spanish, French, German, Italian, Dutch, the Nordic languages, Polish, Czech,
# Turkish, Russian, Chinese, Japanese and Korean.
_CLEAR = _folded(
    "count, counts, cnt, copies, qty, qnty, quant, quantity, quantities, how many, multiplicity, duplicates,"
    "occurrences, instances,"
    "quantidade, qtd, qtde, qtdade, qde, cópias, exemplares, unidades, cantidad, ejemplares,"
    "quantité, qté, exemplaires, anzahl, anz, menge, stück, stückzahl, stk, kopien, exemplare,"
    "quantità, qtà, q.tà, copie, aantal, antal, antall, määrä, kpl, ilość, počet, adet,"
    "количество, кол-во, 数量, 张数, 枚数, 수량"
)
# These may as well number the rows.
_NUMBERING = _folded("number, num, no, nr, n, #, nº, n°, copy, cards, número, cartas, cartes, karten")
# These may as well hold a card's name or value, so their cells must confirm them.
_DOUBTFUL = _NUMBERING | _folded(
    "x, ×, q, amount, amt, pcs, pieces, units, times, repeat, repeats, frequency, freq, multiplier, total,"
    "cópia, cant, nombre, nb, liczba"
)
_COUNTING = "|".join(map(re.escape, sorted(_CLEAR | _DOUBTFUL)))
_COUNTED = "cards?|tiles|tokens|pieces|deck|box|cartas|cartes|carte|karten|kort|baralho|mazo|mazzo|paquet|jeu"
_LINK = "(of|in|per|the|de|no|en|el|du|dans|le|di|nel|der|im|por)_"
# Such as "# in deck", "number of copies", "card count" and "nº de cartas".
_PHRASE = re.compile(
    rf"({_COUNTING})_({_LINK})*({_COUNTED}|copies|copias|exemplaires)(_({_LINK})+({_COUNTED}))?"
    rf"|({_COUNTED}|print)_(count|copies|qty|quantity|amount|anzahl)|(in|per)_deck|kartenanzahl"
)
# A column with this many numbers, none of them twice, identifies cards and does not count them.
_MANY_ROWS = 5


def copies_column(known: Mapping[str, str]) -> str | None:
    """Which of a game's columns is its number of copies. `known` maps folded headers to those columns."""
    columns = {column for name, column in known.items() if _is_clear(name)}
    return columns.pop() if len(columns) == 1 else None


def may_name_copies(title: str) -> bool:
    name = _name_in(title)
    return _is_clear(name) or name in _DOUBTFUL


def surely_names_copies(title: str) -> bool:
    return _is_clear(_name_in(title))


def holds_copies(title: str, cells: Sequence[str], header: Sequence[str]) -> bool:
    """Whether the cells below a title that may name copies confirm it."""
    name = _name_in(title)
    is_coordinate = name == "x" and "y" in map(fold, header)
    readings = [readings_of(cell) for cell in cells if cell]
    if is_coordinate or not readings or not all(readings):
        return False
    numbers = sorted(min(reading.values()) for reading in readings)
    are_counts = all(number >= 0 and number.is_integer() for number in numbers)
    return are_counts and not (name in _NUMBERING and _identifies_rows(numbers))


def resembles_copies(title: str) -> bool:
    """Whether a title misspells a name for copies, or adds words to one, as in "Qty (base set)"."""
    name = _name_in(title)
    return name.split("_")[0] in _CLEAR or bool(get_close_matches(name, _CLEAR, 1, 0.86))


def taken_for_copies(title: str, column: str) -> str:
    """The warning for a title that only may name copies. `column` is what the game calls them."""
    return (
        f"{title!r:.80} was taken for the number of copies. If it is, call it {column!r}; "
        "if not, give it another name."
    )


def _name_in(title: str) -> str:
    """Exported tables run words together, as in "CardCount"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", title)
    return fold(spaced.lstrip("?*!").rstrip("?*!# ") or title)


def _is_clear(name: str) -> bool:
    return name in _CLEAR or bool(_PHRASE.fullmatch(name))


def _identifies_rows(numbers: Sequence[float]) -> bool:
    if len(numbers) < 2 or len(set(numbers)) < len(numbers):
        return False
    return len(numbers) >= _MANY_ROWS or numbers[-1] - numbers[0] == len(numbers) - 1
