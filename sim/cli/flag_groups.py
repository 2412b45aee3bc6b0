"""Lets several commands share a group of flags, which Typer cannot do by itself.

A group is a function: its parameters are the flags, and it returns keyword arguments for a call of the API.
A command takes a group by a parameter of the type `Annotated[dict[str, Any], FlagGroup(function)]`.
"""

import functools
import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class FlagGroup:
    read: Callable[..., dict[str, Any]]

    @property
    def flags(self) -> Mapping[str, inspect.Parameter]:
        return inspect.signature(self.read).parameters


def with_groups_spread(command: Callable[..., None]) -> Callable[..., None]:
    """The command with each group's flags in place of the group."""
    groups: dict[str, FlagGroup] = {}
    flags: list[inspect.Parameter] = []
    for name, parameter in inspect.signature(command).parameters.items():
        marker = getattr(parameter.annotation, "__metadata__", [None])[0]
        if isinstance(marker, FlagGroup):
            groups[name] = marker
            flags += marker.flags.values()
        else:
            flags.append(parameter)

    @functools.wraps(command)
    def spread(**given: Any) -> None:
        for name, group in groups.items():
            given[name] = group.read(**{flag: given.pop(flag) for flag in group.flags})
        command(**given)

    signature = inspect.Signature([flag.replace(kind=flag.KEYWORD_ONLY) for flag in flags])
    spread.__signature__ = signature  # type: ignore[attr-defined]
    spread.__annotations__ = {flag.name: flag.annotation for flag in flags}
    return spread
