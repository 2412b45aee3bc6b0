"""Compiles linked kernels with numba."""

import gc
import re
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
from numba.core import registry

from sim.engine import calling_back, native, native_vectors, stack
from sim.engine.checks import pipelines
from sim.engine.deferred import DeferredLibrary
from sim.engine.direct.program import compile_directly
from sim.engine.kernel_cache import KernelCache
from sim.engine.linker import Linked, digest
from sim.engine.optimising import AllocatingPipeline, EntryPipeline, ShortLoopsPipeline
from sim.engine.watchdog import NUMBERED_FAULTS

# Only the modules that do so write code, so an edit of any other leaves the compiled kernels in use.
_IMPORTS_THE_COMPILER = re.compile(rb"^(from|import) (numba|llvmlite|sim\.engine\.direct)", re.MULTILINE)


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
    writing_code = [source for source in sources if _IMPORTS_THE_COMPILER.search(source)]
    versions = numba.__version__, llvmlite.__version__, np.__version__, sys.version
    limits = stack.MAX_SCRATCH_ITEMS, stack.MAX_RECURSION_BYTES, stack.MOST_INLINED_ITEMS, NUMBERED_FAULTS
    # A kernel's exceptions name the files that it was compiled from, so two installations share none.
    return digest(writing_code, limits, versions, numba.config.BOUNDSCHECK, engine)


class _Dispatcher(registry.CPUDispatcher):
    is_users = is_direct = False

    def get_call_template(self, args: Any, kws: Any) -> Any:
        """numba would compile our functions anew for each constant, and each size of integer."""
        if self.is_direct:
            plain = map(numba.types.unliteral, args)
            args = tuple(INTEGER if _is_narrow(kind) else kind for kind in plain)
        return super().get_call_template(args, kws)


def _is_narrow(kind: Any) -> bool:
    return isinstance(kind, numba.types.Integer) and kind.bitwidth < 64


def function_compiler(
    is_checked: bool, inlines: bool, allocates: bool
) -> Callable[[FunctionType, bool], Any]:
    for_users = pipelines.CheckedPipeline if is_checked else pipelines.UncheckedPipeline

    def compile_lazily(function: FunctionType, is_users: bool) -> Any:
        class DirectPipeline(pipelines.OwnPipeline):
            def compile_extra(self, function: FunctionType) -> Any:
                state = self.state
                state.library = DeferredLibrary(state.targetctx.codegen(), function.__qualname__)
                compiled = compile_directly(dispatcher, tuple(state.args), state, pipelines.symbol_for)
                return compiled or super().compile_extra(function)

        # A script checks its own indexes. Only `evenhand check`, which inlines nothing, does not trust that.
        is_safe = hasattr(function, "stays_in_bounds") and inlines
        is_direct = not is_users or hasattr(function, "checks_itself")
        dispatcher = numba.njit(
            function,
            pipeline_class=DirectPipeline if is_direct else for_users,
            boundscheck=is_checked and not is_safe,
            # Python's model tests every division for zero.
            error_model="python" if is_checked else "numpy",
            forceinline=inlines and hasattr(function, "always_inline"),
            # Without numba's runtime there is no reference counting, which can halve a game's time.
            _nrt=allocates,
            no_cpython_wrapper=True,
            no_cfunc_wrapper=True,
        )
        dispatcher.__class__, dispatcher.is_users, dispatcher.is_direct = _Dispatcher, is_users, is_direct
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
        pipeline = AllocatingPipeline if allocates else own
        entry = numba.njit(module.entry, nogil=True, no_cfunc_wrapper=True, pipeline_class=pipeline)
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
