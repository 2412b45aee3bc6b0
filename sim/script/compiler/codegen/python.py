"""The one emitter: it turns steps into a Python syntax tree, whose nodes have the script's lines."""

import ast
from collections.abc import Iterator, Sequence
from typing import Any

from sim.kernel.hooks import Hook
from sim.script.compiler.ir.code import (
    FACTS,
    HEAP,
    PEOPLE,
    POSITION,
    RULES,
    STATE,
    Call,
    Code,
    Constant,
    Field,
    Given,
    Item,
    Operation,
    Routine,
    Slot,
    Table,
    ZoneAt,
    call,
)
from sim.script.compiler.ir.context import Context, Version
from sim.script.compiler.ir.layout import has_parts, shape_for
from sim.script.compiler.ir.steps import Assign, CallFunction, Do, If, Jump, Loop, NewList, Return, Step
from sim.script.compiler.ir.types import NUMBERS, Kind, Type
from sim.script.runtime import heap

_BINARY = {
    "+": ast.Add,
    "-": ast.Sub,
    "*": ast.Mult,
    "/": ast.Div,
    "//": ast.FloorDiv,
    "%": ast.Mod,
    "**": ast.Pow,
    "&": ast.BitAnd,
    "|": ast.BitOr,
    "^": ast.BitXor,
    "<<": ast.LShift,
    ">>": ast.RShift,
}
_UNARY = {"not": ast.Not, "-": ast.USub, "+": ast.UAdd, "~": ast.Invert}
_COMPARISONS = {"==": ast.Eq, "!=": ast.NotEq, "<": ast.Lt, "<=": ast.LtE, ">": ast.Gt, ">=": ast.GtE}
_EXIT = Slot("_exit")
_LOAD, _STORE = ast.Load(), ast.Store()


def routine_of(context: Context, version: Version) -> Routine:
    return Routine(f"_function{context.reached.index(version)}")


def passed_on(context: Context) -> list[Given]:
    """The arguments that each of the script's functions takes first."""
    return [Given(name) for name in ("state", "rules", "rng", "me" if context.is_agent else "seating")]


def source_of(code: Code) -> str:
    """For code that is written as text, and that has `_state` at hand."""
    return ast.unparse(Emitter(None).expression(code)).replace("_position.", "_state.script.")


class Emitter:
    """Writes one function. In plain Python it tells a listener, and shows the variables of `shown`."""

    def __init__(self, context: Context | None, is_plain: bool = False, shown: Version | None = None) -> None:
        self._context, self._is_plain = context, is_plain
        self._named = shown.named if shown else {}
        self._names_of = {slot: name for name, (_, slots) in self._named.items() for slot in slots}
        self._line = 1
        self._open: list[tuple[Loop, set[tuple[Loop, bool]]]] = []
        self._exits: dict[tuple[Loop, bool], int] = {}
        self._given: set[str] = set()
        # What the tree refers to, by the names that it does so under.
        self.names: dict[str, Any] = {}

    def function(
        self, name: str, parameters: Sequence[Code], steps: list[Step], line: int
    ) -> ast.FunctionDef:
        self._line = line
        showing = [
            own
            for name, (kind, slots) in self._named.items()
            for own in self._showing(name, kind, slots, True)
        ]
        body = self._block(steps)
        self._line = line
        exits = [self._assignment([_EXIT], [Constant(0)])] if self._exits else []
        names = [self._node(ast.arg, self.expression(own).id) for own in parameters]  # type: ignore[attr-defined]
        arguments = ast.arguments([], names, None, [], [], None, [])
        return self._node(ast.FunctionDef, name, arguments, [*self._prologue(), *exits, *showing, *body], [])

    def _prologue(self) -> Iterator[ast.stmt]:
        assert self._context is not None
        own = Given("me") if self._context.is_agent else RULES
        fields = {
            "position": STATE.script,
            "facts": RULES.script,
            "heap": Field(own, "_heap"),
            "texts": Field(own, "_texts"),
        }
        return (
            self._assignment([Given(name)], [field]) for name, field in fields.items() if name in self._given
        )

    def _node(self, kind: Any, *fields: Any) -> Any:
        return kind(*fields, lineno=self._line, end_lineno=self._line, col_offset=0, end_col_offset=0)

    # Statements.

    def _block(self, steps: list[Step]) -> list[ast.stmt]:
        return [node for step in steps for node in self._step(step)] or [self._node(ast.Pass)]

    def _step(self, step: Step) -> Iterator[ast.stmt]:
        if step.is_plain_only and not self._is_plain:
            return
        line = self._line = step.line or self._line
        match step:
            case Assign():
                yield self._assignment(step.targets, step.values)
            case Do():
                yield self._node(ast.Expr, self.expression(step.code))
            case If():
                branch = self._node(ast.If, self.expression(step.test), [], [])
                branch.body, branch.orelse = (
                    self._block(step.then),
                    self._block(step.otherwise) if step.otherwise else [],
                )
                yield branch
            case Jump():
                yield from self._jump(step.loop, step.is_break)
            case Loop():
                yield from self._loop(step, line)
            case NewList():
                making = call(heap.new_list, shape_for(step.item))
                if step.handle is not None and not self._is_plain:
                    making = call(heap.reset, step.handle, shape_for(step.item))
                yield self._assignment([step.target], [making])
            case CallFunction():
                assert self._context is not None
                called = Call(
                    routine_of(self._context, step.callee), (*passed_on(self._context), *step.arguments)
                )
                yield self._node(ast.Assign, [self._tuple(step.results, _STORE)], self.expression(called))
            case Return():
                yield self._node(ast.Return, self.expression(step.value))
        for name in dict.fromkeys(self._names_of[slot] for slot in step.writes if slot in self._names_of):
            yield from self._showing(name, *self._named[name], is_at_start=False)

    def _assignment(self, targets: Sequence[Code], values: Sequence[Code]) -> ast.stmt:
        target = self.expression(targets[0], _STORE) if len(targets) == 1 else self._tuple(targets, _STORE)
        return self._node(
            ast.Assign, [target], self.expression(values[0]) if len(values) == 1 else self._tuple(values)
        )

    def _loop(self, loop: Loop, line: int) -> Iterator[ast.stmt]:
        node, outward = (
            self._node(ast.While, self.expression(Constant(True)), [], []),
            set[tuple[Loop, bool]](),
        )
        node.unrolls = loop.unrolls
        self._open.append((loop, outward))
        node.body = self._block(loop.body)
        self._open.pop()
        self._line = line
        yield node
        for target, is_break in sorted(outward, key=self._exits.__getitem__):
            arrived = [self._assignment([_EXIT], [Constant(0)])] if target is self._open[-1][0] else []
            test = self.expression(_EXIT.equals(self._exits[target, is_break]))
            yield self._node(ast.If, test, [*arrived, *self._jump(target, is_break)][-2:], [])

    def _jump(self, loop: Loop, is_break: bool) -> Iterator[ast.stmt]:
        """Python's own `break` leaves only the innermost loop, so the others hear of it through `_exit`."""
        innermost, outward = self._open[-1]
        if loop is not innermost:
            outward.add((loop, is_break))
            yield self._assignment(
                [_EXIT], [Constant(self._exits.setdefault((loop, is_break), len(self._exits) + 1))]
            )
        yield self._node(ast.Break if is_break or loop is not innermost else ast.Continue)

    def _showing(
        self, name: str, kind: Type, slots: tuple[Slot, ...], is_at_start: bool
    ) -> Iterator[ast.stmt]:
        """Give a variable's number a class by which a debugger shows it as people know it."""
        is_whole = has_parts(kind) or not slots
        is_an_argument = is_at_start and not is_whole and slots[0].name != name
        if (kind.kind in NUMBERS and not kind.optional) or kind.kind == Kind.UNKNOWN:
            return
        if is_whole == is_at_start or is_an_argument:
            assert self._context is not None
            held = self.expression(
                call(PEOPLE.held, STATE, RULES, HEAP, self._context.analysis.number_of_shown(kind))
            )
            # The parts of a tuple are variables of their own, which are read whenever it is shown.
            parts = self._node(ast.Lambda, ast.arguments([], [], None, [], [], None, []), self._tuple(slots))
            held.args.append(parts if is_whole else self.expression(slots[0]))  # type: ignore[attr-defined]
            yield self._node(ast.Assign, [self.expression(Slot(name), _STORE)], held)

    # Expressions.

    def expression(self, code: Code, use: ast.expr_context = _LOAD) -> ast.expr:
        match code:
            case Slot() | Routine():
                return self._node(ast.Name, code.name, use)
            case Constant():
                return (
                    self._global(code.value)
                    if isinstance(code.value, Hook)
                    else self._node(ast.Constant, code.value)
                )
            case Given():
                self._given.add(code.given_name)
                return self._node(ast.Name, f"_{code.given_name}", use)
            case ZoneAt():
                return self.expression(code.number)
            case Field() | Item() if (known := self._known(code)) is not None:
                return self._node(ast.Constant, known)
            case Field():
                return self._node(ast.Attribute, self.expression(code.owner), code.name, use)
            case Item():
                index = (
                    self.expression(code.indexes[0]) if len(code.indexes) == 1 else self._tuple(code.indexes)
                )
                return self._node(ast.Subscript, self.expression(code.array), index, use)
            case Call():
                callee = (
                    self.expression(code.function)
                    if isinstance(code.function, Code)
                    else self._global(code.function)
                )
                return self._node(ast.Call, callee, list(map(self.expression, code.arguments)), [])
            case Table():
                assert self._context is not None
                self.names[name := f"_table{code.number}"] = self._context.analysis.tables[code.number]
                return self._node(ast.Name, name, use)
        assert isinstance(code, Operation)
        return self._operation(code)

    def _known(self, code: Code) -> int | None:
        """What is in the state or the rules, where this game leaves only one value possible."""
        if self._context is None:
            return None
        game, players = self._context.game or self._context, self._context.declared.parameters["players"]
        if code == FACTS.players and players.low == players.high:  # type: ignore[attr-defined]
            return players.low  # type: ignore[attr-defined]
        is_out = isinstance(code, Item) and code.array == POSITION.is_out
        return 0 if is_out and not game.puts_players_out else None

    def _operation(self, code: Operation) -> ast.expr:
        sign, operands = code.sign, list(map(self.expression, code.arguments))
        if sign == ",":
            return self._node(ast.Tuple, operands, _LOAD)
        if sign == "if":
            return self._node(ast.IfExp, *operands)
        if sign in ("and", "or"):
            return (
                self._node(ast.BoolOp, ast.And() if sign == "and" else ast.Or(), operands)
                if operands[1:]
                else operands[0]
            )
        if len(operands) == 1:
            return self._node(ast.UnaryOp, _UNARY[sign](), operands[0])
        if sign in _COMPARISONS:
            return self._node(ast.Compare, operands[0], [_COMPARISONS[sign]()], operands[1:])
        node = self._node(ast.BinOp, operands[0], _BINARY[sign](), operands[1])
        if code.may_overflow:
            node.may_overflow = True
        return node

    def _tuple(self, codes: Sequence[Code], use: ast.expr_context = _LOAD) -> ast.expr:
        return self._node(ast.Tuple, [self.expression(code, use) for code in codes], use)

    def _global(self, subject: Any) -> ast.expr:
        own = (
            subject.name
            if isinstance(subject, Hook)
            else f"{subject.__module__.rpartition('.')[2]}_{subject.__name__}"
        )
        self.names[f"_{own}"] = subject
        return self._node(ast.Name, f"_{own}", _LOAD)
