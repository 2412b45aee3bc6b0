"""Calls of the script's own functions, of lambdas and of the prelude."""

import ast
import inspect
from collections.abc import Callable, Sequence
from functools import cache
from types import FunctionType
from typing import Any

from sim.script.compiler.builder.builder import Builder, shallow, slots_in
from sim.script.compiler.builder.constants import constant
from sim.script.compiler.builder.hints import require_result
from sim.script.compiler.builder.statics import Lambda, Macro
from sim.script.compiler.builder.values import NOTHING, POISON, Value, as_frozen, static
from sim.script.compiler.builder.writer import Scope
from sim.script.compiler.ir.context import Context, Version
from sim.script.compiler.ir.source import Refusal, UnknownValue, definition_of
from sim.script.compiler.ir.steps import CallFunction
from sim.script.compiler.ir.types import NUMBERS, Kind, Type, join

Translate = Callable[[Context, Version, tuple[Version, ...]], None]


def assigned_names(nodes: Sequence[ast.AST]) -> frozenset[str]:
    """The names that Python takes to be local. A comprehension's own names are not among them."""
    return frozenset().union(*map(assignments_in, nodes))


@cache
def assignments_in(root: ast.AST) -> tuple[str, ...]:
    """Each name, once for each place that sets it."""
    names = []
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            names.append(node.id)
        elif isinstance(node, ast.MatchAs | ast.MatchStar) and node.name:
            names.append(node.name)
        children = ast.iter_child_nodes(node)
        waiting += [
            child for child in children if not (isinstance(node, ast.comprehension) and child is node.target)
        ]
    return tuple(names)


def version_for(
    context: Context,
    function: FunctionType,
    types: Sequence[Type],
    translate: Translate,
    callers: tuple[Version, ...] = (),
) -> Version:
    """The version whose parameters can hold these arguments, translated in this pass."""
    versions = context.versions.setdefault(function, [])
    if version := _fitting(versions, types):
        joined = [join(*pair) for pair in zip(version.parameters, types, strict=True)]
        context.learn(version, "parameters", joined)
    else:
        versions.append(version := Version(function, list(map(shallow, types))))
    if version not in context.reached:
        context.reached.append(version)
        translate(context, version, callers)
        context.has_changed |= version.is_refused and _fitting(versions, types) is not version
    return version


def _fitting(versions: list[Version], types: Sequence[Type]) -> Version | None:
    """A list that has no items so far must not take on those of another call, so it gets its own version.

    If that is refused for want of an item, one that knows the items serves instead.
    """
    alike = [own for own in versions if all(map(_are_alike, own.parameters, types))]
    own = next((own for own in alike if _unknowns(own.parameters) == _unknowns(types)), None)
    fuller = (other for other in alike if _unknowns(other.parameters) < _unknowns(types))
    return next(fuller, own) if own and own.is_refused else own


def _unknowns(types: Sequence[Type], path: tuple[int, ...] = ()) -> set[tuple[int, ...]]:
    """The ways to all that is unknown within these types."""
    found = {(*path, place) for place, own in enumerate(types) if path and own.kind == Kind.UNKNOWN}
    return found.union(*(_unknowns(own.items, (*path, place)) for place, own in enumerate(types)))


def _are_alike(known: Type, given: Type, is_in_a_list: bool = False) -> bool:
    """One version serves a value and None. But one call's fractions must not become another's."""
    kinds = {known.kind, given.kind}
    if join(known, given) is None:
        return False
    if kinds & {Kind.NONE, Kind.UNKNOWN} or (is_in_a_list and kinds <= set(NUMBERS) - {Kind.REAL}):
        return True
    if len(kinds) > 1 or len(known.items) != len(given.items) or known.subject != given.subject:
        return False
    # A set, a tuple and a list are held alike, but compare and grow each in its own way.
    if known.kind == Kind.LIST and (known.is_set, known.is_frozen) != (given.is_set, given.is_frozen):
        return False
    return all(
        _are_alike(*pair, known.kind == Kind.LIST) for pair in zip(known.items, given.items, strict=True)
    )


def _note_call(builder: Builder, callee: Version) -> None:
    builder.version.callees.add(callee)
    reached, waiting = {callee}, [callee]
    while waiting:
        further = waiting.pop().callees - reached
        reached |= further
        waiting += further
    if builder.version in reached:
        for version in (builder.version, callee):
            builder.context.learn(version, "is_recursive", True)


def call_function(
    builder: Builder,
    function: FunctionType,
    arguments: Sequence[Value],
    keywords: dict[str, Value],
    translate: Translate,
    callers: tuple[Version, ...],
) -> Value:
    values = [_as_argument(builder, value) for value in _bound(builder, function, arguments, keywords)]
    if earlier := [caller.parameters for caller in callers if caller.function is function]:
        values = [_unless_it_grows(builder, *pair) for pair in zip(values, earlier[-1], strict=True)]
    version = version_for(builder.context, function, [value.type for value in values], translate, callers)
    _note_call(builder, version)
    doing = f"calls {function.__name__}, which changes the game"
    if version.may_stop:
        builder.may_stop(doing, version.decides)
    elif version.changes_game:
        builder.change(doing)
    builder.will_set(sorted(version.sets))
    values = [builder.converted(value, kind) for value, kind in zip(values, version.parameters, strict=True)]
    result = builder.new(version.result)
    builder.add(
        CallFunction(version, tuple(code for value in values for code in value.slots()), slots_in(result))
    )
    return result


def _unless_it_grows(builder: Builder, value: Value, before: Type) -> Value:
    """A tuple that is longer in each call of a recursion becomes a list, or its versions would never end."""
    is_plain = value.kind == before.kind == Kind.TUPLE and not (value.subject or value.type.optional)
    if not is_plain or len(value.parts) <= len(before.items):
        return value
    builder.make_changeable(value.type)
    return as_frozen(builder.listed(value), value.type.is_frozen)


def signature_of(function: FunctionType) -> inspect.Signature:
    signature = inspect.signature(function, follow_wrapped=False)
    if any(p.kind in (p.VAR_POSITIONAL, p.VAR_KEYWORD) for p in signature.parameters.values()):
        raise Refusal(
            f"{function.__name__} takes *args or **kwargs, or has a decorator. Give it plain, "
            "named arguments."
        )
    return signature


def _bound(
    builder: Builder, function: FunctionType, arguments: Sequence[Value], keywords: dict[str, Value]
) -> list[Value]:
    signature = signature_of(function)
    try:
        given = signature.bind(*arguments, **keywords).arguments
    except TypeError as error:
        raise Refusal(f"The call does not fit {function.__name__}{signature}: {error}.") from None
    return [
        given[name] if name in given else constant(builder, parameter.default, f"The default of {name}")
        for name, parameter in signature.parameters.items()
    ]


def _as_argument(builder: Builder, value: Value) -> Value:
    if value.kind == Kind.UNKNOWN and not builder.context.reads_on:
        raise UnknownValue("An argument here depends on a value that is never set.")
    if isinstance(value.subject, Macro) or (isinstance(value.subject, Lambda) and value.subject.home):
        raise _away_from_home()
    require_result(value)
    return builder.storable(value)


def _away_from_home() -> Refusal:
    return Refusal(
        "This function uses variables from around it, so it can be called only where it is written. Give it "
        "those as arguments, as in lambda card, player: …."
    )


def expand(builder: Builder, function: Any, arguments: Sequence[Value]) -> Value:
    """A function of the prelude, translated in place, with the line of its call."""
    node = _prelude_definition(function)
    parameters = [parameter.arg for parameter in node.args.args]
    *body, last = node.body
    with builder.inside_of(function.__name__):
        bound = {name: builder.kept(value) for name, value in zip(parameters, arguments, strict=True)}
        with builder.within(
            Scope(function, assigned_names(node.body), builder.unique_path(), bound, is_prelude=True)
        ):
            builder.block(body if isinstance(last, ast.Return) else node.body)
            result = builder.value(last.value) if isinstance(last, ast.Return) and last.value else NOTHING
    return POISON if result.kind == Kind.UNKNOWN else result


_prelude_definition = cache(definition_of)


def lambda_value(builder: Builder, node: ast.Lambda) -> Value:
    given = node.args
    if given.vararg or given.kwarg or given.kwonlyargs or given.defaults:
        raise Refusal("A lambda takes only plain arguments, without defaults. Write a function with def.")
    own = {parameter.arg for parameter in given.args}
    used = sorted({name.id for name in ast.walk(node.body) if isinstance(name, ast.Name)} - own)
    scopes = {name: scope for name in used if (scope := builder.scope.holding(name))}
    outer = builder.scope
    if any(scope is not builder.own_scope for scope in scopes.values()) or outer.is_prelude:
        return static(Macro(lambda *arguments: _call_within(builder, node, outer, arguments), "a lambda"))
    # A variable that takes no memory, such as `game`, can have only one value.
    types = {name: builder.version.variable_types.get(((), name)) for name in scopes}
    bound = tuple((name, Value(kind)) for name, kind in types.items() if kind and kind.kind == Kind.STATIC)
    return static(Lambda(node, outer.function, bound, builder.version if len(bound) < len(scopes) else None))


def call_lambda(builder: Builder, own: Lambda, arguments: Sequence[Value]) -> Value:
    if own.home not in (None, builder.version):
        raise _away_from_home()
    outer = builder.own_scope if own.home else Scope(own.function, frozenset(), bound=dict(own.bound))
    if builder.path.count(own.node):
        raise Refusal("A lambda cannot call itself. Write a function with def.")
    with builder.inside_of(own.node):
        return _call_within(builder, own.node, outer, arguments)


def _call_within(builder: Builder, node: ast.Lambda, outer: Scope, arguments: Sequence[Value]) -> Value:
    parameters = [parameter.arg for parameter in node.args.args]
    if len(arguments) != len(parameters):
        raise Refusal(f"This lambda is given {len(arguments)} values, but takes {len(parameters)}.")
    bound = {name: builder.kept(value) for name, value in zip(parameters, arguments, strict=True)}
    with builder.within(
        Scope(outer.function, frozenset(), builder.unique_path(), bound, outer, outer.is_prelude)
    ):
        return builder.value(node.body)
