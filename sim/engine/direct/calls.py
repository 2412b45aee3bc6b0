"""Calls: of Python's own functions, of the primitives, of our functions, and of those that numba compiles."""

import ast
import inspect
import math
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import callconv, cgutils, dispatcher, extending
from numba.np.arrayobj import populate_array

from sim.engine import calling_back, native
from sim.engine.calling_back import I64, POINTER
from sim.engine.checks import arithmetic
from sim.engine.direct import arrays, numbers
from sim.engine.direct.values import (
    FLAG,
    NOTHING,
    REAL,
    WHOLE,
    ArrayKind,
    Known,
    UnsupportedError,
    Value,
    is_number,
    kind_of,
    leaf_types,
    numba_type_of,
    number,
    tuple_of,
)
from sim.engine.direct.writer import Writer, shape_of
from sim.kernel import forgiving, memory

_ROUNDINGS = {int: "", round: "llvm.rint", math.floor: "llvm.floor", math.ceil: "llvm.ceil"}
_SCRATCH_ITEMS = {
    native.PRIMITIVES[memory.scratch]: WHOLE,
    native.PRIMITIVES[memory.working_list]: WHOLE,
    native.PRIMITIVES[memory.scratch_reals]: REAL,
}


class _CallMarks(ir.instructions.CallInstrAttributes):
    """A cold call is a rare one, so LLVM arranges the caller's code and registers for the other cases."""

    _known = frozenset(["cold", "noinline"])


def call(
    writer: Writer,
    callee: Any,
    arguments: list[Value],
    keywords: dict[str, Value],
    known: Callable[[Any], Value],
) -> Value:
    """`known` makes a value of a constant."""
    if isinstance(callee, dispatcher.Dispatcher):
        if keywords or len(arguments) != callee.py_func.__code__.co_argcount:
            arguments = _bound(callee.py_func, arguments, keywords, known)
        status, result = _call_function(writer, callee, arguments)
        if status is not None:
            with writer.unlikely(_is_failure(writer, status)):
                writer.leave(status)
        return result()
    if keywords:
        raise UnsupportedError(f"{callee} is given keywords")
    if not isinstance(callee, extending._Intrinsic):
        return _built_in(writer, callee, arguments)
    if callee in _SCRATCH_ITEMS:
        return arrays.scratch(writer, _SCRATCH_ITEMS[callee], *arguments)
    if callee is native.PRIMITIVES[forgiving.attempt]:
        return _attempt(writer, *arguments)
    return _primitive(writer, callee, arguments)


def _bound(
    function: Any, arguments: list[Value], keywords: dict[str, Value], known: Callable[[Any], Value]
) -> list[Value]:
    try:
        bound = inspect.signature(function).bind(*arguments, **keywords)
    except TypeError as error:
        raise UnsupportedError(str(error)) from None
    bound.apply_defaults()
    return [own if isinstance(own, Value) else known(own) for own in bound.arguments.values()]


def _is_failure(writer: Writer, status: Any) -> Any:
    return writer.builder.icmp_signed("!=", status, callconv.RETCODE_OK)


def _call_function(writer: Writer, callee: Any, arguments: list[Value]) -> tuple[Any, Callable[[], Value]]:
    """Its status, which is None if it cannot fail, and a function that reads its result."""
    builder, exception = writer.builder, writer.translated.llvm.args[1]
    translated = writer.translate(callee, tuple(argument.kind for argument in arguments))
    if translated is None:
        return _call_numbas(writer, callee, arguments)
    writer.callee_items = max(writer.callee_items, translated.scratch_items)
    held = leaf_types(translated.result)
    room = writer.allocate(I64, len(held)) if held else I64.as_pointer()(None)
    status = builder.call(
        translated.llvm, [room, exception, *(leaf for own in arguments for leaf in own.leaves)]
    )

    if hasattr(callee.py_func, "never_inline"):
        status.attributes = _CallMarks(["cold"])
    elif not (callee.is_users or writer.may_inline(translated)):
        status.attributes = _CallMarks(["noinline"])

    def result() -> Value:
        return Value(
            translated.result, tuple(builder.load(own) for own in result_places(builder, room, held))
        )

    return status if translated.may_fail else None, result


def result_places(builder: Any, room: Any, held: list[Any]) -> list[Any]:
    """Each of a result's values has a word to itself."""
    words = (builder.gep(room, [I64(place)]) if place else room for place in range(len(held)))
    return [builder.bitcast(word, kind.as_pointer()) for word, kind in zip(words, held, strict=True)]


def _call_numbas(writer: Writer, callee: Any, arguments: list[Value]) -> tuple[Any, Callable[[], Value]]:
    context, builder = writer.context, writer.builder
    kinds = tuple(numba_type_of(argument.kind) for argument in arguments)
    callee.compile(kinds)
    compiled = callee.overloads[kinds]
    result_type = compiled.signature.return_type
    if isinstance(kind_of(result_type), ArrayKind) and callee.targetoptions["_nrt"]:
        raise UnsupportedError("an array that is allocated must be freed")
    writer.link(compiled.library)
    writer.callee_items = max(writer.callee_items, getattr(callee.py_func, "scratch_items", 0))
    function = context.declare_function(builder.module, compiled.fndesc)
    room = writer.allocate(function.args[0].type.pointee)
    given = context.get_arg_packer(kinds).as_arguments(builder, [to_numba(writer, own) for own in arguments])
    status = builder.call(function, [room, writer.translated.llvm.args[1], *given])

    def result() -> Value:
        return from_numba(
            writer, context.get_returned_value(builder, result_type, builder.load(room)), result_type
        )

    # numba has a second status for success, which the functions that we write do not use.
    returns_none = builder.icmp_signed("==", status, callconv.RETCODE_NONE)
    return builder.select(returns_none, callconv.RETCODE_OK, status), result


def _attempt(writer: Writer, is_forgiven: Value, fallback: Value, function: Value, arguments: Value) -> Value:
    status, result = _call_function(writer, function.kind.subject, arguments.parts)
    if status is None:
        return writer.converted(result(), WHOLE)

    def forgiven() -> Value:
        builder = writer.builder
        with builder.if_then(builder.not_(writer.truth(is_forgiven).llvm)):
            writer.leave(status)
        with builder.if_then(builder.not_(calling_back.forgive(writer.context, builder, status))):
            writer.leave(status)
        return fallback

    return writer.either(Value(FLAG, (_is_failure(writer, status),)), forgiven, result)


def _primitive(writer: Writer, primitive: Any, arguments: list[Value]) -> Value:
    context, builder, kinds = writer.context, writer.builder, [numba_type_of(own.kind) for own in arguments]
    try:
        signature, emit = primitive._defn(context.typing_context, *kinds)
    except TypeError:
        raise UnsupportedError(f"{primitive} of {kinds}") from None
    given = []
    for argument, kind, wanted in zip(arguments, kinds, signature.args, strict=True):
        if is_number(kind) and is_number(kind_of(wanted)):
            argument = writer.converted(argument, kind_of(wanted))
        elif kind != wanted and not (is_number(kind) and isinstance(wanted, types.Integer)):
            raise UnsupportedError(f"{primitive} of {kinds}")
        given.append(to_numba(writer, argument))
    return from_numba(writer, emit(context, builder, signature, given), signature.return_type)


def _built_in(writer: Writer, function: Any, arguments: list[Value]) -> Value:
    first, is_checked = arguments[0] if arguments else NOTHING, writer.is_a_script and writer.checks_division
    if function is min or function is max:
        values = arguments if len(arguments) > 1 else first.parts
        return numbers.extreme(writer, ast.Lt() if function is min else ast.Gt(), values)
    if function is divmod and numbers.common_kind(*arguments) is WHOLE:
        operations = ast.FloorDiv(), ast.Mod()
        return tuple_of([numbers.binary(writer, own, first, arguments[1], own, None) for own in operations])
    if len(arguments) == 1:
        if function is len:
            return (
                number(len(first.kind))
                if isinstance(first.kind, tuple)
                else Value(WHOLE, (shape_of(first)[0],))
            )
        if function is bool or function is float:
            return writer.converted(first, FLAG if function is bool else REAL)
        if function is abs and numbers.common_kind(first) is WHOLE:
            return numbers.extreme(writer, ast.Gt(), [first, numbers.unary(writer, ast.USub(), first)])
        if any(function is known for known in _ROUNDINGS):
            return _rounded(writer, _ROUNDINGS[function], first, is_checked)
    result = numbers.by_numba(writer, function, arguments)
    if is_checked and getattr(function, "__self__", None) is math:
        numbers.check_finite(writer, f"math.{function.__name__}", arguments, result)
    return result


def _rounded(writer: Writer, rounding: str, value: Value, is_checked: bool) -> Value:
    if numbers.common_kind(value) is not WHOLE:
        value = writer.converted(value, REAL)
        if is_checked:
            arithmetic.check_whole(writer, value.llvm)
        if rounding:
            function = writer.builder.module.declare_intrinsic(rounding, [ir.DoubleType()])
            value = Value(REAL, (writer.builder.call(function, [value.llvm]),))
    return writer.converted(value, WHOLE)


def to_numba(writer: Writer, value: Value) -> Any:
    """The value as numba holds one of its `numba_type_of`."""
    context, builder, kind = writer.context, writer.builder, value.kind
    numba_type = numba_type_of(kind)
    if isinstance(kind, tuple):
        return context.make_tuple(builder, numba_type, [to_numba(writer, part) for part in value.parts])
    if isinstance(kind, Known):
        return context.get_dummy_value()
    if not isinstance(kind, ArrayKind):
        return builder.bitcast(value.llvm, context.get_value_type(numba_type))
    array, shape = context.make_array(numba_type)(context, builder), shape_of(value)
    item = context.get_data_type(kind.item)
    strides = [I64(context.get_abi_sizeof(item))]
    for length in shape[:0:-1]:
        strides.insert(0, builder.mul(strides[0], length))
    data = builder.bitcast(value.llvm, item.as_pointer())
    populate_array(array, data=data, shape=shape, strides=strides, itemsize=strides[-1], meminfo=None)
    return array._getvalue()


def from_numba(writer: Writer, held: Any, numba_type: Any) -> Value:
    context, builder, kind = writer.context, writer.builder, kind_of(numba_type)
    if isinstance(kind, tuple):
        parts = zip(cgutils.unpack_tuple(builder, held, len(kind)), numba_type, strict=True)
        return tuple_of([from_numba(writer, *part) for part in parts])
    if isinstance(kind, Known):
        return NOTHING
    if isinstance(kind, ArrayKind):
        model = context.data_model_manager[numba_type]
        shape = model.get(builder, held, "shape")
        lengths = [builder.extract_value(shape, axis) for axis, size in enumerate(kind.shape) if size is None]
        return Value(kind, (builder.bitcast(model.get(builder, held, "data"), POINTER), *lengths))
    if isinstance(kind, types.Record):
        return Value(kind, (builder.bitcast(held, POINTER),))
    return Value(kind, (context.cast(builder, held, numba_type, kind),))
