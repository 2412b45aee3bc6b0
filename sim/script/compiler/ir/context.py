"""What is known of a whole program while it is compiled: its functions, its types and what it uses."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from types import FunctionType
from typing import Any, Literal, NamedTuple

import numpy as np

from sim.inputs.card_sheets import Sheets
from sim.model.parameters import Parameter
from sim.script.compiler.ir.code import Code, Operand, Slot, Table, call
from sim.script.compiler.ir.source import Place
from sim.script.compiler.ir.steps import Step
from sim.script.compiler.ir.text_methods import TextMethod
from sim.script.compiler.ir.types import UNKNOWN, Type
from sim.script.inventory import Inventory
from sim.script.runtime.basics import MOST_GUESSES_A_KEY, key_in


@dataclass(frozen=True)
class Sides:
    """The teams and roles that a script declares."""

    teams: tuple[str, ...] = ()
    team_of: FunctionType | None = None
    roles: tuple[str, ...] = ()
    # Whether all seats are one side at some player count.
    may_be_together: bool = False
    # Whether the seats share one score.
    has_one_score: bool = False


@dataclass(frozen=True)
class Declarations:
    """What a script is read against."""

    inventory: Inventory
    cards: Sheets | None
    parameters: Mapping[str, Parameter]
    fractional_scores: bool
    sides: Sides
    max_depth: int
    max_tokens: int


@dataclass(eq=False)
class Version:
    """A function, for arguments of certain kinds. Its types and flags only grow, from pass to pass."""

    function: FunctionType
    parameters: list[Type]
    result: Type = UNKNOWN
    variable_types: dict[Any, Type] = field(default_factory=dict)
    # Whether it may leave before its end, to wait for a decision or because the game is over.
    may_stop: bool = False
    decides: bool = False
    is_recursive: bool = False
    changes_game: bool = False
    # The counters that it sets, with `is_reversed` among them.
    sets: frozenset[str] = frozenset()
    callees: set["Version"] = field(default_factory=set)
    # The rest is from the latest pass.
    steps: list[Step] = field(default_factory=list)
    arguments: list[Slot] = field(default_factory=list)
    slots: dict[Slot, Type] = field(default_factory=dict)
    # The script's own variables, which a debugger shows, each with its type and its slots.
    named: dict[str, tuple[Type, tuple[Slot, ...]]] = field(default_factory=dict)
    is_refused: bool = False
    is_inlined: bool = False
    # Those that hold only lists with fixed handles.
    fixed_slots: set[Slot] = field(default_factory=set)

    def place(self, line: int = 0) -> Place:
        code = self.function.__code__
        return Place(code.co_filename, line or code.co_firstlineno)


@dataclass(frozen=True)
class TextUse:
    """Constants that ought to be among some other text's values. `is_lookup` demands it of every one.

    With no constants, it is a test of whether the text is true.
    """

    place: Place
    constants: frozenset[str]
    among: Type
    is_lookup: bool
    # For the keys of a table, of which a script need not use any: only one that looks like a slip is refused.
    may_be_unused: bool = False


class Reference(NamedTuple):
    """What a column's cells name: a row of the named sheet, or else of any; a board's place; or a shape."""

    sort: Literal["row", "place", "shape"]
    name: str


@dataclass
class Analysis:
    """What one pass has met."""

    refusals: list[tuple[Place, str]] = field(default_factory=list)
    # Refusals of a value that could not be worked out, which usually just follow from another refusal.
    echoes: list[tuple[Place, str]] = field(default_factory=list)
    columns: set[str] = field(default_factory=set)
    # Each method of text, with the types of the texts that it is given and a line that calls it.
    text_methods: dict[tuple[TextMethod, tuple[Type, ...]], Place] = field(default_factory=dict)
    text_uses: list[TextUse] = field(default_factory=list)
    endings: list[str] = field(default_factory=list)
    decision_names: set[str] = field(default_factory=set)
    option_names: set[str] = field(default_factory=set)
    # The most options of a decision, by the kind of offer.
    offers: dict[int, int] = field(default_factory=dict)
    # The types of the options that are offered as any values. `position.option_type` counts them from 1.
    option_types: list[Type] = field(default_factory=list)
    tables: list[np.ndarray] = field(default_factory=list)
    chooses_together: bool = False
    all_may_lose: bool = False
    # "turns" if it takes turns, and "own" if it sets the length itself.
    length_counters: set[Literal["turns", "own"]] = field(default_factory=set)
    reads_hidden: bool = False
    # The types of what is printed, told or shown in a debugger.
    shown_types: list[Type] = field(default_factory=list)
    # By column.
    references: dict[str, set[Reference]] = field(default_factory=dict)
    # The boards whose places or placements are offered, by the kind of offer.
    offered_boards: dict[int, list[Any]] = field(default_factory=dict)
    # Whether a player picks among their own cards without seeing them.
    offers_unseen_cards: bool = False
    # The columns that seats are told of.
    told_columns: list[str] = field(default_factory=list)
    # Whether it creates or destroys cards: tokens named by these types, decks listed in these columns, or
    # decks that players build.
    creates: bool = False
    token_types: set[Type] = field(default_factory=set)
    deck_columns: set[str] = field(default_factory=set)
    builds_decks: bool = False
    opens_box: bool = False
    _table_numbers: dict[Any, int] = field(default_factory=dict)

    def table(self, array: np.ndarray) -> Code:
        """A constant array. Equal ones are one, so that the compiler can share what is read from them."""
        key = array.dtype, array.shape, array.tobytes()
        if key not in self._table_numbers:
            self._table_numbers[key] = len(self.tables)
            self.tables.append(array)
        return Table(self._table_numbers[key])

    def place_among(self, keys: Sequence[int], key: Code, subject: Operand) -> Code:
        """Where the key comes among constants. It is a fault if it is none of them."""
        size = 1 << len(keys).bit_length()
        while size < MOST_GUESSES_A_KEY * len(keys) and len({own % size for own in keys}) < len(keys):
            size *= 2
        guesses = np.zeros(size, np.int32)
        guesses[[own % size for own in keys]] = range(len(keys))
        return call(key_in, self.table(np.array(keys, np.int64)), self.table(guesses), key, subject)

    def refer(self, text: Type, target: Reference) -> None:
        for column in text.columns - {"name"}:
            self.references.setdefault(column, set()).add(target)

    def number_of_shown(self, kind: Type) -> int:
        if kind not in self.shown_types:
            self.shown_types.append(kind)
        return self.shown_types.index(kind)

    def methods_on(self, column: str) -> list[TextMethod]:
        """Those that are given the column's own cells."""
        return [own for own, texts in self.text_methods if any(column in text.columns for text in texts)]


@dataclass
class Context:
    declared: Declarations
    # For an agent: its options, and the context of its game.
    options: Mapping[str, Parameter] | None = None
    game: "Context | None" = None
    # The classes and the written-out lists and dicts that have proved to change. All others are plain values.
    changeable: set[Any] = field(default_factory=set)
    versions: dict[FunctionType, list[Version]] = field(default_factory=dict)
    counter_types: dict[str, Type] = field(default_factory=dict)
    # What is put in the lists and dicts that each expression makes, and in each class's fields.
    item_types: dict[Any, Type] = field(default_factory=dict)
    fields: dict[type, Type] = field(default_factory=dict)
    # The functions and constant dicts that are picked in play.
    picked: list[Any] = field(default_factory=list)
    analysis: Analysis = field(default_factory=Analysis)
    # What the pass before this one found.
    earlier: Analysis = field(default_factory=Analysis)
    # The functions that this pass has reached.
    reached: list[Version] = field(default_factory=list)
    has_changed: bool = False
    # Whether functions are read even where their arguments are unknown, to find all that is refused in them.
    reads_on: bool = False
    # Whether `is` is used between cards anywhere, so that equal cards may be treated differently.
    tells_copies_apart: bool = False
    # Whether `is_out` is set anywhere. If not, every player has an answer in a choice that all make together.
    puts_players_out: bool = False

    @property
    def is_agent(self) -> bool:
        return self.game is not None

    def afresh(self) -> "Context":
        """With no types but those of an agent's game, whose options the agent reads."""
        game = self.game or Context(self.declared)
        return Context(
            self.declared,
            self.options,
            self.game,
            changeable=self.changeable | game.changeable,
            fields=dict(game.fields),
            picked=list(game.picked),
        )

    def learn(self, holder: Any, name: str, value: Any) -> None:
        """Set something that other functions may have relied on, so that there is another pass."""
        if getattr(holder, name) != value:
            setattr(holder, name, value)
            self.has_changed = True

    def learn_type(self, types: dict[Any, Type], key: Any, kind: Type) -> None:
        if types.get(key, UNKNOWN) != kind:
            types[key], self.has_changed = kind, True
