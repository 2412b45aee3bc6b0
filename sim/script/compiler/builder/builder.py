"""Gives the other modules variables, conversions and branches, as steps of the function in hand."""

import ast
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from sim.script.compiler.builder.hints import advice_on_mixing, hint_for, require_result
from sim.script.compiler.builder.statics import Callee, Lambda, Lazy, Lookup, Visit
from sim.script.compiler.builder.values import (
    NOTHING,
    POISON,
    Value,
    alternatives_of,
    blank,
    from_slots,
    is_none,
    is_there,
    known_to_be_there,
    static,
    tuple_of,
)
from sim.script.compiler.builder.writer import Scope, Writer
from sim.script.compiler.ir.code import (
    HEAP,
    POSITION,
    TRUE,
    Code,
    Constant,
    Operand,
    Slot,
    all_of,
    any_of,
    call,
    negation,
)
from sim.script.compiler.ir.context import Context, TextUse, Version
from sim.script.compiler.ir.layout import has_parts, is_held_alike, part_types, slot_types
from sim.script.compiler.ir.source import Refusal, UnknownValue
from sim.script.compiler.ir.steps import Assign, If, Jump, Loop, NewList, Step, is_replaced
from sim.script.compiler.ir.types import (
    CARD,
    FLAG,
    NUMBERS,
    UNKNOWN,
    WHOLE,
    Kind,
    Type,
    alternative_for,
    blend,
    blend_all,
    join_all,
    mix,
    mix_all,
)
from sim.script.runtime import basics, lists
from sim.script.runtime.basics import Fault

MOST_NESTING = 10
LONG_LIST = 1_000
# The generated code's own names begin with an underscore, or are those of a tuple's parts.
_LIKE_OUR_NAMES = re.compile(r"_.*|.*__\d+_*")


@dataclass(frozen=True)
class WrittenOut:
    """The origin of a list or a dict that is held as a tuple or a Lookup, unless it proves to change."""

    node: ast.expr


class Builder(Writer, ABC):
    def __init__(self, context: Context, version: Version, scope: Scope) -> None:
        super().__init__(context, version, scope)
        self.slots: dict[Slot, Type] = {}
        # The loops that `break` and `continue` go to.
        self.loops: list[tuple[Loop, Loop]] = []
        # The places where a list is read by a name that its statement goes on to give to another list.
        self.outlived_names: set[ast.Name] = set()
        # The variables that are set in more than one place, and the slots of those that hold tuples.
        self.reassigned: set[str] = set()
        self._changing_parts: set[Code] = set()
        self.variables: dict[Any, Value] = {}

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
    def call_method(self, owner: Value, name: str, /, *arguments: Value, **keywords: Value) -> Value: ...

    @abstractmethod
    def expand(self, function: Callable[..., Any], *arguments: Value) -> Value:
        """Translate a function of the prelude in place."""

    @abstractmethod
    def iterate(self, holder: Value, visit: Visit, loop: Loop | None = None) -> None:
        """Go through anything that a `for` can. `loop` becomes the loop that `break` leaves."""

    @abstractmethod
    def listed(self, value: Value, item: Type = UNKNOWN) -> Value:
        """Anything that a loop can go through, as a list. A new one can hold such an `item` too."""

    # Variables.

    def new(self, kind: Type, name: str = "") -> Value:
        """Learned players are told the waiting slots in the order of their names, so mind the numbering."""
        types = list(slot_types(kind))
        stem = name or f"_t{len(self.slots)}"
        names = [f"{stem}__{place}" for place in range(len(types))] if has_parts(kind) else [stem]
        self.slots |= dict(zip(map(Slot, names), types, strict=False))
        return from_slots(kind, map(Slot, names))

    def computed(self, kind: Type, code: Operand) -> Value:
        """The result of code that must run exactly once, and now."""
        result = self.new(kind)
        self.set(result.code, code)
        return result

    def copied(self, value: Value) -> Value:
        """The value in new slots. A list is then held by one more."""
        copy = self.new(value.type)
        self.store(copy, value)
        return copy

    def storable(self, value: Value) -> Value:
        """A range or a generator becomes a list. Any other value stays as it is."""
        return self.listed(value) if isinstance(value.subject, Lazy) else value

    def kept(self, value: Value) -> Value:
        """The value as it is now, whatever later steps do. A list's name is seldom given to another."""
        if value.kind == Kind.LIST:
            return self.copied(value) if value.code in self._changing_parts else value
        if value.is_constant or value.kind in (Kind.STATIC, Kind.UNKNOWN):
            return value
        if value.kind == Kind.TUPLE and not value.type.optional:
            return replace(value, parts=tuple(map(self.kept, value.parts)))
        return self.copied(value)

    def variable(self, key: Any) -> Value:
        """A variable's key is its scope's path and its name."""
        kind = self.version.variable_types.get(key, UNKNOWN)
        if key not in self.variables or self.variables[key].type != kind:
            path, name = key
            own = f"{name}_" if _LIKE_OUR_NAMES.fullmatch(name) else name
            self.variables[key] = self.new(kind, "" if path else own)
            if not path:
                self.show_as(own, self.variables[key])
            if not path and name in self.reassigned and has_parts(kind):
                self._changing_parts.update(self.variables[key].slots())
        return self.variables[key]

    def show_as(self, name: str, value: Value) -> None:
        self.version.named[name] = value.type, slots_in(value)

    def store(self, target: Value, value: Value) -> None:
        slots, is_plain = slots_in(target), value.kind == Kind.ZONE and not value.type.optional
        if is_plain and target.kind == Kind.LIST and is_held_alike(CARD, target.type.item):
            self.list_zone(slots[0], self.kept(value) if slots[0] in value.code.slots() else value)
        elif slots:
            self.add(Assign(slots, tuple(self.converted(value, target.type).slots())))

    def list_zone(self, cards: Slot, zone: Value) -> None:
        self.look_at(zone)
        self.add(NewList(cards, CARD))
        self.do(lists.fill_from_zone, cards, zone.code)

    # Types that grow.

    def widen(self, key: Any, kind: Type) -> None:
        """Let a variable's type grow to hold this type too."""
        (path, name), types = key, self.version.variable_types
        known = types.get(key, UNKNOWN)
        if (joined := mix(known, kind) if path else blend(known, kind)) is None:
            self.make_changeable(known, kind)
            if path:
                raise Refusal(f"This mixes {known} with {kind}. Keep to one kind of value.")
            raise Refusal(f"{name} holds {known} elsewhere, and {kind} here. {advice_on_mixing(known, kind)}")
        self.context.learn_type(types, key, shallow(joined))

    def widen_items(self, holder: Type, item: Type) -> Type:
        """Let each list or dict that this may be hold such an item. Returns the type of all its items."""
        self.make_changeable(holder)
        mixed = mixed_items(holder.item, item)
        if mixed != holder.item and not holder.origins:
            raise Refusal(f"This is {holder}, and cannot also hold {item}. Copy it first, with list(…).")
        if mixed != holder.item:
            # These steps read the list wrongly. The next pass knows better, and so does not come here.
            self.analysis.echoes.append((self.place, f"What {holder} holds here could not be worked out."))
        for origin in holder.origins:
            known = self.context.item_types.get(origin, UNKNOWN)
            self.context.learn_type(self.context.item_types, origin, mixed_items(known, mixed))
        return mixed

    def make_changeable(self, *kinds: Type) -> None:
        """If any of these stands for a list or a dict that is written out, start again with a real one."""
        origins = {origin for kind in kinds for origin in kind.origins if isinstance(origin, WrittenOut)}
        if origins - (self.context.game.changeable if self.context.game else set()):
            self.context.changeable |= origins
            raise UnknownValue("This belongs to the game, and an agent cannot change it. Copy it first.")

    # Conversions.

    def converted(self, value: Value, kind: Type) -> Value:
        """The value as a type that `join` or `mix` has given."""
        if value.kind in (Kind.UNKNOWN, Kind.NONE):
            return blank(kind)
        if kind.kind == Kind.UNION:
            return self._as_union(value, kind)
        if value.kind == Kind.UNION:
            raise UnknownValue(f"This mixes {kind} with {value.type}. Keep to one kind of value.")
        if kind.kind == Kind.TUPLE:
            return Value(kind, is_there(value), tuple(map(self.converted, value.parts, kind.items)))
        if kind.kind == Kind.LIST and value.kind != Kind.LIST:
            return self.unless_none(value, kind, lambda own: self.listed(own, kind.item))
        if kind.kind in (Kind.LIST, Kind.DICT):
            self.hold_alike(value.type, kind)
        if kind.kind == Kind.REAL and value.kind != Kind.REAL:
            return Value(kind, call(float, value.code))
        if value.type == FLAG and kind != FLAG:
            return Value(kind, call(int, value.code))
        return replace(value, type=kind)

    def hold_alike(self, own: Type, wider: Type) -> None:
        """Two names may share a list only if they read its words alike, so its maker may have to widen it."""
        if own.kind == wider.kind and own.kind in (Kind.LIST, Kind.DICT):
            if not is_held_alike(own.item, wider.item):
                self.widen_items(own, wider.item)
            self.hold_alike(own.item, wider.item)
        elif own.kind == wider.kind:
            for pair in zip(own.items, wider.items, strict=False):
                self.hold_alike(*pair)

    def unless_none(self, value: Value, kind: Type, make: Callable[[Value], Value]) -> Value:
        """What `make` gives for the value, as this type; or None for None."""
        if not value.type.optional:
            return self.converted(make(value), kind)
        value, result = self.kept(value), self.copied(blank(kind))
        with self.when(is_there(value)):
            self.store(result, make(known_to_be_there(value)))
        return result

    def _as_union(self, value: Value, kind: Type) -> Value:
        types = part_types(kind)
        parts = list(map(blank, types))
        for own in alternatives_of(value):
            if (place := alternative_for(kind.items, own.type)) is None:
                raise UnknownValue(f"This mixes {kind} with {own.type}. Keep to one kind of value.")
            new, old = self.converted(own, types[place]), parts[place]
            is_first = old == blank(types[place])
            parts[place] = (
                new
                if is_first
                else self.first_case([(is_there(new), partial(same, new))], partial(same, old))
            )
        return Value(kind, TRUE, tuple(parts))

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
        if has_parts(value.type):
            with self.when(is_none(value)):
                self.fail(Fault.IS_NONE)
            return known_to_be_there(value)
        return known_to_be_there(replace(value, code=call(basics.present, value.code)))

    def narrowed(self, value: Value, *kinds: Kind) -> Value:
        """Of a union, the alternative that has one of these kinds. The run stops if it is another."""
        value = self.present(value)
        if value.kind != Kind.UNION or not any(part.kind in kinds for part in value.parts):
            return value

        def fitting(part: Value) -> Value:
            if part.kind not in kinds:
                raise Refusal
            return part

        return self.by_case(value, fitting)

    def typed(self, kind: Kind, value: Value, role: str) -> Value:
        """The value, which must be of this kind. `role` names it in the refusal, as in "The count"."""
        value = self.narrowed(value, kind)
        if kind == Kind.WHOLE and value.kind == Kind.FLAG:
            return self.converted(value, Type(kind))
        if value.kind != kind:
            raise Refusal(
                f"{role} must be {kind.value}, not {value.type}. {hint_for(value.kind, kind)}".strip()
            )
        return value

    def number(self, value: Value, role: str) -> Value:
        value = self.narrowed(value, *NUMBERS)
        return value if value.kind == Kind.REAL else self.typed(Kind.WHOLE, value, role)

    def truth(self, value: Value) -> Code:
        kind, code = value.kind, value.code
        require_result(value)
        if value.type.record_class and not issubclass(value.subject, tuple):
            return is_there(value)
        if value.is_constant:
            return Constant(bool(value.constant))
        if value.type == FLAG:
            return code
        if kind == Kind.STATIC:
            return self._truth_of_static(value)
        if kind == Kind.PICKED:
            picks = self.picks_of(value)
            return any_of(code.equals(n) for n, own in picks if not isinstance(own, Lookup) or own.pairs)
        if kind == Kind.TUPLE:
            return is_there(value) if value.parts else Constant(False)
        if kind == Kind.UNION:
            return any_of(map(self.truth, value.parts))
        if kind == Kind.TEXT and value.type.columns:
            # A cell such as "0" or "no" would count as true, so the card list is checked for those.
            self.analysis.text_uses.append(TextUse(self.place, frozenset(), value.type, is_lookup=False))
        tests = [is_there(value)] if value.type.optional else []
        if kind in (Kind.ZONE, Kind.LIST, Kind.DICT):
            tests.append((POSITION.size if kind == Kind.ZONE else HEAP.count)[code] > 0)
        elif kind in (*NUMBERS, Kind.TEXT):
            tests.append(code.differs(0))
        return all_of(tests)

    def _truth_of_static(self, value: Value) -> Code:
        subject = value.subject
        if isinstance(subject, Lambda | Callee):
            return TRUE
        if isinstance(subject, Lazy) and subject.length is not None:
            return subject.length > 0
        if isinstance(subject, Lazy) and not subject.bounds:
            raise Refusal("Python takes this for true even without items. Use any(…), or make it a list.")
        return HEAP.count[self.listed(value).code] > 0

    # Values that are one of several.

    def picked(self, value: Value) -> Value:
        """A function or a constant dict as a value that can vary, also in a tuple. Others are left."""
        if value.kind == Kind.TUPLE and any(own.kind == Kind.STATIC for own in value.type.within()):
            parts = tuple_of(map(self.picked, value.parts))
            return replace(value, type=replace(value.type, items=parts.type.items), parts=parts.parts)
        if not isinstance(value.subject, Lookup | Callee | Lambda):
            return value
        if value.subject not in self.context.picked:
            self.context.picked.append(value.subject)
        place = self.context.picked.index(value.subject)
        return Value(Type(Kind.PICKED, names=frozenset([place]), origins=value.type.origins), Constant(place))

    def picks_of(self, picked: Value) -> list[tuple[int, Any]]:
        return [(place, self.context.picked[place]) for place in sorted(picked.type.names)]

    def by_case(self, value: Value, use: Callable[[Value], Value]) -> Value:
        """What `use` gives for whatever has been picked, or for the alternative that a union holds."""
        value = self.kept(self.present(value))
        if value.kind == Kind.PICKED:
            *others, (_, last) = [
                (
                    value.code.equals(place),
                    partial(use, Value(replace(static(own).type, origins=value.type.origins))),
                )
                for place, own in self.picks_of(value)
            ]
            return self.first_case(others, last) if others else last()
        cases, refusals = [], []
        for part in value.parts:
            try:
                cases.append((is_there(part), self.apart(partial(use, known_to_be_there(part)))))
            except Refusal as refusal:
                refusals.append(refusal)
        if not cases:
            raise refusals[0]
        return self._merged(cases, self.apart(lambda: self.failure(Fault.OTHER_KIND)), mix_all)

    def do_by_case(self, value: Value, use: Callable[[Value], None]) -> None:
        def without_result(own: Value) -> Value:
            use(own)
            return NOTHING

        self.by_case(value, without_result)

    # Loops and branches.

    def counting(self, count: Code, loop: Loop, visit: Callable[[Value], None]) -> None:
        """A loop through the numbers below `count`, which is worked out anew in each round."""
        index = self.computed(WHOLE, -1)
        loop.most_rounds = count.value if isinstance(count, Constant) else LONG_LIST
        with self.inside(loop):
            self.set(index.code, index.code + 1)
            self.break_if(index.code >= count, loop)
            visit(index)

    def failure(self, fault: Fault, subject: Operand = 0, value: Operand = 0) -> Value:
        """Stop the run, in a case of `first_case` that has no value to give."""
        self.fail(fault, subject, value)
        return POISON

    def operands(self, makers: Sequence[Callable[[], Value]]) -> list[Value]:
        """Values that are worked out in turn. Each is kept if a later one's steps could change it."""
        made = [self.apart(make) for make in makers]
        last = max((place for place, (_, steps) in enumerate(made) if steps), default=0)
        values = []
        for place, (value, steps) in enumerate(made):
            self.steps += steps
            value = self._outliving(value, [later for _, later in made[place + 1 :]])
            values.append(self.kept(value) if place < last else value)
        return values

    def _outliving(self, value: Value, blocks: list[list[Step]]) -> Value:
        """Each list in it gets another name if these steps give its own away."""
        if value.kind == Kind.TUPLE and not value.is_constant:
            return replace(value, parts=tuple(self._outliving(part, blocks) for part in value.parts))
        is_lost = value.kind == Kind.LIST and any(is_replaced(value.code, steps) for steps in blocks)
        return self.copied(value) if is_lost else value

    def values(self, nodes: Sequence[ast.expr]) -> list[Value]:
        return self.operands([partial(self.value, node) for node in nodes])

    def short_circuit(self, first: Code, is_and: bool, second: Callable[[], Code]) -> Code:
        """`first and second`, or `first or second`. The second's steps are taken only if it matters."""
        other, steps = self.apart(second)
        if not steps:
            return (all_of if is_and else any_of)([first, other])
        result = self.computed(FLAG, first).code
        with self.when(result if is_and else negation(result)):
            self.steps += steps
            self.set(result, other)
        return result

    def first_case(
        self,
        cases: Sequence[tuple[Code, Callable[[], Value]]],
        otherwise: Callable[[], Value],
        may_mix: bool = False,
    ) -> Value:
        """The value of the first case whose test holds. No other case is worked out."""
        made = [(test, self.apart(make)) for test, make in cases]
        return self._merged(made, self.apart(otherwise), mix_all if may_mix else blend_all)

    def _merged(
        self,
        cases: list[tuple[Code, tuple[Value, list[Step]]]],
        otherwise: tuple[Value, list[Step]],
        common_type: Callable[[Iterable[Type]], Type | None],
    ) -> Value:
        made = [*(own for _, own in cases), otherwise]
        if (kind := join_all(value.type for value, _ in made)) is None:
            made = [(self.picked(value), steps) for value, steps in made]
            types = [value.type for value, _ in made]
            if (kind := join_all(types) or common_type(types)) is None:
                self.make_changeable(*types)
                names = " or ".join(dict.fromkeys(str(kind) for kind in types if kind != UNKNOWN))
                hint = " list(board) gives its places." * any(own.kind == Kind.BOARD for own in types)
                raise Refusal(f"This gives {names}, depending on the case. Keep to one kind of value.{hint}")
        result = self.new(kind)
        for value, steps in made:
            with self.into(steps):
                self.store(result, value)
        if len(cases) == 1:
            self.add(If(cases[0][0], made[0][1], made[1][1]))
            return result
        # Branches in a row would be nested, and Python limits the depth.
        with self.inside(once := Loop(runs_once=True)):
            for (test, _), (_, steps) in zip(cases, made, strict=False):
                self.add(If(test, [*steps, Jump(once, line=self.line)]))
            self.steps += otherwise[1]
            self.jump(once)
        return result


def same(value: Value) -> Value:
    return value


def slots_in(value: Value) -> tuple[Slot, ...]:
    """For a value that `Builder.new` has made."""
    return tuple(own for own in value.slots() if isinstance(own, Slot))


def shallow(kind: Type) -> Type:
    if kind.depth > MOST_NESTING:
        raise Refusal(
            f"Lists, tuples and dicts may lie within one another up to {MOST_NESTING} deep. For a chain or a "
            "tree, use a dataclass."
        )
    return kind


def mixed_items(known: Type, item: Type) -> Type:
    if (mixed := mix(known, item)) is None or any(own.kind == Kind.STATIC for own in mixed.within()):
        unfit = next((own for own in item.within() if own.kind == Kind.STATIC), item)
        raise Refusal(f"A list, a dict or a record cannot hold {unfit}. Pass it to what needs it instead.")
    return shallow(mixed)
