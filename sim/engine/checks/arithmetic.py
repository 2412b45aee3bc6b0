"""Checks arithmetic whose compiled result would differ from Python's."""

import math
from functools import reduce
from typing import Any, Protocol

import numpy as np
from llvmlite import ir
from numba import types

from sim.engine.calling_back import I64
from sim.engine.checks.flow import operation_of
from sim.engine.checks.stores import check_fits
from sim.engine.checks.watched import WatchedLowering
from sim.engine.faults import Fault
from sim.kernel.streams import below

_SIGNS = {"add": "+", "sub": "−", "mul": "×", "lshift": "<<", "pow": "**"}
_REAL = ir.DoubleType()
_LOWEST = I64(-(2**63))
_ROUNDING = (int, round, math.floor, math.ceil, math.trunc)
_NARROW_TYPES = (np.int8, np.int16, np.int32, np.uint8, np.uint16, np.uint32)


class Checking(Protocol):
    """What writes a function's code: numba's lowering, or the direct translator."""

    builder: Any

    def fail_if(
        self, condition: Any, fault: Fault, subject: str = "", a: Any = None, b: Any = None
    ) -> None: ...


def is_whole(kind: Any) -> bool:
    return isinstance(kind, types.Integer | types.Boolean)


def checked_operation(lower: WatchedLowering, expression: Any, target: Any) -> Any:
    """Emit the checks of an operator. Returns its result, or None to let numba compute it."""
    operation, result_type = operation_of(expression), lower.typeof(target.name)
    if expression.op == "unary":
        if operation == "invert" and isinstance(lower.typeof(expression.value.name), types.Boolean):
            lower.fail_if(ir.IntType(1)(1), Fault.INVERTED_FLAG)
        return None
    kinds = [types.unliteral(lower.typeof(side.name)) for side in (expression.lhs, expression.rhs)]
    if not all(map(is_whole, kinds)):
        return None
    a, b = lower.read(expression.lhs, types.int64), lower.read(expression.rhs, types.int64)
    natural = lower.fndesc.calltypes[expression].return_type
    result = None
    if operation in ("lshift", "rshift"):
        is_signed, flow = kinds[0] != types.uint64, lower.flow
        may_wrap, needs_sign = flow.keeps_only_low_bits(target), flow.needs_its_sign(target)
        result = shift(lower, operation, a, b, may_wrap, needs_sign, is_signed)
    elif operation == "pow":
        check_power(lower, a, b)
    elif types.uint64 in kinds:
        _check_unsigned(lower, operation, a, b, target, is_mixed=natural != types.uint64)
    elif operation in ("add", "sub", "mul"):
        result = without_overflow(lower, operation, a, b, lower.flow.keeps_only_low_bits(target))
    return (
        result if result is None else lower.context.cast(lower.builder, result, _wide(natural), result_type)
    )


def _wide(kind: Any) -> Any:
    return types.uint64 if kind == types.uint64 else types.int64


def without_overflow(
    lower: Checking, operation: str, a: Any, b: Any, may_wrap: bool, may_be_one: bool = True
) -> Any:
    """Without `may_be_one` for `b`, an overflow surely ends play, so LLVM can drop a repeated check."""
    builder = lower.builder
    if may_wrap:
        return getattr(builder, operation)(a, b)
    pair = getattr(builder, f"s{operation}_with_overflow")(a, b)
    with builder.if_then(builder.extract_value(pair, 1), likely=False):
        # (1 << 63) - 1 passes through the lowest number, and comes out right.
        is_other = builder.or_(builder.icmp_signed("!=", a, _LOWEST), builder.icmp_signed("!=", b, I64(1)))
        is_wrong = is_other if operation == "sub" and may_be_one else is_other.type(1)
        lower.fail_if(is_wrong, Fault.OVERFLOW, _SIGNS[operation], a, b)
    return builder.extract_value(pair, 0)


def shift(
    lower: Checking, operation: str, a: Any, b: Any, may_wrap: bool, needs_sign: bool, is_signed: bool = True
) -> Any:
    """A processor shifts by the count modulo 64, where Python shifts all bits out."""
    builder = lower.builder
    lower.fail_if(builder.icmp_signed("<", b, I64(0)), Fault.NEGATIVE_SHIFT, a=b)
    is_far = builder.icmp_signed(">", b, I64(63))
    places = builder.select(is_far, I64(63), b)
    if operation == "rshift":
        return (
            builder.ashr(a, places) if is_signed else builder.select(is_far, I64(0), builder.lshr(a, places))
        )
    result = builder.select(is_far, I64(0), builder.shl(a, places))
    if is_signed and not may_wrap:
        # A set of 64 things uses the sign bit too, so only bits that fall off the end are a fault.
        losses = [builder.icmp_signed("!=", back(result, places), a) for back in (builder.ashr, builder.lshr)]
        lower.fail_if(builder.and_(*losses), Fault.OVERFLOW, _SIGNS[operation], a, b)
    if is_signed and needs_sign:
        turns_negative = builder.icmp_signed("<", builder.and_(result, builder.not_(a)), I64(0))
        lower.fail_if(turns_negative, Fault.SIGN_BIT)
    return result


def check_power(lower: Checking, a: Any, b: Any) -> None:
    builder = lower.builder
    is_fraction = builder.and_(
        builder.icmp_signed("<", b, I64(0)), builder.icmp_unsigned(">", builder.add(a, I64(1)), I64(2))
    )
    lower.fail_if(is_fraction, Fault.NEGATIVE_POWER, a=a, b=b)
    power = builder.module.declare_intrinsic("llvm.pow", [_REAL])
    size = builder.call(power, [builder.sitofp(a, _REAL), builder.sitofp(b, _REAL)])
    lower.fail_if(_is_beyond(builder, size, 2.0**63), Fault.OVERFLOW, _SIGNS["pow"], a, b)


def _check_unsigned(
    lower: WatchedLowering, operation: str, a: Any, b: Any, target: Any, is_mixed: bool
) -> None:
    """np.uint64 wraps in numpy too, so only its differences and its top bit are checked."""
    builder = lower.builder
    if operation == "sub" and not is_mixed and not lower.flow.keeps_only_low_bits(target):
        lower.fail_if(builder.icmp_unsigned("<", a, b), Fault.UNSIGNED, a=a, b=b)
    if operation == "and_" and is_mixed and lower.flow.needs_its_sign(target):
        lower.fail_if(builder.icmp_signed("<", builder.and_(a, b), I64(0)), Fault.SIGN_BIT)


def check_arguments(lower: WatchedLowering, function: Any, call: Any) -> None:
    """Before a call."""
    if not call.args:
        return
    builder, first, last = lower.builder, call.args[0], call.args[-1]
    kind = lower.typeof(first.name)
    if any(function is known for known in _ROUNDING) and isinstance(kind, types.Float) and first is last:
        check_whole(lower, lower.read(first, types.float64))
    elif any(function is known for known in _NARROW_TYPES) and isinstance(kind, types.Integer):
        check_fits(lower, first, getattr(types, function.__name__), f"np.{function.__name__}")
    elif getattr(getattr(function, "py_func", None), "__code__", None) is below.__code__ and not call.kws:
        limit = lower.read(last, types.float64)
        if is_whole(lower.typeof(last.name)):
            is_bad = builder.icmp_signed("<", lower.read(last, types.int64), I64(0))
        else:
            is_bad = builder.fcmp_unordered("!=", limit, builder.uitofp(builder.fptoui(limit, I64), _REAL))
            is_bad = builder.select(builder.fcmp_unordered("<", limit, _REAL(0)), is_bad.type(1), is_bad)
        lower.fail_if(is_bad, Fault.BAD_LIMIT, a=limit)


def check_whole(lower: Checking, real: Any) -> None:
    """Before it is rounded."""
    lower.fail_if(_is_beyond(lower.builder, real, 2.0**63), Fault.NOT_WHOLE, a=real)


def check_real_result(lower: WatchedLowering, name: str, arguments: list[Any], result: Any) -> None:
    if result.type == _REAL and all(isinstance(lower.typeof(a.name), types.Number) for a in arguments):
        check_finite(lower, name, [lower.read(argument, types.float64) for argument in arguments], result)


def check_finite(lower: Checking, name: str, values: list[Any], result: Any) -> None:
    """Python refuses the root of a negative number and the like, where compiled code goes on with NaN."""
    builder = lower.builder
    with builder.if_then(_is_beyond(builder, result, math.inf), likely=False):
        are_numbers = (builder.not_(_is_beyond(builder, value, math.inf)) for value in values)
        lower.fail_if(reduce(builder.and_, are_numbers), Fault.NO_NUMBER, name, values[0])


def _is_beyond(builder: Any, value: Any, size: float) -> Any:
    """True for NaN too."""
    absolute = builder.call(builder.module.declare_intrinsic("llvm.fabs", [_REAL]), [value])
    return builder.fcmp_unordered(">=", absolute, _REAL(size))
