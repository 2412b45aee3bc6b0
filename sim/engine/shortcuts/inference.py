"""Types the commonest operations without trying each of numba's many overloads in turn."""

import copy
import operator
from typing import Any

from numba import types
from numba.core import typing

_NUMBER = types.Integer | types.Float | types.Boolean
_SIGNATURES: dict[tuple[Any, ...], Any] = {}


def with_shortcuts(context: Any) -> Any:
    """A view of numba's one typing context, which other users of numba in this process do not notice."""
    view = copy.copy(context)
    view.__class__ = _ShortcutContext
    return view


def is_one_item(array: Any, index: Any) -> bool:
    """Whether the index picks one number out of an array that lies in one piece."""
    axes = list(index) if isinstance(index, types.BaseTuple) else [index]
    return (
        isinstance(array, types.Array)
        and array.layout == "C"
        and isinstance(array.dtype, _NUMBER)
        and len(axes) == array.ndim
        and all(isinstance(axis, types.Integer) for axis in axes)
    )


def are_numbers(kinds: Any) -> bool:
    return all(isinstance(kind, _NUMBER) for kind in kinds)


def whole_result(function: Any, arguments: Any) -> Any:
    """The type that `int`, `min` or `max` makes of whole numbers; None for any other call."""
    kinds = [types.unliteral(kind) for kind in arguments]
    if function is int and len(kinds) == 1 and isinstance(kinds[0], types.Integer | types.Boolean):
        return kinds[0] if isinstance(kinds[0], types.Integer) else types.int64
    is_signed = all(isinstance(kind, types.Integer) and kind.signed for kind in kinds)
    if (function is min or function is max) and len(kinds) == 2 and is_signed and types.int64 in kinds:
        return types.int64
    return None


def function_of(kind: Any) -> Any:
    return kind.typing_key if isinstance(kind, types.Function) else kind


class _ShortcutContext(typing.Context):
    def resolve_function_type(self, func: Any, args: Any, kws: Any) -> Any:
        function = None if kws else function_of(func)
        if function is operator.getitem and is_one_item(*args):
            return args[0].dtype(args[0], types.unliteral(args[1]))
        if result := whole_result(function, args):
            return result(*map(types.unliteral, args))
        is_an_operator = function is bool or getattr(function, "__module__", "") == "_operator"
        if not (is_an_operator and are_numbers(args)):
            return super().resolve_function_type(func, args, kws)
        plain = tuple(map(types.unliteral, args))
        if (function, plain) not in _SIGNATURES:
            _SIGNATURES[function, plain] = super().resolve_function_type(func, plain, kws)
        return _SIGNATURES[function, plain]

    def resolve_setitem(self, target: Any, index: Any, value: Any) -> Any:
        if is_one_item(target, index) and target.mutable and are_numbers([value]):
            return types.none(target, types.unliteral(index), target.dtype)
        return super().resolve_setitem(target, index, value)
