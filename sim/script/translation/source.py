"""Reads a function's source, and words the refusal of a line."""

import ast
import linecache
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from types import FunctionType

from sim.errors import ExplainedError

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda


@dataclass(frozen=True)
class Place:
    file: str
    line: int

    def __str__(self) -> str:
        path = Path(self.file)
        return (
            f"{path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path}, line {self.line}"
        )

    def saying(self, message: str) -> str:
        return f"{self}:\n    {linecache.getline(self.file, self.line).strip()}\n{message}"


class Refusal(Exception):
    """Something that a script may not do. The translator adds the line."""


class UnknownValue(Refusal):
    """A value could not be worked out, which is usually the echo of another refusal."""


def place_of(function: FunctionType) -> Place:
    return Place(function.__code__.co_filename, function.__code__.co_firstlineno)


def definition_of(function: FunctionType) -> ast.FunctionDef:
    """A lambda is given as a function that returns its expression."""
    code, place = function.__code__, place_of(function)
    found = [
        node
        for node in _definitions("".join(linecache.getlines(place.file, function.__globals__)))
        if getattr(node, "name", "<lambda>") == code.co_name
        and place.line in [node.lineno, *(mark.lineno for mark in getattr(node, "decorator_list", ()))]
    ]
    if not found:
        raise ExplainedError(
            f"The source of {function.__name__} cannot be found, and a script is translated from its source. "
            "Write it in a .py file or in a notebook's cell."
        )
    node = found[0]
    if len(found) > 1 or isinstance(node, ast.AsyncFunctionDef):
        raise ExplainedError(place.saying("Write this as a plain function with def, on lines of its own."))
    if isinstance(node, ast.Lambda):
        body: list[ast.stmt] = [ast.copy_location(ast.Return(node.body), node)]
        return ast.copy_location(ast.FunctionDef("unnamed", node.args, body, [], None, None), node)
    return node


@lru_cache(maxsize=32)
def _definitions(source: str) -> list[Definition]:
    try:
        return [node for node in ast.walk(ast.parse(source)) if isinstance(node, Definition)]
    except SyntaxError:
        return []
