"""Finds the column that says how many copies of a card there are, under any of its usual names."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from itertools import pairwise

from sim.inputs.numerals import count_in
from sim.inputs.spelling import fold
from sim.inputs.tables import Table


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
# Copies seldom take this many different values, with none left out and none much commoner than the others.
_MANY_NUMBERS = 8
# The columns that are tried as the set within which cards are numbered.
_MOST_COLUMNS = 50


def copies_column(known: Mapping[str, str]) -> str | None:
    """Which of a game's columns is its number of copies. `known` maps folded headers to those columns."""
    columns = {column for name, column in known.items() if _is_clear(name)}
    return columns.pop() if len(columns) == 1 else None


def may_name_copies(title: str) -> bool:
    name = words_of(title)
    return _is_clear(name) or name in _DOUBTFUL


def surely_names_copies(title: str) -> bool:
    return _is_clear(words_of(title))


def why_not_copies(table: Table, place: int) -> str | None:
    """None if the cells confirm a title that may name copies. Otherwise the reason, if it needs saying."""
    name, lines = words_of(table.header.cells[place]), [line for line in table.lines if line.cell(place)]
    counts = [count_in(line.cells[place]) for line in lines]
    numbers = [count for count in counts if count is not None]
    is_coordinate = name == "x" and "y" in map(fold, table.header.cells)
    if is_coordinate or not numbers or len(numbers) < len(counts):
        return ""
    others = [
        [line.cell(other) for line in lines]
        for other in table.header.filled[:_MOST_COLUMNS]
        if other != place
    ]
    is_padded = any(re.fullmatch(r"0\d+", line.cells[place]) for line in lines)
    if name in _NUMBERING and (is_padded or _number_the_cards(numbers, others)):
        return "numbers the cards"
    if name == "total" and _adds_up_columns(numbers, others):
        return "adds up other columns"
    return None


def resembles_copies(title: str) -> bool:
    """Whether a title misspells a name for copies, or adds words to one, as in "Qty (base set)"."""
    name = words_of(title)
    return name.split("_")[0] in _CLEAR or bool(get_close_matches(name, _CLEAR, 1, 0.86))


def words_of(title: str) -> str:
    """A title, folded. Exported tables run words together, as in "CardCount"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", title)
    return fold(spaced.lstrip("?*!").rstrip("?*!# ") or title)


def _is_clear(name: str) -> bool:
    return name in _CLEAR or bool(_PHRASE.fullmatch(name))


def _number_the_cards(numbers: Sequence[int], others: Sequence[Sequence[str]]) -> bool:
    """Numbers may run through the whole list, or start again for each set, in any order of the rows."""
    return (
        _are_serial(numbers)
        or _count_up_in_runs(numbers)
        or _are_spread_evenly(numbers)
        or any(_are_serial_in_each(numbers, sets) for sets in others)
    )


def _are_serial(numbers: Sequence[int]) -> bool:
    if len(numbers) < 2 or len(set(numbers)) < len(numbers):
        return False
    return len(numbers) >= _MANY_ROWS or max(numbers) - min(numbers) == len(numbers) - 1


def _count_up_in_runs(numbers: Sequence[int]) -> bool:
    """As in 1, 2, 3, 1, 2, or with cards left out or doubled, as in 1, 2, 5, 6, 8, 1, 3, 4, 7, 9."""
    steps = [after - before for before, after in pairwise(numbers)]
    counts_by_one = 3 * steps.count(1) >= max(2 * len(steps), 9) and (1, 1) in pairwise(steps)
    mostly_rises = 5 * sum(step > 0 for step in steps) >= 4 * len(steps) and len(set(numbers)) >= _MANY_ROWS
    starts_again = all(after in (1, before + 1) and after != before for before, after in pairwise(numbers))
    return counts_by_one or mostly_rises or (starts_again and numbers[0] == 1 and steps.count(1) > 1)


def _are_spread_evenly(numbers: Sequence[int]) -> bool:
    """As when the sets are mixed up, by sorting the list."""
    uses = Counter(numbers)
    if len(uses) >= _MANY_NUMBERS:
        return 4 * max(uses.values()) <= len(numbers) and max(uses) - min(uses) < 1.5 * len(uses)
    return len(uses) > 3 and len(set(uses.values())) == 1 and _are_serial(list(uses))


def _are_serial_in_each(numbers: Sequence[int], sets: Sequence[str]) -> bool:
    by_set: dict[str, list[int]] = {}
    for number, name in zip(numbers, sets, strict=True):
        by_set.setdefault(name, []).append(number)
    serial = [own for own in by_set.values() if _are_serial(own) and (min(own) <= 1 or len(own) > 2)]
    is_unique = all(len(set(own)) == len(own) for own in by_set.values())
    return is_unique and len(serial) > 1 and 5 * sum(map(len, serial)) >= 4 * len(numbers)


def _adds_up_columns(numbers: Sequence[int], others: Sequence[Sequence[str]]) -> bool:
    """Whether in every row it is the sum of some neighbouring columns, such as a card's costs."""
    columns = [[count_in(cell) or 0 for cell in cells] for cells in others]
    columns = [column for column in columns if any(column)]
    for first in range(len(columns)):
        rest = list(numbers)
        for count, column in enumerate(columns[first:], 1):
            rest = [left - part for left, part in zip(rest, column, strict=True)]
            if count > 1 and not any(rest):
                return True
    return False
