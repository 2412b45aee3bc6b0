"""Collects the steps of one function, and gives the other modules variables, conversions and branches."""

import ast
import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from types import FunctionType
from typing import Any

import numpy as np

from sim.script.runtime.basics import Fault
from sim.script.runtime.lists import PAIR_BITS
from sim.script.translation.aliasing import Assigned
from sim.script.translation.context import Context, TextUse, Version
from sim.script.translation.source import Place, Refusal, UnknownValue
from sim.script.translation.steps import Do, If, Jump, Loop, Step, is_replaced
from sim.script.translation.values import (
    FLAG,
    NOTHING,
    NUMBERS,
    POISON,
    UNKNOWN,
    Kind,
    Type,
    Value,
    fits_a_list,
    from_slots,
    join,
    join_all,
    list_of,
    packed_type,
    sharing,
    slot_types,
    slots_of,
    static,
    tuple_of,
    zero_of,
)

# The first arguments of most of the runtime's functions.
AT = "_position, _facts"
NONE = NOTHING.code
# The generated code's own names begin with an underscore, or are those of a tuple's parts.
_LIKE_OUR_NAMES = re.compile(r"_.*|.*__\d+_*")


@dataclass
class Scope:
    """The names of a function, a comprehension, a lambda or an expanded function of the prelude."""

    function: FunctionType
    # Its variables. `path` keeps their keys apart from those of other scopes.
    names: frozenset[str]
    path: tuple[Any, ...] = ()
    bound: dict[str, Value] = field(default_factory=dict)
    parent: "Scope | None" = None
    is_prelude: bool = False


@dataclass(frozen=True)
class Special:
    """Something that the language provides and that takes no memory, such as `game` or `game.rules`."""

    described: str


@dataclass(frozen=True)
class Lookup:
    """A dict that never changes."""

    keys: Value
    values: Value
    described: str = field(default="a dict", compare=False)

    @property
    def pairs(self) -> list[tuple[Value, Value]]:
        return list(zip(self.keys.parts, self.values.parts, strict=True))

    def as_written(self) -> dict[Any, Any]:
        """For `print`, with words in place of a function or a further dict."""
        return {key.constant: own.constant if own.is_constant else str(own.type) for key, own in self.pairs}


@dataclass(frozen=True, eq=False)
class Macro:
    """A function that is translated where it is called, such as a lambda."""

    expand: Callable[..., Value]
    described: str = "a function"


@dataclass(frozen=True, eq=False)
class Lazy:
    """Items that are worked out as a loop asks for them. `run(loop, visit)` fills in that loop."""

    run: Callable[[Loop, "Visit"], None]
    described: str = "a sequence that is worked out in a loop"
    # For a range: its start, stop and step.
    bounds: tuple[Value, ...] = ()


# Translates a loop's body for one item. It is also given the loop that `continue` goes on with.
Visit = Callable[[Value, Loop], None]


class Builder(ABC):
    def __init__(self, context: Context, version: Version, scope: Scope) -> None:
        self.context, self.version, self.scope = context, version, scope
        self.declared, self.found = context.declared, context.found
        self.line = version.function.__code__.co_firstlineno
        # The places in the source of all that is being translated, from the outside in.
        self.path: tuple[Any, ...] = ()
        self.steps: list[Step] = []
        self.slots: dict[str, Type] = {}
        # What is being translated, if that may only look at the game; otherwise empty.
        self.read_only = "an agent" if context.is_agent else ""
        # How many steps so far change the game, which tells a loop whether its body does.
        self.changes = 0
        # The name of the counter that each step so far sets, if it sets one.
        self.sets: list[str] = []
        # The loops that `break` and `continue` go to.
        self.loops: list[tuple[Loop, Loop]] = []
        # Each variable that is given a list, with the variable that Python would share that list with.
        self.shared_lists: list[tuple[Any, Any]] = []
        # The slots of the copies that stand for a variable's list in the middle of an expression.
        self.stand_ins: set[tuple[str, ...]] = set()
        # The line of each `is` between lists, and the variables that each of its sides may be.
        self.compared_lists: list[tuple[int, frozenset[Any], frozenset[Any]]] = []
        # Whether the expression in hand goes straight into a hidden counter.
        self.is_secret = False
        self.variables: dict[Any, Value] = {}
        self._expansions: Counter[Any] = Counter()

    @abstractmethod
    def value(self, node: ast.expr) -> Value:
        """Emit what an expression needs. A mistake in it is noted, and gives POISON."""

    @abstractmethod
    def block(self, nodes: Sequence[ast.stmt]) -> None: ...

    @abstractmethod
    def assign(self, target: ast.expr, value: Value) -> None: ...

    @abstractmethod
    def call(self, function: Value, /, *arguments: Value, **keywords: Value) -> Value: ...

    @abstractmethod
    def expand(self, function: Callable[..., Any], *arguments: Value) -> Value:
        """Translate a function of the prelude in place."""

    @abstractmethod
    def listed(self, value: Value) -> Value:
        """Anything that a loop can go through, as a list."""

    @property
    def place(self) -> Place:
        return Place(self.version.function.__code__.co_filename, self.line)

    def unique_path(self) -> tuple[Any, ...]:
        """Names a new scope, and names it alike in every pass."""
        self._expansions[self.path] += 1
        return (*self.path, self._expansions[self.path])

    # Steps.

    def do(self, code: str, *writes: str) -> None:
        self.steps.append(Do(code, self.line, writes))

    def do_in_plain_python(self, code: str, *writes: str) -> None:
        """Add a step that serves people, such as a `print`, and that compiled code leaves out."""
        self.steps.append(Do(code, self.line, writes, is_plain_only=True))

    def count_step(self) -> None:
        """Add one to the game's length, for a turn or a decision."""
        self.do("_state.length += 1")
        self.do("_recording.note_step(_state, _rules)")

    def fail(self, fault: Fault, subject: object = 0, value: object = 0) -> None:
        self.do(f"_faults.fail({int(fault)}, {subject}, {value})")

    def jump(self, loop: Loop, is_break: bool = True) -> None:
        self.steps.append(Jump(loop, is_break, self.line))

    @contextmanager
    def into(self, steps: list[Step]) -> Iterator[list[Step]]:
        outer, self.steps = self.steps, steps
        try:
            yield steps
        finally:
            self.steps = outer

    def when(self, test: str) -> Any:
        """A context in which steps are taken only if the test holds."""
        self.steps.append(branch := If(test, self.line, []))
        return self.into(branch.then)

    def inside(self, loop: Loop) -> Any:
        self.steps.append(loop)
        return self.into(loop.body)

    def break_if(self, test: str, loop: Loop) -> None:
        with self.when(test):
            self.jump(loop)

    @contextmanager
    def within(self, scope: Scope) -> Iterator[None]:
        outer, self.scope = self.scope, scope
        try:
            yield
        finally:
            self.scope = outer

    @contextmanager
    def reading_only(self, where: str) -> Iterator[None]:
        outer, self.read_only = self.read_only, self.read_only or where
        try:
            yield
        finally:
            self.read_only = outer

    def change(self, doing: str) -> None:
        """Note that the next step changes the game."""
        if self.read_only:
            raise Refusal(f"This {doing}, but {self.read_only} may only look at the game.")
        self.changes += 1
        self.context.learn(self.version, "changes_game", True)

    def will_set(self, names: Iterable[str]) -> None:
        self.sets += names
        self.context.learn(self.version, "sets", self.version.sets | set(self.sets))

    def will_pause(self, doing: str) -> None:
        self.change(doing)
        self.context.learn(self.version, "pauses", True)

    def look_at(self, component: Value) -> None:
        """An agent that reads what its player cannot see must be given a resampled state."""
        self.found.reads_hidden |= not component.type.is_own

    # Variables.

    def new(self, kind: Type, name: str = "") -> Value:
        types = list(slot_types(kind))
        stem = name or f"_t{len(self.slots)}"
        names = [f"{stem}__{place}" for place in range(len(types))] if kind.kind == Kind.TUPLE else [stem]
        self.slots |= dict(zip(names, types, strict=False))
        return from_slots(kind, iter(names))

    def computed(self, kind: Type, code: str) -> Value:
        """The result of code that must run exactly once, and now."""
        result = self.new(kind)
        self.do(f"{result.code} = {code}", result.code)
        return result

    def computed_item(self, item: Type, code: str) -> Value:
        """Like `computed`, for code that gives a list's item as one number."""
        return self.unpacked(item, self.computed(packed_type(item), code).code)

    def copied(self, value: Value) -> Value:
        """The value in new variables. A list is copied too."""
        copy = self.new(value.type)
        self.store(copy, value)
        return copy

    def standing_for(self, copy: Value, keys: frozenset[Any], made_from: int | None = None) -> Value:
        """A value whose lists have just been copied, where Python would have those of these variables.

        `made_from` is the place among the steps at which its making began, if that reads its slots.
        """
        if lists := keys and tuple(code for code, kind in slots_of([copy]) if kind.kind == Kind.LIST):
            self.stand_ins.add(lists)
            self.steps.append(Assigned(line=self.line, variable=lists, shared_with=keys))
            if made_from is not None:
                self.steps.insert(
                    made_from, Assigned(line=self.line, variable=lists, shared_with=frozenset())
                )
        return sharing(copy, keys)

    def storable(self, value: Value) -> Value:
        """A range or a generator becomes a list. Any other value stays as it is."""
        return self.listed(value) if isinstance(value.subject, Lazy) else value

    def kept(self, value: Value) -> Value:
        """The value as it is now, whatever later steps do."""
        if value.is_constant or value.kind in (Kind.LIST, Kind.STATIC, Kind.UNKNOWN):
            return value
        if value.kind == Kind.TUPLE and not value.type.optional:
            return replace(value, parts=tuple(map(self.kept, value.parts)))
        return self.standing_for(self.copied(value), value.shared_with)

    def new_list(self, item: Type) -> Value:
        require_listable(item)
        result = self.new(list_of(item))
        self.do(f"{result.code}[0] = 0", result.code)
        return result

    def variable(self, key: Any) -> Value:
        """A variable's key is its scope's path and its name."""
        kind = self.version.variable_types.get(key, UNKNOWN)
        if key not in self.variables or self.variables[key].type != kind:
            path, name = key
            own = f"{name}_" if _LIKE_OUR_NAMES.fullmatch(name) else name
            stored = self.new(kind, "" if path else own)
            self.variables[key] = sharing(replace(stored, variable=key), frozenset([key]))
            if not path:
                self.version.named[own] = stored
        return self.variables[key]

    def sources_of(self, keys: frozenset[Any]) -> frozenset[Any]:
        """These variables, and all whose lists they may hold by any chain of assignments."""
        while more := {other for own, other in self.shared_lists if own in keys} - keys:
            keys |= more
        return keys

    def widen(self, key: Any, kind: Type) -> None:
        """Let a variable's type grow to hold this type too."""
        (path, name), types = key, self.version.variable_types
        known = types.get(key, UNKNOWN)
        if (joined := join(known, kind)) is None:
            if path:
                raise Refusal(f"This mixes {known} with {kind}. Keep to one kind of value.")
            raise Refusal(f"{name} holds {known} elsewhere, and {kind} here. {_advice(known, kind)}")
        if joined != known:
            types[key], self.context.has_changed = joined, True

    def store(self, target: Value, value: Value) -> None:
        if value.kind == Kind.UNKNOWN:
            self.unset(target)
            return
        if value.kind == Kind.ZONE and target.kind == Kind.LIST:
            self.look_at(value)
            self.do(f"_placing.list_cards({AT}, {self.present(value).code}, {target.code})", target.code)
            return
        pairs = zip(target.slots(), self.converted(value, target.type).slots(), strict=False)
        scalars, lists = {}, {}
        for name, code in pairs:
            if self.slots[name].kind != Kind.LIST:
                scalars[name] = code
            elif name != code:
                lists[name] = code
        # The parts of a tuple may be worked out from the lists that it is about to replace.
        if scalars:
            self.do(f"{', '.join(scalars)} = {', '.join(scalars.values())}", *scalars)
        # A list that is both read and replaced, as in a swap, goes by way of a spare one.
        for name, code in lists.items():
            if code in lists:
                lists[name] = spare = self.new(self.slots[code]).code
                self.do(f"_lists.copy({spare}, {code})", spare)
        for name, code in lists.items():
            self.do(f"_lists.copy({name}, {code})", name)

    def unset(self, target: Value) -> None:
        for name in target.slots():
            is_list = self.slots[name].kind == Kind.LIST
            self.do(f"{name}[0] = 0" if is_list else f"{name} = {zero_of(self.slots[name])}", name)

    # Conversions.

    def converted(self, value: Value, kind: Type) -> Value:
        """The value as a type that `join` has given."""
        if value.kind == Kind.UNKNOWN or (value.kind == Kind.NONE and kind.kind == Kind.TUPLE):
            blanks = [
                self.new_list(UNKNOWN).code if slot.kind == Kind.LIST else zero_of(slot)
                for slot in slot_types(kind)
            ]
            return from_slots(kind, iter(blanks))
        if kind.kind == Kind.TUPLE:
            parts = tuple(map(self.converted, value.parts, kind.items))
            return Value(kind, value.code if value.type.optional else "True", parts)
        if kind.kind == Kind.LIST:
            return replace(self.listed(value), type=kind)
        if kind.kind == Kind.REAL and value.kind != Kind.REAL:
            # numba makes no fraction straight from a flag.
            return Value(kind, f"_float({self.packed(value)})")
        if value.type == FLAG and kind != FLAG:
            return Value(kind, f"_int({value.code})")
        return replace(value, type=kind)

    def present(self, value: Value) -> Value:
        """The value where None would be a mistake."""
        if value.kind == Kind.UNKNOWN:
            raise UnknownValue(
                "This depends on a value that is never set, such as an item of a list that stays empty, or "
                "the result of a function that never returns."
            )
        if value.kind == Kind.NONE:
            require_result(value)
            raise Refusal("This uses None as if it were a value. Does a function lack a `return`?")
        if not value.type.optional:
            return value
        if value.kind == Kind.TUPLE:
            with self.when(f"not {value.code}"):
                self.fail(Fault.IS_NONE)
            return Value(value.type.required, parts=value.parts)
        code = f"_basics.present({value.code})"
        return Value(value.type.required, f"({code} != 0)" if value.kind == Kind.FLAG else code)

    def a(self, kind: Kind, value: Value, role: str) -> Value:
        """The value, which must be of this kind. `role` names it in the refusal, as in "The count"."""
        value = self.present(value)
        if kind == Kind.WHOLE and value.kind == Kind.FLAG:
            return self.converted(value, Type(kind))
        if value.kind != kind:
            hint = _HINTS.get((value.kind, kind), "")
            raise Refusal(f"{role} must be {kind.value}, not {value.type}. {hint}".strip())
        return value

    def number(self, value: Value, role: str) -> Value:
        value = self.present(value)
        return value if value.kind == Kind.REAL else self.a(Kind.WHOLE, value, role)

    def truth(self, value: Value) -> str:
        kind, code = value.kind, value.code
        require_result(value)
        if value.is_constant:
            return str(bool(value.constant))
        if isinstance(value.subject, Lazy) and not value.subject.bounds:
            raise Refusal("Python takes this for true even without items. Use any(…), or make it a list.")
        if kind == Kind.DICT:
            filled = [place for place, lookup in self.dicts_of(value) if lookup.pairs]
            return f"({' or '.join(f'{code} == {place}' for place in filled) or False})"
        if value.type == FLAG:
            return code
        if kind == Kind.TUPLE:
            return code if value.type.optional else str(bool(value.parts))
        if kind in (Kind.LIST, Kind.STATIC):
            return f"({self.listed(value).code}[0] > 0)"
        if kind == Kind.TEXT and value.type.columns:
            # A cell such as "0" or "no" would count as true, so the card list is checked for those.
            self.found.text_uses.append(TextUse(self.place, frozenset(), value.type, is_lookup=False))
        tests = [f"{code} != {NONE}"] if value.type.optional else []
        if kind == Kind.ZONE:
            tests.append(f"_position.size[{code}] > 0")
        elif kind in (*NUMBERS, Kind.TEXT):
            tests.append(f"{code} != 0")
        return f"({' and '.join(tests) or True})"

    def packed(self, value: Value) -> str:
        """As one whole number, for a list."""
        if value.kind != Kind.TUPLE:
            return f"_int({value.code})" if value.type == FLAG else value.code
        shifted = (f"(_lists.packed({part.code}) << {PAIR_BITS * n})" for n, part in enumerate(value.parts))
        code = " | ".join(shifted)
        return f"({code} if {value.code} else {NONE})" if value.type.optional else f"({code})"

    def unpacked(self, kind: Type, code: str) -> Value:
        if kind.kind == Kind.TUPLE:
            code = self.computed(Type(Kind.WHOLE), code).code
            parts = (Value(part, f"_lists.unpacked({code}, {n})") for n, part in enumerate(kind.items))
            return Value(kind, f"({code} != {NONE})", tuple(parts))
        if kind.kind in (Kind.NONE, Kind.UNKNOWN):
            return NOTHING if kind.kind == Kind.NONE else POISON
        return Value(kind, f"({code} != 0)" if kind == FLAG else code)

    def cards(self, value: Value, role: str) -> Value:
        """One card or several, as a list."""
        if self.present(value).kind == Kind.CARD:
            value = self.new_list((card := self.present(value)).type)
            self.do(f"_lists.append({value.code}, {card.code})")
        if value.kind in (Kind.LIST, Kind.ZONE, Kind.TUPLE, Kind.STATIC):
            value = self.listed(value)
            if value.type.item.kind in (Kind.CARD, Kind.UNKNOWN):
                return value
        kind = value.type.item.kind if value.kind == Kind.LIST else value.kind
        hint = _HINTS.get((kind, Kind.CARD), "")
        raise Refusal(f"{role} must be a card or several, not {value.type}. {hint}".strip())

    def table(self, numbers: Sequence[Any] | np.ndarray, dtype: Any = np.int64) -> str:
        """The name of a constant array."""
        self.found.constants.append(np.array(numbers, dtype))
        return f"_constant{len(self.found.constants) - 1}"

    def expect_among(
        self, constants: Type, among: Type, is_lookup: bool = False, may_be_unused: bool = False
    ) -> None:
        if constants.names and not constants.columns:
            self.found.text_uses.append(TextUse(self.place, constants.names, among, is_lookup, may_be_unused))

    def picked(self, value: Value) -> Value:
        """A constant dict as a value that can vary, also inside a tuple. Anything else stays as it is."""
        if value.kind == Kind.TUPLE and any(isinstance(part.subject, Lookup) for part in value.parts):
            return tuple_of(map(self.picked, value.parts))
        if not isinstance(value.subject, Lookup):
            return value
        if value.subject not in self.context.dicts:
            self.context.dicts.append(value.subject)
        place = str(self.context.dicts.index(value.subject))
        return Value(Type(Kind.DICT, names=frozenset([place])), place)

    def dicts_of(self, picked: Value) -> list[tuple[int, Lookup]]:
        return [(place, self.context.dicts[place]) for place in sorted(map(int, picked.type.names))]

    def for_its_dict(self, picked: Value, use: Callable[[Value], Value]) -> Value:
        """What `use` gives for whichever constant dict has been picked."""
        picked = self.kept(self.present(picked))
        *others, (_, last) = cases = [
            (f"{picked.code} == {place}", lambda lookup=lookup: use(static(lookup)))
            for place, lookup in self.dicts_of(picked)
        ]
        return self.first_case(others, last) if len(cases) > 1 else last()

    # Branches.

    def _apart(self, make: Callable[[], Value]) -> tuple[Value, list[Step]]:
        """A value with the steps that it needs, which are not yet added to the function."""
        with self.into([]) as steps:
            return make(), steps

    def operands(self, makers: Sequence[Callable[[], Value]]) -> list[Value]:
        """Values that are worked out in turn. Each is kept if a later one's steps could change it."""
        made = [self._apart(make) for make in makers]
        last = max((place for place, (_, steps) in enumerate(made) if steps), default=0)
        values = []
        for place, (value, steps) in enumerate(made):
            self.steps += steps
            if value.kind == Kind.LIST and any(is_replaced(value, later) for _, later in made[place + 1 :]):
                value = self.standing_for(self.copied(value), value.shared_with)
            values.append(self.kept(value) if place < last else value)
        return values

    def values(self, nodes: Sequence[ast.expr]) -> list[Value]:
        return self.operands([lambda node=node: self.value(node) for node in nodes])

    def first_case(
        self, cases: Sequence[tuple[str, Callable[[], Value]]], otherwise: Callable[[], Value]
    ) -> Value:
        """The value of the first case whose test holds. No other case is worked out."""
        made = [*(self._apart(make) for _, make in cases), self._apart(otherwise)]
        if join_all(value.type for value, _ in made) is None:
            made = [(self.picked(value), steps) for value, steps in made]
        types = [value.type for value, _ in made]
        if (kind := join_all(types)) is None:
            if any(own.kind == Kind.STATIC for whole in types for own in (whole, *whole.items)):
                raise Refusal(
                    "A function cannot be picked and kept. Call it at once, as in EFFECTS[name](game)."
                )
            names = " or ".join(dict.fromkeys(str(kind) for kind in types if kind != UNKNOWN))
            if any(kind.optional for kind in types):
                names += ", or None"
            raise Refusal(f"This gives {names}, depending on the case. Keep to one kind of value.")
        result = self.new(kind)
        for value, steps in made:
            with self.into(steps):
                self.store(result, value)
        if len(cases) == 1:
            self.steps.append(If(cases[0][0], self.line, made[0][1], made[1][1]))
        else:
            # Branches in a row would be nested, and Python limits the depth.
            with self.inside(once := Loop(self.line)):
                for test, (_, steps) in zip([*(test for test, _ in cases), "True"], made, strict=True):
                    steps.append(Jump(once, True, self.line))
                    self.steps += steps if test == "True" else [If(test, self.line, steps)]
        if kind.kind == Kind.LIST:
            result = replace(result, cases=tuple(case for own in made for case in own[0].cases or [own]))
        return self.standing_for(result, frozenset().union(*(value.shared_with for value, _ in made)))

    def failure(self, fault: Fault, subject: object = 0, value: object = 0) -> Value:
        """Stop the run, in a case of `first_case` that has no value to give."""
        self.fail(fault, subject, value)
        return POISON


def require_result(value: Value) -> None:
    if value.kind == Kind.NONE and value.type.names:
        method = min(value.type.names)
        advice = "Call it on a line of its own."
        if method in ("draw", "draw_up_to"):
            advice = (
                "For one card, leave out the count: card = hand.draw(deck). To learn whether there is one, "
                "test `if deck:` first."
            )
        raise Refusal(f"This uses the result of {method}(…), which here has none. {advice}")


def require_listable(item: Type) -> None:
    if fits_a_list(item):
        return
    held, advice = str(item), "For a table of numbers, declare a Counter with a shape."
    if item.kind == Kind.TUPLE:
        held = f"a tuple of {', '.join(map(str, item.items))}"
        advice = "To choose several things, make one decision after another."
    elif item.kind == Kind.LIST and item.item.kind == Kind.CARD:
        advice = "Keep groups of cards in zones. game.hand.pass_on() passes all hands round the table."
    raise Refusal(
        f"A list cannot hold {held}. It may hold cards, players, zones, text, whole numbers, "
        f"or tuples of two or three whole numbers. {advice}"
    )


_HINTS = {
    (Kind.REAL, Kind.WHOLE): "Divide with //, or use round(…) or int(…).",
    (Kind.PLAYER, Kind.WHOLE): "A player's number is player.seat, and the next player is player.next.",
    (Kind.WHOLE, Kind.PLAYER): "The player in a seat is game.players[seat].",
    (Kind.CARD, Kind.WHOLE): "Name one of its columns, as in card.cost.",
    (Kind.ROW, Kind.CARD): (
        'A row is not on the table. Take a copy from where it lies, as in game.box["Gold"].'
    ),
    (Kind.TEXT, Kind.CARD): 'Take the card from where it lies, as in game.box["Gold"].',
    (Kind.GRID, Kind.ZONE): "Say which, as in player.hand or game.market[0].",
    (Kind.GRID, Kind.WHOLE): "Say which, as in player.coins or game.board[x, y].",
}


def _advice(known: Type, kind: Type) -> str:
    kinds = {known.kind, kind.kind}
    if Kind.NONE in kinds or known.optional or kind.optional:
        if Kind.LIST in kinds:
            return "Use an empty list in place of None."
        if Kind.REAL in kinds:
            return "Use a number, such as 0.0, in place of None."
    return "Give each kind of value a name of its own."
