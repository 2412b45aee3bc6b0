"""`print` and `breakpoint`, which act only in plain Python."""

import ast

from sim.script.translation.builder import Builder
from sim.script.translation.source import Refusal
from sim.script.translation.steps import Do, Liveness, walk
from sim.script.translation.values import Value

BREAKPOINT = "_people.is_real(_position) and _breakpoint()"


def translate_print(t: Builder, node: ast.Call) -> None:
    with t.reading_only("what is printed"), t.into([]) as steps:
        arguments = [_shown(t, argument) for argument in node.args]
        for keyword in node.keywords:
            if keyword.arg not in ("sep", "end", "flush"):
                raise Refusal("A script's print takes only sep, end and flush besides its values.")
            arguments.append(f"**{{{_literal(t, keyword.arg)}: {_shown(t, keyword.value)}}}")
    t.steps += steps
    t.do_in_plain_python(f"_people.print(_position, {', '.join(arguments)})")


def translate_breakpoint(t: Builder) -> None:
    """`keep_for_breakpoints` gives it the variables that a debugger can show."""
    t.do_in_plain_python(BREAKPOINT)


def keep_for_breakpoints(t: Builder, given: set[str]) -> None:
    """Each breakpoint reads every variable of the script that surely has a value there."""
    names = [slot for value in t.version.named.values() for slot in value.slots() if slot in t.slots]
    for step in walk(t.steps):
        if isinstance(step, Do) and step.code == BREAKPOINT:
            for name in names:
                step.also_reads += (name,)
                if name in Liveness(t.slots).before(t.steps, {}).keys() - given:
                    step.also_reads = step.also_reads[:-1]


def _shown_value(t: Builder, value: Value) -> str:
    """The code of an object that shows the value as people know it."""
    value = t.storable(value)
    t.found.printed.append(value.type)
    return f"_people.shown({', '.join(['_state', '_rules', str(len(t.found.printed) - 1), *value.slots()])})"


def _shown(t: Builder, node: ast.expr) -> str:
    if isinstance(node, ast.Constant):
        return _literal(t, node.value)
    if isinstance(node, ast.JoinedStr):
        return f"_people.joined({', '.join(_shown(t, part) for part in node.values)})"
    if isinstance(node, ast.FormattedValue):
        spec = _shown(t, node.format_spec) if node.format_spec else _literal(t, "")
        return f"_people.formatted({_shown(t, node.value)}, {node.conversion}, {spec})"
    return _shown_value(t, t.kept(t.value(node)))


def _literal(t: Builder, value: object) -> str:
    """Words in the code could be taken for the names of variables."""
    t.found.literals.append(value)
    return f"_people.literals[{len(t.found.literals) - 1}]"
