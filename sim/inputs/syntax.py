"""The small languages of the command line: values, KEY=VALUE, lists, and NAME:option=value."""

import json
import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal, InvalidOperation
from enum import Enum
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from sim.errors import InputError, blamed_on
from sim.inputs.cell_keys import CellKey, parse_key
from sim.inputs.files import AGENT_SUFFIXES

MAX_TEXT = 10_000
MAX_NESTING = 8

# A card's name may hold any sign, as in cards.E=mc2.cost=4. So the key ends with the last ".column=" that is
# outside the quotes of the value.
_CELL_ASSIGNMENT = re.compile(r"""([^.]+\..+?\.[^.=]+)=(\s*["'].*["']\s*|(?!.*\.[^.=]+=).*)""")


def parse_value(text: str) -> Any:
    """A TOML value; a bare word is a string, also inside a list."""
    return _parse_value(text, 0)


def _parse_value(text: str, depth: int) -> Any:
    text = text.strip()
    if len(text) > MAX_TEXT or depth > MAX_NESTING:
        raise InputError(f"A value may have {MAX_TEXT:,} characters and {MAX_NESTING} levels of brackets.")
    if not text:
        raise InputError("A value is missing. Write, for example, 8, true or [35, 37].")
    if text.startswith("["):
        if not text.endswith("]"):
            raise InputError(f"The list {text!r} must end with ']'.")
        inner = text[1:-1].strip().removesuffix(",")
        return [_parse_value(item, depth + 1) for item in split_list(inner)] if inner else []
    if text[0] in "\"'":
        return _quoted(text)
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    if re.fullmatch(r"[+-]?\.\d+", text):
        return float(text)
    if re.fullmatch(r"[+-]?(inf|nan|\d[\w.+-]{0,60})", text):
        try:
            number = tomllib.loads(f"value = {text}")["value"]
        except tomllib.TOMLDecodeError:
            return text
        return number if isinstance(number, int | float) else text
    return text


def _quoted(text: str) -> str:
    try:
        document = tomllib.loads(f"value = {text}") if "\n" not in text else {}
    except tomllib.TOMLDecodeError:
        document = {}
    if not isinstance(document.get("value"), str):
        raise InputError(f"Cannot read {text!r} as quoted text. Close the quote, or leave the quotes out.")
    return document["value"]


def plain_value(value: Any) -> Any:
    """The number, list or text that a value from numpy, an enum, a range or an Agent stands for."""
    if isinstance(value, Enum):
        return value.name.lower()
    if isinstance(value, list | tuple | range):
        return [plain_value(item) for item in value]
    if hasattr(value, "tolist"):
        return value.tolist()
    return value.name if hasattr(value, "choose") else value


def format_value(value: Any) -> str:
    """The text that `parse_value` reads back as `value`."""
    value = plain_value(value)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list):
        return "[" + ",".join(format_value(item) for item in value) + "]"
    if isinstance(value, int | float):
        return str(value).removesuffix(".0")
    text = str(value)
    is_bare = re.fullmatch(r"[\w./-][\w./#-]*", text) and parse_value(text) == text
    # JSON's escapes are TOML's, except that TOML also refuses a bare delete character.
    return text if is_bare else json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def split_list(text: str, separator: str = ",") -> list[str]:
    """Split at separators that lie outside brackets and quotes."""
    items, start, depth, quote, escaped = [], 0, 0, "", False
    for position, character in enumerate(text):
        if quote:
            if character == quote and not escaped:
                quote = ""
            escaped = quote == '"' and character == "\\" and not escaped
        elif character in "\"'" and (position == 0 or text[position - 1] in " ,[=:"):
            quote = character
        elif character in "[]":
            depth += 1 if character == "[" else -1
        elif character == separator and depth == 0:
            items.append(text[start:position].strip())
            start = position + 1
    return [*items, text[start:].strip()]


def split_assignment(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if isinstance(parse_key(text.lstrip()), CellKey) and (
        cell := len(text) <= MAX_TEXT and _CELL_ASSIGNMENT.fullmatch(text)
    ):
        key, value = cell.groups()
    if not equals or not key.strip() or not value.strip():
        raise InputError(f"Expected KEY=VALUE, not {text[:200]!r}.")
    return key.strip(), value


def parse_assignments(texts: Iterable[str]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for text in texts:
        key, value = split_assignment(text)
        if key in values:
            raise InputError(f"{key!r} is set twice. Keep one of the values.")
        values[key] = parse_value(value)
    return values


def parse_named(text: str) -> tuple[str, dict[str, Any]]:
    """Split `name:option=value:…`. The name may be a path, with a Windows drive's colon in it."""
    if len(text) > MAX_TEXT:
        raise InputError(f"A name with its options may have {MAX_TEXT:,} characters.")
    suffixes = "|".join(map(re.escape, AGENT_SUFFIXES))
    path = re.fullmatch(rf"([^=]*?(?:{suffixes}))(?::(.*))?", text.strip(), re.DOTALL)
    if path:
        name, options = path[1], split_list(path[2], ":") if path[2] else []
    else:
        name, *options = split_list(text, ":")
    if not name:
        raise InputError(f"A name is missing in {text!r}. Write NAME or NAME:option=value.")
    return name, parse_assignments(options)


def format_named(name: str, options: Mapping[str, Any]) -> str:
    return ":".join([name, *(f"{key}={format_value(value)}" for key, value in options.items())])


def without_options(label: str) -> str:
    """The name in what `format_named` wrote."""
    return label.partition(":")[0]


@dataclass(frozen=True)
class Spec:
    """An agent or a skill as a user names it. Text becomes a Spec once, where it enters the program."""

    name: str
    options: Mapping[str, Any] = field(default_factory=dict)
    # The Agent itself, where the user gave that in place of its name.
    declared: Any = None

    def with_options(self, changes: Mapping[str, Any]) -> "Spec":
        return replace(self, options={**self.options, **changes})

    def __str__(self) -> str:
        return format_named(self.name, self.options)


@runtime_checkable
class DeclaredAgent(Protocol):
    """An Agent, as far as this layer knows one."""

    @property
    def name(self) -> str: ...

    @property
    def choose(self) -> Any: ...


Name = str | Path | Spec | DeclaredAgent
# One text with commas, or a list with an item for each seat.
Names = Name | Sequence[Name] | None


def parse_spec(name: Name) -> Spec:
    if isinstance(name, str):
        return Spec(*parse_named(name))
    if isinstance(name, Path):
        return Spec(name.as_posix())
    return name if isinstance(name, Spec) else Spec(name.name, declared=name)


def parse_specs(names: Names, key: str) -> tuple[Spec, ...]:
    """`key` is "agents" or "skills"."""
    with blamed_on(key):
        listed: Sequence[Name] | None
        if isinstance(names, str):
            listed = split_list(names)
        else:
            listed = [names] if isinstance(names, Name) else names
        if not isinstance(listed, Sequence | None):
            raise InputError(f"{key} must be a name or a list of names, not {names!r:.200}.")
        if not all(isinstance(name, Name) for name in listed or ()):
            raise InputError(f"{key} must be names, not {names!r:.200}.")
        return tuple(map(parse_spec, listed or ()))


def parse_count(value: object, what: str, low: int, high: int) -> int:
    """A whole number, also written as 1e6 or 1_000_000."""
    try:
        number = Decimal(str(value) if len(str(value)) <= 100 else "nan")
        if number.is_finite() and low <= number <= high and number == int(number):
            return int(number)
    except InvalidOperation:
        pass
    message = f"{what} must be a whole number from {low:,} to {high:,}, not {value!r:.200}."
    raise InputError(message, key=what)
