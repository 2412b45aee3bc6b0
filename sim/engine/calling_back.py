"""Lets compiled code call `watchdog.listen`. It refers to Python only by symbols, so it can be cached."""

import ctypes
from functools import cache
from typing import Any

from llvmlite import binding, ir
from numba.core import callconv, cgutils

from sim.engine import watchdog
from sim.errors import PlayError, StoppedError

I32, I64, POINTER = ir.IntType(32), ir.IntType(64), ir.IntType(8).as_pointer()
_FLAG = ir.IntType(1)

LOOP_FLAG, MOVE_FLAG = "evenhand_loop_flag", "evenhand_move_flag"
_LISTENER, _STACK_KEY, _HUSH_KEY = "evenhand_listener", "evenhand_stack_key", "evenhand_hush_key"
# The status of a call that has met a fault while its thread was hushed. Python has not heard of it.
_HUSHED = I32(-7)
_PLAY_ERROR, _STOPPED_ERROR = "evenhand_play_error", "evenhand_stopped_error"


@cache
def register_symbols() -> None:
    """Needed before any kernel is compiled or loaded."""
    binding.add_symbol(LOOP_FLAG, ctypes.addressof(watchdog.LOOP_FLAG))
    binding.add_symbol(MOVE_FLAG, ctypes.addressof(watchdog.MOVE_FLAG))
    binding.add_symbol(_LISTENER, id(watchdog.listen))
    binding.add_symbol(_PLAY_ERROR, id(PlayError))
    binding.add_symbol(_STOPPED_ERROR, id(StoppedError))
    allocate = ctypes.PYFUNCTYPE(ctypes.c_void_p)(("PyThread_tss_alloc", ctypes.pythonapi))
    for name in (_STACK_KEY, _HUSH_KEY):
        key = allocate()
        ctypes.pythonapi.PyThread_tss_create(ctypes.c_void_p(key))
        binding.add_symbol(name, key)


def tell(context: Any, builder: Any, message: str, a: Any = None, b: Any = None) -> Any:
    """Emit a call of the listener. The result says whether it raised an exception."""
    text = context.insert_const_string(builder.module, message)
    values = [I64(0) if value is None else value for value in (a, b)]
    return builder.call(_teller(context, builder.module), [text, *values])


def return_exception(context: Any, builder: Any) -> None:
    """Leave the function with the exception that the listener has raised."""
    context.call_conv._return_errcode_raw(builder, callconv.RETCODE_EXC)


def fail(context: Any, builder: Any, fault: Any, value: Any) -> None:
    """Leave the function with a numbered fault."""
    function, own = _rare_function(builder.module, "evenhand_fail", _FLAG, [I64, I64])
    if own:
        is_hushed = own.icmp_signed("!=", _thread_value(own, _HUSH_KEY), I64(0))
        with own.if_then(own.not_(is_hushed)):
            tell(context, own, "numbered|||", *function.args)
        own.ret(is_hushed)
    # The optimiser must see that both statuses are failures, or it keeps a way back from every check.
    status = builder.select(builder.call(function, [fault, value]), _HUSHED, callconv.RETCODE_EXC)
    context.call_conv._return_errcode_raw(builder, status)


def name_line(context: Any, builder: Any, message: str, status: Any) -> None:
    """Tell the listener which line a failure is leaving."""
    function, own = _rare_function(builder.module, "evenhand_name_line", ir.VoidType(), [POINTER, I32])
    if own:
        with own.if_then(own.icmp_signed("!=", function.args[1], _HUSHED)):
            own.call(_teller(context, own.module), [function.args[0], I64(0), I64(0)])
        own.ret_void()
    builder.call(function, [context.insert_const_string(builder.module, message), status])


def hush(builder: Any, is_wanted: Any) -> Any:
    """Returns how it was."""
    was_hushed = _thread_value(builder, _HUSH_KEY)
    _set_thread_value(builder, _HUSH_KEY, is_wanted)
    return was_hushed


def forgive(context: Any, builder: Any, status: Any) -> Any:
    """After a call has failed: drop its exception, unless that is meant to stop play, as Ctrl-C's is.

    The result says whether it was dropped. One that compiled code has raised itself is not yet Python's.
    """
    function, own = _rare_function(builder.module, "evenhand_forgive", _FLAG, [I32])
    if own:
        with own.if_then(own.icmp_signed("==", function.args[0], _HUSHED)):
            own.ret(_FLAG(1))
        is_dropped = _drop_exception(context, own)
        # Whoever has hushed the thread will not get to undo that.
        with own.if_then(own.not_(is_dropped)):
            hush(own, I64(0))
        own.ret(is_dropped)
    return builder.call(function, [status])


def _drop_exception(context: Any, builder: Any) -> Any:
    python, module = context.get_python_api(builder), builder.module
    matches = cgutils.get_or_insert_function(
        module, ir.FunctionType(I32, [POINTER]), "PyErr_ExceptionMatches"
    )
    gil = python.gil_ensure()
    is_fault, is_stop = (
        cgutils.is_not_null(builder, builder.call(matches, [_symbol(module, kind)]))
        for kind in (_PLAY_ERROR, _STOPPED_ERROR)
    )
    is_numbas = cgutils.is_null(builder, python.err_occurred())
    with builder.if_then(builder.or_(is_numbas, builder.and_(is_fault, builder.not_(is_stop)))):
        python.err_clear()
        tell(context, builder, "forgiven|||")
    is_dropped = cgutils.is_null(builder, python.err_occurred())
    python.gil_release(gil)
    return is_dropped


def poll(context: Any, builder: Any, flag: str, kind: str) -> None:
    # An atomic load is never hoisted out of a loop, and costs no more than a plain one.
    is_raised = builder.load_atomic(_symbol(builder.module, flag, I32), "monotonic", 4)
    with cgutils.if_unlikely(builder, builder.icmp_signed("!=", is_raised, I32(0))):
        has_raised = tell(context, builder, f"{kind}|||")
        with builder.if_then(has_raised):
            return_exception(context, builder)


def stack_mark(builder: Any) -> Any:
    """Where on the stack this thread's outermost recursion began."""
    return _thread_value(builder, _STACK_KEY)


def set_stack_mark(builder: Any, address: Any) -> None:
    _set_thread_value(builder, _STACK_KEY, address)


def _thread_value(builder: Any, key: str) -> Any:
    get = cgutils.get_or_insert_function(
        builder.module, ir.FunctionType(POINTER, [POINTER]), "PyThread_tss_get"
    )
    return builder.ptrtoint(builder.call(get, [_symbol(builder.module, key)]), I64)


def _set_thread_value(builder: Any, key: str, value: Any) -> None:
    signature = ir.FunctionType(I32, [POINTER, POINTER])
    put = cgutils.get_or_insert_function(builder.module, signature, "PyThread_tss_set")
    builder.call(put, [_symbol(builder.module, key), builder.inttoptr(value, POINTER)])


def _symbol(module: Any, name: str, kind: Any = POINTER.pointee) -> Any:
    return module.globals.get(name) or ir.GlobalVariable(module, kind, name)


def _rare_function(module: Any, name: str, result: Any, arguments: list[Any]) -> tuple[Any, Any]:
    """One for each module, which keeps its callers small. The builder is None if it has its body already."""
    function = cgutils.get_or_insert_function(module, ir.FunctionType(result, arguments), name)
    if not function.is_declaration:
        return function, None
    function.linkage = "linkonce_odr"
    for attribute in ("cold", "noinline"):
        function.attributes.add(attribute)
    return function, ir.IRBuilder(function.append_basic_block())


def _teller(context: Any, module: Any) -> Any:
    """It takes the GIL, and makes the call."""
    teller, builder = _rare_function(module, "evenhand_tell", _FLAG, [POINTER, I64, I64])
    if builder:
        python = context.get_python_api(builder)
        call = cgutils.get_or_insert_function(
            module, ir.FunctionType(POINTER, [POINTER, POINTER], var_arg=True), "PyObject_CallFunction"
        )
        gil = python.gil_ensure()
        # An exception may be on its way out already, and Python cannot be called until it is set aside.
        with python.err_push(keep_new=True):
            formats = context.insert_const_string(module, "yLL")
            result = builder.call(call, [_symbol(module, _LISTENER), formats, *teller.args])
            python.decref(result)
        python.gil_release(gil)
        builder.ret(cgutils.is_null(builder, result))
    return teller
