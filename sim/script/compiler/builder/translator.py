"""Translates one function of a script into steps."""

import ast
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from importlib import import_module
from itertools import filterfalse
from types import FunctionType
from typing import Any

from sim.errors import unknown
from sim.script.compiler.builder import (
    answers,
    calling,
    expressions,
    functions,
    game_methods,
    looping,
    members,
    records,
    statements,
)
from sim.script.compiler.builder.builder import Builder, shallow, slots_in
from sim.script.compiler.builder.registry import FUNCTIONS, METHODS, apply, methods_of, value_of
from sim.script.compiler.builder.statics import GAME, Callee, Lambda, Lookup, Macro, Visit
from sim.script.compiler.builder.values import NOTHING, POISON, Value, blank, no_result, static
from sim.script.compiler.builder.writer import Scope, pooled
from sim.script.compiler.ir.code import several
from sim.script.compiler.ir.context import Context, TextUse, Version
from sim.script.compiler.ir.records import is_our_own, is_record_class, own_methods
from sim.script.compiler.ir.source import Refusal, definition_of
from sim.script.compiler.ir.steps import Loop, Return, drop_unreachable
from sim.script.compiler.ir.types import UNKNOWN, Kind, Type, blend, join

# These fill the registry.
for _module in ("card_methods", "creating", "decisions", "dice_methods", "grid_methods", "telling", "ways"):
    import_module(f"{__package__}.{_module}")

_GIVE_NONE_IN_PYTHON = frozenset([*dir(list), *dir(set), *dir(dict), "subtract", "appendleft"])


def translate(context: Context, version: Version, callers: tuple[Version, ...] = ()) -> None:
    Translator(context, version, callers).run()
    if not callers:
        # A function has a version for each kind of argument, and a text need only be met in one of them.
        uses = context.analysis.text_uses
        uses[:] = [*filterfalse(_is_a_test, uses), *pooled(filter(_is_a_test, uses))]


def _is_a_test(use: TextUse) -> bool:
    """Of one of the script's own texts, and not of a cell."""
    return bool(use.constants) and not (use.is_lookup or use.among.columns)


class Translator(Builder):
    def __init__(self, context: Context, version: Version, callers: tuple[Version, ...]) -> None:
        # The functions whose translation is under way, down to this one.
        self._under_way = (*callers, version)
        self._definition = node = definition_of(version.function)
        self._parameters = [p.arg for p in (*node.args.posonlyargs, *node.args.args, *node.args.kwonlyargs)]
        self._rebound = calling.assigned_names(node.body)
        super().__init__(context, version, Scope(version.function, self._rebound | set(self._parameters)))
        places = Counter([*self._parameters, *calling.assignments_in(node)])
        self.reassigned = {name for name, count in places.items() if count > 1}

    def run(self) -> None:
        version = self.version
        version.named, version.is_refused = {}, False
        arguments = [self.new(kind) for kind in version.parameters]
        version.arguments = [slot for argument in arguments for slot in slots_in(argument)]
        for name, argument in zip(self._parameters, arguments, strict=True):
            with self.noting_refusals():
                self._receive(name, argument)
        self.block(self._definition.body)
        # A refused statement may have held the last `return`, and no later pass could take the None back.
        if drop_unreachable(self.steps) and not version.is_refused:
            self.line = self._definition.end_lineno or self.line
            with self.noting_refusals():
                self._return(NOTHING)
        version.steps, version.slots = self.steps, self.slots

    def _receive(self, name: str, argument: Value) -> None:
        if argument.kind == Kind.LIST and name not in self._rebound:
            self.scope.bound[name] = argument
            self.show_as(name, argument)
        else:
            statements.assign_name(self, name, argument)

    def block(self, nodes: Sequence[ast.stmt]) -> None:
        for node in nodes:
            with self.at(node), self.noting_refusals():
                if isinstance(node, ast.Return):
                    self._return(self.value(node.value) if node.value else NOTHING)
                else:
                    statements.statement(self, node)

    def value(self, node: ast.expr) -> Value:
        with self.at(node), self.noting_refusals():
            return expressions.expression(self, node)
        return POISON

    def assign(self, target: ast.expr, value: Value) -> None:
        statements.assign(self, target, value)

    def iterate(self, holder: Value, visit: Visit, loop: Loop | None = None) -> None:
        looping.iterate(self, holder, visit, loop or Loop())

    def listed(self, value: Value, item: Type = UNKNOWN) -> Value:
        return looping.listed(self, value, item)

    def expand(self, function: Callable[..., Any], *arguments: Value) -> Value:
        return calling.expand(self, function, arguments)

    def call(self, function: Value, /, *arguments: Value, **keywords: Value) -> Value:
        function = self.narrowed(function, Kind.PICKED)
        if function.kind == Kind.PICKED:
            return self._in_each_case(function, self.call, arguments, keywords)
        subject = function.subject
        if isinstance(subject, Macro):
            return subject.expand(*arguments, **keywords)
        if isinstance(subject, Lambda) and not keywords:
            return calling.call_lambda(self, subject, arguments)
        if not isinstance(subject, Callee):
            raise Refusal(f"This calls {function.type}, which is not a function with these arguments.")
        target = subject.target
        if target in FUNCTIONS:
            return apply(self, FUNCTIONS[target], target.__name__, [], *arguments, **keywords) or NOTHING
        if is_record_class(target):
            return records.make(self, target, *arguments, **keywords)
        if not _is_script_function(target):
            raise functions.refusal_of(target)
        return calling.call_function(self, target, arguments, keywords, translate, self._under_way)

    def call_method(self, owner: Value, name: str, /, *arguments: Value, **keywords: Value) -> Value:
        owner = self.present(self.storable(owner))
        if owner.kind in (Kind.PICKED, Kind.UNION):
            return self._in_each_case(
                owner, lambda own, *a, **k: self.call_method(own, name, *a, **k), arguments, keywords
            )
        methods = methods_of(owner)
        if (
            owner.type.record_class
            and (name not in methods or name in own_methods(owner.subject))
            and name != "_replace"
        ):
            return self.call(value_of(members.member(self, owner, name)), *arguments, **keywords)
        if name not in methods or name.startswith("__"):
            raise self._no_method(owner, name)
        result = apply(self, methods[name], name, [owner], *arguments, **keywords)
        return result or (NOTHING if name in _GIVE_NONE_IN_PYTHON else no_result(name))

    def _in_each_case(
        self, value: Value, call: Callable[..., Value], arguments: Sequence[Value], keywords: dict[str, Value]
    ) -> Value:
        arguments = [self.kept(self.storable(own)) for own in arguments]
        keywords = {name: self.kept(self.storable(own)) for name, own in keywords.items()}
        return self.by_case(value, lambda own: call(own, *arguments, **keywords))

    def _no_method(self, owner: Value, name: str) -> Refusal:
        changeable = Kind.DICT if isinstance(owner.subject, Lookup) else Kind.LIST
        if (owner.kind == Kind.TUPLE or changeable == Kind.DICT) and name in METHODS[changeable]:
            self.make_changeable(owner.type)
            copy = "dict" if changeable == Kind.DICT else "list"
            return Refusal(
                f"Tuples, and constants at the top of the file, never change. Copy it first, with {copy}(…)."
            )
        if owner.kind in (Kind.ROW, Kind.GRID):
            # This refuses it, with a hint on how to get the card or the zone that was meant.
            self.typed(Kind.CARD if owner.kind == Kind.ROW else Kind.ZONE, owner, f"What has .{name}(…)")
        hint = ""
        if owner.kind == Kind.ZONE and name in ("append", "add", "remove", "pop", "extend", "clear"):
            hint = " A card is in one zone at a time: write card.move_to(zone)."
        elif owner.kind == Kind.TEXT and name in ("join", "format"):
            return Refusal("Text cannot be joined. Keep the parts in a tuple, and compare that.")
        known = sorted(own for own in methods_of(owner) if not own.startswith("__"))
        return Refusal(f"{unknown('method', name, known, f'of {owner.type}')}{hint}")

    def _return(self, value: Value) -> None:
        if self.version is self.context.reached[0] and not self.context.is_agent:
            game_methods.end(self, static(GAME), value)
            return
        if self.version is self.context.reached[0]:
            value = answers.as_action(self, value)
        value, known = self.storable(value), self.version.result
        if isinstance(value.subject, Macro):
            raise Refusal("This function can be used only where it is written. Write one with def.")
        if (joined := join(known, value.type)) is None:
            value = self.picked(value)
            joined = blend(self.picked(blank(known)).type, value.type)
        if joined is None:
            self.make_changeable(known, value.type)
            name = self.version.function.__name__
            raise Refusal(
                f"{name} returns {known} elsewhere, and {value.type} here. Return one kind of value, or None."
            )
        self.context.learn(self.version, "result", shallow(joined))
        self.add(Return(several(self.converted(value, joined).slots())))


def _is_script_function(target: Any) -> bool:
    """Functions of the user's own, as against those of Python, numpy or Evenhand's kernels."""
    if not isinstance(target, FunctionType) or is_our_own(target):
        return False
    package = (target.__module__ or "").partition(".")[0]
    return package not in ("numpy", "numba", "scipy", "pandas", *sys.stdlib_module_names)
