"""Reads a function's source, and words the refusal of a line."""

import ast
import linecache
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

from sim.errors import ExplainedError

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
_MOST_TOLD = 30


@dataclass(frozen=True, order=True)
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
    """Something that a script may not do. The builder adds the line."""


class UnknownValue(Refusal):
    """A value could not be worked out, which is usually the echo of another refusal."""


def all_refused(refusals: Iterable[tuple[Place, str]]) -> ExplainedError:
    """One error that tells them all, in the order of their lines."""
    distinct = sorted(dict.fromkeys(refusals), key=lambda refusal: refusal[0])
    told = [place.saying(message) for place, message in distinct[:_MOST_TOLD]]
    if len(distinct) > _MOST_TOLD:
        told.append(f"There are {len(distinct) - _MOST_TOLD:,} more after these.")
    heading = [f"The script has {len(distinct):,} things to change."] * (len(distinct) > 1)
    return ExplainedError("\n\n".join([*heading, *told]))


def place_of(function: FunctionType) -> Place:
    return Place(function.__code__.co_filename, function.__code__.co_firstlineno)


def definition_of(function: FunctionType) -> ast.FunctionDef:
    """A lambda is given as a function that returns its expression."""
    code, place = function.__code__, place_of(function)
    by_start = _definitions("".join(linecache.getlines(place.file, function.__globals__)))
    found = by_start.get((code.co_name, place.line), [])
    if not found:
        raise ExplainedError(
            f"The source of {function.__name__} cannot be found, and a script is translated from its source. "
            "Write it in a .py file or in a notebook's cell."
        )
    if len(found) > 1:
        found = _holding_the_code(found, code) or found
    node = found[0]
    if len(found) > 1 or isinstance(node, ast.AsyncFunctionDef):
        raise ExplainedError(place.saying("Write this as a plain function with def, on lines of its own."))
    if isinstance(node, ast.Lambda):
        body: list[ast.stmt] = [ast.copy_location(ast.Return(node.body), node)]
        return ast.copy_location(ast.FunctionDef("unnamed", node.args, body, [], None, None), node)
    return node


def _holding_the_code(nodes: list[Definition], code: CodeType) -> list[Definition]:
    """Of several lambdas on one line, the innermost whose body has all of the code's instructions."""
    spans = [span for span in code.co_positions() if span[3]]
    holding: list[Definition] = [
        node
        for node in nodes
        if isinstance(node, ast.Lambda) and spans and all(_is_within(span, node.body) for span in spans)
    ]
    return sorted(holding, key=lambda node: node.col_offset)[-1:]


def _is_within(span: Any, node: Any) -> bool:
    line, end_line, column, end_column = span
    start, end = (node.lineno, node.col_offset), (node.end_lineno, node.end_col_offset)
    return start <= (line, column) and (end_line, end_column) <= end


@lru_cache(maxsize=32)
def _definitions(source: str) -> dict[tuple[str, int], list[Definition]]:
    """By their names and first lines, which may be those of their decorators."""
    found: dict[tuple[str, int], list[Definition]] = {}
    with suppress(SyntaxError):
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, Definition):
                for line in {node.lineno, *(mark.lineno for mark in getattr(node, "decorator_list", ()))}:
                    found.setdefault((getattr(node, "name", "<lambda>"), line), []).append(node)
    return found
