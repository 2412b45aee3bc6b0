"""Calls of the script's own functions, of lambdas and of the prelude."""

import ast
import inspect
from collections.abc import Callable, Sequence
from dataclasses import replace
from types import FunctionType
from typing import Any

from sim.script.translation.builder import Builder, Macro, Scope, require_result
from sim.script.translation.context import Context, Version
from sim.script.translation.source import Refusal, UnknownValue, definition_of
from sim.script.translation.specials import constant
from sim.script.translation.steps import Pause
from sim.script.translation.values import NOTHING, POISON, Kind, Type, Value, join, static

Translate = Callable[[Context, Version], None]


def assigned_names(nodes: Sequence[ast.AST]) -> frozenset[str]:
    """The names that Python takes to be local. A comprehension's own names are not among them."""
    names: set[str] = set()
    waiting = list(nodes)
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            names.add(node.id)
        elif isinstance(node, ast.MatchAs) and node.name:
            names.add(node.name)
        children = ast.iter_child_nodes(node)
        waiting += [
            child for child in children if not (isinstance(node, ast.comprehension) and child is node.target)
        ]
    return frozenset(names)


def version_for(
    context: Context, function: FunctionType, types: Sequence[Type], translate: Translate
) -> Version:
    """The version whose parameters can hold these arguments, translated in this pass."""
    versions = context.versions.setdefault(function, [])
    for version in versions:
        joined = [_shared_type(*pair) for pair in zip(version.parameters, types, strict=True)]
        if None not in joined:
            context.learn(version, "parameters", joined)
            break
    else:
        versions.append(version := Version(function, list(types)))
    if version not in context.reached:
        context.reached.append(version)
        translate(context, version)
    return version


def _note_call(t: Builder, callee: Version) -> None:
    """A function that can lead back to itself waits on the stacks, as if it made a decision."""
    t.version.callees.add(callee)
    reached = {callee}
    while more := {further for version in reached for further in version.callees} - reached:
        reached |= more
    if t.version in reached:
        for version in (t.version, callee):
            t.context.learn(version, "is_recursive", True)
            t.context.learn(version, "pauses", True)


def _shared_type(known: Type, given: Type) -> Type | None:
    """One version serves a value and None, but a zone and a list each get their own."""
    is_alike = known.kind == given.kind or Kind.NONE in (known.kind, given.kind)
    if known.kind == given.kind == Kind.TUPLE:
        # A fraction in one call must not turn the whole numbers of another into fractions.
        pairs = zip(known.items, given.items, strict=False)
        is_alike = all(Kind.UNKNOWN in (a.kind, b.kind) or _shared_type(a, b) for a, b in pairs)
    joined = join(known, given) if is_alike else None
    return joined if joined and joined.kind in (known.kind, given.kind) else None


def call_function(
    t: Builder,
    function: FunctionType,
    arguments: Sequence[Value],
    keywords: dict[str, Value],
    translate: Translate,
) -> Value:
    values = [_as_argument(t, value) for value in _bound(t, function, arguments, keywords)]
    version = version_for(t.context, function, [value.type for value in values], translate)
    _note_call(t, version)
    if version.is_recursive and t.read_only:
        raise Refusal(f"{function.__name__} calls itself, which {t.read_only} cannot do. Write a loop.")
    if version.changes_game or version.pauses:
        note = t.will_pause if version.pauses else t.change
        note(f"calls {function.__name__}, which changes the game")
        t.will_set(sorted(version.sets))
    values = [t.converted(value, kind) for value, kind in zip(values, version.parameters, strict=True)]
    result = t.new(version.result)
    if version.pauses:
        t.steps.append(Pause(t.line, version, tuple(values), result))
    else:
        lists = [name for name in result.slots() if t.slots[name].kind == Kind.LIST]
        numbers = [name for name in result.slots() if name not in lists]
        passed = ", ".join(
            [t.context.passed_on, *(code for value in values for code in value.slots()), *lists]
        )
        call = f"_function{t.context.reached.index(version)}({passed})"
        t.do(f"{', '.join(numbers)} = {call}" if numbers else call, *result.slots())
    shared = [value.shared_with for value in values if version.returns_an_argument]
    if version.returns_a_list_twice:
        shared.append(frozenset([f"another that {function.__name__} returns"]))
    return t.standing_for(result, frozenset().union(*shared))


def _bound(
    t: Builder, function: FunctionType, arguments: Sequence[Value], keywords: dict[str, Value]
) -> list[Value]:
    signature = inspect.signature(function, follow_wrapped=False)
    if any(p.kind in (p.VAR_POSITIONAL, p.VAR_KEYWORD) for p in signature.parameters.values()):
        raise Refusal(
            f"{function.__name__} takes *args or **kwargs, or has a decorator. Give it plain, "
            "named arguments."
        )
    try:
        given = signature.bind(*arguments, **keywords).arguments
    except TypeError as error:
        raise Refusal(f"The call does not fit {function.__name__}{signature}: {error}.") from None
    return [
        given[name] if name in given else constant(t, parameter.default, f"The default of {name}")
        for name, parameter in signature.parameters.items()
    ]


def _as_argument(t: Builder, value: Value) -> Value:
    if value.kind == Kind.UNKNOWN:
        raise UnknownValue("An argument here depends on a value that is never set.")
    if isinstance(value.subject, Macro):
        raise Refusal("A lambda cannot be passed to your own function. Write it with def, and pass its name.")
    require_result(value)
    return t.storable(value)


def expand(t: Builder, function: Any, arguments: Sequence[Value]) -> Value:
    """A function of the prelude, translated in place, with the line of its call."""
    node = definition_of(function)
    parameters = [parameter.arg for parameter in node.args.args]
    t.path += (function.__name__,)
    bound = {name: t.kept(value) for name, value in zip(parameters, arguments, strict=True)}
    scope = Scope(function, assigned_names(node.body), t.unique_path(), bound, is_prelude=True)
    *body, last = node.body
    start = len(t.steps)
    try:
        with t.within(scope):
            t.block(body if isinstance(last, ast.Return) else node.body)
            result = t.value(last.value) if isinstance(last, ast.Return) and last.value else NOTHING
    finally:
        t.path = t.path[:-1]
    # Its variables end here. Its result may still be one of the script's lists, as in max(a, b, key=len).
    own = {(scope.path, name) for name in scope.names}
    shared_with = t.sources_of(result.shared_with) - own
    t.shared_lists = [pair for pair in t.shared_lists if pair[0] not in own]
    if result.kind == Kind.UNKNOWN:
        return POISON
    return t.standing_for(replace(result, variable=None), shared_with, start)


def lambda_macro(t: Builder, node: ast.Lambda) -> Value:
    outer, parameters = t.scope, [parameter.arg for parameter in node.args.args]

    def expand_lambda(*arguments: Value) -> Value:
        if len(arguments) != len(parameters):
            raise Refusal(f"This lambda is given {len(arguments)} values, but takes {len(parameters)}.")
        bound = {name: t.kept(value) for name, value in zip(parameters, arguments, strict=True)}
        with t.within(Scope(outer.function, frozenset(), t.unique_path(), bound, outer, outer.is_prelude)):
            return t.value(node.body)

    return static(Macro(expand_lambda, "a lambda"))
