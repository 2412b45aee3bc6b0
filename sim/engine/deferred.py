"""Has a kernel's functions optimised once, together.

numba makes machine code of every function with all that it calls, so a function at the bottom of a chain of
ten calls is optimised ten times. Only the entry's machine code is ever run.
"""

from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

from llvmlite import binding
from numba.core import codegen


class DeferredLibrary(codegen.JITCodeLibrary):
    """Holds one function's LLVM code as it was written, until an entry links it."""

    @property
    def codegen(self) -> Any:
        # numba would store the function's Python environment in its machine code, of which there is none.
        return SimpleNamespace(set_env=lambda *_: None)

    def add_llvm_module(self, module: Any) -> None:
        """It is tidied at once, since several kernels may link it."""
        self._final_module.link_in(module)
        builder = binding.create_pass_builder(self._codegen._tm, binding.create_pipeline_tuning_options(0))
        passes = binding.create_new_module_pass_manager()
        passes.add_sroa_pass()
        passes.add_simplify_cfg_pass()
        passes.add_dead_code_elimination_pass()
        passes.add_global_dead_code_eliminate_pass()
        passes.run(self._final_module, builder)

    def finalize(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        return 0

    def _get_module_for_linking(self) -> Any:
        """With all that it calls, which is private to the result, so that LLVM may inline and drop it."""
        libraries = list(_with_callees(self, set()))
        module = self._final_module.clone()
        own = {function.name for function in module.functions if not function.is_declaration}
        # Of a finished library only what is already called gets linked, so those come last.
        for library in sorted(libraries[1:], key=lambda other: not isinstance(other, DeferredLibrary)):
            is_deferred = isinstance(library, DeferredLibrary)
            module.link_in(library._final_module if is_deferred else library._get_module_for_linking(), True)
        for function in module.functions:
            if function.name in own and function.linkage != binding.Linkage.internal:
                function.linkage = binding.Linkage.linkonce_odr
            elif not function.is_declaration:
                # LLVM specialises a private function for this kernel. The loader would let it stand in for a
                # later kernel's shared function of the same name.
                function.linkage, function.name = binding.Linkage.internal, f"{function.name}.private"
        return module


def _with_callees(library: Any, seen: set[object]) -> Iterator[Any]:
    if library not in seen:
        seen.add(library)
        yield library
        for callee in library._linking_libraries if isinstance(library, DeferredLibrary) else ():
            yield from _with_callees(callee, seen)
