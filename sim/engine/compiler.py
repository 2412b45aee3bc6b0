"""Compiles linked kernels with numba, once a machine.

numba notices edits only in the file of the function that it caches. So each kernel is cached through a
one-line module named for the kernel's fingerprint: other code, other file.
"""

import os
import sys
import tempfile
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
import platformdirs

from sim.engine import native
from sim.engine.linker import Linked, digest


def cache_folder() -> Path | None:
    """The first folder that can be written to; without one, kernels are compiled at each run."""
    preferred = os.environ.get("EVENHAND_CACHE") or platformdirs.user_cache_dir("evenhand")
    folder = Path(preferred) / "kernels"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder


def primitives() -> dict[Any, Any]:
    return native.PRIMITIVES | (native.BIT_DEPOSIT if native.has_bit_deposit() else {})


@cache
def toolchain() -> str:
    """A fingerprint of what shapes compiled code besides the kernels. numba adds the processor."""
    sources = [Path(module).read_bytes() for module in (native.__file__, __file__)]
    return digest(sources, numba.__version__, np.__version__, numba.config.BOUNDSCHECK)


def function_compiler(check_bounds: bool, allocates: bool) -> Callable[[FunctionType], Any]:
    def compile_lazily(function: FunctionType) -> Any:
        return numba.njit(
            function,
            boundscheck=check_bounds,
            # Python's model tests every division for zero, which only the checked build can afford.
            error_model="python" if check_bounds else "numpy",
            forceinline=hasattr(function, "always_inline") and not check_bounds,
            # Without numba's runtime there is no reference counting, which can halve a game's time.
            _nrt=allocates,
            no_cpython_wrapper=True,
            no_cfunc_wrapper=True,
        )

    return compile_lazily


def record(dtype: np.dtype) -> Any:
    return numba.from_dtype(dtype)


def array(dtype: Any) -> Any:
    return numba.from_dtype(np.dtype(dtype))[::1]


INTEGER = numba.int64


def compile_entry(kernel: Linked, argument_types: Sequence[Any]) -> Any:
    """A function that returns an integer and releases the GIL, from the disk cache if it is there."""
    arguments = ", ".join(f"argument_{index}" for index in range(len(argument_types)))
    source = f"def entry({arguments}):\n    return kernel({arguments})\n"
    name = f"evenhand_kernel_{kernel.fingerprint}"
    folder = cache_folder()
    path = folder / f"{name}.py" if folder else None
    if path and not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=folder, suffix=".tmp", delete=False) as draft:
            draft.write(source)
        os.replace(draft.name, path)
    module = sys.modules[name] = ModuleType(name)
    vars(module)["kernel"] = kernel.value
    exec(compile(source, str(path or name), "exec"), vars(module))
    signature = INTEGER(*argument_types)
    return numba.njit(signature, nogil=True, cache=path is not None, no_cfunc_wrapper=True)(module.entry)
