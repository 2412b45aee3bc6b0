"""Turns plain Python functions into kernels for one game.

The linker follows a function's references to other functions and to constants. It makes a copy in which
hooks stand for the game's own functions and every callee is compiled, and a fingerprint of all it met.
So calls are direct and can be inlined, files need no decorators, and an edit anywhere changes the
fingerprint that the disk cache is keyed on.
"""

import ast
import builtins
import dis
import hashlib
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from enum import EnumType, IntEnum
from functools import lru_cache
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from sim.engine.user_code import SourceLine, is_shipped
from sim.kernel.hooks import Hook
from sim.kernel.interpreted import Array

# numba has its own versions of these packages' functions.
_KNOWN_TO_NUMBA = {"numpy", "numba", "scipy", *sys.stdlib_module_names}


@dataclass(frozen=True)
class Linked:
    value: Any
    fingerprint: str


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


class Linker:
    """Hooks that are not in `bindings` are looked up in `parent`.

    `compile_function` takes a function and whether it is a user's; it is None for plain Python. `lines` is
    filled with each of the users' functions' lines, by the symbol that it is compiled under.
    `self_checking_modules` are as `model/adapter.py` has them.
    """

    def __init__(
        self,
        bindings: Mapping[str, Any],
        salt: str,
        compile_function: Callable[[FunctionType, bool], Any] | None,
        primitives: Mapping[Any, Any],
        parent: "Linker | None" = None,
        lines: dict[str, list[SourceLine]] | None = None,
        self_checking_modules: tuple[str, ...] = (),
    ) -> None:
        self._self_checking_modules = self_checking_modules
        self._lines = {} if lines is None else lines
        self._bindings = bindings
        self._salt = salt
        self._compile = compile_function
        self._primitives = primitives
        self._parent = parent
        self._functions: dict[FunctionType, Linked] = {}

    def bind(self, bindings: Mapping[str, Any]) -> None:
        """Add hooks that nothing has used yet."""
        self._bindings = {**bindings, **self._bindings}

    def link(self, value: Any, attributes: frozenset[str] = frozenset()) -> Linked:
        """`attributes` are the names that the referring code may look up on a module."""
        if isinstance(value, Hook):
            if value.name not in self._bindings and self._parent:
                return self._parent.link(value)
            return self.link(self._bindings[value.name])
        if type(value).__name__ == "CPUDispatcher":
            value = value.py_func
        if not self._compile and isinstance(value, FunctionType):
            # A script's functions have twins that tell what happens, and show cards by name.
            value = getattr(value, "in_plain_python", value)
        if isinstance(value, FunctionType) and not _is_known(value.__module__):
            return self._link_function(value)
        if isinstance(value, ModuleType) and not _is_known(value.__name__):
            return self._link_namespace({k: v for k, v in vars(value).items() if k in attributes}, attributes)
        if isinstance(value, EnumType) and issubclass(value, IntEnum):
            return self._link_namespace(dict(value.__members__), attributes)
        if isinstance(value, IntEnum):
            value = int(value)
        if isinstance(value, np.ndarray):
            fingerprint = digest(value.dtype, value.shape, hashlib.sha256(value.tobytes()).digest())
            return Linked(value if self._compile else value.view(Array), fingerprint)
        if isinstance(value, tuple):
            items = [self.link(item) for item in value]
            rebuild = getattr(value, "_make", tuple)
            fingerprint = digest(getattr(value, "_fields", ()), [item.fingerprint for item in items])
            return Linked(rebuild(item.value for item in items), fingerprint)
        # A function's repr holds its address, which differs from run to run.
        is_named = isinstance(value, ModuleType) or (callable(value) and hasattr(value, "__name__"))
        name = (getattr(value, "__module__", ""), value.__name__) if is_named else None
        return Linked(value, digest(name or value, getattr(value, "_fields", ())))

    def _link_namespace(self, members: Mapping[str, Any], attributes: frozenset[str]) -> Linked:
        linked = {name: self.link(member, attributes - {name}) for name, member in sorted(members.items())}
        namespace = ModuleType("linked")
        vars(namespace).update({name: member.value for name, member in linked.items()})
        return Linked(namespace, digest([(name, member.fingerprint) for name, member in linked.items()]))

    def _link_function(self, function: FunctionType) -> Linked:
        if function in self._primitives:
            return Linked(self._primitives[function], digest("primitive", function.__name__, self._salt))
        if function in self._functions:
            return self._functions[function]
        code = function.__code__
        names = {"__builtins__": builtins, "__name__": __name__}
        cells = tuple(CellType() for _ in code.co_freevars)
        defaults = self.link(function.__defaults__)
        copy = FunctionType(code, names, function.__name__, defaults.value, cells)
        copy.__kwdefaults__ = function.__kwdefaults__
        copy.__dict__.update(function.__dict__)
        if str(function.__module__).startswith(self._self_checking_modules):
            vars(copy).update(checks_itself=True, stays_in_bounds=True)
        is_users = not is_shipped(function)
        kernel = self._compile(copy, is_users) if self._compile else copy
        # Entered before its callees are followed, so that recursion ends.
        self._functions[function] = Linked(kernel, digest("recursive", function.__qualname__))

        attributes = frozenset(name for inner in _code_objects(code) for name in inner.co_names)
        used = [defaults.fingerprint]
        for name in _global_names(function):
            if name in function.__globals__:
                linked = self.link(function.__globals__[name], attributes)
                names[name] = linked.value
                used.append(digest(name, linked.fingerprint))
        for cell, original in zip(cells, function.__closure__ or (), strict=True):
            linked = self.link(original.cell_contents, attributes)
            cell.cell_contents = linked.value
            used.append(linked.fingerprint)

        body = [*map(_code_text, _code_objects(code)), _written_constants(function)]
        ranks = _line_ranks(code) if is_users else None
        fingerprint = digest(
            self._salt,
            body,
            ranks,
            used,
            [hasattr(function, mark) for mark in ("always_inline", "never_inline", "stays_in_bounds")],
        )
        # Cached libraries share one symbol table, so different code must never get the same symbol.
        copy.__qualname__ = f"{function.__name__}_{fingerprint[:12]}"
        if is_users:
            self._lines[copy.__qualname__] = [SourceLine(code.co_filename, n) for n in line_numbers(code)]
        self._functions[function] = Linked(kernel, fingerprint)
        return self._functions[function]


def uses_hook(function: Any, name: str) -> bool:
    """Whether the function, or any that it calls, refers to this hook."""
    bindings: defaultdict[str, None] = defaultdict(lambda: None)
    Linker(bindings, "", None, {}).link(function)
    return name in bindings


def line_numbers(code: CodeType) -> list[int]:
    return sorted({line for inner in _code_objects(code) for *_, line in inner.co_lines() if line})


def _line_ranks(code: CodeType) -> list[tuple[int, int]]:
    """Which bytecode shares a line. Checks are compiled with their lines' ranks in them."""
    rank = {line: place for place, line in enumerate(line_numbers(code))}
    return [
        (start, rank[line]) for inner in _code_objects(code) for start, _, line in inner.co_lines() if line
    ]


def _is_known(module_name: str | None) -> bool:
    package = (module_name or "").partition(".")[0]
    return package in _KNOWN_TO_NUMBA and package in sys.modules


def _code_objects(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _code_objects(constant)


_LOAD_GLOBAL = dis.opmap["LOAD_GLOBAL"]


def _global_names(function: FunctionType) -> list[str]:
    code = function.__code__
    if tree := getattr(function, "syntax_tree", None):
        # It is compiled from its tree, which still has the branches that Python has dropped as dead.
        named = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
        return sorted(named - {*code.co_varnames})
    return _loaded_globals(code)


@lru_cache(maxsize=20_000)
def _loaded_globals(code: CodeType) -> list[str]:
    """Reading bytecode is slow, and every game links the same runtime."""
    instructions = (step for inner in _code_objects(code) for step in dis.get_instructions(inner))
    return sorted({step.argval for step in instructions if step.opcode == _LOAD_GLOBAL})


def _code_text(code: CodeType) -> tuple[object, ...]:
    constants = [
        sorted(map(repr, constant)) if isinstance(constant, frozenset) else constant
        for constant in code.co_consts
        if not isinstance(constant, CodeType)
    ]
    return code.co_code, code.co_exceptiontable, constants, code.co_names, code.co_varnames, code.co_argcount


def _written_constants(function: FunctionType) -> list[object]:
    """Of a function that is translated from its tree. Bytecode has only the result of `2**63 - 1`."""
    tree = getattr(function, "syntax_tree", None)
    return [node.value for node in ast.walk(tree) if isinstance(node, ast.Constant)] if tree else []
