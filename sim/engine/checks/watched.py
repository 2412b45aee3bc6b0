"""The lowering that every user's function gets, checked or not: it names its lines and can be stopped."""

from bisect import bisect_left
from functools import cached_property
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import analysis, callconv, cgutils, cpu
from numba.core import ir as numba_ir

from sim.engine import calling_back, native
from sim.engine.calling_back import I64
from sim.engine.checks.flow import Flow
from sim.engine.checks.rewriting import called_function
from sim.engine.faults import Fault
from sim.engine.linker import line_numbers
from sim.engine.shortcuts.lowering import ShortcutLowering
from sim.engine.stack import MAX_RECURSION_BYTES, MOST_INLINED_ITEMS, check_scratch
from sim.engine.user_code import SourceLine
from sim.errors import ExplainedError


class StackLowering(ShortcutLowering):
    """Adds up the scratch arrays along each chain of calls. Our own functions get this and no more."""

    _own_items = _callee_items = 0

    def lower_call(self, resty: Any, expr: Any) -> Any:
        callee, function = called_function(self.func_ir, expr), self.func_ir.func_id.func
        if any(callee is known for known in native.STACK_ARRAYS):
            self._own_items += self._scratch_size(expr)
        else:
            items = getattr(getattr(callee, "py_func", None), "scratch_items", 0)
            self._callee_items = max(self._callee_items, items)
        function.scratch_items = self._own_items + self._callee_items
        check_scratch(function.scratch_items, SourceLine(self.loc.filename, self.loc.line))
        return super().lower_call(resty, expr)

    def post_lower(self) -> None:
        super().post_lower()
        if self._own_items > MOST_INLINED_ITEMS or hasattr(self.func_ir.func_id.func, "never_inline"):
            self.function.attributes.discard("alwaysinline")
            self.function.attributes.add("noinline")

    def refusal(self, message: str) -> ExplainedError:
        return ExplainedError(
            f"Cannot compile {SourceLine(self.loc.filename, self.loc.line).saying(message)}"
        )

    def _scratch_size(self, call: Any) -> int:
        size = self.fndesc.calltypes[call].args[0].literal_value
        if size < 0:
            raise self.refusal(f"A scratch array cannot have {size:,} items.")
        return size


class _NamingConvention(callconv.CPUCallConv):
    """Every exception leaves a function through here, whether the function or a callee raised it."""

    def _return_errcode_raw(self, builder: Any, code: Any) -> None:
        is_failure = code is not callconv.RETCODE_OK and code is not callconv.RETCODE_NONE
        lower = self.context.lower
        if is_failure and builder.function is getattr(lower, "function", None):
            lower.before_failing()
        super()._return_errcode_raw(builder, code)


class _NamingContext(cpu.CPUContext):
    @property
    def call_conv(self) -> Any:
        return _NamingConvention(self)


class WatchedLowering(StackLowering):
    # A poll in the innermost `for` loops would slow them, and they can hardly be endless.
    polls_every_loop = False
    _outer_mark: Any = None
    _is_line_named = False

    def init(self) -> None:
        super().init()
        # The context is this lowering's own copy.
        self.context.__class__ = _NamingContext
        self.context.lower = self
        self.context.error_model = type(self.context.error_model)(self.context.call_conv)

    @cached_property
    def flow(self) -> Flow:
        return Flow(self.func_ir)

    def fail_if(self, condition: Any, fault: Fault, subject: str = "", a: Any = None, b: Any = None) -> None:
        with cgutils.if_unlikely(self.builder, condition):
            bits = None if a is None else self.builder.bitcast(a, I64)
            calling_back.tell(self.context, self.builder, self._message(fault.name, subject), bits, b)
            self._is_line_named = True
            calling_back.return_exception(self.context, self.builder)
            self._is_line_named = False

    def before_failing(self) -> None:
        if self._outer_mark is not None:
            calling_back.set_stack_mark(self.builder, self._outer_mark)
        if not self._is_line_named:
            calling_back.tell(self.context, self.builder, self._message("failed"))

    def lower_inst(self, inst: Any) -> Any:
        if isinstance(inst, numba_ir.Jump | numba_ir.Branch) and id(inst) in self._polled_jumps:
            calling_back.poll(self.context, self.builder, calling_back.LOOP_FLAG, "loop")
        return super().lower_inst(inst)

    def lower_call(self, resty: Any, expr: Any) -> Any:
        if not isinstance(self.typeof(expr.func.name), types.RecursiveCall):
            return super().lower_call(resty, expr)
        builder = self.builder
        here = builder.ptrtoint(cgutils.alloca_once(builder, ir.IntType(8)), I64)
        outer = calling_back.stack_mark(builder)
        start = builder.select(builder.icmp_unsigned("==", outer, I64(0)), here, outer)
        self.fail_if(
            builder.icmp_signed(">", builder.sub(start, here), I64(MAX_RECURSION_BYTES)), Fault.RECURSION
        )
        calling_back.poll(self.context, builder, calling_back.LOOP_FLAG, "loop")
        calling_back.set_stack_mark(builder, start)
        self._outer_mark = outer
        result = super().lower_call(resty, expr)
        self._outer_mark = None
        calling_back.set_stack_mark(builder, outer)
        return result

    def _message(self, kind: str, subject: str = "") -> str:
        """A line is given by its rank in the function, so that adding a comment compiles nothing anew."""
        function = self.func_ir.func_id.func
        rank = bisect_left(self._line_numbers, getattr(self.loc, "line", 0))
        return f"{kind}|{function.__qualname__}|{min(rank, len(self._line_numbers) - 1)}|{subject}"

    @cached_property
    def _line_numbers(self) -> list[int]:
        return line_numbers(self.func_ir.func_id.func.__code__)

    @cached_property
    def _polled_jumps(self) -> set[int]:
        """The jumps that end a round of a loop, by their ids."""
        blocks = self.func_ir.blocks
        graph = analysis.compute_cfg_from_blocks(blocks)
        loops, jumps = graph.loops(), set()
        for header, loop in loops.items():
            is_innermost = not any(label in loops for label in loop.body if label != header)
            is_for = any(blocks[header].find_exprs("iternext"))
            if self.polls_every_loop or not (is_innermost and is_for):
                jumps |= {
                    id(blocks[label].terminator)
                    for label, _ in graph.predecessors(header)
                    if label in loop.body
                }
        return jumps
