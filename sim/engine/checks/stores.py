"""Checks indexes, and that a value fits the field that it is stored in."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from sim.engine.calling_back import I64
from sim.engine.checks.flow import operation_of
from sim.engine.checks.watched import WatchedLowering
from sim.engine.faults import Fault
from sim.kernel.memory import UNWRITTEN


def check_index(lower: WatchedLowering, array: Any, index: Any) -> None:
    """numba checks too, but cannot say which index was wrong."""
    kind, builder = lower.typeof(array.name), lower.builder
    if not isinstance(kind, types.Array) or index is None:
        return
    index_type = lower.typeof(index.name)
    is_tuple = isinstance(index_type, types.BaseTuple)
    index_types = list(index_type) if is_tuple else [index_type]
    if not all(isinstance(item, types.Integer) for item in index_types):
        return
    value = lower.loadvar(index.name)
    values = cgutils.unpack_tuple(builder, value, len(index_types)) if is_tuple else [value]
    shape = lower.context.make_array(kind)(lower.context, builder, lower.loadvar(array.name)).shape
    name = lower.flow.name_of(array)
    fault = Fault.ACTION_INDEX if name == "actions" else Fault.INDEX
    for axis, (item, item_type) in enumerate(zip(values, index_types, strict=True)):
        place, size = (
            lower.context.cast(builder, item, item_type, types.int64),
            builder.extract_value(shape, axis),
        )
        # As in Python, an index may count back from the end.
        is_outside = builder.icmp_unsigned(">=", builder.add(place, size), builder.add(size, size))
        lower.fail_if(is_outside, fault, f"axis {axis} of {name}" if is_tuple else name, place, size)


def check_written(lower: WatchedLowering, array: Any, index: Any, item: Any, target: Any) -> None:
    """An unwritten item of a scratch array may be copied along with the others, but not computed with."""
    kind = lower.typeof(array.name)
    could_be_scratch = (
        type(kind) is types.Array and kind.mutable and kind.dtype in (types.int64, types.float64)
    )
    if not could_be_scratch or index is None or not isinstance(lower.typeof(index.name), types.Integer):
        return
    if kind.ndim == 1 and lower.typeof(target.name) == kind.dtype and not lower.flow.is_only_copied(target):
        is_unwritten = lower.builder.icmp_signed("==", lower.builder.bitcast(item, I64), I64(UNWRITTEN))
        lower.fail_if(
            is_unwritten, Fault.UNWRITTEN, lower.flow.name_of(array), lower.read(index, types.int64)
        )


def check_fits(lower: WatchedLowering, value: Any, field: Any, name: str) -> None:
    kind, builder = types.unliteral(lower.typeof(value.name)), lower.builder
    if not isinstance(field, types.Integer) or not isinstance(kind, types.Integer | types.Float):
        return
    if isinstance(kind, types.Float):
        real = lower.read(value, types.float64)
        floor = builder.call(builder.module.declare_intrinsic("llvm.floor", [real.type]), [real])
        lower.fail_if(builder.fcmp_unordered("!=", floor, real), Fault.FRACTION, name, real)
        size = builder.call(builder.module.declare_intrinsic("llvm.fabs", [real.type]), [real])
        lower.fail_if(builder.fcmp_ordered(">=", size, ir.DoubleType()(2.0**63)), Fault.NOT_WHOLE, a=real)
    elif field.minval <= kind.minval and kind.maxval <= field.maxval:
        return
    whole = lower.read(value, types.int64)
    # A field of 64 bits may hold a set of things, whose last is the sign bit. Only a count can go below 0.
    is_count = operation_of(lower.flow.definition(value)) in ("add", "sub", "neg") and kind != types.uint64
    if not field.signed and (field.bitwidth < 64 or is_count):
        lower.fail_if(builder.icmp_signed("<", whole, I64(0)), Fault.NEGATIVE, f"{name} (np.{field})", whole)
    if field.bitwidth < 64:
        span = I64(field.maxval - field.minval)
        is_outside = builder.icmp_unsigned(">", builder.sub(whole, I64(field.minval)), span)
        subject = f"{name} (np.{field}, from {field.minval:,} to {field.maxval:,})"
        lower.fail_if(is_outside, Fault.TOO_LARGE, subject, whole)
