"""Walks a function's syntax tree, and writes each statement and expression."""

import ast
import builtins
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numba.core import callconv

from sim.engine.calling_back import I64
from sim.engine.direct import arrays, calls, numbers
from sim.engine.direct.uses import Uses
from sim.engine.direct.values import (
    NOTHING,
    WHOLE,
    Known,
    UnsupportedError,
    Value,
    join,
    leaf_types,
    number,
    taken_from,
    tuple_of,
)
from sim.engine.direct.writer import Translated, Writer, shape_of

RESULT = "return"


@dataclass
class _Loop:
    again: Any
    after: Any
    is_left: bool = False


@dataclass
class Definition:
    """A function's tree, with the kinds that its variables and its result have shown so far."""

    tree: ast.FunctionDef
    kinds: dict[str, Any] = field(default_factory=dict)

    @cached_property
    def assignments(self) -> Counter[str]:
        names = (node for node in ast.walk(self.tree) if isinstance(node, ast.Name))
        return Counter(node.id for node in names if isinstance(node.ctx, ast.Store))

    @cached_property
    def uses(self) -> Uses:
        return Uses(self.tree)


class BodyWriter(Writer):
    """A variable has one kind. If a later line widens it, `has_widened` asks for the function anew."""

    def __init__(self, dispatcher: Any, translated: Translated, context: Any, definition: Definition) -> None:
        super().__init__(dispatcher, translated, context)
        self._definition, self.has_widened = definition, False
        # A name that is set once, outside any branch, needs no place in memory.
        self._fixed: dict[str, Value] = {}
        self._places: dict[str, Value] = {}
        self._loops: list[_Loop] = []
        self._depth = 0

    def write(self, kinds: Sequence[Any]) -> None:
        tree, leaves = self._definition.tree, iter(self.translated.llvm.args[2:])
        for parameter, kind in zip(tree.args.args, kinds, strict=True):
            self._set(parameter.arg, taken_from(kind, leaves), is_the_only_time=False)
        self._block(tree.body)
        if not self.builder.block.is_terminated:
            self._return(NOTHING)
        self.translated.result = self._definition.kinds.get(RESULT, NOTHING.kind)

    # Variables.

    def _widened(self, name: str, kind: Any) -> Any:
        known = self._definition.kinds.setdefault(name, kind)
        joined = self._definition.kinds[name] = join(known, kind)
        if joined is not known and joined != known:
            self.has_widened = True
            self._places.pop(name, None)
        return joined

    def _set(self, name: str, value: Value, is_the_only_time: bool = True) -> None:
        is_a_parameter = not is_the_only_time or name in self._places
        if self._depth == 0 and self._definition.assignments[name] == int(not is_a_parameter):
            self._fixed[name] = value
            return
        kind = self._widened(name, value.kind)
        if name not in self._places:
            self._places[name] = Value(kind, tuple(map(self.allocate, leaf_types(kind))))
        for leaf, place in zip(self.converted(value, kind).leaves, self._places[name].leaves, strict=True):
            self.builder.store(leaf, place)

    def _named(self, name: str) -> Value:
        if name in self._fixed:
            return self._fixed[name]
        if name in self._places:
            return Value(self._places[name].kind, tuple(map(self.builder.load, self._places[name].leaves)))
        code = self.function.__code__
        if name in code.co_freevars:
            return self._known(self.function.__closure__[code.co_freevars.index(name)].cell_contents)
        for names in () if name in code.co_varnames else (self.function.__globals__, vars(builtins)):
            if name in names:
                return self._known(names[name])
        raise UnsupportedError(f"{name} is read above the line that sets it")

    def _known(self, subject: Any) -> Value:
        if isinstance(subject, int | float | np.number | np.bool_):
            return number(subject)
        if isinstance(subject, np.ndarray):
            return arrays.constant_array(self, subject)
        if type(subject) is tuple:
            return tuple_of(list(map(self._known, subject)))
        return Value(Known(subject))

    # Statements.

    def _block(self, nodes: list[ast.stmt]) -> None:
        for node in nodes:
            if not self.builder.block.is_terminated:
                self.line = node.lineno
                self._statement(node)

    def _inner_block(self, nodes: list[ast.stmt], start: Any, following: Any) -> bool:
        """Returns whether its end can be reached."""
        self.builder.position_at_end(start)
        self._depth += 1
        self._block(nodes)
        self._depth -= 1
        leads_on = not self.builder.block.is_terminated
        if leads_on:
            self.builder.branch(following)
        return leads_on

    def _go_on_at(self, block: Any, is_reached: bool) -> None:
        self.builder.position_at_end(block)
        if not is_reached:
            self.builder.unreachable()

    def _statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Assign():
                value = self._value(node.value)
                for target in node.targets:
                    self._assign(target, value)
            case ast.If():
                self._branch(node)
            case ast.Expr():
                self._value(node.value)
            case ast.AugAssign():
                self._update(node)
            case ast.While(orelse=[]):
                self._while(node)
            case ast.For(orelse=[]):
                self._for(node)
            case ast.Break():
                self._loops[-1].is_left = True
                self.builder.branch(self._loops[-1].after)
            case ast.Continue():
                self.builder.branch(self._loops[-1].again)
            case ast.Return():
                self._return(self._value(node.value) if node.value else NOTHING)
            case ast.Raise(exc=ast.Call(func=error, args=given, keywords=[])):
                self.raise_error(self._subject(error), list(map(self._subject, given)))
            case ast.AnnAssign(value=ast.expr() as source):
                self._assign(node.target, self._value(source))
            case ast.Pass():
                pass
            case _:
                raise UnsupportedError(type(node).__name__)

    def _assign(self, target: ast.expr, value: Value) -> None:
        if isinstance(target, ast.Name):
            self._set(target.id, value)
        elif isinstance(target, ast.Tuple) and len(target.elts) == len(value.parts):
            for inner, part in zip(target.elts, value.parts, strict=True):
                self._assign(inner, part)
        else:
            arrays.store(self, self._place(target), value)

    def _update(self, node: ast.AugAssign) -> None:
        place = None if isinstance(node.target, ast.Name) else self._place(node.target)
        before = arrays.load(self, place) if place else self._value(node.target)
        after = numbers.binary(self, node.op, before, self._value(node.value), node, None)
        if place:
            arrays.store(self, place, after)
        else:
            self._assign(node.target, after)

    def _return(self, value: Value) -> None:
        value = self.converted(value, self._widened(RESULT, value.kind))
        places = calls.result_places(self.builder, self.translated.llvm.args[0], leaf_types(value.kind))
        for leaf, place in zip(value.leaves, places, strict=True):
            self.builder.store(leaf, place)
        self.builder.ret(callconv.RETCODE_OK)

    def _branch(self, node: ast.If) -> None:
        test = self._test(node.test)
        if test.constant is not None:
            self._block(node.body if test.constant else node.orelse)
            return
        then, after = self.new_block(), self.new_block()
        otherwise = self.new_block() if node.orelse else after
        branch = self.builder.cbranch(test.llvm, then, otherwise)
        if isinstance(node.test, ast.BinOp):
            # Tests are joined by & or | to make one branch of them, which LLVM would split again.
            branch.set_metadata("unpredictable", self.builder.module.add_metadata([]))
        is_reached = self._inner_block(node.body, then, after)
        is_reached |= not node.orelse or self._inner_block(node.orelse, otherwise, after)
        self._go_on_at(after, is_reached)

    def _while(self, node: ast.While) -> None:
        loop, head, body = _Loop(self.new_block(), self.new_block()), self.new_block(), self.new_block()
        # A count that opens each round is made before the loop and at its end. LLVM would otherwise take
        # a `continue` for an inner loop, and leave in it what could be worked out once.
        counting = node.body[: _opens_with_a_count(node)]
        self._inner_block(counting, self.builder.block, head)
        blocks = len(self.translated.llvm.blocks)
        self._inner_block(counting, loop.again, head)
        self.builder.position_at_end(head)
        self._depth += 1
        test = self._test(node.test)
        self._depth -= 1
        loop.is_left = not test.constant
        self.builder.cbranch(test.llvm, body, loop.after)
        self._repeat(loop, node.body[len(counting) :], body)
        self.guide_unrolling(
            head, [loop.again, *self.translated.llvm.blocks[blocks:]], getattr(node, "unrolls", False)
        )

    def _repeat(self, loop: _Loop, nodes: list[ast.stmt], body: Any) -> None:
        self._loops.append(loop)
        self._inner_block(nodes, body, loop.again)
        self._loops.pop()
        self._go_on_at(loop.after, loop.is_left)

    def _for(self, node: ast.For) -> None:
        builder, items = self.builder, None
        if isinstance(node.iter, ast.Call) and self._value(node.iter.func).kind == Known(range):
            ends = [self.converted(self._value(end), WHOLE) for end in node.iter.args]
            start, stop, step = [*[number(0)] * (len(ends) == 1), *ends, number(1)][:3]
        elif isinstance((items := self._indexable(self._value(node.iter))).kind, tuple):
            self._for_each_part(node, items.parts)
            return
        else:
            start, stop, step = number(0), Value(WHOLE, (shape_of(items)[0],)), number(1)
        loop, head, body = _Loop(self.new_block(), self.new_block(), True), self.new_block(), self.new_block()
        before = builder.block
        builder.branch(head)
        builder.position_at_end(head)
        index = Value(WHOLE, (builder.phi(I64),))
        goes_on = self.either(
            numbers.compare(self, ast.Gt(), step, number(0)),
            lambda: numbers.compare(self, ast.Lt(), index, stop),
            lambda: numbers.compare(self, ast.Gt(), index, stop),
        )
        builder.cbranch(goes_on.llvm, body, loop.after)
        builder.position_at_end(loop.again)
        index.llvm.add_incoming(start.llvm, before)
        index.llvm.add_incoming(builder.add(index.llvm, step.llvm, flags=["nsw"]), loop.again)
        builder.branch(head)
        self.guide_unrolling(head, [loop.again], False)
        builder.position_at_end(body)
        self._depth += 1
        self._assign(node.target, arrays.load(self, arrays.item_of(self, items, [index])) if items else index)
        self._depth -= 1
        self._repeat(loop, node.body, builder.block)

    def _for_each_part(self, node: ast.For, parts: list[Value]) -> None:
        """A loop through a tuple is written out once for each part."""
        after = self.new_block()
        for part in parts:
            self._loops.append(loop := _Loop(self.new_block(), after))
            self._depth += 1
            self._assign(node.target, part)
            self._depth -= 1
            self._inner_block(node.body, self.builder.block, loop.again)
            self._loops.pop()
            self.builder.position_at_end(loop.again)
        self.builder.branch(after)
        self.builder.position_at_end(after)

    # Expressions.

    def _value(self, node: ast.expr) -> Value:
        match node:
            case ast.Name():
                return self._named(node.id)
            case ast.Constant():
                return self._known(node.value)
            case ast.Attribute():
                owner = self._value(node.value)
                if not isinstance(owner.kind, Known):
                    return arrays.load(self, arrays.field_of(self, owner, node.attr))
                if hasattr(owner.kind.subject, node.attr):
                    return self._known(getattr(owner.kind.subject, node.attr))
            case ast.Subscript():
                return self._subscript(node)
            case ast.Call():
                callee, arguments = self._subject(node.func), list(map(self._value, node.args))
                keywords = {str(keyword.arg): self._value(keyword.value) for keyword in node.keywords}
                return calls.call(self, callee, arguments, keywords, self._known)
            case ast.BinOp():
                is_checked = self.checks_division and hasattr(node, "may_overflow")
                uses = self._definition.uses if is_checked else None
                return numbers.binary(
                    self, node.op, self._value(node.left), self._value(node.right), node, uses
                )
            case ast.Compare():
                return self._comparison(self._value(node.left), node.ops, node.comparators)
            case ast.UnaryOp(op=ast.Not()):
                return numbers.negated(self, self._test(node.operand))
            case ast.UnaryOp():
                return numbers.unary(self, node.op, self._value(node.operand))
            case ast.BoolOp():
                return self._first_that_settles(node.op, node.values, self._value)
            case ast.IfExp():
                test = self._test(node.test)
                return self.either(test, lambda: self._value(node.body), lambda: self._value(node.orelse))
            case ast.Tuple():
                return tuple_of(list(map(self._value, node.elts)))
        raise UnsupportedError(ast.unparse(node))

    def _subject(self, node: ast.expr) -> Any:
        kind = self._value(node).kind
        if not isinstance(kind, Known):
            raise UnsupportedError(f"{ast.unparse(node)} varies")
        return kind.subject

    def _test(self, node: ast.expr) -> Value:
        if isinstance(node, ast.BoolOp):
            return self._first_that_settles(node.op, node.values, self._test)
        return self.truth(self._value(node))

    def _first_that_settles(self, operation: ast.boolop, nodes: list[ast.expr], read: Any) -> Value:
        """It halves a long chain, since Python limits the depth of calls."""
        if len(nodes) == 1:
            return read(nodes[0])
        first = self._first_that_settles(operation, nodes[: len(nodes) // 2], read)
        sides = [lambda: first, lambda: self._first_that_settles(operation, nodes[len(nodes) // 2 :], read)]
        return self.either(self.truth(first), *(sides if isinstance(operation, ast.Or) else sides[::-1]))

    def _comparison(self, left: Value, operations: list[ast.cmpop], nodes: list[ast.expr]) -> Value:
        right = self._value(nodes[0])
        holds = numbers.compare(self, operations[0], left, right)
        if len(nodes) == 1:
            return holds
        return self.either(holds, lambda: self._comparison(right, operations[1:], nodes[1:]), lambda: holds)

    def _subscript(self, node: ast.Subscript) -> Value:
        items = self._value(node.value)
        if isinstance(node.slice, ast.Slice) and not node.slice.step:
            start, stop = (self._value(end) if end else None for end in (node.slice.lower, node.slice.upper))
            return arrays.part_of(self, items, start, stop)
        index = self._value(node.slice)
        if isinstance(items.kind, tuple) and index.constant is not None:
            return items.parts[index.constant]
        if isinstance((items := self._indexable(items)).kind, tuple):
            return arrays.part_at(self, items.parts, index)
        return arrays.load(self, self._item(items, index))

    def _indexable(self, items: Value) -> Value:
        """A tuple of constant numbers serves as an array."""
        if isinstance(items.kind, tuple) and None not in (constants := [own.constant for own in items.parts]):
            return arrays.constant_array(self, np.array(constants))
        return items

    def _item(self, items: Value, index: Value) -> arrays.Place:
        return arrays.item_of(self, items, index.parts if isinstance(index.kind, tuple) else [index])

    def _place(self, node: ast.expr) -> arrays.Place:
        if isinstance(node, ast.Attribute):
            return arrays.field_of(self, self._value(node.value), node.attr)
        if isinstance(node, ast.Subscript):
            return self._item(self._value(node.value), self._value(node.slice))
        raise UnsupportedError(ast.unparse(node))


def _opens_with_a_count(loop: ast.While) -> bool:
    match loop.test, loop.body[0]:
        case ast.Constant(True), ast.Assign([ast.Name(count)], ast.BinOp(ast.Name(first), ast.Add())):
            return count == first
    return False
