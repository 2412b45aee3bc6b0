"""One LLVM function in the making: its conversions, its branches and its ways of failing."""

import copy
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from llvmlite import ir
from numba.core import callconv, cpu

from sim.engine import calling_back
from sim.engine.calling_back import I32, I64
from sim.engine.direct.values import (
    FLAG,
    LLVM_TYPES,
    REAL,
    WHOLE,
    ArrayKind,
    Known,
    UnsupportedError,
    Value,
    is_number,
    join,
    number,
    tuple_of,
)
from sim.engine.faults import Fault
from sim.engine.linker import line_numbers


@dataclass
class Translated:
    """Like numba's functions it takes places for its result and an exception, and returns a status."""

    llvm: ir.Function
    result: Any = None
    may_fail: bool = False
    scratch_items: int = 0
    # Its instructions, with those of our own functions that may be inlined in it.
    size: int = 0


class _LeavingConvention(callconv.CPUCallConv):
    """What numba and the primitives write fails by way of the writer."""

    def _return_errcode_raw(self, builder: Any, code: Any) -> None:
        if builder is self.context.writer.builder:
            self.context.writer.leave(code)
        else:
            super()._return_errcode_raw(builder, code)


class _LeavingContext(cpu.CPUContext):
    @property
    def call_conv(self) -> Any:
        return _LeavingConvention(self)


class Writer(ABC):
    def __init__(self, dispatcher: Any, translated: Translated, context: Any) -> None:
        self.function, self.translated, options = dispatcher.py_func, translated, dispatcher.targetoptions
        self.checks_indexes, self.checks_division = options["boundscheck"], options["error_model"] == "python"
        self.is_a_script: bool = dispatcher.is_users
        self.line = self.function.__code__.co_firstlineno
        self.context = copy.copy(context)
        self.context.__class__, self.context.writer = _LeavingContext, self
        self._entry = ir.IRBuilder(translated.llvm.append_basic_block("entry"))
        start = self.new_block()
        self._entry.position_before(self._entry.branch(start))
        self.builder = ir.IRBuilder(start)
        self.own_items = self.callee_items = self.inlined_size = 0
        # For each line of a script, the status with which play fails there.
        self._exits: dict[int, Any] = {}

    @abstractmethod
    def translate(self, dispatcher: Any, kinds: tuple[Any, ...]) -> Translated | None:
        """A callee in the same module; None if it is numba's."""

    @abstractmethod
    def link(self, library: Any) -> None:
        """Have the code of a callee that numba has compiled linked in."""

    @abstractmethod
    def may_inline(self, callee: Translated) -> bool:
        """Whether there is room for one more copy of this function of ours. If so, it is counted."""

    def new_block(self) -> ir.Block:
        return self.translated.llvm.append_basic_block()

    def allocate(self, llvm_type: Any, count: int | None = None) -> Any:
        # numba's own helper puts its places at the start of this block, which moves the end.
        self._entry.position_before(self._entry.block.terminator)
        return self._entry.alloca(llvm_type, count)

    def converted(self, value: Value, kind: Any) -> Value:
        own = value.kind
        if own is kind or own == kind:
            return value
        if isinstance(kind, tuple):
            return tuple_of(list(map(self.converted, value.parts, kind)))
        if isinstance(kind, ArrayKind):
            lengths = (
                length for length, fixed in zip(shape_of(value), kind.shape, strict=True) if fixed is None
            )
            return Value(kind, (value.llvm, *lengths))
        if not (is_number(own) and is_number(kind)):
            raise UnsupportedError(f"{own} is used as {kind}")
        if kind is FLAG:
            return self.truth(value)
        if value.constant is not None and own in (FLAG, WHOLE) and kind in (WHOLE, REAL):
            return number(int(value.constant) if kind is WHOLE else float(value.constant))
        builder = self.builder
        if own is FLAG:
            convert = builder.zext if kind is WHOLE else builder.uitofp
        elif WHOLE in (own, kind):
            convert = builder.sitofp if own is WHOLE else builder.fptosi
        else:
            convert = builder.fpext if kind is REAL else builder.fptrunc
        return Value(kind, (convert(value.llvm, LLVM_TYPES[kind]),))

    def whole(self, value: Value) -> Any:
        if value.kind is not WHOLE and value.kind is not FLAG:
            raise UnsupportedError(f"{value.kind} is used as a whole number")
        return self.converted(value, WHOLE).llvm

    def truth(self, value: Value) -> Value:
        if value.kind is FLAG:
            return value
        if value.constant is not None or value.kind == Known(None):
            return number(bool(value.constant))
        if not is_number(value.kind):
            raise UnsupportedError(f"{value.kind} is tested")
        compare = self.builder.icmp_signed if value.kind is WHOLE else self.builder.fcmp_unordered
        return Value(FLAG, (compare("!=", value.llvm, value.llvm.type(0)),))

    def either(self, test: Value, then: Callable[[], Value], otherwise: Callable[[], Value]) -> Value:
        """Only the side that the test picks is worked out. If that is known, only it is translated."""
        if test.constant is not None:
            return then() if test.constant else otherwise()
        builder, blocks, after, sides = (
            self.builder,
            (self.new_block(), self.new_block()),
            self.new_block(),
            [],
        )
        builder.cbranch(test.llvm, *blocks)
        for block, make in zip(blocks, (then, otherwise), strict=True):
            builder.position_at_end(block)
            sides.append((make(), builder.block))
        kind, incoming = join(sides[0][0].kind, sides[1][0].kind), []
        for value, end in sides:
            builder.position_at_end(end)
            incoming.append(self.converted(value, kind).leaves)
            builder.branch(after)
        builder.position_at_end(after)
        merged = [builder.phi(leaf.type) for leaf in incoming[0]]
        for leaves, (_, end) in zip(incoming, sides, strict=True):
            for phi, leaf in zip(merged, leaves, strict=True):
                phi.add_incoming(leaf, end)
        return Value(kind, tuple(merged))

    def guide_unrolling(self, head: ir.Block, blocks: list[ir.Block], is_written_out: bool) -> None:
        """For the loop that these blocks go round. A script's loops are short, so unless the number of
        rounds is known, unrolling one only takes time to compile."""
        if not (is_written_out or hasattr(self.function, "checks_itself")):
            return
        module, hint = self.builder.module, "full" if is_written_out else "runtime.disable"
        # A loop's hints must begin with themselves, so that no two loops share theirs.
        hints = module.add_metadata([head.name, self.translated.llvm.name])
        hints.operands = (hints, module.add_metadata([f"llvm.loop.unroll.{hint}"]))
        for block in blocks:
            if block.is_terminated and head in block.terminator.operands:
                block.terminator.set_metadata("llvm.loop", hints)

    # Failing.

    def unlikely(self, condition: Any) -> Any:
        return self.builder.if_then(condition, likely=False)

    def leave(self, status: Any) -> None:
        """End the block by failing with this status. A script names its line on the way out."""
        self.translated.may_fail = True
        if not self.is_a_script:
            self.builder.ret(status)
            return
        if self.line not in self._exits:
            builder = ir.IRBuilder(self.new_block())
            self._exits[self.line] = builder.phi(I32)
            calling_back.name_line(self.context, builder, self._message("failed"), self._exits[self.line])
            # The optimiser then knows that no caller goes on from here.
            builder.assume(builder.icmp_signed("!=", self._exits[self.line], callconv.RETCODE_OK))
            builder.ret(self._exits[self.line])
        self._exits[self.line].add_incoming(status, self.builder.block)
        self.builder.branch(self._exits[self.line].parent)

    def fail_if(self, condition: Any, fault: Fault, subject: str = "", a: Any = None, b: Any = None) -> None:
        with self.unlikely(condition):
            bits = None if a is None else self.builder.bitcast(a, I64)
            calling_back.tell(self.context, self.builder, self._message(fault.name, subject), bits, b)
            self.translated.may_fail = True
            self.builder.ret(callconv.RETCODE_EXC)

    def raise_error(self, error: type[BaseException], arguments: Sequence[Any]) -> None:
        self.context.call_conv.return_user_exc(self.builder, error, tuple(arguments))

    def _message(self, kind: str, subject: str = "") -> str:
        """As `watchdog.listen` reads it."""
        rank = min(bisect_left(self._line_numbers, self.line), len(self._line_numbers) - 1)
        return f"{kind}|{self.function.__qualname__}|{rank}|{subject}"

    @cached_property
    def _line_numbers(self) -> list[int]:
        return line_numbers(self.function.__code__)


def shape_of(array: Value) -> list[Any]:
    if not isinstance(array.kind, ArrayKind):
        raise UnsupportedError(f"{array.kind} is not an array")
    lengths = iter(array.leaves[1:])
    return [next(lengths) if size is None else I64(size) for size in array.kind.shape]
