"""Makes functions of source that is written for one game."""

import ast
from collections.abc import Callable, Iterable
from typing import Any


def define(tree: ast.Module, file: str, names: dict[str, Any]) -> None:
    """Put the module's functions among the names. Each keeps its tree, which the engine compiles it from."""
    exec(compile(tree, file, "exec"), names)
    for node in tree.body:
        if isinstance(node, ast.FunctionDef):
            names[node.name].syntax_tree = node


def generated_function(
    name: str, arguments: str, body: Iterable[str], **callees: Callable[..., Any]
) -> Callable[..., None]:
    """`body` holds its lines, and may be empty. `callees` are the functions that it calls, by name."""
    source = "\n    ".join([f"def {name}({arguments}):", *body, "return"])
    # By this module's name the linker knows the function for ours, and compiles it without checks.
    names: dict[str, Any] = {"__name__": __name__, **callees}
    define(ast.parse(source), f"<{name}>", names)
    return names[name]
