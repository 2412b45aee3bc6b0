"""Translates each kind of expression."""

import ast
import builtins
from collections.abc import Callable
from dataclasses import replace
from types import FunctionType
from typing import Any

from sim.errors import unknown
from sim.script.translation import calling, indexing, members, operators, prelude, printing
from sim.script.translation.builder import (
    Builder,
    Lazy,
    Lookup,
    Scope,
    Visit,
    require_listable,
    require_result,
)
from sim.script.translation.counters import Assignable
from sim.script.translation.looping import iterate
from sim.script.translation.registry import METHODS, apply
from sim.script.translation.source import Refusal
from sim.script.translation.specials import Callee, constant
from sim.script.translation.steps import Loop
from sim.script.translation.values import (
    FLAG,
    NOTHING,
    UNKNOWN,
    Kind,
    Value,
    as_set,
    fits_a_list,
    join_all,
    no_result,
    static,
    tuple_of,
    whole,
)

_REFUSED = {
    ast.JoinedStr: "Text can be made only inside print(…). Elsewhere, use constant text.",
    ast.DictComp: "A script cannot make a dict. Use a Counter with names for its shape, or a list by seat.",
    ast.Starred: "A script can use * only to spread a list into another. Name each argument.",
    ast.Yield: "A script cannot use yield. Return a list.",
    ast.YieldFrom: "A script cannot use yield. Return a list.",
}
_GIVE_NONE_IN_PYTHON = frozenset(dir(list))


def expression(t: Builder, node: ast.expr) -> Value:
    match node:
        case ast.Constant():
            return constant(t, node.value, "This")
        case ast.Name():
            return name_value(t, node.id)
        case ast.Attribute() | ast.Subscript():
            found = target_or_value(t, node)
            return found.value if isinstance(found, Assignable) else found
        case ast.List() | ast.Tuple() if any(isinstance(part, ast.Starred) for part in node.elts):
            return _spread(t, node.elts)
        case ast.Tuple():
            return tuple_of(t.storable(part) for part in t.values(node.elts))
        case ast.Set():
            parts = tuple_of(t.values(node.elts))
            if parts.is_constant:
                return as_set(tuple_of({part.constant: part for part in parts.parts}.values()))
            return as_set(t.expand(prelude.distinct, parts))
        case ast.List():
            return _list(t, t.values(node.elts))
        case ast.Dict():
            return _dict(t, node)
        case ast.BinOp():
            first, second = t.values([node.left, node.right])
            return operators.binary(t, first, node.op, second)
        case ast.UnaryOp(op=ast.Not()):
            return operators.negated(test(t, node.operand))
        case ast.UnaryOp():
            return operators.unary(t, node.op, t.value(node.operand))
        case ast.BoolOp():
            return _either(t, node.values, isinstance(node.op, ast.And))
        case ast.Compare():
            return _comparison(t, t.value(node.left), node.ops, node.comparators)
        case ast.IfExp():
            return _conditional(
                t, test(t, node.test), lambda: t.value(node.body), lambda: t.value(node.orelse)
            )
        case ast.NamedExpr():
            t.assign(node.target, t.value(node.value))
            return name_value(t, node.target.id)
        case ast.GeneratorExp():
            return _generator(t, node)
        case ast.ListComp():
            return t.listed(_generator(t, node))
        case ast.SetComp():
            return as_set(t.expand(prelude.distinct, _generator(t, node)))
        case ast.Lambda():
            return calling.lambda_macro(t, node)
        case ast.Call():
            return _call(t, node)
    raise Refusal(_REFUSED.get(type(node), "A script cannot use this kind of expression."))


def test(t: Builder, node: ast.expr) -> str:
    """Only the truth matters here, so `and` and `or` may join values of different kinds."""
    if isinstance(node, ast.BoolOp):
        first, *others = node.values
        rest = others[0] if len(others) == 1 else ast.copy_location(ast.BoolOp(node.op, others), others[0])
        return _short_circuit(t, test(t, first), isinstance(node.op, ast.And), lambda: test(t, rest))
    return t.truth(t.value(node))


def _short_circuit(t: Builder, first: str, is_and: bool, second: Callable[[], str]) -> str:
    with t.into([]) as steps:
        other = second()
    if not steps:
        return f"({first} {'and' if is_and else 'or'} {other})"
    result = t.computed(FLAG, first)
    with t.when(result.code if is_and else f"not {result.code}"):
        t.steps += steps
        t.store(result, Value(FLAG, other))
    return result.code


def _either(t: Builder, nodes: list[ast.expr], is_and: bool) -> Value:
    first = t.kept(t.storable(t.value(nodes[0])))
    if len(nodes) == 1:
        return first
    require_result(first)
    if first.kind == Kind.NONE and not is_and:
        return _either(t, nodes[1:], is_and)
    is_true = t.truth(first)
    # What `or` keeps is true, and so it is not None.
    kept = first if is_and or first.kind == Kind.FLAG else replace(first, type=first.type.required)
    goes_on = is_true if is_and else operators.negated(is_true).code
    return _conditional(t, goes_on, lambda: _either(t, nodes[1:], is_and), lambda: kept)


def _conditional(
    t: Builder, condition: str, then: Callable[[], Value], otherwise: Callable[[], Value]
) -> Value:
    return t.first_case([(condition, lambda: t.storable(then()))], lambda: t.storable(otherwise()))


def _comparison(t: Builder, left: Value, operations: list[ast.cmpop], nodes: list[ast.expr]) -> Value:
    left, right = t.operands([lambda: left, lambda: _options(t, nodes[0])])
    if len(nodes) == 1:
        return operators.compare(t, left, operations[0], right)
    left, right = t.kept(left), t.kept(right)
    first = operators.compare(t, left, operations[0], right).code
    return Value(
        FLAG, _short_circuit(t, first, True, lambda: _comparison(t, right, operations[1:], nodes[1:]).code)
    )


def name_value(t: Builder, name: str) -> Value:
    scope: Scope | None = t.scope
    while scope:
        if name in scope.bound:
            return scope.bound[name]
        if name in scope.names:
            return t.variable((scope.path, name))
        scope = scope.parent
    return constant(t, _outer_value(t.scope.function, name), name)


def _outer_value(function: FunctionType, name: str) -> Any:
    cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
    if name in cells:
        return cells[name].cell_contents
    for names in (function.__globals__, vars(builtins)):
        if name in names:
            return names[name]
    if name in ("game", "player"):
        raise Refusal(f"{function.__name__} is not given {name}. Add it to its arguments, and to each call.")
    known = [
        *function.__code__.co_varnames,
        *(own for own in function.__globals__ if not own.startswith("__")),
    ]
    nearest = str(unknown("name", name, known)).partition(" Choose from")[0]
    raise Refusal(f"{nearest} Constants and functions must come before Script(…) in the file.")


def target_or_value(t: Builder, node: ast.Attribute | ast.Subscript) -> Assignable | Value:
    def settled(value: Value) -> Value:
        """In `items[index] += …`, the place is fixed before the right side can change the index."""
        return t.kept(value) if isinstance(node.ctx, ast.Store) else value

    if isinstance(node, ast.Attribute):
        return members.member(t, settled(t.value(node.value)), node.attr)
    if not isinstance(node.slice, ast.Slice):
        if isinstance(node.value, ast.Subscript) and (lookup := _dict_of_dicts(t, node.value.value)):
            return indexing.look_up_twice(t, lookup, *t.values([node.value.slice, node.slice]))
        return indexing.subscript(t, *map(settled, t.values([node.value, node.slice])))
    if node.slice.step:
        raise Refusal("A slice cannot have a step. Use reversed(…), or a comprehension over a range.")
    none = ast.copy_location(ast.Constant(None), node)
    return indexing.part_of(t, *t.values([node.value, node.slice.lower or none, node.slice.upper or none]))


def _dict_of_dicts(t: Builder, node: ast.expr) -> Lookup | None:
    lookup = t.value(node).subject if isinstance(node, ast.Name) else None
    if isinstance(lookup, Lookup) and all(isinstance(own.subject, Lookup) for own in lookup.values.parts):
        return lookup
    return None


def _list(t: Builder, items: list[Value]) -> Value:
    items = list(map(t.picked, items))
    kind = join_all(item.type for item in items)
    if kind is None:
        raise Refusal("A list holds one kind of value. For different kinds, use a tuple.")
    # Such a list is of use only to a loop, which a tuple serves as well.
    if not fits_a_list(kind):
        return tuple_of(items)
    result = t.new_list(kind if items else UNKNOWN)
    for item in items:
        t.do(f"_lists.append({result.code}, {t.packed(item)})")
    return result


def _spread(t: Builder, nodes: list[ast.expr]) -> Value:
    """As in [player, *rivals]."""
    result = t.new_list(UNKNOWN)
    for node in nodes:
        items = t.listed(t.value(node.value)) if isinstance(node, ast.Starred) else _list(t, [t.value(node)])
        result = operators.binary(t, result, ast.Add(), items)
    return result


def _dict(t: Builder, node: ast.Dict) -> Value:
    parts = [tuple_of(t.values([part for part in nodes if part])) for nodes in (node.keys, node.values)]
    is_fixed = all(part.is_constant or isinstance(part.subject, Callee | Lookup) for part in parts[1].parts)
    if not (node.keys and all(node.keys) and parts[0].is_constant and is_fixed):
        raise Refusal(_REFUSED[ast.DictComp] + " A dict of constants is fine.")
    # As in Python, a key that is repeated keeps its first place and its last value.
    pairs = {key.constant: (key, value) for key, value in Lookup(parts[0], parts[1]).pairs}
    keys, values = zip(*pairs.values(), strict=True)
    return static(Lookup(tuple_of(keys), tuple_of(values)))


def _generator(
    t: Builder, node: ast.GeneratorExp | ast.ListComp | ast.SetComp, skips_copies: bool = False
) -> Value:
    outer, first = t.scope, t.kept(t.value(node.generators[0].iter))
    names = calling.assigned_names([clause.target for clause in node.generators])

    def run(loop: Loop, visit: Visit) -> None:
        consumer = t.scope
        scope = Scope(outer.function, names, t.unique_path(), parent=outer, is_prelude=outer.is_prelude)

        def go_through(clauses: list[ast.comprehension], item: Value, inner: Loop) -> None:
            with t.within(scope):
                t.assign(clauses[0].target, item)
                for condition in clauses[0].ifs:
                    with t.when(f"not {test(t, condition)}"):
                        t.jump(inner, is_break=False)
                if clauses[1:]:
                    items = t.value(clauses[1].iter)
                    iterate(t, items, Loop(t.line), lambda *found: go_through(clauses[1:], *found))
                    return
                element = t.value(node.elt)
            with t.within(consumer):
                visit(element, inner)

        iterate(t, first, loop, lambda *found: go_through(node.generators, *found), skips_copies)

    return static(Lazy(run, "a generator"))


def _options(t: Builder, node: ast.expr) -> Value:
    """A list that is only looked through can be a tuple, which needs no memory."""
    if isinstance(node, ast.List) and node.elts and not any(isinstance(e, ast.Starred) for e in node.elts):
        return tuple_of(t.values(node.elts))
    return t.value(node)


def _offered(t: Builder, node: ast.expr) -> Value:
    """Equal cards are one option, so a filter of a zone need look at only one copy of each."""
    if isinstance(node, ast.ListComp) and len(node.generators) == 1:
        target = node.generators[0].target
        is_filter = (
            isinstance(node.elt, ast.Name) and isinstance(target, ast.Name) and node.elt.id == target.id
        )
        has_memory = any(
            isinstance(part, ast.NamedExpr) or (isinstance(part, ast.Attribute) and part.attr == "pop")
            for part in ast.walk(node)
        )
        treats_copies_alike = not (has_memory or t.context.tells_copies_apart)
        return t.listed(_generator(t, node, skips_copies=is_filter and treats_copies_alike))
    return _options(t, node)


def _call(t: Builder, node: ast.Call) -> Value:
    if any(keyword.arg is None for keyword in node.keywords):
        raise Refusal("A script cannot use ** to spread values. Name each.")
    callee = node.func
    if isinstance(callee, ast.Subscript):
        return _call_from_dict(t, callee, node)
    owner = t.value(callee.value if isinstance(callee, ast.Attribute) else callee)
    name = callee.attr if isinstance(callee, ast.Attribute) else ""
    if not name and owner.subject in (Callee(print), Callee(breakpoint)):
        if owner.subject.target is print:
            printing.translate_print(t, node)
        else:
            printing.translate_breakpoint(t)
        return NOTHING
    read = _offered if name == "choose" else lambda t, argument: t.value(argument)
    nodes = [*node.args, *(keyword.value for keyword in node.keywords)]
    owner, *values = t.operands([lambda: owner, *(lambda own=own: read(t, own) for own in nodes)])
    arguments = values[: len(node.args)]
    keywords = {str(k.arg): value for k, value in zip(node.keywords, values[len(node.args) :], strict=True)}
    if not name:
        return t.call(owner, *arguments, **keywords)
    owner = t.present(t.storable(owner))
    if isinstance(owner.subject, Callee):
        return t.call(members.member(t, owner, name), *arguments, **keywords)  # type: ignore[arg-type]

    def call_method(owner: Value) -> Value:
        result = apply(t, _method(t, owner, name), name, [owner], *arguments, **keywords)
        return result or (NOTHING if name in _GIVE_NONE_IN_PYTHON else no_result(name))

    if owner.kind == Kind.DICT:
        arguments = list(map(t.kept, arguments))
        return t.for_its_dict(owner, call_method)
    return call_method(owner)


def _method(t: Builder, owner: Value, name: str) -> Callable[..., Any]:
    key: Any = owner.kind
    if owner.kind == Kind.STATIC:
        key = Lookup if isinstance(owner.subject, Lookup) else owner.subject
    methods = METHODS.get(key, {})
    if name in methods:
        return methods[name]
    if owner.kind == Kind.TUPLE and name in METHODS[Kind.LIST]:
        # It may have been written as a list, of something that only a tuple can hold.
        require_listable(join_all(owner.type.items) or UNKNOWN)
        raise Refusal("Tuples, and lists at the top of the file, never change. Copy it first, with list(…).")
    if owner.kind in (Kind.ROW, Kind.GRID):
        # This refuses it, with a hint on how to get the card or the zone that was meant.
        t.a(Kind.CARD if owner.kind == Kind.ROW else Kind.ZONE, owner, f"What has .{name}(…)")
    hint = ""
    if owner.kind == Kind.ZONE and name in ("append", "add", "remove", "pop", "extend", "clear"):
        hint = " A card is in one zone at a time: write card.move_to(zone)."
    raise Refusal(f"{unknown('method', name, sorted(methods), f'of {owner.type}')}{hint}")


def _call_from_dict(t: Builder, callee: ast.Subscript, node: ast.Call) -> Value:
    """As in EFFECTS[card.name](game, player)."""
    lookup, key, *arguments = map(t.kept, t.values([callee.value, callee.slice, *node.args]))
    lookup = t.present(lookup)
    if lookup.kind == Kind.TUPLE:
        places = tuple_of(map(whole, range(len(lookup.parts))))
        lookup, key = static(Lookup(places, lookup)), t.kept(indexing.item_at(t, places, key))
    if node.keywords or not (lookup.kind == Kind.DICT or isinstance(lookup.subject, Lookup)):
        raise Refusal("Only a dict or a list of functions can be called like this, with plain arguments.")

    def call_from(one: Value) -> Value:
        effects = one.subject
        if key.is_constant and key.constant in [own.constant for own in effects.keys.parts]:
            return t.call(indexing.look_up(t, effects, key, None), *arguments)
        return indexing.for_its_key(t, effects, key, lambda effect: t.call(effect, *arguments))

    return t.for_its_dict(lookup, call_from) if lookup.kind == Kind.DICT else call_from(lookup)
