"""numba's pipeline with our passes in it: for our own functions, and for users' with checks off or on."""

from typing import Any, ClassVar

from numba.core import compiler, compiler_machinery, itanium_mangler, typed_passes, untyped_passes

from sim.engine.checks import rewriting
from sim.engine.checks.checked import CheckedLowering
from sim.engine.checks.watched import StackLowering, WatchedLowering
from sim.engine.deferred import DeferredLibrary
from sim.engine.linker import digest
from sim.engine.shortcuts.inference import with_shortcuts


def symbol_for(name: str, argument_types: Any, **_: Any) -> str:
    """The linker has put the function's fingerprint in its name."""
    return itanium_mangler.mangle(name, (), abi_tags=[digest(list(map(str, argument_types)))])


def _registered(name: str, base: type, **members: Any) -> type:
    members |= {"_name": f"evenhand_{name}", "__init__": lambda self: base.__init__(self)}  # type: ignore[misc]
    return compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)(
        type(name, (base,), members)
    )


def _rewriting_pass(rewrite: Any) -> type:
    def run_pass(_self: Any, state: Any) -> bool:
        rewrite(state.func_ir)
        return True

    return _registered(rewrite.__name__, compiler_machinery.FunctionPass, run_pass=run_pass)


def _lowering_pass(lowering: type) -> type:
    return _registered(lowering.__name__, typed_passes.BaseNativeLowering, lowering_class=lowering)


class OwnPipeline(compiler.CompilerBase):
    lowering: ClassVar[type] = _lowering_pass(StackLowering)
    rewrites: ClassVar[list[type]] = []

    def define_pipelines(self) -> list[Any]:
        self.state.library = DeferredLibrary(self.state.targetctx.codegen(), self.state.func_id.func_qualname)
        self.state.typingctx = with_shortcuts(self.state.typingctx)
        # Kernels are kept on disk, but numba's own symbols differ from process to process.
        self.state.targetctx.mangler = symbol_for
        manager = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes = []
        for step, description in manager.passes:
            # Until this step a variable may be assigned many times, which makes rewriting simple.
            if step is untyped_passes.ReconstructSSA:
                passes += [(rewrite, rewrite.__name__) for rewrite in self.rewrites]
            passes.append((self.lowering if step is typed_passes.NativeLowering else step, description))
        manager.passes = passes
        manager.finalize()
        return [manager]


class UncheckedPipeline(OwnPipeline):
    lowering = _lowering_pass(WatchedLowering)
    rewrites: ClassVar[list[type]] = [_rewriting_pass(rewriting.widen_operands)]


class CheckedPipeline(OwnPipeline):
    lowering = _lowering_pass(CheckedLowering)
    rewrites: ClassVar[list[type]] = [
        _rewriting_pass(rewriting.guard_unassigned_variables),
        *UncheckedPipeline.rewrites,
    ]
