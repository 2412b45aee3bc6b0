"""Defines a program's functions twice: for the compiler, and in plain Python for people."""

import ast
from typing import Any

from sim.errors import ExplainedError
from sim.kernel.generated import define
from sim.kernel.hooks import inline, never_inline
from sim.script.compiler.codegen.entries import Entry
from sim.script.compiler.codegen.python import Emitter, passed_on, routine_of
from sim.script.compiler.ir.code import Constant
from sim.script.compiler.ir.context import Context, Version
from sim.script.compiler.ir.layout import blank_of, slot_types
from sim.script.compiler.ir.steps import Step, assign
from sim.script.compiler.passes.liveness import Liveness


def define_all(context: Context, entries: dict[str, Entry], people: Any) -> dict[str, Any]:
    """The entries by name. Each has its twin as `in_plain_python`."""
    # By this name the engine knows that the code checks its own indexes.
    compiled, plain = ({"__name__": "evenhand_script", "_people": people} for _ in range(2))
    for version in context.reached:
        steps = _with_blanks(version)
        for names in (compiled, plain):
            _define_version(context, version, steps, names, is_plain=names is plain)
    for name, entry in entries.items():
        for names in (compiled, plain):
            emitter = Emitter(context, is_plain=names is plain)
            _define(emitter, emitter.function(name, entry.parameters, entry.steps, 1), "<script>", names)
        compiled[name].in_plain_python = plain[name]
    if "resume" in entries:
        never_inline(compiled["resume"])
    return {name: compiled[name] for name in entries}


def _with_blanks(version: Version) -> list[Step]:
    """The slots that a resumed function passes over need some value too."""
    unset = Liveness(version.steps).at_entry.keys() - set(version.arguments)
    blanks = [assign(slot, Constant(blank_of(kind))) for slot, kind in version.slots.items() if slot in unset]
    return [*blanks, *version.steps]


def _define(emitter: Emitter, tree: ast.FunctionDef, file: str, names: dict[str, Any]) -> Any:
    names.update(emitter.names)
    define(ast.Module([tree], []), file, names)
    return names[tree.name]


def _define_version(
    context: Context, version: Version, steps: list[Step], names: dict[str, Any], is_plain: bool
) -> None:
    """Tracebacks and debuggers take the function for the script's own, line by line."""
    emitter, place = Emitter(context, is_plain, version if is_plain else None), version.place()
    try:
        parameters = [*passed_on(context), *version.arguments]
        tree = emitter.function(routine_of(context, version).name, parameters, steps, place.line)
        function = _define(emitter, tree, place.file, names)
    except (SyntaxError, RecursionError) as error:
        message = f"This function is nested too deeply to compile ({error}). Split it into smaller ones."
        raise ExplainedError(place.saying(message)) from None
    name = version.function.__name__ if version.function.__name__.isidentifier() else "unnamed"
    function.__code__ = function.__code__.replace(co_name=name, co_qualname=name)
    function.__name__ = function.__qualname__ = name
    if version.is_inlined:
        inline(function)
    if version.is_recursive:
        function.result_example = (*[False] * version.may_stop, *map(blank_of, slot_types(version.result)))
