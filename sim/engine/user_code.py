"""Points at lines of a game's or an agent's own code, and finds the faults that show in its text."""

import ast
import builtins
import inspect
import linecache
import sysconfig
import textwrap
import traceback
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from sim.model.agent import Agent
from sim.model.game import Game

_PACKAGE = Path(__file__).parents[1]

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
    "choose": ("state, rules, me, rng", "an action"),
}


@dataclass(frozen=True)
class SourceLine:
    file: str
    line: int

    @property
    def source(self) -> str:
        linecache.checkcache(self.file)
        return linecache.getline(self.file, self.line).strip()

    def saying(self, message: str) -> str:
        path = Path(self.file)
        shown = path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
        return f"{shown}, line {self.line}:\n    {self.source}\n{message}"


def is_users(file: str) -> bool:
    """Whether a file belongs to a game or an agent, not to the engine, to numba, numpy or Python."""
    path = Path(file)
    is_library = not {"numba", "numpy", "llvmlite"}.isdisjoint(path.parts)
    is_python = path.is_relative_to(sysconfig.get_path("stdlib")) and "site-packages" not in path.parts
    is_engine = _is_evenhands(path) or path.name.startswith("evenhand_kernel_")
    is_cell = file.startswith("<ipython-input")
    return is_cell or (path.suffix == ".py" and not (is_library or is_python or is_engine))


def _is_evenhands(path: Path) -> bool:
    """The shipped games lie in our package too, but a fault in one is shown like a fault in a user's."""
    return path.is_relative_to(_PACKAGE) and not path.is_relative_to(_PACKAGE / "games")


def is_shipped(function: Any) -> bool:
    """Whether a function comes with Evenhand, whose tests have checked it already."""
    return str(getattr(function, "__module__", "")).partition(".")[0] in ("sim", "evenhand_agents")


def note_line(error: BaseException, line: SourceLine) -> None:
    """Compiled code leaves no traceback, so its line travels on the exception."""
    vars(error)["evenhand_line"] = line


def raised_at(error: BaseException) -> SourceLine | None:
    """The user's last line on the way from the engine to an exception."""
    if noted := vars(error).get("evenhand_line"):
        return noted
    place, is_inside = None, False
    for frame, line in traceback.walk_tb(error.__traceback__):
        file = frame.f_code.co_filename
        is_inside = is_inside or _is_evenhands(Path(file))
        if is_inside and is_users(file):
            place = SourceLine(file, line)
    return place


def start_of(function: Callable[..., Any]) -> SourceLine:
    return SourceLine(function.__code__.co_filename, function.__code__.co_firstlineno)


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
