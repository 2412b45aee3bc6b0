"""Translates one function of a script into steps."""

import ast
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from itertools import combinations
from types import FunctionType
from typing import Any

from sim.errors import InputError
from sim.script.translation import (
    answers,
    calling,
    expressions,
    functions,
    game_methods,
    looping,
    printing,
    statements,
)
from sim.script.translation.aliasing import Aliases, remove_marks
from sim.script.translation.builder import Builder, Macro, Scope
from sim.script.translation.context import Context, Version
from sim.script.translation.registry import FUNCTIONS, apply
from sim.script.translation.source import Refusal, UnknownValue, definition_of
from sim.script.translation.specials import GAME, Callee
from sim.script.translation.steps import Liveness, Return, drop_unreachable
from sim.script.translation.values import NOTHING, POISON, Kind, Value, join, sharing, static

# Stands for the caller among the variables that share a list.
_CALLERS = "its caller"

# These fill the registry.
for _module in ("card_methods", "decisions", "grid_methods", "list_methods"):
    import_module(f"{__package__}.{_module}")


def translate(context: Context, version: Version) -> None:
    Translator(context, version).run()


class Translator(Builder):
    def __init__(self, context: Context, version: Version) -> None:
        self._definition = node = definition_of(version.function)
        self._parameters = [p.arg for p in (*node.args.posonlyargs, *node.args.args, *node.args.kwonlyargs)]
        self._is_refused = False
        self._rebound = calling.assigned_names(node.body)
        super().__init__(context, version, Scope(version.function, self._rebound | set(self._parameters)))

    def run(self) -> None:
        version = self.version
        version.named = {}
        version.arguments = [self.new(kind) for kind in version.parameters]
        for name, argument in zip(self._parameters, version.arguments, strict=True):
            with self._noting_refusals():
                self._receive(name, argument)
        self.block(self._definition.body)
        # A refused statement may have held the last `return`, and no later pass could take the None back.
        if drop_unreachable(self.steps) and not self._is_refused:
            self.line = self._definition.end_lineno or self.line
            with self._noting_refusals():
                self._return(NOTHING)
        given = {slot for argument in version.arguments for slot in argument.slots()}
        self._refuse_changes_to_shared_lists()
        self._refuse_identity_of_shared_lists()
        remove_marks(self.steps)
        printing.keep_for_breakpoints(self, given)
        self._refuse_unassigned(given)
        version.steps, version.slots = self.steps, self.slots

    def _receive(self, name: str, argument: Value) -> None:
        argument = sharing(argument, frozenset([_CALLERS]))
        if argument.kind == Kind.LIST and name not in self._rebound:
            self.scope.bound[name] = argument
            self.version.named[name] = argument
        else:
            statements.assign_name(self, name, argument)

    def block(self, nodes: Sequence[ast.stmt]) -> None:
        for node in nodes:
            with self._at(node), self._noting_refusals():
                if isinstance(node, ast.Return):
                    self._return(self.value(node.value) if node.value else NOTHING)
                else:
                    statements.statement(self, node)

    def value(self, node: ast.expr) -> Value:
        with self._at(node), self._noting_refusals():
            return expressions.expression(self, node)
        return POISON

    def assign(self, target: ast.expr, value: Value) -> None:
        statements.assign(self, target, value)

    def listed(self, value: Value) -> Value:
        return looping.listed(self, value)

    def expand(self, function: Callable[..., Any], *arguments: Value) -> Value:
        return calling.expand(self, function, arguments)

    def call(self, function: Value, /, *arguments: Value, **keywords: Value) -> Value:
        subject = self.present(function).subject
        if isinstance(subject, Macro):
            return subject.expand(*arguments)
        if not isinstance(subject, Callee):
            raise Refusal(f"This calls {function.type}, which is not a function.")
        target = subject.target
        if target in FUNCTIONS:
            return apply(self, FUNCTIONS[target], target.__name__, [], *arguments, **keywords) or NOTHING
        if not _is_script_function(target):
            raise functions.refusal_of(target)
        return calling.call_function(self, target, arguments, keywords, translate)

    def _return(self, value: Value) -> None:
        if self.version is self.context.reached[0] and not self.context.is_agent:
            game_methods.end(self, static(GAME), value)
            return
        if self.version is self.context.reached[0]:
            value = answers.as_action(self, value)
        value = self.storable(value)
        known = self.version.result
        if (joined := join(known, value.type)) is None:
            advice = "Return one kind of value on every path; for no items, return an empty list."
            raise Refusal(
                f"{self.version.function.__name__} returns {known} elsewhere, and {value.type} here. {advice}"
            )
        self.context.learn(self.version, "result", joined)
        if _CALLERS in self.sources_of(value.shared_with):
            self.context.learn(self.version, "returns_an_argument", True)
        sources = [self.sources_of(part.shared_with) for part in value.parts]
        if any(one & other for one, other in combinations(sources, 2)):
            self.context.learn(self.version, "returns_a_list_twice", True)
        self.steps.append(Return(self.converted(value, joined), self.line))

    def _refuse_unassigned(self, given: set[str]) -> None:
        live = Liveness(self.slots).before(self.steps, {})
        for name, value in self.version.named.items():
            if lines := [live[slot] for slot in value.slots() if slot in live and slot not in given]:
                self.line = lines[0]
                self._note(
                    Refusal(f"{name} may be read before it has a value. Give it one first, such as None.")
                )

    def _refuse_changes_to_shared_lists(self) -> None:
        """Here each name has a list of its own, where in Python two names can share one."""
        slots = {key: set(value.slots()) for key, value in self.variables.items()}
        for clash in Aliases(self.steps, slots | {own: set(own) for own in self.stand_ins}).clashes():
            self.line = clash.line
            # A variable's key is its scope's path and its name. The caller and the rules are plain text.
            name, other = clash.changed[1], clash.other[1] if clash.other in slots else clash.other
            other = "a loop or an expression that is under way" if other in self.stand_ins else other
            advice = ", and return it if the caller needs it" if other == _CALLERS else ""
            self._note(
                Refusal(
                    f"This changes a list that {name} shares with {other}. Where they come to share it, "
                    f"make a copy with list(…){advice}."
                )
            )

    def _refuse_identity_of_shared_lists(self) -> None:
        for line, first, second in self.compared_lists:
            if self.sources_of(first) & self.sources_of(second):
                self.line = line
                self._note(Refusal("`is` cannot tell whether these are one list. Compare them with ==."))

    @contextmanager
    def _at(self, node: ast.expr | ast.stmt) -> Iterator[None]:
        line, path = self.line, self.path
        self.line = self.line if self.scope.is_prelude else node.lineno
        self.path += (node.lineno, node.col_offset, node.end_col_offset)
        try:
            yield
        finally:
            self.line, self.path = line, path

    @contextmanager
    def _noting_refusals(self) -> Iterator[None]:
        """A later pass may know more types, so a refusal counts only if it is still there at the last."""
        try:
            yield
        except (Refusal, InputError) as refusal:
            self._note(refusal)

    def _note(self, refusal: Exception) -> None:
        self._is_refused = True
        messages = self.found.echoes if isinstance(refusal, UnknownValue) else self.found.refusals
        messages.append(self.place.saying(str(refusal)))


def _is_script_function(target: Any) -> bool:
    """Functions of the user's own, as against those of Python, numpy or Evenhand's kernels."""
    if not isinstance(target, FunctionType):
        return False
    package = (target.__module__ or "").partition(".")[0]
    is_kit = package == "sim" and not target.__module__.startswith("sim.games")
    return not is_kit and package not in ("numpy", "numba", "scipy", "pandas", *sys.stdlib_module_names)
