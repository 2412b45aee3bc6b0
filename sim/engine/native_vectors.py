"""The compiled forms of `kernel/vectors.py`. LLVM splits a whole row into whatever registers there are."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from sim.engine.calling_back import I32, I64
from sim.engine.native import array_over
from sim.kernel import vectors
from sim.kernel.vectors import WIDTH

_ROW = ir.VectorType(ir.FloatType(), WIDTH)
_ZEROS = ir.Constant(_ROW, None)
# An array that is known by its address has no length. This one passes every check of bounds.
_ENDLESS = 2**40


def _array_at(item: Any) -> Any:
    def define(_typing: Any, address: Any) -> Any:
        def emit(context: Any, builder: Any, _types: Any, values: Any) -> Any:
            data = builder.inttoptr(values[0], context.get_data_type(item).as_pointer())
            return array_over(context, builder, item, data, _ENDLESS)

        return types.Array(item, 1, "C")(types.uintp), emit

    return intrinsic(define)


class _Rows:
    """One call's arguments: arrays as pointers to their data, and numbers as they are."""

    def __init__(self, context: Any, builder: Any, signature: Any, values: Any) -> None:
        self.builder = builder
        self.arguments = [
            context.make_array(kind)(context, builder, value).data if isinstance(kind, types.Array) else value
            for kind, value in zip(signature.args, values, strict=True)
        ]

    def at(self, data: Any, row: Any) -> Any:
        start = self.builder.gep(data, [self.builder.mul(row, I64(WIDTH))])
        return self.builder.bitcast(start, _ROW.as_pointer())

    def load(self, data: Any, row: Any) -> Any:
        return self.builder.load(self.at(data, row), align=4)

    def store(self, value: Any, data: Any, row: Any) -> None:
        self.builder.store(value, self.at(data, row), align=4)

    def added(self, total: Any, addend: Any, factor: Any) -> Any:
        first = self.builder.insert_element(_ZEROS, factor, I32(0))
        spread = self.builder.shuffle_vector(first, first, ir.Constant(ir.VectorType(I32, WIDTH), None))
        return self.builder.fadd(total, self.builder.fmul(addend, spread))

    def where_positive(self, test: Any, value: Any) -> Any:
        return self.builder.select(self.builder.fcmp_ordered(">", test, _ZEROS), value, _ZEROS)

    def entry(self, rows: Any, factors: Any, index: Any) -> tuple[Any, Any]:
        row, factor = (self.builder.load(self.builder.gep(data, [index])) for data in (rows, factors))
        return self.builder.sext(row, I64), factor


def _emitter(operation: Callable[..., Any]) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        call = _Rows(context, builder, signature, values)
        result = operation(call, *call.arguments)
        return context.get_dummy_value() if result is None else result

    return emit


def _on_two_rows(operation: Callable[..., Any], result: Any = types.none) -> Any:
    def define(_typing: Any, target: Any, row: Any, source: Any, other: Any) -> Any:
        return result(target, types.int64, source, types.int64), _emitter(operation)

    return intrinsic(define)


def _copy(call: _Rows, target: Any, row: Any, source: Any, other: Any) -> None:
    call.store(call.load(source, other), target, row)


def _rectify(call: _Rows, target: Any, row: Any, source: Any, other: Any) -> None:
    value = call.load(source, other)
    call.store(call.where_positive(value, value), target, row)


def _mask(call: _Rows, target: Any, row: Any, source: Any, other: Any) -> None:
    call.store(call.where_positive(call.load(source, other), call.load(target, row)), target, row)


def _dot(call: _Rows, first: Any, row: Any, second: Any, other: Any) -> Any:
    builder, size = call.builder, WIDTH
    terms = builder.fmul(call.load(first, row), call.load(second, other))
    while size > 1:
        size //= 2
        halves = (ir.Constant(ir.VectorType(I32, size), [*range(start, start + size)]) for start in (0, size))
        terms = builder.fadd(*(builder.shuffle_vector(terms, terms, half) for half in halves))
    return builder.fpext(builder.extract_element(terms, I32(0)), ir.DoubleType())


@intrinsic
def _add_row(_typing: Any, target: Any, row: Any, source: Any, other: Any, factor: Any) -> Any:
    def add(call: _Rows, target: Any, row: Any, source: Any, other: Any, factor: Any) -> None:
        call.store(call.added(call.load(target, row), call.load(source, other), factor), target, row)

    return types.none(target, types.int64, source, types.int64, types.float32), _emitter(add)


@intrinsic
def _gather_rows(
    _typing: Any, target: Any, row: Any, source: Any, rows: Any, factors: Any, start: Any, stop: Any
) -> Any:
    def gather(call: _Rows, target: Any, row: Any, source: Any, rows: Any, factors: Any, *ends: Any) -> None:
        builder = call.builder
        total = cgutils.alloca_once(builder, _ROW)
        builder.store(call.load(target, row), total)
        with cgutils.for_range_slice(builder, *ends, I64(1), I64) as (index, _):
            other, factor = call.entry(rows, factors, index)
            builder.store(call.added(builder.load(total), call.load(source, other), factor), total)
        call.store(builder.load(total), target, row)

    return types.none(target, types.int64, source, rows, factors, types.int64, types.int64), _emitter(gather)


@intrinsic
def _scatter_row(
    _typing: Any, target: Any, source: Any, other: Any, rows: Any, factors: Any, start: Any, stop: Any
) -> Any:
    def scatter(
        call: _Rows, target: Any, source: Any, other: Any, rows: Any, factors: Any, *ends: Any
    ) -> None:
        addend = call.load(source, other)
        with cgutils.for_range_slice(call.builder, *ends, I64(1), I64) as (index, _):
            row, factor = call.entry(rows, factors, index)
            call.store(call.added(call.load(target, row), addend, factor), target, row)

    return types.none(target, source, types.int64, rows, factors, types.int64, types.int64), _emitter(scatter)


PRIMITIVES: dict[Callable[..., Any], Any] = {
    vectors.floats_at: _array_at(types.float32),
    vectors.integers_at: _array_at(types.int32),
    vectors.words_at: _array_at(types.int64),
    vectors.copy_row: _on_two_rows(_copy),
    vectors.rectify_row: _on_two_rows(_rectify),
    vectors.mask_row: _on_two_rows(_mask),
    vectors.dot_rows: _on_two_rows(_dot, types.float64),
    vectors.add_row: _add_row,
    vectors.gather_rows: _gather_rows,
    vectors.scatter_row: _scatter_row,
}
