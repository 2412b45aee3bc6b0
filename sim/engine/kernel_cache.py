"""Keeps compiled kernels on disk, a file each."""

from pathlib import Path
from typing import Any

from numba.core import caching, compiler
from numba.core.runtime import rtsys

from sim.engine import cache_files
from sim.engine.linker import digest


class KernelCache(caching.NullCache):
    """Stands in for the cache of one numba dispatcher, which has one signature."""

    def __init__(self, fingerprint: str, allocates: bool = False) -> None:
        self._fingerprint, self._allocates = fingerprint, allocates

    def load_overload(self, signature: Any, target_context: Any) -> Any:
        if not (stored := cache_files.load(self._path(signature, target_context.codegen()))):
            return None
        # Loading all of numba's implementations takes a third of a second, and only compiling needs them.
        if self._allocates:
            target_context.refresh()
        rtsys.initialize(target_context)
        return compiler.CompileResult._rebuild(target_context, *stored)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        # numba refers to a constant array of over a megabyte by its address, which only this process has.
        if compiled.library.has_dynamic_globals:
            return
        cache_files.save(self._path(signature, compiled.codegen), compiled._reduce())

    def _path(self, signature: Any, codegen: Any) -> Path:
        """Machines may share a home folder, so the name covers the processor and its instructions."""
        name = digest(self._fingerprint, str(signature), codegen.magic_tuple())
        return cache_files.cache_folder() / "kernels" / f"{name}.kernel"
