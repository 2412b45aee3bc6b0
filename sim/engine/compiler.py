"""Compiles linked kernels with numba."""

import gc
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core.compiler import Compiler

from sim.engine import calling_back, native, native_vectors
from sim.engine.checks import pipelines
from sim.engine.deferred import WideningDispatcher
from sim.engine.function_cache import FunctionCache
from sim.engine.kernel_cache import KernelCache
from sim.engine.linker import Linked, digest
from sim.engine.optimising import EntryPipeline, ShortLoopsPipeline


def primitives() -> dict[Any, Any]:
    return (
        native.PRIMITIVES
        | native_vectors.PRIMITIVES
        | (native.BIT_DEPOSIT if native.has_bit_deposit() else {})
    )


@cache
def toolchain() -> str:
    """A fingerprint of what shapes compiled code besides the kernels. The cache adds the processor."""
    engine = Path(__file__).parent
    sources = [path.read_bytes() for path in sorted(engine.rglob("*.py"))]
    versions = numba.__version__, llvmlite.__version__, np.__version__, sys.version
    # A kernel's exceptions name the files that it was compiled from, so two installations share none.
    return digest(sources, versions, numba.config.BOUNDSCHECK, engine)


def function_compiler(
    is_checked: bool, inlines: bool, allocates: bool
) -> Callable[[FunctionType, bool], Any]:
    for_users = pipelines.CheckedPipeline if is_checked else pipelines.UncheckedPipeline
    for_self_checking = pipelines.SelfCheckingPipeline if is_checked else pipelines.BarePipeline

    def compile_lazily(function: FunctionType, is_users: bool) -> Any:
        checks_itself = hasattr(function, "checks_itself")
        # A script checks its own indexes. Only `evenhand check`, which inlines nothing, does not trust that.
        is_safe = hasattr(function, "stays_in_bounds") and inlines
        own = for_self_checking if is_safe else for_users
        dispatcher = numba.njit(
            function,
            pipeline_class=own if is_users else pipelines.OwnPipeline,
            boundscheck=is_checked and not is_safe,
            # Python's model tests every division for zero.
            error_model="python" if is_checked else "numpy",
            forceinline=inlines and hasattr(function, "always_inline"),
            # Without numba's runtime there is no reference counting, which can halve a game's time.
            _nrt=allocates,
            no_cpython_wrapper=True,
            no_cfunc_wrapper=True,
        )
        if checks_itself:
            dispatcher.__class__ = WideningDispatcher
        # Functions that a user wrote by hand are not kept. Several may call each other, and the fingerprint
        # of one then omits the others.
        if checks_itself or not is_users:
            dispatcher._cache = FunctionCache(function)
        return dispatcher

    return compile_lazily


def record(dtype: np.dtype) -> Any:
    return numba.from_dtype(dtype)


def array(dtype: Any) -> Any:
    return numba.from_dtype(np.dtype(dtype))[::1]


INTEGER = numba.int64


_ENTRIES: dict[str, Any] = {}


def compile_entry(
    kernel: Linked, argument_types: Sequence[Any], allocates: bool = False, has_short_loops: bool = False
) -> Any:
    """A function that returns an integer and releases the GIL, from the disk cache if it is there."""
    calling_back.register_symbols()
    key = digest(kernel.fingerprint, list(map(str, argument_types)))
    if key not in _ENTRIES:
        arguments = ", ".join(f"argument_{index}" for index in range(len(argument_types)))
        # numba finds a loaded kernel's globals by the name of its module.
        name = f"evenhand_kernel_{key}"
        module = sys.modules[name] = ModuleType(name)
        vars(module)["kernel"] = kernel.value
        exec(
            compile(f"def entry({arguments}):\n    return kernel({arguments})\n", name, "exec"), vars(module)
        )
        own = ShortLoopsPipeline if has_short_loops else EntryPipeline
        entry = numba.njit(
            module.entry, nogil=True, no_cfunc_wrapper=True, pipeline_class=Compiler if allocates else own
        )
        entry._cache = KernelCache(key, allocates)
        with _without_collecting_garbage():
            entry.compile(INTEGER(*argument_types))
        entry.disable_compile()
        _ENTRIES[key] = entry
    return _ENTRIES[key]


@contextmanager
def _without_collecting_garbage() -> Iterator[None]:
    """numba makes millions of objects that last, and Python would look through them again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
