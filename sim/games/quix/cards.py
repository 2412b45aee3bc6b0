"""The letter and category cards, from the shipped CSV files or from a user's."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from statistics import fmean

from sim.kit import Row, UserFile, Values, read_table

MAX_LETTERS = 40
MAX_CATEGORIES = 250
MAX_STOCK = 250
MAX_NAME = 60
# How far from their total a file's shares may add up, since people round them.
ROUNDING = 0.05

# The readings of the categories raise each stock to a power, and then restore the mean.
_STOCK_POWERS = {"even": 0, "uneven": 2}

_HARD = {"difícil": "hard"}
STAND_IN = {"provisório": "stand_in", "provisória": "stand_in"}


@dataclass(frozen=True)
class Letter:
    name: str
    hard: bool
    # The shares of all words that start, and that end, with it.
    share: float
    final_share: float


@dataclass(frozen=True)
class Category:
    name: str
    words: int
    hard: bool
    stand_in: bool

    @property
    def title(self) -> str:
        return marked(self.name, self.stand_in)


def marked(name: str, stand_in: bool) -> str:
    return f"{name} (stand-in)" if stand_in else name


def shipped(name: str) -> UserFile:
    return UserFile.read(Path(__file__).parent / "data" / name)


def letters_of(values: Values) -> tuple[Letter, ...]:
    """All the letters in the box, "!" ones included."""
    return _letters(values["letters"], values["language"])


def categories_of(values: Values) -> tuple[Category, ...]:
    """All the categories in the box, "!" ones included."""
    return _categories(values["categories"])


def in_play(cards: Sequence[Letter | Category], hard_cards: bool) -> list[int]:
    return [index for index, card in enumerate(cards) if hard_cards or not card.hard]


def card_names(rows: Sequence[Row], column: str, most: int) -> list[str]:
    """Each row's name in a column, where no name may come twice."""
    if len(rows) > most:
        raise rows[most].error(f"This is card {most + 1}, and the limit is {most}. Remove some rows.")
    names = []
    lines: dict[str, int] = {}
    for row in rows:
        name = unicodedata.normalize("NFC", " ".join(row.text(column).split()))
        if len(name) > MAX_NAME:
            raise row.error(f"a name may have {MAX_NAME} characters. Shorten this one.", column)
        if name.casefold() in lines:
            raise row.error(f"{name!r} is already on line {lines[name.casefold()]}. Keep one of the two.")
        lines[name.casefold()] = row.line
        names.append(name)
    return names


@lru_cache(maxsize=64)
def _letters(source: str | UserFile, language: str) -> tuple[Letter, ...]:
    if source == "easy_vowels":
        return _with_easy_vowels(_letters("standard", language))
    if source == "even":
        return _with_even_shares(_letters("standard", language))
    file = source if isinstance(source, UserFile) else shipped(f"letters_{language}.csv")
    aliases = {"letra": "letter", "frequência": "share", "frequência final": "final_share", **_HARD}
    rows = read_table(file, ["letter"], ["hard", "share", "final_share"], aliases=aliases)
    names = [name.upper() for name in card_names(rows, "letter", MAX_LETTERS)]
    hard = [row.flag("hard", default=False) for row in rows]
    shares, final_shares = (
        _read_shares(rows, column)
        if any(row.has(column) for row in rows)
        else _shares_in_language(names, rows, column, language)
        for column in ("share", "final_share")
    )
    return tuple(map(Letter, names, hard, shares, final_shares))


def _with_easy_vowels(letters: Sequence[Letter]) -> tuple[Letter, ...]:
    """As many letters have a "!" as before, but they are the rarest consonants."""
    consonants = [letter for letter in letters if letter.name not in "AEIOU"]
    rarest = sorted(consonants, key=lambda letter: letter.share)[: sum(letter.hard for letter in letters)]
    return tuple(replace(letter, hard=letter in rarest) for letter in letters)


def _with_even_shares(letters: Sequence[Letter]) -> tuple[Letter, ...]:
    """The letters without a "!" start as many words as before, in equal shares."""
    share = fmean(letter.share for letter in letters if not letter.hard)
    return tuple(letter if letter.hard else replace(letter, share=share) for letter in letters)


def _shares_in_language(names: list[str], rows: Sequence[Row], column: str, language: str) -> list[float]:
    known = {letter.name: getattr(letter, column) for letter in _letters("standard", language)}
    for name, row in zip(names, rows, strict=True):
        # An unknown letter may go without a final share: then no word ends with it.
        if name not in known and column == "share":
            raise row.error(f"{name!r} is not one of A to Z. Add a share column with every letter's share.")
    return [known.get(name, 0.0) for name in names]


def _read_shares(rows: Sequence[Row], column: str) -> list[float]:
    """Read percentages, or fractions if they add up to 1. Letters with no card may leave the sum short."""
    # `row.number` reads "5%" as 0.05, so such cells are scaled back to percentages.
    factors = [100 if row.text(column).endswith("%") else 1 for row in rows]
    shares = [row.number(column, 0, 100) * factor for row, factor in zip(rows, factors, strict=True)]
    total = sum(shares)
    is_surely_percent = 100 in factors
    if abs(total - 1) <= ROUNDING and not is_surely_percent:
        return [share / total for share in shares]
    if total > 100 * (1 + ROUNDING) or (total < 1 and not is_surely_percent):
        raise rows[-1].error(
            f"{column} adds up to {total:g}. Give percentages of all words, 100 at most in all, "
            "or fractions that add up to 1."
        )
    return [share / max(total, 100) for share in shares]


@lru_cache(maxsize=64)
def _categories(source: str | UserFile) -> tuple[Category, ...]:
    if isinstance(source, str) and source in _STOCK_POWERS:
        return _with_stocks_spread(_categories("standard"), _STOCK_POWERS[source])
    file = source if isinstance(source, UserFile) else shipped("categories.csv")
    aliases = {"categoria": "category", "palavras": "words", **_HARD, **STAND_IN}
    rows = read_table(file, ["category", "words"], ["hard", "stand_in"], aliases=aliases)
    return tuple(
        Category(
            name,
            row.whole("words", 1, MAX_STOCK),
            row.flag("hard", default=False),
            row.flag("stand_in", default=False),
        )
        for name, row in zip(card_names(rows, "category", MAX_CATEGORIES), rows, strict=True)
    )


def _with_stocks_spread(categories: Sequence[Category], power: int) -> tuple[Category, ...]:
    """The "!" categories keep their mean stock, and so do the others."""
    scales = {}
    for hard in (False, True):
        stocks = [category.words for category in categories if category.hard == hard]
        scales[hard] = sum(stocks) / sum(stock**power for stock in stocks)
    return tuple(replace(card, words=round(scales[card.hard] * card.words**power)) for card in categories)
