"""The lowering of a user's function with all checks on. It finds what to check in each statement."""

import math
from typing import Any

from numba import types
from numba.core import cgutils, ir

from sim.engine import native
from sim.engine.calling_back import I64
from sim.engine.checks import arithmetic, stores
from sim.engine.checks.flow import operation_of
from sim.engine.checks.rewriting import called_function, require_assigned
from sim.engine.checks.watched import WatchedLowering
from sim.engine.faults import Fault
from sim.kernel.memory import UNWRITTEN


class CheckedLowering(WatchedLowering):
    polls_every_loop = True

    def lower_inst(self, inst: Any) -> Any:
        if isinstance(inst, ir.SetAttr):
            self._check_field(inst.target, inst.attr, inst.value)
        elif isinstance(inst, ir.StaticSetItem) and isinstance(inst.index, str):
            self._check_field(inst.target, inst.index, inst.value)
        elif isinstance(inst, ir.SetItem | ir.StaticSetItem):
            index = inst.index if isinstance(inst, ir.SetItem) else inst.index_var
            stores.check_index(self, inst.target, index)
            if isinstance(container := self.typeof(inst.target.name), types.Array | types.List):
                stores.check_fits(self, inst.value, container.dtype, self.flow.name_of(inst.target))
        return super().lower_inst(inst)

    def lower_assign(self, ty: Any, inst: Any) -> Any:
        expression = inst.value
        if operation_of(expression):
            return self._lower_operation(ty, inst)
        if getattr(expression, "op", "") == "call":
            return self._lower_checked_call(ty, inst)
        if getattr(expression, "op", "") not in ("getitem", "static_getitem"):
            return super().lower_assign(ty, inst)
        index = expression.index if expression.op == "getitem" else expression.index_var
        stores.check_index(self, expression.value, index)
        item = super().lower_assign(ty, inst)
        stores.check_written(self, expression.value, index, item, inst.target)
        return item

    def _lower_operation(self, kind: Any, assignment: Any) -> Any:
        expression = assignment.value
        result = arithmetic.checked_operation(self, expression, assignment.target)
        result = super().lower_assign(kind, assignment) if result is None else result
        if operation_of(expression) == "pow":
            arithmetic.check_real_result(self, "This power", [expression.lhs, expression.rhs], result)
        return result

    def _lower_checked_call(self, kind: Any, assignment: Any) -> Any:
        call = assignment.value
        function = called_function(self.func_ir, call)
        if function is require_assigned:
            is_assigned, name = call.args
            is_unassigned = self.builder.not_(self.read(is_assigned, types.boolean))
            self.fail_if(is_unassigned, Fault.UNASSIGNED, self.typeof(name.name).literal_value)
        arithmetic.check_arguments(self, function, call)
        result = super().lower_assign(kind, assignment)
        if getattr(function, "__self__", None) is math and call.args:
            arithmetic.check_real_result(self, f"math.{function.__name__}", call.args, result)
        elif any(function is known for known in native.SCRATCH_ARRAYS):
            self._mark_unwritten(self.context.make_array(kind)(self.context, self.builder, result))
        return result

    def _check_field(self, record: Any, field: str, value: Any) -> None:
        if isinstance(kind := self.typeof(record.name), types.Record):
            stores.check_fits(self, value, kind.typeof(field), f"{self.flow.name_of(record)}.{field}")

    def _mark_unwritten(self, array: Any) -> None:
        words = self.builder.bitcast(array.data, I64.as_pointer())
        with cgutils.for_range(self.builder, array.nitems) as loop:
            self.builder.store(I64(UNWRITTEN), self.builder.gep(words, [loop.index]))
