"""What a game has, as plain data: its cards, counters and decisions.

The lab reads only these, and so does not know whether a game is a script or written by hand.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from math import isfinite
from typing import Any, Literal, NamedTuple, get_args

import numpy as np

from sim.errors import InputError, PlayError, unknown
from sim.inputs.files import UserFile

MAX_NOTED_CARDS = 10_000
SCORE = "score"

# What becomes of a card that is chosen: the player gets it, plays it from their own, or only points at it.
CardUse = Literal["gained", "played", "named"]


@dataclass(frozen=True)
class NotedCard:
    """One kind of card. It is compared with those of its `kind`.

    `groups` gives it further names, by kind, under which it is counted with others: {"suit": "hearts"}.
    """

    name: str
    kind: str = ""
    groups: Mapping[str, str] = field(default_factory=dict)
    _: KW_ONLY
    # Its row of the card list, by column: {"cost": 3, "points": 1}.
    cells: Mapping[str, Any] = field(default_factory=dict)
    copies: int = 1
    # By column, the rule whose value that cell is: {"cost": "tower_cost"}.
    set_by: Mapping[str, str] = field(default_factory=dict)
    # True if the rules know it by its cells alone, and False if they may do something special with it.
    is_plain: bool = False
    # Which of a script's several sheets it is on.
    sheet: str = ""
    # The rule that puts it in the game, and the trait on which it most depends whether people answer it.
    # Where those are assumed, a verdict on the card says so.
    listed_by: str = ""
    answered_by: str = ""

    @property
    def listed_name(self) -> str:
        """Rows of a card list may share a name, and `name` then has a number added."""
        return str(self.cells.get("name", self.name))


@dataclass(frozen=True)
class SheetColumn:
    # As the designer's sheet has it.
    title: str
    is_read_by_rules: bool = True
    sets_copies: bool = False
    # Why its cells cannot be used, if they cannot. The cards may then lack them.
    fault: str = ""
    # The sheets that do not have it. Their cards' cells are blank.
    lacking: frozenset[str] = frozenset()


@dataclass(frozen=True)
class CardSet:
    """The cards of one variant, by the numbers that events know them by."""

    cards: Mapping[int, NotedCard] = field(default_factory=dict)
    # Empty where the cards have only names.
    columns: Mapping[str, SheetColumn] = field(default_factory=dict)
    # What the rules can tell of a card besides its cells, such as whether a rule's list names it.
    traits: Mapping[int, tuple[object, ...]] = field(default_factory=dict)
    # How far below the header each card stands, in the designer's sheet.
    sheet_rows: Mapping[int, int] = field(default_factory=dict)
    # By sheet: the game's own files, or those that were set in their place.
    files: Mapping[str, UserFile] = field(default_factory=dict)

    def cells_in(self, column: str) -> dict[int, Any]:
        return {number: card.cells[column] for number, card in self.cards.items() if column in card.cells}

    @cached_property
    def numbers_read(self) -> list[str]:
        """The columns of numbers that the rules use."""
        first = next(iter(self.cards.values()), NotedCard("")).cells
        return [
            name
            for name, column in self.columns.items()
            if column.is_read_by_rules and type(first.get(name)) in (int, float)
        ]

    def as_rules_see(self, number: int) -> tuple[object, ...]:
        """All that the rules can tell of a card without naming it."""
        cells = self.cards[number].cells
        read = (
            cell for name, cell in cells.items() if self.columns[name].is_read_by_rules and name != "name"
        )
        return *read, *self.traits.get(number, ())

    def likeness(self, number: int) -> tuple[object, ...] | None:
        """The same for cards that the rules cannot tell apart. None for a card that is like no other."""
        return self.as_rules_see(number) if self.cards[number].is_plain else None


@dataclass(frozen=True)
class NotedCounter:
    """A number that is noted after each round."""

    name: str
    per_seat: bool
    # Python for its value, in terms of `_state` and `_seat`.
    code: str


@dataclass(frozen=True)
class NotedDecision:
    """A kind of decision, such as "buy". A script's has no `cards`, since its cards' moves show that."""

    name: str
    _: KW_ONLY
    cards: CardUse = "named"

    def __post_init__(self) -> None:
        if self.cards not in get_args(CardUse):
            raise unknown("value", self.cards, get_args(CardUse), f"for the cards of decision {self.name!r}")


class NamedAction(NamedTuple):
    """An action of the decision in hand. Each part is empty where the game does not say."""

    decision: str = ""
    # That of its card or its named option.
    name: str = ""
    # The name, or else such words as "7" or "seat 2".
    words: str = ""


def check_choices(subject: str, declared: Mapping[str, Any]) -> None:
    """Refuse zones, decisions and options that are of the wrong kind, or that do not fit their functions."""
    for key, kind, example in (
        ("zones", str, '["hand", "market"]'),
        ("options", str, '["roll", "hold"]'),
        ("decisions", NotedDecision, '[NotedDecision("buy")]'),
    ):
        items = declared[key]
        if not isinstance(items, list | tuple) or not all(isinstance(item, kind) for item in items):
            raise InputError(f"{subject}: {key} must be a list such as {example}, not {items!r:.100}.")
        names = [getattr(item, "name", item) for item in items]
        if not all(isinstance(name, str) and name for name in names) or len(set(names)) < len(names):
            raise InputError(f"{subject}: its {key} need different names, none of them empty.")
    decisions, card_of, option_of = declared["decisions"], declared["card_of"], declared["option_of"]
    faults = {
        "decisions go with card_of or option_of, which say what an action chooses": (
            bool(decisions) != bool(card_of or option_of)
        ),
        "card_of needs noted_cards": card_of and not declared["noted_cards"],
        "options and option_of go together": bool(declared["options"]) != bool(option_of),
        "decision_of needs decisions": declared["decision_of"] and not decisions,
        "several decisions need decision_of": len(decisions) > 1 and not declared["decision_of"],
    }
    for fault, is_there in faults.items():
        if is_there:
            raise InputError(f"{subject}: {fault}.")


def unlisted_card(game: str, number: int) -> PlayError:
    return PlayError(f"{game} notes card {number}, which its noted_cards do not list. Add it.")


def checked_card_set(noted: object, rules: Mapping[str, Any], game: str) -> CardSet:
    """What a game's `noted_cards` has returned, checked. `rules` are the values that it was given."""
    if not isinstance(noted, Mapping) or not all(_is_a_numbered_card(*pair) for pair in noted.items()):
        raise InputError(
            f'noted_cards in {game} must return a dict such as {{0: NotedCard("Ace")}}, with numbers '
            f"from 0 to {MAX_NOTED_CARDS - 1:,}."
        )
    try:
        cards = _with_even_cells({int(number): card for number, card in noted.items()})
        for card in cards.values():
            _check_setters(card, rules)
    except InputError as error:
        raise InputError(f"noted_cards in {game}: {error}") from None
    columns = {name: SheetColumn(name) for card in cards.values() for name in card.cells}
    traits = {number: (card.kind,) for number, card in cards.items() if card.is_plain and card.kind}
    return CardSet(cards, columns, traits)


def _is_a_numbered_card(number: object, card: object) -> bool:
    is_a_number = isinstance(number, int | np.integer) and 0 <= number < MAX_NOTED_CARDS
    return (
        bool(is_a_number)
        and isinstance(card, NotedCard)
        and all(isinstance(own, Mapping) for own in (card.cells, card.set_by))
    )


def _with_even_cells(cards: dict[int, NotedCard]) -> dict[int, NotedCard]:
    """Each card has each column, in one order, and a column holds one type of plain Python value."""
    columns = Counter(name for card in cards.values() for name in card.cells)
    if not columns:
        return cards
    cells: dict[int, dict[str, Any]] = {number: {} for number in cards}
    for name in columns:
        if lacking := [card.name for card in cards.values() if name not in card.cells]:
            raise InputError(
                f"{lacking[0]} has no cell {name!r}, as other cards have. Give it one, such as 0."
            )
        given = [card.cells[name] for card in cards.values()]
        given = [cell.item() if isinstance(cell, np.generic) else cell for cell in given]
        types = {int if isinstance(cell, int) and type(cell) is not bool else type(cell) for cell in given}
        common = float if types == {int, float} else types.pop() if len(types) == 1 else None
        is_finite = all(isfinite(cell) for cell in given if isinstance(cell, float))
        if not isinstance(name, str) or common not in (int, float, bool, str) or not is_finite:
            raise InputError(f"the cells {name!r} must be all numbers, all texts, or all True or False.")
        for number, cell in zip(cards, given, strict=True):
            cells[number][name] = common(cell)
    return {number: replace(card, cells=cells[number]) for number, card in cards.items()}


def _check_setters(card: NotedCard, rules: Mapping[str, Any]) -> None:
    """A fix that set some other number than the one it names would mislead."""
    if card.listed_by and (not isinstance(card.listed_by, str) or card.listed_by not in rules):
        raise unknown("rule", card.listed_by, rules, f"in the listed_by of {card.name}")
    for column, rule in card.set_by.items():
        if column not in card.cells:
            raise unknown("cell", column, card.cells, f"in the set_by of {card.name}")
        if not isinstance(rule, str) or rule not in rules:
            raise unknown("rule", rule, rules, f"in the set_by of {card.name}")
        if rules[rule] != card.cells[column]:
            raise InputError(
                f"the {column} of {card.name} is {card.cells[column]!r}, but its rule {rule} "
                f'is {rules[rule]!r:.80}. Write the cell as values["{rule}"].'
            )
