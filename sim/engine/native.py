"""The compiled forms of the few primitives that plain Python cannot express at full speed."""

import os
from collections.abc import Callable
from functools import cache
from typing import Any

from llvmlite import binding, ir
from numba import types
from numba.core import cgutils, config
from numba.extending import intrinsic
from numba.np.arrayobj import populate_array

from sim.engine import calling_back, watchdog
from sim.engine.calling_back import I64, POINTER
from sim.kernel import bits, faults, forgiving, memory

_I1, _I128 = ir.IntType(1), ir.IntType(128)


def has_bit_deposit() -> bool:
    """Whether to use x86's PDEP. AMD's first Zen cores have it, but slower than a loop."""
    if os.environ.get("EVENHAND_PORTABLE") or config.CPU_NAME:
        return False
    is_slow = binding.get_host_cpu_name() in ("znver1", "znver2", "bdver4")
    try:
        return bool(binding.get_host_cpu_features().get("bmi2")) and not is_slow
    except RuntimeError:
        return False


def _unary(emit: Callable[..., Any]) -> Any:
    def define(_typing: Any, word: Any) -> Any:
        return types.int64(types.int64), lambda _context, builder, _types, values: emit(builder, *values)

    return intrinsic(define)


def _binary(emit: Callable[..., Any]) -> Any:
    def define(_typing: Any, word: Any, other: Any) -> Any:
        signature = types.int64(types.int64, types.int64)
        return signature, lambda _context, builder, _types, values: emit(builder, *values)

    return intrinsic(define)


def _reinterpreting(given: Any, result: Any) -> Any:
    def emit(context: Any, builder: Any, _types: Any, values: Any) -> Any:
        return builder.bitcast(values[0], context.get_value_type(result))

    return intrinsic(lambda _typing, value: (result(given), emit))


def _deposit_nth_bit(builder: Any, word: Any, n: Any) -> Any:
    signature = ir.FunctionType(I64, [I64, I64])
    deposit = cgutils.get_or_insert_function(builder.module, signature, "llvm.x86.bmi.pdep.64")
    return builder.cttz(builder.call(deposit, [builder.shl(I64(1), n), word]), _I1(0))


def _high_product(builder: Any, word: Any, factor: Any) -> Any:
    product = builder.mul(builder.zext(word, _I128), builder.zext(factor, _I128))
    return builder.trunc(builder.lshr(product, _I128(64)), I64)


@intrinsic
def _select(typing: Any, test: Any, then: Any, otherwise: Any) -> Any:
    def emit(_context: Any, builder: Any, _types: Any, values: Any) -> Any:
        chosen = builder.select(*values)
        # Without the hint, LLVM may make a branch of it again.
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
        return chosen

    kind = typing.unify_types(types.unliteral(then), types.unliteral(otherwise))
    return kind(types.boolean, kind, kind), emit


def array_over(context: Any, builder: Any, item: Any, data: Any, length: int) -> Any:
    """An array of one axis whose items lie at `data`. It does not own that memory."""
    array, size = context.make_array(types.Array(item, 1, "C"))(context, builder), I64(item.bitwidth // 8)
    populate_array(array, data=data, shape=[I64(length)], strides=[size], itemsize=size, meminfo=None)
    return array._getvalue()


def _stack_array(item: Any) -> Any:
    def define(_typing: Any, size: Any) -> Any:
        if not isinstance(size, types.IntegerLiteral):
            return None

        def emit(context: Any, builder: Any, _types: Any, _values: Any) -> Any:
            data = cgutils.alloca_once(builder, context.get_data_type(item), size=size.literal_value)
            return array_over(context, builder, item, data, size.literal_value)

        return types.Array(item, 1, "C")(size), emit

    return intrinsic(prefer_literal=True)(define)


@intrinsic
def _copy_state(_typing: Any, target: Any, source: Any) -> Any:
    if not all(isinstance(kind, types.Record) for kind in (target, source)) or target.size > source.size:
        return None

    def emit(context: Any, builder: Any, _types: Any, values: Any) -> Any:
        cgutils.raw_memcpy(builder, values[0], values[1], I64(target.size), 1)
        return context.get_dummy_value()

    return types.none(target, source), emit


@intrinsic
def _words_of(_typing: Any, state: Any) -> Any:
    def emit(context: Any, builder: Any, _types: Any, values: Any) -> Any:
        data = builder.bitcast(values[0], I64.as_pointer())
        return array_over(context, builder, types.int64, data, state.size // 8)

    return types.Array(types.int64, 1, "C")(state), emit


@intrinsic
def _clear_state(_typing: Any, state: Any) -> Any:
    def emit(context: Any, builder: Any, _types: Any, values: Any) -> Any:
        cgutils.memset(builder, values[0], I64(state.size), 0)
        return context.get_dummy_value()

    return types.none(state), emit


def _read(builder: Any, player_type: Any, player: Any, name: str) -> Any:
    return builder.load(cgutils.get_record_member(builder, player, player_type.offset(name), I64))


@intrinsic
def _begin_game(_typing: Any, player: Any, game: Any) -> Any:
    def emit(context: Any, builder: Any, _types: Any, values: Any) -> Any:
        size = _read(builder, player, values[0], "memory_bytes")
        with builder.if_then(builder.icmp_signed(">", size, I64(0)), likely=False):
            cgutils.memset(
                builder, builder.inttoptr(_read(builder, player, values[0], "me"), POINTER), size, 0
            )
        address = _read(builder, player, values[0], "game_number_at")
        with builder.if_then(builder.icmp_signed("!=", address, I64(0)), likely=False):
            builder.store(values[1], builder.inttoptr(address, I64.as_pointer()))
        return context.get_dummy_value()

    return types.none(player, types.int64), emit


@intrinsic
def _call_agent(_typing: Any, player: Any, state: Any, rules: Any, rng: Any) -> Any:
    """Call through the stored address, in numba's own convention so that exceptions come back."""

    def emit(context: Any, builder: Any, _types: Any, values: Any) -> Any:
        # Records are passed as pointers, so any record type can stand in for the agent's own.
        argument_types = (state, rules, player, rng)
        function_type = context.call_conv.get_function_type(types.int64, argument_types)
        choose = builder.inttoptr(_read(builder, player, values[0], "choose"), function_type.as_pointer())
        me = builder.inttoptr(_read(builder, player, values[0], "me"), values[0].type)
        arguments = (values[1], values[2], me, values[3])
        status, action = context.call_conv.call_function(
            builder, choose, types.int64, argument_types, arguments
        )
        with cgutils.if_unlikely(builder, status.is_error):
            context.call_conv.return_status_propagate(builder, status)
        return action

    return types.int64(player, state, rules, rng), emit


@intrinsic
def _attempt(typing: Any, is_forgiven: Any, fallback: Any, function: Any, arguments: Any) -> Any:
    signature = function.get_call_type(typing, tuple(arguments), {})
    compiled = function.dispatcher.overloads[signature.args]

    def emit(context: Any, builder: Any, _types: Any, values: Any) -> Any:
        context.add_linking_libs([compiled.library])
        given = cgutils.unpack_tuple(builder, values[3], len(arguments))
        status, result = context.call_internal_no_propagate(builder, compiled.fndesc, signature, given)
        with cgutils.if_unlikely(builder, status.is_error):
            with builder.if_then(builder.not_(values[0])):
                context.call_conv.return_status_propagate(builder, status)
            with builder.if_then(builder.not_(calling_back.forgive(context, builder, status.code))):
                context.call_conv.return_status_propagate(builder, status)
        result = context.cast(builder, result, signature.return_type, types.int64)
        return builder.select(status.is_error, values[1], result)

    return types.int64(types.boolean, types.int64, function, arguments), emit


def _polling(flag: str, kind: str) -> Any:
    def emit(context: Any, builder: Any, _types: Any, _values: Any) -> Any:
        calling_back.poll(context, builder, flag, kind)
        return context.get_dummy_value()

    return intrinsic(lambda _typing: (types.none(), emit))


@intrinsic
def _fail(_typing: Any, fault: Any, subject: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, _types: Any, values: Any) -> Any:
        both = builder.add(values[0], builder.mul(values[1], I64(watchdog.NUMBERED_FAULTS)))
        calling_back.fail(context, builder, both, values[2])
        builder.position_at_end(builder.append_basic_block("after_failing"))
        return context.get_dummy_value()

    return types.none(types.int64, types.int64, types.int64), emit


@cache
def address_of(dispatcher: Any) -> int:
    """The address that `call_agent` jumps to."""
    (result,) = dispatcher.overloads.values()
    return result.library.get_pointer_to_function(result.fndesc.llvm_func_name)


PRIMITIVES: dict[Callable[..., Any], Any] = {
    bits.count_bits: _unary(lambda builder, word: builder.ctpop(word)),
    bits.lowest_bit: _unary(lambda builder, word: builder.cttz(word, _I1(0))),
    bits.without_lowest_bit: _unary(lambda builder, word: builder.and_(word, builder.sub(word, I64(1)))),
    bits.wrapped: _unary(lambda _builder, word: word),
    bits.wrapping_sum: _binary(lambda builder, first, second: builder.add(first, second)),
    bits.wrapping_product: _binary(lambda builder, first, second: builder.mul(first, second)),
    bits.unsigned_shift: _binary(lambda builder, word, places: builder.lshr(word, places)),
    bits.high_product: _binary(_high_product),
    bits.select: _select,
    bits.bits_of: _reinterpreting(types.float64, types.int64),
    bits.fraction_of: _reinterpreting(types.int64, types.float64),
    memory.scratch: _stack_array(types.int64),
    memory.scratch_reals: _stack_array(types.float64),
    memory.copy_state: _copy_state,
    memory.words_of: _words_of,
    memory.clear_state: _clear_state,
    memory.begin_game: _begin_game,
    memory.call_agent: _call_agent,
    forgiving.attempt: _attempt,
    forgiving.hush: _unary(calling_back.hush),
    watchdog.report_move: _polling(calling_back.MOVE_FLAG, "move"),
    faults.poll: _polling(calling_back.LOOP_FLAG, "loop"),
    faults.fail: _fail,
    memory.working_list: _stack_array(types.int64),
}
SCRATCH_ARRAYS = [PRIMITIVES[function] for function in (memory.scratch, memory.scratch_reals)]
STACK_ARRAYS = [*SCRATCH_ARRAYS, PRIMITIVES[memory.working_list]]
# These take only the lowest 64 bits of their arguments.
WRAPPING = [PRIMITIVES[function] for function in (bits.wrapped, bits.wrapping_sum, bits.wrapping_product)]
BIT_DEPOSIT: dict[Callable[..., Any], Any] = {bits.nth_bit: _binary(_deposit_nth_bit)}
