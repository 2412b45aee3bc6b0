"""The classes that a script may make records of: a `dataclass` or a `NamedTuple`."""

import dataclasses
from typing import Any


def is_record_class(target: Any) -> bool:
    """Evenhand's own classes, such as Zone, only declare a game."""
    if not isinstance(target, type) or is_our_own(target):
        return False
    return dataclasses.is_dataclass(target) or (issubclass(target, tuple) and hasattr(target, "_fields"))


def is_our_own(target: Any) -> bool:
    module = target.__module__ or ""
    return module.partition(".")[0] == "sim" and not module.startswith("sim.games")


def field_names(record_class: Any) -> tuple[str, ...]:
    if issubclass(record_class, tuple):
        return record_class._fields
    return tuple(field.name for field in dataclasses.fields(record_class))
