"""The classes that a script may make records of: a `dataclass` or a `NamedTuple`."""

import dataclasses
import sys
from types import FunctionType
from typing import Any

from sim.script.compiler.ir.source import Refusal

# The methods that a script calls for each sign.
OPERATORS = {"+": "__add__", "-": "__sub__", "*": "__mul__", "/": "__truediv__", "//": "__floordiv__"}
# Those are called as in Python, and the rest of these cannot change what a game does.
_HARMLESS = {*OPERATORS.values(), "__post_init__", "__repr__", "__str__", "__format__", "__annotate_func__"}


def is_record_class(target: Any) -> bool:
    """Evenhand's own classes, such as Zone, only declare a game."""
    if not isinstance(target, type) or is_our_own(target):
        return False
    return dataclasses.is_dataclass(target) or (issubclass(target, tuple) and hasattr(target, "_fields"))


def is_our_own(target: Any) -> bool:
    module = target.__module__ or ""
    return module.partition(".")[0] == "sim" and not module.startswith("sim.games")


def own_methods(record_class: Any) -> set[str]:
    """Those that the designer has written, in it or in a base. Those that Python writes have no file."""
    members = ((name, own) for base in record_class.__mro__ for name, own in vars(base).items())
    functions = ((name, getattr(own, "__func__", own)) for name, own in members)
    return {
        name
        for name, own in functions
        if isinstance(own, FunctionType)
        and not own.__code__.co_filename.startswith("<string")
        and own.__globals__.get("__name__", "") not in sys.stdlib_module_names
    }


def refuse_special_methods(record_class: Any) -> None:
    """Python would call them unasked, as in `if bag:` or in a sort."""
    for name in sorted(own_methods(record_class) - _HARMLESS):
        if name.startswith("__") and name.endswith("__"):
            cure = "Use __post_init__." if name == "__init__" else "Give that method a name, and call it."
            raise Refusal(f"A script does not call {record_class.__name__}'s own {name}. {cure}")


def field_names(record_class: Any) -> tuple[str, ...]:
    if issubclass(record_class, tuple):
        return record_class._fields
    return tuple(field.name for field in dataclasses.fields(record_class))
