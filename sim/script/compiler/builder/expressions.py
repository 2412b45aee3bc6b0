"""Translates each kind of expression."""

import ast
import builtins
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from types import FunctionType
from typing import Any

from sim.errors import unknown
from sim.script.compiler.builder import (
    calling,
    dicts,
    functions,
    indexing,
    literals,
    looping,
    members,
    operators,
    printing,
    records,
    sets,
)
from sim.script.compiler.builder.builder import Builder
from sim.script.compiler.builder.constants import constant
from sim.script.compiler.builder.hints import require_result
from sim.script.compiler.builder.registry import Assignable, apply, value_of
from sim.script.compiler.builder.statics import Callee, Lazy, Lookup, Visit
from sim.script.compiler.builder.values import NOTHING, Value, as_flag, as_frozen, static, tuple_of, whole
from sim.script.compiler.builder.writer import Scope
from sim.script.compiler.ir.code import Code, negation
from sim.script.compiler.ir.records import is_record_class
from sim.script.compiler.ir.source import Refusal, UnknownValue
from sim.script.compiler.ir.steps import Loop
from sim.script.compiler.ir.types import FLAG, Kind

_REFUSED = {
    ast.JoinedStr: "Text can be made only inside print(…). Elsewhere, use constant text.",
    ast.Yield: "A script cannot use yield. Return a list.",
    ast.YieldFrom: "A script cannot use yield. Return a list.",
}
Comprehension = ast.GeneratorExp | ast.ListComp | ast.SetComp | ast.DictComp


def expression(builder: Builder, node: ast.expr) -> Value:
    match node:
        case ast.Constant():
            return constant(builder, node.value, "This")
        case ast.Name():
            value = name_value(builder, node.id)
            return (
                builder.copied(value) if value.kind == Kind.LIST and node in builder.outlived_names else value
            )
        case ast.Attribute() | ast.Subscript():
            return value_of(target_or_value(builder, node))
        case ast.Call():
            return _call(builder, node)
        case ast.List() | ast.Tuple() if literals.has_stars(node.elts):
            is_a_tuple = isinstance(node, ast.Tuple)
            return as_frozen(literals.spread(builder, node.elts, is_a_tuple), is_a_tuple)
        case ast.Tuple():
            return tuple_of(builder.storable(part) for part in builder.values(node.elts))
        case ast.Set():
            return literals.written_set(builder, node)
        case ast.List():
            return literals.written_list(builder, builder.values(node.elts), node)
        case ast.Dict():
            return literals.written_dict(builder, node)
        case ast.BinOp():
            first, second = builder.values([node.left, node.right])
            return operators.binary(builder, first, node.op, second)
        case ast.UnaryOp(op=ast.Not()):
            return as_flag(negation(test(builder, node.operand)))
        case ast.UnaryOp():
            return operators.unary(builder, node.op, builder.value(node.operand))
        case ast.BoolOp():
            return _either(builder, node.values, isinstance(node.op, ast.And))
        case ast.Compare():
            return _comparison(builder, builder.value(node.left), node.ops, node.comparators)
        case ast.IfExp():
            return _conditional(
                builder,
                test(builder, node.test),
                partial(builder.value, node.body),
                partial(builder.value, node.orelse),
            )
        case ast.NamedExpr():
            builder.assign(node.target, builder.value(node.value))
            return name_value(builder, node.target.id)
        case ast.GeneratorExp():
            return _generator(builder, node)
        case ast.ListComp():
            return builder.listed(_generator(builder, node))
        case ast.SetComp():
            return sets.set_of(builder, _generator(builder, node))
        case ast.DictComp():
            return dicts.dict_of(builder, _generator(builder, node))
        case ast.Lambda():
            return calling.lambda_value(builder, node)
    raise Refusal(_REFUSED.get(type(node), "A script cannot use this kind of expression."))


def test(builder: Builder, node: ast.expr) -> Code:
    """Only the truth matters here, so `and` and `or` may join values of different kinds."""
    if isinstance(node, ast.BoolOp):
        first, *others = node.values
        rest = others[0] if len(others) == 1 else ast.copy_location(ast.BoolOp(node.op, others), others[0])
        return builder.short_circuit(
            test(builder, first), isinstance(node.op, ast.And), lambda: test(builder, rest)
        )
    return builder.truth(builder.value(node))


def _either(builder: Builder, nodes: list[ast.expr], is_and: bool, may_mix: bool = False) -> Value:
    first = builder.kept(builder.storable(builder.value(nodes[0])))
    if len(nodes) == 1:
        return first
    require_result(first)
    if first.kind == Kind.NONE and not is_and:
        return _either(builder, nodes[1:], is_and, may_mix)
    is_true = builder.truth(first)
    # What `or` keeps is true, and so it is not None.
    kept = first if is_and or first.kind == Kind.FLAG else replace(first, type=first.type.required)
    goes_on = is_true if is_and else negation(is_true)
    rest = partial(_either, builder, nodes[1:], is_and, may_mix)
    return _conditional(builder, goes_on, rest, lambda: kept, may_mix)


def _conditional(
    builder: Builder,
    condition: Code,
    then: Callable[[], Value],
    otherwise: Callable[[], Value],
    may_mix: bool = False,
) -> Value:
    return builder.first_case(
        [(condition, lambda: builder.storable(then()))],
        lambda: builder.storable(otherwise()),
        may_mix=may_mix,
    )


def _comparison(builder: Builder, left: Value, signs: list[ast.cmpop], nodes: list[ast.expr]) -> Value:
    read = _looked_through if not isinstance(signs[0], ast.Is | ast.IsNot) else _read
    left, right = builder.operands([lambda: left, lambda: read(builder, nodes[0])])
    if len(nodes) == 1:
        return operators.compare(builder, left, signs[0], right)
    left, right = builder.kept(left), builder.kept(right)
    first = operators.compare(builder, left, signs[0], right).code
    return Value(
        FLAG,
        builder.short_circuit(first, True, lambda: _comparison(builder, right, signs[1:], nodes[1:]).code),
    )


def name_value(builder: Builder, name: str) -> Value:
    if scope := builder.scope.holding(name):
        return scope.bound[name] if name in scope.bound else builder.variable((scope.path, name))
    return constant(builder, _outer_value(builder.scope.function, name), name)


def _outer_value(function: FunctionType, name: str) -> Any:
    cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
    if name in cells:
        return cells[name].cell_contents
    for names in (function.__globals__, vars(builtins)):
        if name in names:
            return names[name]
    if name in (*function.__code__.co_varnames, *function.__code__.co_cellvars):
        # An inner function, class or import has been refused at its own line.
        raise UnknownValue(f"{name} has no value here.")
    if name in ("game", "player"):
        raise Refusal(f"{function.__name__} is not given {name}. Add it to its arguments, and to each call.")
    known = [
        *function.__code__.co_varnames,
        *(own for own in function.__globals__ if not own.startswith("__")),
    ]
    nearest = str(unknown("name", name, known)).partition(" Choose from")[0]
    raise Refusal(f"{nearest} Constants and functions must come before Script(…) in the file.")


def target_or_value(builder: Builder, node: ast.Attribute | ast.Subscript) -> Assignable | Value:
    def settled(value: Value) -> Value:
        """In `items[index] += …`, the place is fixed before the right side can change the index."""
        return builder.kept(value) if isinstance(node.ctx, ast.Store) else value

    if isinstance(node, ast.Attribute):
        return members.member(builder, settled(builder.value(node.value)), node.attr)
    if not isinstance(node.slice, ast.Slice):
        is_read = isinstance(node.ctx, ast.Load)
        if (
            is_read
            and isinstance(node.value, ast.Subscript)
            and (lookup := _dict_of_dicts(builder, node.value.value))
        ):
            return indexing.look_up_twice(builder, lookup, *builder.values([node.value.slice, node.slice]))
        return indexing.subscript(builder, *map(settled, builder.values([node.value, node.slice])))
    if not isinstance(node.ctx, ast.Load):
        raise Refusal("A script cannot set a slice. Make a new list, as in items = items[:2] + others.")
    none = ast.copy_location(ast.Constant(None), node)
    ends = (end or none for end in (node.slice.lower, node.slice.upper, node.slice.step))
    return indexing.part_of(builder, *builder.values([node.value, *ends]))


def _dict_of_dicts(builder: Builder, node: ast.expr) -> Lookup | None:
    lookup = builder.value(node).subject if isinstance(node, ast.Name) else None
    if isinstance(lookup, Lookup) and all(isinstance(own.subject, Lookup) for own in lookup.values.parts):
        return lookup
    return None


def _generator(
    builder: Builder, node: Comprehension, skips_copies: bool = False, is_tested: bool = False
) -> Value:
    outer, first = builder.scope, builder.kept(builder.value(node.generators[0].iter))
    names = calling.assigned_names([clause.target for clause in node.generators])

    def run(loop: Loop, visit: Visit) -> None:
        consumer = builder.scope
        scope = Scope(outer.function, names, builder.unique_path(), parent=outer, is_prelude=outer.is_prelude)

        def go_through(clauses: list[ast.comprehension], item: Value, inner: Loop) -> None:
            with builder.within(scope):
                builder.assign(clauses[0].target, item)
                for condition in clauses[0].ifs:
                    with builder.when(negation(test(builder, condition))):
                        builder.jump(inner, is_break=False)
                if clauses[1:]:
                    builder.iterate(builder.value(clauses[1].iter), partial(go_through, clauses[1:]))
                    return
                if isinstance(node, ast.DictComp):
                    element = tuple_of(map(builder.storable, builder.values([node.key, node.value])))
                elif is_tested and isinstance(node.elt, ast.BoolOp):
                    with builder.at(node.elt):
                        element = _either(builder, node.elt.values, isinstance(node.elt.op, ast.And), True)
                else:
                    element = builder.value(node.elt)
            with builder.within(consumer):
                visit(element, inner)

        looping.iterate(builder, first, partial(go_through, node.generators), loop, skips_copies)

    return static(Lazy(run, "a generator"))


# Calls.


def _read(builder: Builder, node: ast.expr) -> Value:
    return builder.value(node)


def _looked_through(builder: Builder, node: ast.expr) -> Value:
    """A list that is only looked through can be a tuple, which needs no memory."""
    if isinstance(node, ast.List) and node.elts and not literals.has_stars(node.elts):
        return tuple_of(map(builder.storable, builder.values(node.elts)))
    return builder.value(node)


def _tested(builder: Builder, node: ast.expr) -> Value:
    """For `any` and `all`. Only the truth matters, so `and` and `or` may join values of different kinds."""
    if not isinstance(node, ast.GeneratorExp | ast.ListComp):
        return builder.value(node)
    with builder.at(node):
        generator = _generator(builder, node, is_tested=True)
        return builder.listed(generator) if isinstance(node, ast.ListComp) else generator


def _offered(builder: Builder, node: ast.expr) -> Value:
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
        treats_copies_alike = not (has_memory or builder.context.tells_copies_apart)
        return builder.listed(_generator(builder, node, skips_copies=is_filter and treats_copies_alike))
    return _looked_through(builder, node)


def _call(builder: Builder, node: ast.Call) -> Value:
    if any(keyword.arg is None for keyword in node.keywords):
        raise Refusal("A script cannot use ** to spread values. Name each.")
    callee = node.func
    if isinstance(callee, ast.Subscript) and not (node.keywords or literals.has_stars(node.args)):
        return _call_from_dict(builder, callee, node)
    owner, name = _owner_and_method(builder, callee)
    if not name and owner.subject in (Callee(print), Callee(breakpoint)):
        if owner.subject.target is print:
            printing.translate_print(builder, node)
        else:
            printing.translate_breakpoint(builder)
        return NOTHING
    if name and isinstance(owner.subject, Callee):
        owner, name = value_of(members.member(builder, owner, name)), ""
    is_a_test = not name and owner.subject in (Callee(any), Callee(all))
    read = _offered if name == "choose" else _tested if is_a_test else _read
    nodes = [own.value if isinstance(own, ast.Starred) else own for own in node.args]
    nodes += [keyword.value for keyword in node.keywords]
    owner, *values = builder.operands([lambda: owner, *(partial(read, builder, own) for own in nodes)])
    arguments = values[: len(node.args)]
    keywords = {str(k.arg): value for k, value in zip(node.keywords, values[len(node.args) :], strict=True)}
    if literals.has_stars(node.args):
        target = None if name else getattr(owner.subject, "target", None)
        if len(arguments) == 1 and arguments[0].kind != Kind.TUPLE and target in functions.OF_A_WHOLE_LIST:
            handler, own = functions.OF_A_WHOLE_LIST[target], builder.listed(arguments[0])
            return apply(builder, handler, target.__name__, [], own, **keywords) or NOTHING  # type: ignore[union-attr]
        arguments = literals.spread_arguments(builder, node.args, arguments, _places_left(target, keywords))
    return (
        builder.call_method(owner, name, *arguments, **keywords)
        if name
        else builder.call(owner, *arguments, **keywords)
    )


def _owner_and_method(builder: Builder, callee: ast.expr) -> tuple[Value, str]:
    """A plain function is its own owner, and has no method."""
    code = (function := builder.scope.function).__code__
    match callee:
        case ast.Attribute(ast.Call(ast.Name("super"), [])) if "__class__" in code.co_freevars:
            record, heir = name_value(builder, code.co_varnames[0]), _outer_value(function, "__class__")
            return records.inherited(builder, builder.present(record), heir, callee.attr), ""
        case ast.Attribute():
            return builder.value(callee.value), callee.attr
    return builder.value(callee), ""


def _places_left(target: Any, keywords: dict[str, Value]) -> int | None:
    """How many arguments a function of the script's or a record still needs."""
    if not (isinstance(target, FunctionType) or is_record_class(target)):
        return None
    parameters = calling.signature_of(target).parameters.values()
    if any(own.default is not own.empty and own.name not in keywords for own in parameters):
        return None
    return sum(own.name not in keywords for own in parameters)


def _call_from_dict(builder: Builder, callee: ast.Subscript, node: ast.Call) -> Value:
    """As in EFFECTS[card.name](game, player). Each key's case calls its function, with no second search."""
    lookup, key, *arguments = map(builder.kept, builder.values([callee.value, callee.slice, *node.args]))
    lookup, arguments = builder.present(lookup), list(map(builder.storable, arguments))
    if lookup.kind == Kind.TUPLE:
        places = tuple_of(map(whole, range(len(lookup.parts))))
        lookup, key = static(Lookup(places, lookup)), builder.kept(indexing.item_at(builder, places, key))
    if not (lookup.kind == Kind.PICKED or isinstance(lookup.subject, Lookup)):
        return builder.call(indexing.item_at(builder, lookup, key), *arguments)

    def call_from(one: Value) -> Value:
        effects = one.subject
        if key.is_constant and key.constant in [own.constant for own in effects.keys.parts]:
            return builder.call(indexing.look_up(builder, effects, key, None), *arguments)
        return indexing.for_its_key(builder, effects, key, lambda effect: builder.call(effect, *arguments))

    return builder.by_case(lookup, call_from) if lookup.kind == Kind.PICKED else call_from(lookup)
