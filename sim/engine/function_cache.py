"""Keeps each function's LLVM code on disk, so that after an edit numba translates only what has changed."""

import copy
from pathlib import Path
from types import FunctionType
from typing import Any, NamedTuple

from llvmlite import binding
from numba.core import caching, compiler
from numba.core.environment import Environment
from numba.core.runtime import rtsys

from sim.engine import cache_files
from sim.engine.deferred import DeferredLibrary
from sim.engine.linker import digest


class _Stored(NamedTuple):
    signature: Any
    descriptor: Any
    scratch_items: int
    bitcode: bytes
    # The keys of the functions that it calls.
    callees: list[str]


_LIBRARIES: dict[str, DeferredLibrary] = {}


class FunctionCache(caching.NullCache):
    """Stands in for the cache of one numba dispatcher, whose function has its fingerprint in its name."""

    def __init__(self, function: FunctionType) -> None:
        self._function = function

    def load_overload(self, argument_types: Any, target_context: Any) -> Any:
        key = self._key(argument_types)
        stored = cache_files.load(_path(key, target_context.codegen()))
        if not (stored and (library := _library(key, target_context.codegen(), stored))):
            return None
        vars(self._function)["scratch_items"] = stored.scratch_items
        environment = Environment.from_fndesc(stored.descriptor)
        return compiler.compile_result(
            typing_context=target_context.typing_context,
            target_context=target_context,
            entry_point=target_context.get_executable(library, stored.descriptor, environment),
            signature=stored.signature,
            objectmode=False,
            lifted=(),
            library=library,
            fndesc=stored.descriptor,
            environment=environment,
        )

    def save_overload(self, argument_types: Any, compiled: Any) -> None:
        library, module = compiled.library, compiled.library._final_module.clone()
        callees = [own for own in dict.fromkeys(library._linking_libraries) if own is not rtsys.library]
        keys = [own.key for own in callees if isinstance(own, DeferredLibrary)]
        for own in callees:
            if not isinstance(own, DeferredLibrary):
                module.link_in(own._get_module_for_linking(), preserve=True)
        # numba refers to a constant array of over a megabyte by its address, which only this process has.
        holds_addresses = any(own.name.startswith("numba.dynamic.globals") for own in module.global_variables)
        if not all(keys) or holds_addresses:
            return
        descriptor = copy.copy(compiled.fndesc)
        descriptor.typemap = descriptor.calltypes = None
        items = getattr(self._function, "scratch_items", 0)
        library.key = key = self._key(argument_types)
        _LIBRARIES.setdefault(key, library)
        stored = _Stored(compiled.signature, descriptor, items, module.as_bitcode(), keys)
        cache_files.save(_path(key, compiled.target_context.codegen()), stored)

    def _key(self, argument_types: Any) -> str:
        return digest(self._function.__qualname__, list(map(str, argument_types)))


def _library(key: str, codegen: Any, stored: _Stored | None = None) -> DeferredLibrary | None:
    """None if it, or anything that it calls, is not on disk."""
    if key not in _LIBRARIES:
        if not (stored := stored or cache_files.load(_path(key, codegen))):
            return None
        callees = [_library(callee, codegen) for callee in stored.callees]
        if not all(callees):
            return None
        library = _LIBRARIES[key] = DeferredLibrary(codegen, key)
        library.key, library._final_module = key, binding.parse_bitcode(stored.bitcode)
        library._linking_libraries += [*callees, rtsys.library]
        library.finalize()
    return _LIBRARIES[key]


def _path(key: str, codegen: Any) -> Path:
    return cache_files.cache_folder() / "functions" / digest(key, codegen.magic_tuple())
