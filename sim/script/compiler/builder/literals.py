"""Lists, sets and dicts that are written out, and the `*` that spreads items into them or into a call."""

import ast
from dataclasses import replace

from sim.script.compiler.builder import dicts, indexing, items, operators, sets
from sim.script.compiler.builder.builder import Builder, WrittenOut, mixed_items
from sim.script.compiler.builder.statics import Callee, Lambda, Lookup
from sim.script.compiler.builder.values import Value, as_set, static, tuple_of, whole
from sim.script.compiler.ir.layout import is_flat
from sim.script.compiler.ir.source import Refusal
from sim.script.compiler.ir.types import UNKNOWN, Kind, join_all
from sim.script.runtime.basics import Fault


def has_stars(nodes: list[ast.expr]) -> bool:
    return any(isinstance(node, ast.Starred) for node in nodes)


def _unless_changed(builder: Builder, value: Value, node: ast.expr) -> Value | None:
    """A value that needs no heap may stand for what is written here, until that proves to change."""
    if WrittenOut(node) in builder.context.changeable:
        return None
    return replace(value, type=replace(value.type, origins=frozenset([WrittenOut(node)]), is_frozen=False))


def written_list(builder: Builder, parts: list[Value], node: ast.expr | None = None) -> Value:
    parts = [builder.picked(builder.storable(part)) for part in parts]
    kind = join_all(part.type for part in parts)
    is_a_row_of_values = kind and kind.kind in (Kind.REAL, Kind.LIST, Kind.TUPLE) and not is_flat(kind)
    if node and is_a_row_of_values and (plain := _unless_changed(builder, tuple_of(parts), node)):
        return plain
    item = UNKNOWN
    for part in parts:
        item = mixed_items(item, part.type)
    draft = items.Draft(builder, item)
    for part in parts:
        draft.add(part)
    return draft.finish()


def spread(builder: Builder, nodes: list[ast.expr], is_a_tuple: bool = False) -> Value:
    """As in [player, *rivals]."""
    if is_a_tuple:
        inner = [node.value if isinstance(node, ast.Starred) else node for node in nodes]
        values, steps = builder.apart(lambda: builder.values(inner))
        if all(own.kind == Kind.TUPLE for node, own in zip(nodes, values, strict=True) if has_stars([node])):
            builder.steps += steps
            return tuple_of(map(builder.storable, spread_arguments(builder, nodes, values, None)))
    result = items.Draft(builder).finish()
    for node in nodes:
        part = (
            builder.listed(builder.value(node.value))
            if isinstance(node, ast.Starred)
            else written_list(builder, [builder.value(node)])
        )
        result = operators.concatenated(builder, result, part)
    return result


def written_set(builder: Builder, node: ast.Set) -> Value:
    parts = spread(builder, node.elts) if has_stars(node.elts) else tuple_of(builder.values(node.elts))
    if parts.is_constant:
        items.require_hashable(parts.type)
        distinct = as_set(tuple_of({part.constant: part for part in parts.parts}.values()))
        return _unless_changed(builder, distinct, node) or sets.set_of(builder, parts)
    return sets.set_of(builder, parts)


def written_dict(builder: Builder, node: ast.Dict) -> Value:
    given = iter(
        builder.values([part for pair in zip(node.keys, node.values, strict=True) for part in pair if part])
    )
    pairs = [(next(given) if key else None, next(given)) for key in node.keys]
    if pairs and all(key and key.is_constant and _is_fixed(value) for key, value in pairs):
        # As in Python, a key that is repeated keeps its first place and its last value.
        keys, values = zip(*{key.constant: (key, value) for key, value in pairs if key}.values(), strict=True)
        if plain := _unless_changed(builder, static(Lookup(tuple_of(keys), tuple_of(values))), node):
            return plain
    own = dicts.new_dict(builder)
    for key, value in pairs:
        dicts.put(builder, own, key, value) if key else dicts.update(builder, own, value)
    return own


def _is_fixed(value: Value) -> bool:
    return value.is_constant or isinstance(value.subject, Callee | Lookup | Lambda)


def spread_arguments(
    builder: Builder, nodes: list[ast.expr], values: list[Value], places: int | None
) -> list[Value]:
    """As in f(*spot). A list must have just the items that the function still needs."""
    tuples = [
        builder.kept(builder.present(value)) if isinstance(node, ast.Starred) else tuple_of([value])
        for node, value in zip(nodes, values, strict=True)
    ]
    if lists := [own for own in tuples if own.kind != Kind.TUPLE]:
        if places is None or len(lists) > 1:
            raise Refusal(
                "How many items this * spreads is not known before play. Name each, as in spot[0], or go "
                "through them in a loop or a comprehension."
            )
        count = places - sum(len(own.parts) for own in tuples if own.kind == Kind.TUPLE)
        tuples = [
            own if own.kind == Kind.TUPLE else tuple_of(unpacked(builder, own, max(count, 0)))
            for own in tuples
        ]
    return [part for own in tuples for part in own.parts]


def unpacked(builder: Builder, value: Value, count: int) -> list[Value]:
    """The items of something that must have so many."""
    own = builder.listed(value)
    with builder.when(items.count_of(own).differs(count)):
        builder.fail(Fault.UNPACKING, count, items.count_of(own))
    return [builder.kept(indexing.item_at(builder, own, whole(index))) for index in range(count)]
