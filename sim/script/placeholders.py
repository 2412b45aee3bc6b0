"""Cells such as "?", "$8*" or a misspelt word: how a designer settles them, and the refusal until they do."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, NoReturn

from sim.errors import InputError, unknown
from sim.inputs.card_columns import Kind, Placeholder, placeholder
from sim.inputs.card_lists import COPIES
from sim.inputs.card_sheets import Sheets
from sim.inputs.card_spellings import slips, slips_of_word, twins
from sim.inputs.cell_keys import CellKey
from sim.inputs.marks import says_no
from sim.inputs.shell import command_line
from sim.inputs.spelling import matching
from sim.inputs.syntax import format_value
from sim.script.compiler.builder.card_columns import PLACEHOLDER_ADVICE
from sim.script.compiler.ir.context import Analysis

# In a cell's key, this stands for every card that has a placeholder.
EVERY_PLACEHOLDER = "placeholders"
LARGEST_CELL = 10**9
_MOST_LISTED = 8

Worth = int | float | bool | str | None


class Cell(NamedTuple):
    row: int
    column: str


def column_titled(title: str, cards: Sheets, where: str) -> str:
    """As a script spells it. `where` says in a refusal where the title was written."""
    spellings = cards.titles | {own: own for own in (*cards.columns, COPIES)}
    if not (found := matching(title, spellings)):
        raise unknown("column", title, [*cards.columns, COPIES], where)
    return spellings[found[0]]


@dataclass(frozen=True)
class Meanings:
    """What a script says that placeholders stand for. None leaves the card out."""

    # By text. The column "" has those that hold for any column.
    by_column: Mapping[str, Mapping[str, Worth]]

    @classmethod
    def declared(cls, given: Any, cards: Sheets | None) -> "Meanings":
        """From {"?": 0, "TBD": None}, or for one column {"cost": {"X": 0}}."""
        form = InputError('Script(…) needs a card list, and placeholders such as {"?": 0, "TBD": None}.')
        if not given:
            return cls({})
        if not (isinstance(given, Mapping) and cards and all(isinstance(key, str) for key in given)):
            raise form
        by_column = {"": {text: worth for text, worth in given.items() if not isinstance(worth, Mapping)}}
        for title in given.keys() - by_column[""].keys():
            by_column[column_titled(title, cards, "in placeholders")] = given[title]
        for text, worth in (pair for own in by_column.values() for pair in own.items()):
            is_number = isinstance(worth, int | float) and math.isfinite(worth) and abs(worth) <= LARGEST_CELL
            if not (isinstance(text, str) and text and (is_number or isinstance(worth, str | None))):
                raise form
        return cls(by_column)

    def of(self, column: str) -> dict[str, Worth]:
        return {**self.by_column.get("", {}), **self.by_column.get(column, {})}

    def for_kind(self, column: str, kind: Kind) -> dict[str, Worth]:
        """Those that a column of this kind can hold. So {"?": 0} leaves a "?" among words alone."""

        def fits(worth: Worth) -> bool:
            if isinstance(worth, str) or kind == "text":
                return isinstance(worth, str) and kind == "text"
            is_count = isinstance(worth, int | float) and worth % 1 == 0 and (worth >= 0 or column != COPIES)
            return {"real": True, "whole": is_count, "flag": worth in (0, 1)}[kind]

        as_kind: Any = {"whole": int, "real": float, "flag": bool, "text": str}[kind]
        meanings = self.of(column).items()
        return {text: None if w is None else as_kind(w) for text, w in meanings if w is None or fits(w)}

    def applied_to(self, cards: Sheets) -> Sheets:
        """A column whose placeholders all have a worth is one of numbers or flags."""
        kinds: dict[str, Kind] = {}
        for name, column in cards.columns.items():
            meanings = self.of(name)
            if column.error or not meanings or (kind := column.computed_kind or column.kind) == "text":
                continue
            try:
                texts = {cell for cell in cards.cells_as(name, kind) if isinstance(cell, Placeholder)}
            except InputError:
                continue
            worths = [meanings.get(text, "") for text in texts]
            if worths and not any(isinstance(worth, str) for worth in worths):
                has_fractions = any(isinstance(worth, float) and worth % 1 for worth in worths)
                kinds[name] = "real" if has_fractions and kind == "whole" else kind
        return cards.computing_with(kinds)


def with_doubtful_texts(
    column: str, cells: tuple[str, ...], found: Analysis, meanings: Meanings
) -> list[str]:
    """A text column, with a Placeholder for each cell that the script would misread or gives a meaning."""
    uses = [use for use in found.text_uses if column in use.among.columns]
    named = {text for use in uses for text in use.constants}
    methods = found.methods_on(column)
    searched = [own.arguments[1] for own in methods if own.name == "in" and isinstance(own.arguments[1], str)]
    # A column that is only searched holds sentences, in which a full stop more or less is no slip.
    misspelt = {} if methods and not named else slips(cells)
    if column == "name":
        misspelt = {text: usual for text, usual in misspelt.items() if usual in named}
    for word in searched:
        misspelt = misspelt | slips_of_word(cells, word)
    # A spelling that the script itself names is meant.
    misspelt = {text: usual for text, usual in misspelt.items() if text not in named} | twins(cells)
    doubtful = {
        text: placeholder(text, "which the script declares", text)
        for text in meanings.for_kind(column, "text")
    }
    doubtful |= {
        text: placeholder(text, f"which looks like a slip for {usual!r:.80}", usual)
        for text, usual in misspelt.items()
    }
    for use in (use for use in uses if not use.constants):
        problem = f"which is text, and so would count as true ({use.place})"
        doubtful |= {text: placeholder(text, problem, "") for text in set(cells) if text and says_no(text)}
    return [doubtful.get(cell, cell) for cell in cells]


def refusal(cards: Sheets, unsettled: Sequence[tuple[Cell, Placeholder]]) -> InputError:
    """It names the cells, and says for the first how to go on without editing the list."""
    lines = [_described(cards, cell, text) for cell, text in unsettled[:_MOST_LISTED]]
    if len(unsettled) > _MOST_LISTED:
        lines.append(f"There are {len(unsettled) - _MOST_LISTED:,} more such cells.")
    return InputError("\n".join([*lines, *_advice(cards, *unsettled[0], len(unsettled) > 1)]))


def _described(cards: Sheets, cell: Cell, text: Placeholder) -> str:
    subject = f"{cards.title_of(cell.column)!r:.80} of {cards.labels[cell.row]:.80}"
    shown = repr(str(text))[:80] if text else "blank"
    return f"{cards.place(*cell)}: {subject} is {shown}, {text.problem}."


def _advice(cards: Sheets, cell: Cell, text: Placeholder, has_others: bool) -> Iterator[str]:
    name = cards.labels[cell.row]
    # A name sets the cell in every row that has it.
    card = name if cards.labels.count(name) == 1 and cell.column != "name" else str(text) or EVERY_PLACEHOLDER

    def ways(column: str, value: object, worth: object) -> str:
        flag = command_line(["--set", f"{CellKey.of(card, column)}={format_value(value)}"])
        return f"{flag}   or in Script(…): placeholders={{{str(text)!r}: {worth!r}}}" if text else flag

    yield "Correct the list, or leave it as it is and"
    yield f"  say what the cell stands for: {ways(cell.column, text.example, text.example)}"
    yield f"  or leave the card out: {ways(COPIES, 0, None)}"
    if has_others:
        yield f"Write cards.{EVERY_PLACEHOLDER} in place of cards.{card} for all such cells of a column."


class GuardedText(str):
    """A cell of a column that is text for the sake of a few cells, as plain Python gets it.

    Python would let it count as true, or differ from every number, without a word.
    """

    cause: str

    def _refuse(self, *_: object) -> NoReturn:
        raise InputError(
            f"copies uses a column as numbers, or as yes and no, but {self.cause}. {PLACEHOLDER_ADVICE}"
        )

    def __eq__(self, other: object) -> bool:
        return self._refuse() if isinstance(other, int | float) else str.__eq__(self, other)

    def __ne__(self, other: object) -> bool:
        return self._refuse() if isinstance(other, int | float) else str.__ne__(self, other)

    def __bool__(self) -> bool:
        return len(self) > 0 and (not says_no(str(self)) or self._refuse())

    __hash__ = str.__hash__
    __lt__ = __le__ = __gt__ = __ge__ = __mul__ = __rmul__ = __sub__ = __rsub__ = _refuse
