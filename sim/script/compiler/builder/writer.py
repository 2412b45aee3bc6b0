"""Collects the steps of one function, with their lines, and notes what they do and what is refused."""

import ast
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from types import FunctionType
from typing import Any

import numpy as np

from sim.errors import InputError
from sim.kernel import faults
from sim.script.compiler.builder.values import Value
from sim.script.compiler.ir.code import POSITION, STATE, Code, Operand, as_code, call
from sim.script.compiler.ir.context import Context, TextUse, Version
from sim.script.compiler.ir.source import Place, Refusal, UnknownValue
from sim.script.compiler.ir.steps import Do, If, Jump, Loop, Step, assign
from sim.script.compiler.ir.types import UNKNOWN, Type, join_all
from sim.script.runtime import basics, recording
from sim.script.runtime.basics import Fault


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

    def holding(self, name: str) -> "Scope | None":
        """The nearest that has such a name."""
        if name in self.bound or name in self.names:
            return self
        return self.parent.holding(name) if self.parent else None


class Writer:
    def __init__(self, context: Context, version: Version, scope: Scope) -> None:
        self.context, self.version, self.scope, self.own_scope = context, version, scope, scope
        self.declared, self.analysis = context.declared, context.analysis
        self.line = version.function.__code__.co_firstlineno
        # The places in the source of all that is being translated, from the outside in.
        self.path: tuple[Any, ...] = ()
        self.steps: list[Step] = []
        # What is being translated, if that may only look at the game; otherwise empty.
        self.read_only = "an agent" if context.is_agent else ""
        # Whether the choices and the luck of the expression in hand are kept from the other seats.
        self.is_secret = False
        # How many steps so far change the game, which tells a loop whether its body does.
        self.changes = 0
        # The name of the counter that each step so far sets, if it sets one.
        self.sets: list[str] = []
        self._visits: Counter[Any] = Counter()

    @property
    def place(self) -> Place:
        return self.version.place(self.line)

    def unique_path(self, purpose: Any = None) -> tuple[Any, ...]:
        """Names a new scope or list, and names it alike in every pass."""
        self._visits[self.path, purpose] += 1
        return (*self.path, purpose, self._visits[self.path, purpose])

    @contextmanager
    def inside_of(self, *marks: Any) -> Iterator[None]:
        outer, self.path = self.path, (*self.path, *marks)
        try:
            yield
        finally:
            self.path = outer

    @contextmanager
    def noting_refusals(self) -> Iterator[None]:
        """A later pass may know more types, so a refusal counts only if it is still there at the last."""
        try:
            yield
        except (Refusal, InputError) as refusal:
            self.version.is_refused = True
            noted = self.analysis.echoes if isinstance(refusal, UnknownValue) else self.analysis.refusals
            noted.append((self.place, str(refusal)))

    @contextmanager
    def at(self, node: ast.expr | ast.stmt) -> Iterator[None]:
        line, path = self.line, self.path
        self.line = self.line if self.scope.is_prelude else node.lineno
        self.path += (node.lineno, node.col_offset, node.end_col_offset)
        try:
            yield
        finally:
            self.line, self.path = line, path

    # Steps.

    def add(self, step: Any) -> Any:
        step.line = step.line or self.line
        self.steps.append(step)
        return step

    def do(self, function: Any, *arguments: Operand) -> None:
        self.add(Do(call(function, *arguments)))

    def set(self, target: Code, value: Operand) -> None:
        self.add(assign(target, as_code(value)))

    def tell(self, event: int, *details: Operand) -> None:
        """Tell a listener what happens. Compiled code leaves it out."""
        self.add(Do(call(basics.note, POSITION, event, *details), is_plain_only=True))

    def count_step(self) -> None:
        """Add one to the game's length, for a turn or a decision."""
        self.set(STATE.length, STATE.length + 1)
        self.do(recording.note_step)

    def fail(self, fault: Fault, subject: Operand = 0, value: Operand = 0) -> None:
        self.do(faults.fail, fault, subject, value)

    def jump(self, loop: Loop, is_break: bool = True) -> None:
        self.add(Jump(loop, is_break))

    @contextmanager
    def into(self, steps: list[Step]) -> Iterator[list[Step]]:
        outer, self.steps = self.steps, steps
        try:
            yield steps
        finally:
            self.steps = outer

    def when(self, test: Code) -> Any:
        """A context in which steps are taken only if the test holds."""
        return self.into(self.add(If(test)).then)

    def inside(self, loop: Loop) -> Any:
        return self.into(self.add(loop).body)

    def break_if(self, test: Code, loop: Loop) -> None:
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

    @contextmanager
    def secret_if(self, is_secret: bool) -> Iterator[None]:
        """A secret stays one through the prelude's statements, which are translated in the middle of it."""
        outer, self.is_secret = self.is_secret, self.is_secret or is_secret
        try:
            yield
        finally:
            self.is_secret = outer

    def change(self, doing: str) -> None:
        """Note that the next step changes the game."""
        if self.read_only:
            raise Refusal(f"This {doing}, but {self.read_only} may only look at the game.")
        self.changes += 1
        self.context.learn(self.version, "changes_game", True)

    def will_set(self, names: Iterable[str]) -> None:
        self.sets += names
        self.context.learn(self.version, "sets", self.version.sets | frozenset(self.sets))

    def may_stop(self, doing: str, decides: bool = False) -> None:
        self.change(doing)
        self.context.learn(self.version, "may_stop", True)
        self.context.learn(self.version, "decides", decides or self.version.decides)

    def look_at(self, component: Value) -> None:
        """An agent that reads what its player cannot see must be given a resampled state."""
        self.analysis.reads_hidden |= not component.type.is_own

    def table(self, numbers: Sequence[Any] | np.ndarray, dtype: Any = np.int64) -> Code:
        """A constant array."""
        return self.analysis.table(np.array(numbers, dtype))

    def expect_among(
        self, constants: Type, among: Type, is_lookup: bool = False, may_be_unused: bool = False
    ) -> None:
        if constants.names and not (constants.columns or constants.origins):
            use = TextUse(self.place, constants.names, among, is_lookup, may_be_unused)
            self.analysis.text_uses.append(use)

    @contextmanager
    def pooling_texts(self) -> Iterator[None]:
        """For tests against each alternative of a union. A text is misspelt only if none of them has it."""
        uses = self.analysis.text_uses
        start = len(uses)
        yield
        uses[start:] = pooled(replace(use, may_be_unused=True) for use in uses[start:])

    # Steps that may yet be dropped.

    def apart(self, make: Callable[[], Any]) -> tuple[Any, list[Step]]:
        """A value with the steps that it needs, which are not yet added. A refusal leaves no trace."""
        uses = len(self.analysis.text_uses)
        try:
            with self.into([]) as steps:
                return make(), steps
        except Refusal:
            del self.analysis.text_uses[uses:]
            raise

    def attempt(self, make: Callable[[], Any]) -> Any:
        """What `make` gives, or None with no trace if it is refused, even deep in the prelude.

        It must call none of the script's functions, whose own refusals are met only once.
        """
        analysis, was_refused = self.analysis, self.version.is_refused
        refusals, echoes, uses = len(analysis.refusals), len(analysis.echoes), len(analysis.text_uses)
        with suppress(Refusal):
            result, steps = self.apart(make)
            if len(analysis.refusals) == refusals:
                self.steps += steps
                return result
        del analysis.refusals[refusals:], analysis.echoes[echoes:], analysis.text_uses[uses:]
        self.version.is_refused = was_refused
        return None


def pooled(uses: Iterable[TextUse]) -> list[TextUse]:
    """One for all that test the same constants on the same line, against all the texts that they meet."""
    met: dict[TextUse, Type] = {}
    for use in uses:
        key = replace(use, among=UNKNOWN)
        met[key] = join_all([met.get(key, UNKNOWN), use.among]) or use.among
    return [replace(key, among=among) for key, among in met.items()]
