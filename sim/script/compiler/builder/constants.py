"""Constants from the top of a script's file."""

from collections import Counter
from dataclasses import replace
from enum import Enum
from functools import partial
from numbers import Integral, Real
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from sim.script.compiler.builder.builder import Builder
from sim.script.compiler.builder.statics import Callee, LongTable, Lookup, macro
from sim.script.compiler.builder.values import (
    NOTHING,
    Value,
    as_frozen,
    as_set,
    flag,
    real,
    static,
    text,
    tuple_of,
    whole,
)
from sim.script.compiler.ir.records import field_names, is_record_class, refuse_special_methods
from sim.script.compiler.ir.source import Refusal

MAX_CONSTANT_ITEMS = 2_000


def constant(builder: Builder, value: Any, name: str) -> Value:
    if isinstance(value, Enum) and not isinstance(value, int | str):
        return constant(builder, value.name.lower(), name)
    if isinstance(value, np.ndarray) and value.ndim == 1 and len(value) > MAX_CONSTANT_ITEMS:
        if value.dtype.kind not in "if":
            raise Refusal(f"{name} must hold signed whole numbers or fractions, not {value.dtype}.")
        is_whole = value.dtype.kind == "i"
        return static(
            LongTable(builder.table(value, np.int64 if is_whole else np.float64), len(value), is_whole)
        )
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if value is None or isinstance(value, bool):
        return NOTHING if value is None else flag(value)
    if isinstance(value, Integral):
        if abs(int(value)) >= 2**62:
            raise Refusal(f"{name} is too large: a script's whole numbers lie within ±4.6e18.")
        return replace(whole(int(value)), constant=value)
    if isinstance(value, Real):
        return real(float(value))
    if isinstance(value, str):
        return text(value.value if isinstance(value, Enum) else value)
    if is_record_class(type(value)):
        refuse_special_methods(type(value))
        fields = (constant(builder, getattr(value, own), f"{name}.{own}") for own in field_names(type(value)))
        return tuple_of(fields, type(value))
    if isinstance(value, list | tuple | range | set | frozenset | dict):
        return _collection(builder, value, name)
    if isinstance(value, FunctionType | BuiltinFunctionType | type | ModuleType):
        return static(Callee(value))
    if isinstance(value, MethodType) and is_record_class(value.__self__):
        return macro(partial(builder.call, static(Callee(value.__func__)), static(Callee(value.__self__))))
    raise Refusal(
        f"{name} is a {type(value).__name__}, which a script cannot use. Constants may be numbers, text, and "
        "tuples, lists, dicts or records of them. Keep cards in the card list, and what changes in a Counter."
    )


def _collection(builder: Builder, items: Any, name: str) -> Value:
    if len(items) > MAX_CONSTANT_ITEMS:
        raise Refusal(
            f"{name} has {len(items):,} items; a constant may have {MAX_CONSTANT_ITEMS:,}. "
            "For a longer table of numbers, use a numpy array of one dimension."
        )
    if isinstance(items, dict):
        keys, values = (constant(builder, list(own), name) for own in (items, items.values()))
        return static(Lookup(keys, values, isinstance(items, Counter)))
    # A set's own order differs from one run of Python to the next.
    is_set = isinstance(items, set | frozenset)
    ordered = sorted(items, key=repr) if is_set else items
    parts = tuple_of(constant(builder, item, f"An item of {name}") for item in ordered)
    return as_frozen(as_set(parts, is_set), isinstance(items, tuple | frozenset))
