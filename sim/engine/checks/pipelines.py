"""numba's pipeline with our passes in it: for our own functions, and for users' with checks off or on."""

from typing import Any, ClassVar

from numba.core import compiler, compiler_machinery, itanium_mangler, typed_passes, untyped_passes

from sim.engine.checks import rewriting
from sim.engine.checks.checked import CheckedLowering, SelfCheckingLowering
from sim.engine.checks.watched import StackLowering, WatchedLowering
from sim.engine.deferred import DeferredLibrary
from sim.engine.direct.inference import with_shortcuts
from sim.engine.linker import digest

# Our own functions, and those that a script is translated into, have none of what these passes look for.
_FOR_RICHER_PYTHON = (
    untyped_passes.WithLifting,
    untyped_passes.InlineClosureLikes,
    untyped_passes.MakeFunctionToJitFunction,
    untyped_passes.InlineInlinables,
    untyped_passes.FindLiterallyCalls,
    untyped_passes.LiteralUnroll,
    untyped_passes.LiteralPropagationSubPipelinePass,
    typed_passes.InlineOverloads,
    typed_passes.NopythonRewrites,
)


def _symbol(name: str, argument_types: Any, **_: Any) -> str:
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
    is_plain = True

    def define_pipelines(self) -> list[Any]:
        self.state.library = DeferredLibrary(self.state.targetctx.codegen(), self.state.func_id.func_qualname)
        self.state.typingctx = with_shortcuts(self.state.typingctx)
        # Functions are kept on disk, but numba's own symbols differ from process to process.
        self.state.targetctx.mangler = _symbol
        manager = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes = []
        for step, description in manager.passes:
            # Until this step a variable may be assigned many times, which makes rewriting simple.
            if step is untyped_passes.ReconstructSSA:
                passes += [(rewrite, rewrite.__name__) for rewrite in self.rewrites]
            if self.is_plain and step in _FOR_RICHER_PYTHON:
                continue
            passes.append((self.lowering if step is typed_passes.NativeLowering else step, description))
        manager.passes = passes
        manager.finalize()
        return [manager]


class UncheckedPipeline(OwnPipeline):
    lowering = _lowering_pass(WatchedLowering)
    is_plain = False
    rewrites: ClassVar[list[type]] = [_rewriting_pass(rewriting.widen_operands)]


class CheckedPipeline(OwnPipeline):
    lowering = _lowering_pass(CheckedLowering)
    is_plain = False
    rewrites: ClassVar[list[type]] = [
        _rewriting_pass(rewriting.guard_unassigned_variables),
        *UncheckedPipeline.rewrites,
    ]


class SelfCheckingPipeline(OwnPipeline):
    """A translated script has only wide numbers, and never reads a variable that has no value."""

    lowering = _lowering_pass(SelfCheckingLowering)


class BarePipeline(OwnPipeline):
    lowering = UncheckedPipeline.lowering
