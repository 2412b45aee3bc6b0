"""Reads and writes the fields of records and the items of arrays."""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import from_dtype, types

from sim.engine.calling_back import I64, POINTER
from sim.engine.direct.values import FLAG, WHOLE, ArrayKind, UnsupportedError, Value, is_number, kind_of
from sim.engine.direct.writer import Writer, shape_of
from sim.engine.shortcuts.lowering import naming_field


class Place(NamedTuple):
    """Where a number, a record or an array lies. `held` is numba's type for it, or an ArrayKind."""

    address: Any
    held: Any
    field: str | None
    lengths: tuple[Any, ...] = ()


def field_of(writer: Writer, record: Value, name: str) -> Place:
    if not isinstance(record.kind, types.Record) or name not in record.kind.fields:
        raise UnsupportedError(f"there is no field {name}")
    held, offset = record.kind.typeof(name), record.kind.offset(name)
    address = writer.builder.gep(record.llvm, [I64(offset)], inbounds=True)
    is_an_array = isinstance(held, types.NestedArray)
    return Place(address, ArrayKind(held.dtype, held.shape, name) if is_an_array else held, name)


def item_of(writer: Writer, array: Value, indexes: list[Value]) -> Place:
    builder, shape, kind = writer.builder, shape_of(array), array.kind
    if len(indexes) > len(shape):
        raise UnsupportedError("there are too many indexes")
    offset = None
    for axis, size in enumerate(shape):
        if offset is not None:
            offset = builder.mul(offset, size, flags=["nsw"])
        if axis < len(indexes):
            place = _place_on_axis(writer, indexes[axis], size)
            offset = place if offset is None else builder.add(offset, place, flags=["nsw"])
    address, rest = _moved(writer, array, offset), kind.shape[len(indexes) :]
    if not rest:
        return Place(address, kind.item, kind.field)
    lengths = array.leaves[len(array.leaves) - rest.count(None) :]
    return Place(address, ArrayKind(kind.item, rest, kind.field), kind.field, lengths)


def _place_on_axis(writer: Writer, index: Value, size: Any) -> Any:
    builder, place = writer.builder, writer.whole(index)
    is_from_start = index.constant is not None and index.constant >= 0
    if not (is_from_start or hasattr(writer.function, "stays_in_bounds")):
        place = builder.select(builder.icmp_signed("<", place, I64(0)), builder.add(place, size), place)
    if writer.checks_indexes:
        with writer.unlikely(builder.icmp_unsigned(">=", place, size)):
            writer.raise_error(IndexError, ["index is out of bounds"])
    return place


def _moved(writer: Writer, array: Value, items: Any) -> Any:
    item = array.kind.item
    size = item.size if isinstance(item, types.Record) else 1 if item == FLAG else item.bitwidth // 8
    offset = items if size == 1 else writer.builder.mul(items, I64(size), flags=["nsw"])
    return writer.builder.gep(array.llvm, [offset], inbounds=True)


def part_at(writer: Writer, parts: list[Value], index: Value) -> Value:
    """Of a tuple of numbers of one kind, by an index that varies."""
    if len({part.kind for part in parts}) != 1 or not is_number(parts[0].kind):
        raise UnsupportedError("a tuple of several kinds is indexed by a variable")
    builder, place, found = writer.builder, _place_on_axis(writer, index, I64(len(parts))), parts[0].llvm
    for own, part in enumerate(parts[1:], 1):
        found = builder.select(builder.icmp_signed("==", place, I64(own)), part.llvm, found)
    return Value(parts[0].kind, (found,))


def part_of(writer: Writer, array: Value, start: Value | None, stop: Value | None) -> Value:
    """A slice of an array with one axis."""
    builder, (size, *others) = writer.builder, shape_of(array)
    if others:
        raise UnsupportedError("a slice of several axes")

    def within(end: Value, lowest: Any) -> Any:
        place = writer.whole(end)
        if hasattr(writer.function, "stays_in_bounds") and not writer.checks_indexes:
            return place
        place = builder.select(builder.icmp_signed("<", place, I64(0)), builder.add(place, size), place)
        place = builder.select(builder.icmp_signed(">", place, size), size, place)
        return builder.select(builder.icmp_signed("<", place, lowest), lowest, place)

    first = within(start, I64(0)) if start else I64(0)
    length = builder.sub(within(stop, first) if stop else size, first)
    return Value(
        ArrayKind(array.kind.item, (None,), array.kind.field), (_moved(writer, array, first), length)
    )


def load(writer: Writer, place: Place) -> Value:
    held, builder = place.held, writer.builder
    if isinstance(held, ArrayKind | types.Record):
        return Value(held, (place.address, *place.lengths))
    kind, stored = kind_of(held), builder.load(_typed(writer, place), align=1)
    naming_field(stored, place.field)
    if kind is FLAG:
        stored = builder.icmp_unsigned("!=", stored, stored.type(0))
    elif kind is WHOLE and held.bitwidth < 64:
        stored = (builder.sext if held.signed else builder.zext)(stored, I64)
    return Value(kind, (stored,))


def store(writer: Writer, place: Place, value: Value) -> None:
    if not isinstance(place.held, types.Number | types.Boolean):
        raise UnsupportedError(f"{place.held} is assigned as a whole")
    kind, address, builder = kind_of(place.held), _typed(writer, place), writer.builder
    stored = writer.converted(value, kind).llvm
    if stored.type != address.type.pointee:
        stored = (builder.zext if kind is FLAG else builder.trunc)(stored, address.type.pointee)
    naming_field(builder.store(stored, address, align=1), place.field)


def _typed(writer: Writer, place: Place) -> Any:
    return writer.builder.bitcast(place.address, writer.context.get_data_type(place.held).as_pointer())


def scratch(writer: Writer, item: Any, size: Value) -> Value:
    if size.constant is None or size.constant < 0:
        raise UnsupportedError("the size of a scratch array varies")
    writer.own_items += size.constant
    address = writer.builder.bitcast(writer.allocate(I64, size.constant), POINTER)
    return Value(ArrayKind(item, (size.constant,), "scratch array"), (address,))


def constant_array(writer: Writer, array: np.ndarray) -> Value:
    module, name = writer.builder.module, f"constant.{id(array)}"
    if array.dtype.kind not in "biuf" or not array.ndim:
        raise UnsupportedError(f"a constant array of {array.dtype}")
    if name not in module.globals:
        content = bytearray(array.tobytes())
        held = ir.GlobalVariable(module, ir.ArrayType(ir.IntType(8), len(content)), name)
        held.initializer, held.linkage = ir.Constant(held.value_type, content), "private"
        held.global_constant, held.unnamed_addr, held.align = True, True, 8
        # The name is the array's address, which must not go to another while the module is written.
        held.original = array
    kind = ArrayKind(from_dtype(array.dtype), array.shape, "constant array")
    return Value(kind, (module.globals[name].bitcast(POINTER),))
