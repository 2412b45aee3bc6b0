"""Lets compiled code call `watchdog.listen`. It refers to Python only by symbols, so it can be cached."""

import ctypes
from functools import cache
from typing import Any

from llvmlite import binding, ir
from numba.core import callconv, cgutils

from sim.engine import watchdog
from sim.errors import PlayError, StoppedError

I32, I64, POINTER = ir.IntType(32), ir.IntType(64), ir.IntType(8).as_pointer()

LOOP_FLAG, MOVE_FLAG = "evenhand_loop_flag", "evenhand_move_flag"
_LISTENER, _STACK_KEY = "evenhand_listener", "evenhand_stack_key"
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
    key = allocate()
    ctypes.pythonapi.PyThread_tss_create(ctypes.c_void_p(key))
    binding.add_symbol(_STACK_KEY, key)


def tell(context: Any, builder: Any, message: str, a: Any = None, b: Any = None) -> Any:
    """Emit a call of the listener. The result says whether it raised an exception."""
    text = context.insert_const_string(builder.module, message)
    values = [I64(0) if value is None else value for value in (a, b)]
    return builder.call(_teller(context, builder.module), [text, *values])


def return_exception(context: Any, builder: Any) -> None:
    """Leave the function with the exception that the listener has raised."""
    context.call_conv._return_errcode_raw(builder, callconv.RETCODE_EXC)


def forgive(context: Any, builder: Any) -> Any:
    """After a call has failed: drop its exception, unless that is meant to stop play, as Ctrl-C's is.

    The result says whether it was dropped. One that compiled code has raised itself is not yet Python's.
    """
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
    is_dropped = builder.or_(is_numbas, builder.and_(is_fault, builder.not_(is_stop)))
    with builder.if_then(is_dropped):
        python.err_clear()
        with builder.if_then(tell(context, builder, "forgiven|||")):
            python.gil_release(gil)
            return_exception(context, builder)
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
    """This thread's own slot, which holds where on the stack its outermost recursion began."""
    get = cgutils.get_or_insert_function(
        builder.module, ir.FunctionType(POINTER, [POINTER]), "PyThread_tss_get"
    )
    return builder.ptrtoint(builder.call(get, [_symbol(builder.module, _STACK_KEY)]), I64)


def set_stack_mark(builder: Any, address: Any) -> None:
    signature = ir.FunctionType(I32, [POINTER, POINTER])
    put = cgutils.get_or_insert_function(builder.module, signature, "PyThread_tss_set")
    builder.call(put, [_symbol(builder.module, _STACK_KEY), builder.inttoptr(address, POINTER)])


def _symbol(module: Any, name: str, kind: Any = POINTER.pointee) -> Any:
    return module.globals.get(name) or ir.GlobalVariable(module, kind, name)


def _teller(context: Any, module: Any) -> Any:
    """One function a module takes the GIL and makes the call, which keeps each check small."""
    signature = ir.FunctionType(ir.IntType(1), [POINTER, I64, I64])
    teller = cgutils.get_or_insert_function(module, signature, "evenhand_tell")
    if teller.is_declaration:
        teller.linkage = "linkonce_odr"
        for attribute in ("cold", "noinline"):
            teller.attributes.add(attribute)
        builder = ir.IRBuilder(teller.append_basic_block())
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
