"""`print` and `breakpoint`, which act only in plain Python."""

import ast

from sim.script.compiler.builder.builder import Builder
from sim.script.compiler.builder.values import Value
from sim.script.compiler.ir.code import (
    HEAP,
    PEOPLE,
    POSITION,
    RULES,
    STATE,
    Code,
    Constant,
    call,
    several,
)
from sim.script.compiler.ir.source import Refusal
from sim.script.compiler.ir.steps import BREAKPOINT, Do


def translate_print(builder: Builder, node: ast.Call) -> None:
    if any(keyword.arg not in ("sep", "end", "flush") for keyword in node.keywords):
        raise Refusal("A script's print takes only sep, end and flush besides its values.")
    with builder.reading_only("what is printed"):
        values = [
            several([Constant(isinstance(own, ast.Starred)), _shown(builder, own)]) for own in node.args
        ]
        options = [
            several([Constant(keyword.arg), _shown(builder, keyword.value)]) for keyword in node.keywords
        ]
    builder.add(Do(call(PEOPLE.print, POSITION, several(values), several(options)), is_plain_only=True))


def translate_breakpoint(builder: Builder) -> None:
    builder.add(Do(BREAKPOINT, is_plain_only=True))


def _shown_value(builder: Builder, value: Value) -> Code:
    """The code of an object that shows the value as people know it."""
    value = builder.storable(value)
    return call(
        PEOPLE.shown, STATE, RULES, HEAP, builder.analysis.number_of_shown(value.type), *value.slots()
    )


def _shown(builder: Builder, node: ast.expr) -> Code:
    if isinstance(node, ast.Constant):
        return Constant(node.value)
    if isinstance(node, ast.JoinedStr):
        return call(PEOPLE.joined, *(_shown(builder, part) for part in node.values))
    if isinstance(node, ast.FormattedValue):
        spec = _shown(builder, node.format_spec) if node.format_spec else Constant("")
        return call(PEOPLE.formatted, _shown(builder, node.value), node.conversion, spec)
    return _shown_value(
        builder, builder.kept(builder.value(node.value if isinstance(node, ast.Starred) else node))
    )
