"""Translates a function with all that it calls into one LLVM module, which numba can then call."""

import ast
import linecache
import logging
from functools import cache
from types import CodeType, FunctionType
from typing import Any

from llvmlite import ir
from numba.core import callconv, compiler, funcdesc
from numba.core.environment import Environment

from sim.engine.calling_back import I32, I64
from sim.engine.direct import calls
from sim.engine.direct.body import RESULT, BodyWriter, Definition
from sim.engine.direct.values import (
    ArrayKind,
    UnsupportedError,
    Value,
    kind_of,
    leaf_types,
    numba_type_of,
    number,
)
from sim.engine.direct.writer import Translated
from sim.engine.stack import MOST_INLINED_ITEMS, check_scratch
from sim.engine.user_code import SourceLine

_LOG = logging.getLogger("evenhand.compiling")
# In instructions. A script that needs more has many functions that each run seldom, as its cards' effects do.
# The rest of it is compiled to be small, which shortens the wait and costs a little speed.
_MOST_INLINED_IN_A_SCRIPT, _TINY = 40_000, 25


def compile_directly(dispatcher: Any, argument_types: tuple[Any, ...], state: Any, mangler: Any) -> Any:
    """numba's record of a compiled function, for its pipeline's `state`; None if numba must compile it."""
    context, function = state.targetctx, dispatcher.py_func
    program = _Program(context, state.library)
    try:
        kinds = tuple(map(kind_of, argument_types))
        with context.push_code_library(state.library):
            callee = program.translate(dispatcher, kinds)
        # numba would count the references to an array that is returned.
        if callee is None or isinstance(callee.result, ArrayKind):
            return None
        result_type = numba_type_of(callee.result)
    except UnsupportedError as cause:
        _LOG.debug("numba compiles %s: %s", function.__name__, cause)
        return None
    names = function.__code__.co_varnames[: len(kinds)]
    descriptor = funcdesc.PythonFunctionDescriptor(
        *(True, function.__module__, function.__qualname__, function.__qualname__, ""),
        *(None, result_type, None, names, ()),
        mangler=mangler,
        argtypes=argument_types,
        inline=True,
    )
    program.write_doorway(dispatcher, descriptor)
    function.scratch_items = callee.scratch_items
    state.library.add_ir_module(program.module)
    state.library.finalize()
    environment = Environment.from_fndesc(descriptor)
    entry_point = context.get_executable(state.library, descriptor, environment)
    context.insert_user_function(entry_point, descriptor, [state.library])
    return compiler.compile_result(
        typing_context=context.typing_context,
        target_context=context,
        entry_point=entry_point,
        signature=result_type(*argument_types),
        objectmode=False,
        lifted=(),
        library=state.library,
        fndesc=descriptor,
        environment=environment,
    )


class _Program:
    def __init__(self, context: Any, library: Any) -> None:
        self.context, self.library, self.module = context, library, library.create_ir_module("direct")
        self._translated: dict[tuple[Any, tuple[Any, ...]], Translated | None] = {}
        self.inlined_in_script = 0

    def translate(self, dispatcher: Any, kinds: tuple[Any, ...]) -> Translated | None:
        if (key := (dispatcher, kinds)) not in self._translated:
            # A function that calls itself finds this, and so is left to numba unless it names its result.
            self._translated[key] = None
            if tree := dispatcher.is_direct and _tree_of(dispatcher.py_func):
                self._translated[key] = self._function(dispatcher, kinds, Definition(tree))
        return self._translated[key]

    def _function(self, dispatcher: Any, kinds: tuple[Any, ...], definition: Definition) -> Translated | None:
        parameters = [I64.as_pointer(), callconv.excinfo_ptr_t.as_pointer(), *leaf_types(kinds)]
        name = self.module.get_unique_name(dispatcher.py_func.__qualname__)
        llvm = ir.Function(self.module, ir.FunctionType(I32, parameters), name)
        # A script's function that calls itself has an example of its result.
        if (example := getattr(dispatcher.py_func, "result_example", None)) is not None:
            definition.kinds[RESULT] = tuple(number(part).kind for part in example)
        while True:
            llvm.blocks.clear()
            if example is not None:
                self._translated[dispatcher, kinds] = Translated(
                    llvm, definition.kinds[RESULT], may_fail=True
                )
            writer = _CalleeWriter(self, dispatcher, Translated(llvm), definition)
            try:
                writer.write(kinds)
            except UnsupportedError as cause:
                _LOG.debug("numba compiles %s, line %d: %s", dispatcher.py_func.__name__, writer.line, cause)
                llvm.blocks.clear()
                return None
            if not writer.has_widened:
                break
        function, llvm.linkage = dispatcher.py_func, "internal"
        writer.translated.scratch_items = items = writer.own_items + writer.callee_items
        writer.translated.size = writer.inlined_size + sum(len(block.instructions) for block in llvm.blocks)
        if writer.is_a_script and self.inlined_in_script > _MOST_INLINED_IN_A_SCRIPT:
            llvm.attributes.add("optsize")
        check_scratch(items, SourceLine(function.__code__.co_filename, function.__code__.co_firstlineno))
        if writer.own_items > MOST_INLINED_ITEMS or hasattr(function, "never_inline"):
            llvm.attributes.add("noinline")
        elif dispatcher.targetoptions["forceinline"]:
            llvm.attributes.add("alwaysinline")
        return writer.translated

    def write_doorway(self, dispatcher: Any, descriptor: Any) -> None:
        """The function by which numba's code calls ours."""
        context, llvm = self.context, self.context.declare_function(self.module, descriptor)
        writer = _CalleeWriter(self, dispatcher, Translated(llvm), Definition(_tree_of(dispatcher.py_func)))
        writer.is_a_script = False
        given = context.call_conv.decode_arguments(writer.builder, descriptor.argtypes, llvm)
        arguments = [calls.from_numba(writer, *own) for own in zip(given, descriptor.argtypes, strict=True)]
        result: Value = calls.call(writer, dispatcher, arguments, {}, Value)
        returned = context.get_return_value(
            writer.builder, descriptor.restype, calls.to_numba(writer, result)
        )
        context.call_conv.return_value(writer.builder, returned)


class _CalleeWriter(BodyWriter):
    def __init__(
        self, program: _Program, dispatcher: Any, translated: Translated, definition: Definition
    ) -> None:
        super().__init__(dispatcher, translated, program.context, definition)
        self._program = program

    def translate(self, dispatcher: Any, kinds: tuple[Any, ...]) -> Translated | None:
        return self._program.translate(dispatcher, kinds)

    def may_inline(self, callee: Translated) -> bool:
        if self.is_a_script and callee.size > _TINY:
            if self._program.inlined_in_script > _MOST_INLINED_IN_A_SCRIPT:
                return False
            self._program.inlined_in_script += callee.size
        self.inlined_size += callee.size
        return True

    def link(self, library: Any) -> None:
        self._program.library.add_linking_library(library)


def _tree_of(function: FunctionType) -> Any:
    """None if its source is gone. A function that was written by a program carries its tree."""
    code = function.__code__
    return getattr(function, "syntax_tree", None) or _trees_in(code.co_filename).get(code)


@cache
def _trees_in(file: str) -> dict[CodeType, ast.FunctionDef]:
    """By their code, so that a file which has changed since it was imported gives none."""
    module = ast.parse("".join(linecache.getlines(file)))
    trees = {node.lineno: node for node in module.body if isinstance(node, ast.FunctionDef)}
    starts = {
        min([line, *(mark.lineno for mark in node.decorator_list)]): node for line, node in trees.items()
    }
    codes = [own for own in compile(module, file, "exec").co_consts if isinstance(own, CodeType)]
    return {code: starts[code.co_firstlineno] for code in codes if code.co_firstlineno in starts}
