"""Has LLVM optimise a whole kernel, once."""

from typing import Any

from llvmlite import binding
from numba.core import codegen, compiler

from sim.engine.compile_progress import Stage, reach


class _ReportingLibrary(codegen.JITCodeLibrary):
    def finalize(self) -> None:
        reach(Stage.OPTIMISING)
        super().finalize()


class _KernelLibrary(_ReportingLibrary):
    has_short_loops = False

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        """numba's first round only prepares for removing the counts of references, and there are none."""
        tuning = binding.create_pipeline_tuning_options(speed_level=3)
        tuning.loop_vectorization = not self.has_short_loops
        builder = binding.create_pass_builder(self._codegen._tm, tuning)
        builder.getModulePassManager().run(self._final_module, builder)


class _Pipeline(compiler.Compiler):
    def new_library(self, *arguments: Any) -> _ReportingLibrary:
        raise NotImplementedError

    def define_pipelines(self) -> list[Any]:
        library = self.new_library(self.state.targetctx.codegen(), self.state.func_id.func_qualname)
        library.enable_object_caching()
        self.state.library = library
        return super().define_pipelines()


class AllocatingPipeline(_Pipeline):
    """Keeps numba's own rounds of optimising, which remove the counts of references."""

    def new_library(self, *arguments: Any) -> _ReportingLibrary:
        return _ReportingLibrary(*arguments)


class EntryPipeline(_Pipeline):
    """For kernels that allocate nothing."""

    has_short_loops = False

    def new_library(self, *arguments: Any) -> _ReportingLibrary:
        library = _KernelLibrary(*arguments)
        library.has_short_loops = self.has_short_loops
        return library


class ShortLoopsPipeline(EntryPipeline):
    """For loops that go through a few cards. Vectorised, they are slower to run and to compile."""

    has_short_loops = True
