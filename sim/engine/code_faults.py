"""Finds the faults that show in the text of a game's or an agent's functions."""

import ast
import builtins
import inspect
import textwrap
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from sim.engine.user_code import SourceLine, start_of
from sim.model.agent import Agent
from sim.model.game import Game

# Each function's arguments, and what it must return.
_CONTRACT = {
    "setup": ("state, rules, rng", ""),
    "legal_actions": ("state, rules, actions", "the number of actions that it wrote"),
    "legal_mask": ("state, rules", "the mask of legal actions"),
    "random_action": ("state, rules, rng", "an action"),
    "apply": ("state, rules, action, rng", ""),
    "resample": ("state, rules, seat, rng", ""),
    "winners": ("state, rules", "the mask of winning seats"),
    "team_of": ("state, rules, seat", "the place of a team"),
    "see_state": ("state, rules, seat, seen", ""),
    "see_action": ("state, rules, action, seen", ""),
    "decision_of": ("state, rules", "the place of a decision, or -1"),
    "card_of": ("state, rules, action", "the number of a card, or -1"),
    "option_of": ("state, rules, action", "the place of an option, or -1"),
    "choose": ("state, rules, me, rng", "an action"),
}


def syntax_of(code: CodeType) -> ast.AST:
    """The function's syntax tree with its file's line numbers; empty when the source cannot be had."""
    try:
        lines, first = inspect.getsourcelines(code)
        return ast.increment_lineno(ast.parse(textwrap.dedent("".join(lines))).body[0], first - 1)
    except (OSError, SyntaxError):
        return ast.Pass()


def contract_faults(*declared: Game | Agent) -> Iterator[str]:
    """Functions with the wrong arguments, or with no result. Asked only once something has failed."""
    for owner in declared:
        for role, (arguments, result) in _CONTRACT.items():
            function = getattr(owner, role, None)
            function = getattr(function, "py_func", function)
            if function is None:
                continue
            if not inspect.isfunction(function):
                yield f"The {role} of {owner.name} must be a plain function ({arguments}), not {function!r}."
                continue
            try:
                inspect.signature(function).bind(*arguments.split(","))
            except TypeError:
                yield start_of(function).saying(f"{role} must take the arguments ({arguments}).")
            tree = syntax_of(function.__code__)
            if result and isinstance(tree, ast.FunctionDef) and _may_return_nothing(tree):
                yield start_of(function).saying(
                    f"{role} must return {result}, on every path. Add a `return`."
                )


def _may_return_nothing(function: ast.FunctionDef) -> bool:
    has_bare_return = any(isinstance(node, ast.Return) and not node.value for node in ast.walk(function))
    return has_bare_return or _runs_off_the_end(function.body)


def _runs_off_the_end(block: list[ast.stmt]) -> bool:
    last = block[-1] if block else None
    if isinstance(last, ast.If):
        return _runs_off_the_end(last.body) or _runs_off_the_end(last.orelse)
    is_endless = isinstance(last, ast.While) and isinstance(last.test, ast.Constant)
    return not (is_endless or isinstance(last, ast.Return | ast.Raise))


def misspelt_name(code: CodeType, names: dict[str, Any]) -> str | None:
    """numba gives no line for an undefined name, or for a member that an IntEnum or a module lacks."""
    tree = syntax_of(code)
    local = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and type(node.ctx) is ast.Store}
    defined = {*local, *names, *code.co_varnames, *vars(builtins)}
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and node.id in code.co_names and node.id not in defined:
            nearest = get_close_matches(node.id, [*defined, *_names_in_file(code.co_filename)], 1, 0.7)
            hint = "Define it, or import it at the top of the file."
            if nearest and nearest[0] != node.id:
                hint = f"Did you mean {nearest[0]!r}?"
            return SourceLine(code.co_filename, node.lineno).saying(
                f"The name {node.id!r} is not defined. {hint}"
            )
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
            owner = None if node.value.id in code.co_varnames else names.get(node.value.id)
            if isinstance(owner, ModuleType) and not hasattr(owner, node.attr):
                members = [name for name in vars(owner) if not name.startswith("_")]
                nearest = get_close_matches(node.attr, members, 1, 0.5)
                hint = f" Did you mean {nearest[0]!r}?" if nearest else ""
                return SourceLine(code.co_filename, node.lineno).saying(
                    f"{node.value.id} has no {node.attr!r}.{hint}"
                )
    return None


def _names_in_file(file: str) -> list[str]:
    """The names that a file assigns, defines or imports. A linked function knows only those that it uses."""
    try:
        tree = ast.parse(Path(file).read_bytes())
    except (OSError, SyntaxError):
        return []
    nodes = list(ast.walk(tree))
    assigned = [node.id for node in nodes if isinstance(node, ast.Name) and type(node.ctx) is ast.Store]
    return assigned + [
        node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef | ast.alias)
    ]
