"""Arithmetic and comparisons, with Python's results."""

import ast
import operator
from typing import Any

from sim.engine.calling_back import I64
from sim.engine.checks import arithmetic
from sim.engine.direct.uses import Uses
from sim.engine.direct.values import (
    FLAG,
    REAL,
    SINGLE,
    WHOLE,
    UnsupportedError,
    Value,
    is_number,
    kind_of,
    number,
)
from sim.engine.direct.writer import Writer

# Each operator's function, and LLVM's instruction for whole numbers and for fractions.
_OPERATORS: dict[type, tuple[Any, str, str]] = {
    ast.Add: (operator.add, "add", "fadd"),
    ast.Sub: (operator.sub, "sub", "fsub"),
    ast.Mult: (operator.mul, "mul", "fmul"),
    ast.Div: (operator.truediv, "", "fdiv"),
    ast.FloorDiv: (operator.floordiv, "", ""),
    ast.Mod: (operator.mod, "", ""),
    ast.Pow: (operator.pow, "", ""),
    ast.BitAnd: (operator.and_, "and_", ""),
    ast.BitOr: (operator.or_, "or_", ""),
    ast.BitXor: (operator.xor, "xor", ""),
    ast.LShift: (operator.lshift, "shl", ""),
    ast.RShift: (operator.rshift, "ashr", ""),
}
_COMPARISONS: dict[type, tuple[Any, str]] = {
    ast.Eq: (operator.eq, "=="),
    ast.NotEq: (operator.ne, "!="),
    ast.Lt: (operator.lt, "<"),
    ast.LtE: (operator.le, "<="),
    ast.Gt: (operator.gt, ">"),
    ast.GtE: (operator.ge, ">="),
}
_BITWISE = ("and_", "or_", "xor")


def common_kind(*values: Value) -> Any:
    """As in numba, only single-precision numbers among themselves stay so."""
    kinds = {value.kind for value in values}
    if not all(map(is_number, kinds)):
        raise UnsupportedError(f"arithmetic on {kinds}")
    return WHOLE if kinds <= {FLAG, WHOLE} else SINGLE if kinds == {SINGLE} else REAL


def binary(
    writer: Writer, operation: ast.operator, first: Value, second: Value, node: ast.AST, uses: Uses | None
) -> Value:
    """With `uses`, a result that would differ from Python's is a fault."""
    if type(operation) not in _OPERATORS:
        raise UnsupportedError("@")
    (function, of_wholes, of_fractions), builder = _OPERATORS[type(operation)], writer.builder
    if (folded := _folded(function, first.constant, second.constant)) is not None:
        return number(folded)
    if first.kind is FLAG and second.kind is FLAG and of_wholes in _BITWISE:
        return Value(FLAG, (getattr(builder, of_wholes)(first.llvm, second.llvm),))
    kind = common_kind(first, second)
    if function is operator.pow:
        return _power(writer, first, second, is_checked=uses is not None)
    kind = REAL if kind is WHOLE and function is operator.truediv else kind
    first, second = writer.converted(first, kind), writer.converted(second, kind)
    a, b = first.llvm, second.llvm
    if function in (operator.truediv, operator.floordiv, operator.mod):
        _check_divisor(writer, second)
    if kind is not WHOLE:
        if not of_fractions:
            return by_numba(writer, function, [first, second])
        return Value(kind, (getattr(builder, of_fractions)(a, b),))
    if not of_wholes:
        return divided(writer, a, b)[function is operator.mod]
    if uses and of_wholes not in _BITWISE:
        may_wrap = uses.keeps_only_low_bits(node)
        if of_wholes in ("shl", "ashr"):
            result = arithmetic.shift(writer, function.__name__, a, b, may_wrap, uses.needs_its_sign(node))
        else:
            result = arithmetic.without_overflow(writer, of_wholes, a, b, may_wrap, second.constant == 1)
        return Value(WHOLE, (result,))
    flags = ["nsw"] if of_fractions else []
    return Value(WHOLE, (getattr(builder, of_wholes)(a, b, flags=flags),))


def _folded(function: Any, first: Any, second: Any) -> float | None:
    """Whole constants are worked out here, since they may decide a branch or the size of an array."""
    if function is operator.pow and first == 2.0 and isinstance(first, float) and second in range(-64, 64):
        return first**second
    if not (isinstance(first, int) and isinstance(second, int)) or function is operator.truediv:
        return None
    if function in (operator.pow, operator.lshift, operator.rshift) and not 0 <= second < 64:
        return None
    if function in (operator.floordiv, operator.mod) and not second:
        return None
    result = function(first, second)
    return result if -(2**63) <= result < 2**63 else None


def _check_divisor(writer: Writer, divisor: Value) -> None:
    if writer.checks_division and not divisor.constant:
        with writer.unlikely(writer.builder.not_(writer.truth(divisor).llvm)):
            writer.raise_error(ZeroDivisionError, ["division by zero"])


def divided(writer: Writer, a: Any, b: Any) -> tuple[Value, Value]:
    """The quotient, rounded down, and the remainder. The divisors that would stop a processor are avoided."""
    builder = writer.builder
    is_zero, is_negation = builder.icmp_signed("==", b, I64(0)), builder.icmp_signed("==", b, I64(-1))
    divisor = builder.select(builder.or_(is_zero, is_negation), I64(1), b)
    quotient, rest = builder.sdiv(a, divisor), builder.srem(a, divisor)
    has_other_sign = builder.icmp_signed("<", builder.xor(rest, divisor), I64(0))
    is_rounded_up = builder.and_(has_other_sign, builder.icmp_signed("!=", rest, I64(0)))
    quotient = builder.sub(quotient, builder.zext(is_rounded_up, I64))
    quotient = builder.select(is_zero, I64(0), builder.select(is_negation, builder.neg(a), quotient))
    rest = builder.select(is_rounded_up, builder.add(rest, divisor), rest)
    return Value(WHOLE, (quotient,)), Value(WHOLE, (rest,))


def _power(writer: Writer, base: Value, exponent: Value, is_checked: bool) -> Value:
    base, exponent = (writer.converted(own, common_kind(own)) for own in (base, exponent))
    if is_checked and common_kind(base, exponent) is WHOLE:
        arithmetic.check_power(writer, base.llvm, exponent.llvm)
    if exponent.kind is WHOLE and exponent.constant is not None and 0 <= exponent.constant < 64:
        # The same products in the same order as numba's loop makes, so that fractions round alike.
        result, square = writer.converted(number(1), base.kind), base
        for bit in range(exponent.constant.bit_length()):
            square = binary(writer, ast.Mult(), square, square, ast.Mult(), None) if bit else square
            if exponent.constant >> bit & 1:
                result = binary(writer, ast.Mult(), result, square, ast.Mult(), None)
    else:
        result = by_numba(writer, operator.pow, [base, exponent])
    if is_checked:
        check_finite(writer, "This power", [base, exponent], result)
    return result


def check_finite(writer: Writer, name: str, arguments: list[Value], result: Value) -> None:
    if result.kind is REAL:
        given = [writer.converted(argument, REAL).llvm for argument in arguments]
        arithmetic.check_finite(writer, name, given, result.llvm)


def by_numba(writer: Writer, function: Any, arguments: list[Value]) -> Value:
    """For the rarer functions of numbers."""
    context, kinds = writer.context, tuple(argument.kind for argument in arguments)
    common_kind(*arguments)
    try:
        callee = context.typing_context.resolve_value_type(function)
        signature = context.typing_context.resolve_function_type(callee, kinds, {})
        emit = context.get_function(callee, signature)
    except Exception as error:
        raise UnsupportedError(f"{function} of {kinds}") from error
    given = zip(arguments, signature.args, strict=True)
    result = emit(writer.builder, [context.cast(writer.builder, a.llvm, a.kind, kind) for a, kind in given])
    kind = kind_of(signature.return_type)
    if not is_number(kind):
        raise UnsupportedError(f"{function} gives {kind}")
    return Value(kind, (context.cast(writer.builder, result, signature.return_type, kind),))


def unary(writer: Writer, operation: ast.unaryop, value: Value) -> Value:
    kind = common_kind(value)
    value = writer.converted(value, kind)
    if isinstance(operation, ast.UAdd):
        return value
    is_negation = isinstance(operation, ast.USub)
    if kind is not WHOLE and not is_negation:
        raise UnsupportedError("~ of a fraction")
    if value.constant is not None and kind is not SINGLE:
        return number(-value.constant if is_negation else ~value.constant)
    builder = writer.builder
    emit = builder.fneg if kind is not WHOLE else builder.neg if is_negation else builder.not_
    return Value(kind, (emit(value.llvm),))


def negated(writer: Writer, flag: Value) -> Value:
    if flag.constant is not None:
        return number(not flag.constant)
    return Value(FLAG, (writer.builder.not_(flag.llvm),))


def compare(writer: Writer, operation: ast.cmpop, first: Value, second: Value) -> Value:
    if isinstance(operation, ast.In | ast.NotIn):
        found = number(False)
        for part in second.parts:
            found = binary(
                writer, ast.BitOr(), found, compare(writer, ast.Eq(), first, part), operation, None
            )
        return found if isinstance(operation, ast.In) else negated(writer, found)
    if type(operation) not in _COMPARISONS:
        raise UnsupportedError("is")
    function, sign = _COMPARISONS[type(operation)]
    if first.constant is not None and second.constant is not None:
        return number(function(first.constant, second.constant))
    kind, builder = common_kind(first, second), writer.builder
    emit = builder.fcmp_unordered if sign == "!=" else builder.fcmp_ordered
    a, b = writer.converted(first, kind).llvm, writer.converted(second, kind).llvm
    return Value(FLAG, ((builder.icmp_signed if kind is WHOLE else emit)(sign, a, b),))


def extreme(writer: Writer, is_better: ast.cmpop, values: list[Value]) -> Value:
    kind = common_kind(*values)
    best, *others = (writer.converted(value, kind) for value in values)
    for other in others:
        test = compare(writer, is_better, other, best)
        if test.constant is None:
            best = Value(kind, (writer.builder.select(test.llvm, other.llvm, best.llvm),))
        elif test.constant:
            best = other
    return best
