"""The table of the language's methods and functions, which the modules that translate them fill."""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar

from sim.script.translation.builder import Builder
from sim.script.translation.source import Refusal
from sim.script.translation.values import Value

Handler = TypeVar("Handler", bound=Callable[..., Any])

# By the Kind or the Special that has them, and then by name.
METHODS: dict[Any, dict[str, Callable[..., Any]]] = {}
# By the Python function that a script names.
FUNCTIONS: dict[Any, Callable[..., Any]] = {}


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


def apply(
    t: Builder,
    handler: Callable[..., Any],
    name: str,
    owner: list[Value],
    /,
    *arguments: Value,
    **keywords: Value,
) -> Value | None:
    signature = inspect.signature(handler)
    try:
        signature.bind(t, *owner, *arguments, **keywords)
    except TypeError as error:
        own = list(signature.parameters.values())[1 + len(owner) :]
        usage = ", ".join(_usage(parameter) for parameter in own)
        raise Refusal(f"The call does not fit {name}({usage}): {error}.") from None
    return handler(t, *owner, *arguments, **keywords)


def _usage(parameter: inspect.Parameter) -> str:
    if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
        return "…"
    return parameter.name if parameter.default is parameter.empty else f"{parameter.name}=…"
