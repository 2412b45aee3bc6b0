"""The table of the language's methods and functions, which the modules that translate them fill.

A kind of value also says here what Python's operators do with it, under their usual names, such as `__len__`.
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

from sim.script.compiler.builder.builder import Builder
from sim.script.compiler.builder.statics import Special
from sim.script.compiler.builder.values import Value
from sim.script.compiler.ir.source import Refusal
from sim.script.compiler.ir.types import Kind

Handler = TypeVar("Handler", bound=Callable[..., Any])

# By their owner, and then by name. An owner is a Kind, a Special, the class of a static subject, or one of
# the two names below.
METHODS: dict[Any, dict[str, Callable[..., Any]]] = {}
SET, ANY_RECORD = "a set", "a record"
# By the Python function that a script names.
FUNCTIONS: dict[Any, Callable[..., Any]] = {}


@dataclass(frozen=True)
class Assignable:
    """Something that can be read, and assigned to. It is read only if its value is asked for."""

    read: Callable[[], Value]
    store: Callable[[Value], None]
    is_secret: bool = False


def value_of(found: Assignable | Value) -> Value:
    return found.read() if isinstance(found, Assignable) else found


def method(*owners: Any, name: str = "") -> Callable[[Handler], Handler]:
    """The handler takes the builder, the owner, and then the script's own arguments under their names."""

    def register(handler: Handler) -> Handler:
        for owner in owners:
            METHODS.setdefault(owner, {})[name or handler.__name__] = handler
        return handler

    return register


def function(*originals: Any) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        FUNCTIONS.update(dict.fromkeys(originals, handler))
        return handler

    return register


def methods_of(owner: Value) -> dict[str, Callable[..., Any]]:
    if owner.kind == Kind.STATIC:
        return METHODS.get(owner.subject if isinstance(owner.subject, Special) else type(owner.subject), {})
    own = METHODS.get(owner.kind, {})
    if owner.type.is_set or owner.type.record_class:
        return own | METHODS[SET if owner.type.is_set else ANY_RECORD]
    return own


def special(owner: Value, name: str) -> Callable[..., Any] | None:
    return methods_of(owner).get(f"__{name}__")


_signature = cache(inspect.signature)


def apply(
    builder: Builder,
    handler: Callable[..., Any],
    name: str,
    owner: list[Value],
    /,
    *arguments: Value,
    **keywords: Value,
) -> Value | None:
    signature = _signature(handler)
    try:
        signature.bind(builder, *owner, *arguments, **keywords)
    except TypeError as error:
        own = list(signature.parameters.values())[1 + len(owner) :]
        usage = ", ".join(_usage(parameter) for parameter in own)
        raise Refusal(f"The call does not fit {name}({usage}): {error}.") from None
    return handler(builder, *owner, *arguments, **keywords)


def _usage(parameter: inspect.Parameter) -> str:
    if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
        return "…"
    return parameter.name if parameter.default is parameter.empty else f"{parameter.name}=…"
