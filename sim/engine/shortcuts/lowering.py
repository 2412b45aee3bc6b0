"""Writes a few LLVM instructions for a field or an index, where numba would write dozens.

Each access also names its field, so that LLVM knows that a store to one leaves the others as they were.
"""

import operator
from typing import Any

from numba import types
from numba.core import cgutils, ir_utils, lowering
from numba.core import ir as numba_ir

from sim.engine.calling_back import I64
from sim.engine.shortcuts.inference import are_numbers, function_of, is_one_item, whole_result


class ShortcutLowering(lowering.Lower):
    def lower_expr(self, resty: Any, expr: Any) -> Any:
        if expr.op == "getattr" and (member := self._member(expr.value, expr.attr)):
            if isinstance(member, types.NestedArray) and member == resty:
                return self._nested_array(expr.value, expr.attr, member)
            if are_numbers([member]):
                return self._load(self._field(expr.value, expr.attr, member), member, expr.attr, resty)
        if expr.op in ("getitem", "static_getitem"):
            index = expr.index if expr.op == "getitem" else expr.index_var
            if item := self._item_type(expr.value, index):
                return self._load(self._item(expr.value, index), item, self._field_name(expr.value), resty)
        return super().lower_expr(resty, expr)

    def lower_inst(self, inst: Any) -> Any:
        if isinstance(inst, numba_ir.SetAttr) and are_numbers(
            [member := self._member(inst.target, inst.attr)]
        ):
            return self._store(inst.value, self._field(inst.target, inst.attr, member), member, inst.attr)
        if isinstance(inst, numba_ir.SetItem | numba_ir.StaticSetItem):
            index = inst.index if isinstance(inst, numba_ir.SetItem) else inst.index_var
            if (item := self._item_type(inst.target, index)) and are_numbers([self.typeof(inst.value.name)]):
                return self._store(
                    inst.value, self._item(inst.target, index), item, self._field_name(inst.target)
                )
        # Without numba's runtime, nothing is freed.
        if isinstance(inst, numba_ir.Del) and not self.context.enable_nrt:
            return None
        return super().lower_inst(inst)

    def lower_binop(self, resty: Any, expr: Any, op: Any) -> Any:
        signature = self.fndesc.calltypes[expr]
        # numba has special forms of a power with a constant exponent.
        if op in (operator.pow, operator.ipow) or op is not expr.fn or not are_numbers(signature.args):
            return super().lower_binop(resty, expr, op)
        emit = self.context.get_function(self.context.typing_context.resolve_value_type(op), signature)
        result = emit(self.builder, list(map(self.read, (expr.lhs, expr.rhs), signature.args)))
        return self.context.cast(self.builder, result, signature.return_type, resty)

    def lower_call(self, resty: Any, expr: Any) -> Any:
        function = None if expr.kws or expr.vararg else function_of(self.typeof(expr.func.name))
        if not (kind := whole_result(function, [self.typeof(own.name) for own in expr.args])):
            return super().lower_call(resty, expr)
        result, *others = (self.read(argument, kind) for argument in expr.args)
        for other in others:
            is_better = self.builder.icmp_signed("<" if function is min else ">", other, result)
            result = self.builder.select(is_better, other, result)
        return self.context.cast(self.builder, result, kind, resty)

    def read(self, variable: Any, kind: Any) -> Any:
        return self.context.cast(self.builder, self.loadvar(variable.name), self.typeof(variable.name), kind)

    def _member(self, record: Any, field: str) -> Any:
        kind = self.typeof(record.name)
        return kind.typeof(field) if isinstance(kind, types.Record) and field in kind.fields else None

    def _field(self, record: Any, field: str, item: Any) -> Any:
        offset, stored_as = self.typeof(record.name).offset(field), self.context.get_data_type(item)
        return cgutils.get_record_member(self.builder, self.loadvar(record.name), offset, stored_as)

    def _nested_array(self, record: Any, field: str, kind: Any) -> Any:
        """All but its address is known beforehand."""
        model = self.context.data_model_manager[kind]
        members: list[Any] = [None] * model.field_count
        known = {"nitems": kind.nitems, "itemsize": kind.size // kind.nitems}
        for name, value in (known | {"shape": list(kind.shape), "strides": list(kind.strides)}).items():
            members[model.get_field_position(name)] = value
        data, place = self._field(record, field, kind.dtype), model.get_field_position("data")
        return self.builder.insert_value(model.get_value_type()(members), data, place)

    def _item_type(self, array: Any, index: Any) -> Any:
        kind = self.typeof(array.name)
        return kind.dtype if index is not None and is_one_item(kind, self.typeof(index.name)) else None

    def _item(self, array: Any, index: Any) -> Any:
        builder, kind, value = self.builder, self.typeof(array.name), self.loadvar(array.name)
        model, index_type = self.context.data_model_manager[kind], self.typeof(index.name)
        axes = [(self.loadvar(index.name), index_type)]
        if isinstance(index_type, types.BaseTuple):
            axes = list(zip(cgutils.unpack_tuple(builder, axes[0][0]), index_type, strict=True))
        # A script counts back from the end by itself, before it indexes anything.
        counts_back, offset = not hasattr(self.func_ir.func_id.func, "stays_in_bounds"), I64(0)
        for axis, (own, own_type) in enumerate(axes):
            place = self.context.cast(builder, own, own_type, types.int64)
            if isinstance(kind, types.NestedArray):
                size = I64(kind.shape[axis])
            else:
                size = builder.extract_value(value, [model.get_field_position("shape"), axis])
            if counts_back and own_type.signed:
                place = builder.select(
                    builder.icmp_signed("<", place, I64(0)), builder.add(place, size), place
                )
            if self.context.enable_boundscheck:
                cgutils.do_boundscheck(self.context, builder, place, size, axis)
            offset = (
                builder.add(builder.mul(offset, size, flags=["nsw"]), place, flags=["nsw"]) if axis else place
            )
        return builder.gep(model.get(builder, value, "data"), [offset], inbounds=True)

    def _field_name(self, array: Any) -> str | None:
        """None for an array that may be anything."""
        source = ir_utils.guard(ir_utils.get_definition, self.func_ir, array)
        is_a_field = getattr(source, "op", "") == "getattr" and self._member(source.value, source.attr)
        return source.attr if is_a_field else None

    def _load(self, address: Any, item: Any, field: str | None, wanted: Any) -> Any:
        stored = naming_field(self.builder.load(address, align=1), field)
        value = self.context.data_model_manager[item].from_data(self.builder, stored)
        return self.context.cast(self.builder, value, item, wanted)

    def _store(self, variable: Any, address: Any, item: Any, field: str | None) -> None:
        stored = self.context.data_model_manager[item].as_data(self.builder, self.read(variable, item))
        naming_field(self.builder.store(stored, address, align=1), field)


def naming_field(access: Any, field: str | None) -> Any:
    """For LLVM's type-based alias analysis, each name of a field is a type of its own."""
    if field:
        module = access.module
        tags = vars(module).setdefault("field_tags", {})
        if field not in tags:
            kind = module.add_metadata([field, module.add_metadata(["fields"]), I64(0)])
            tags[field] = module.add_metadata([kind, kind, I64(0)])
        access.set_metadata("tbaa", tags[field])
    return access
