"""Parses JSON, YAML and TOML into lists and mappings of cells, within the limits of any table."""

import json
import math
import re
from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

import yaml

from sim.inputs.cells import StoredNumber, error_in_text, stored_cell
from sim.inputs.decoding import CONTROL_CHARACTER, decode, without_odd_marks
from sim.inputs.files import YAML_SUFFIXES, UserFile
from sim.inputs.syntax import MAX_NESTING
from sim.inputs.toml_files import read_toml
from sim.inputs.workbooks.survey import MAX_CELLS, MAX_CHARACTERS

# A leaf is a cell, as in any table. An empty one stands for null.
Tree: TypeAlias = "str | list[Tree] | dict[str, Tree]"

# The list itself may be wrapped and grouped, and its entries may have nested values.
_MOST_LEVELS = 2 * MAX_NESTING
_TOO_DEEP = f"lists and mappings may be nested {_MOST_LEVELS} levels deep at most."
# This loader gives no value a type, so that `no`, `on` and `010` stay as they were written.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


class _Fault(Exception):
    """Why a document cannot be read, and the line if it is known."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause)
        self.line = line


def read_tree(file: UserFile) -> Tree:
    """Several documents in a file, as in JSON Lines, are a list of them."""
    name = file.name.lower()
    try:
        if name.endswith(".toml"):
            return _from_values(read_toml(file).data, 0)
        trees = list((_yaml_trees if name.endswith(YAML_SUFFIXES) else _json_trees)(decode(file)))
    except RecursionError:
        raise error_in_text(file, None, _TOO_DEEP) from None
    except _Fault as fault:
        raise error_in_text(file, fault.line, str(fault)) from None
    trees = [tree for tree in trees if tree]
    return trees[0] if len(trees) == 1 else trees


def _text_cell(text: str) -> str:
    if control := CONTROL_CHARACTER.search(text):
        raise _Fault(f"{text!r:.80} holds the character {control[0]!r}, which is not text. Remove it.")
    # An escape can make half of a surrogate pair, which no report could print.
    return stored_cell(without_odd_marks(text.encode(errors="replace").decode()))


def _mapping(pairs: Iterable[tuple[str, Any]], line: int | None = None) -> dict[str, Any]:
    """Both libraries would let the last of two equal keys win, and so lose a card."""
    mapping = {}
    for key, value in pairs:
        if key in mapping:
            raise _Fault(f"{key!r:.80} is given twice in one mapping. Keep one, or rename one.", line)
        mapping[key] = value
    return mapping


def _json_trees(text: str) -> Iterator[Tree]:
    decoder, space = json.JSONDecoder(object_pairs_hook=_mapping, strict=False), re.compile(r"\s*")
    position = 0
    while (position := space.match(text, position).end()) < len(text):  # type: ignore[union-attr]
        try:
            value, position = decoder.raw_decode(text, position)
        except json.JSONDecodeError as error:
            raise _Fault(
                f"this is not valid JSON ({error.msg}). JSON needs straight double quotes, and allows "
                "neither comments nor a comma after the last item.",
                error.lineno,
            ) from None
        except ValueError:
            raise _Fault("a number has too many digits.") from None
        yield _from_values(value, 0)


def _from_values(value: Any, depth: int) -> Tree:
    if depth > _MOST_LEVELS:
        raise _Fault(_TOO_DEEP)
    if isinstance(value, dict):
        return _mapping((_text_cell(key), _from_values(item, depth + 1)) for key, item in value.items())
    if isinstance(value, list):
        return [_from_values(item, depth + 1) for item in value]
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and math.isfinite(value):
        return StoredNumber(f"{value:.15g}")
    return "" if value is None else _text_cell(str(value))


def _yaml_trees(text: str) -> Iterator[Tree]:
    try:
        _measure_yaml(text)
        for node in yaml.compose_all(text, _LOADER):
            yield _from_node(node, 0)
    except yaml.YAMLError as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", error)
        raise _Fault(
            f"this is not valid YAML ({problem!s:.200}). Indent with spaces, and put quotes round a text "
            "that holds ': ' or starts with a sign such as *, % or @.",
            mark and mark.line + 1,
        ) from None


def _measure_yaml(text: str) -> None:
    """A few aliases can stand for billions of values, so count those before anything is built."""
    values = characters = 0
    # The size of each anchored node, and the anchor and the counts at the start of each open one.
    sizes: dict[str | None, tuple[int, int]] = {}
    opened: list[tuple[str | None, int, int]] = []
    events: Iterable[Any] = yaml.parse(text, _LOADER)
    for event in events:
        line = event.start_mark.line + 1
        if isinstance(event, yaml.AliasEvent):
            if any(event.anchor == anchor for anchor, *_ in opened):
                raise _Fault(f"*{event.anchor} stands inside what it refers to.", line)
            more_values, more_characters = sizes.get(event.anchor, (0, 0))
            values, characters = values + more_values, characters + more_characters
        elif isinstance(event, yaml.ScalarEvent):
            sizes[event.anchor] = (1, len(event.value))
            values, characters = values + 1, characters + len(event.value)
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, values, characters))
            values += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, values_before, characters_before = opened.pop()
            sizes[anchor] = (values - values_before, characters - characters_before)
        if len(opened) > _MOST_LEVELS:
            raise _Fault(_TOO_DEEP, line)
        if values > MAX_CELLS or characters > MAX_CHARACTERS:
            limits = f"{MAX_CELLS:,} values and {MAX_CHARACTERS:,} characters"
            raise _Fault(f"with its aliases written out, a file may hold {limits}.", line)


def _from_node(node: yaml.Node, depth: int) -> Tree:
    line = node.start_mark.line + 1
    if depth > _MOST_LEVELS:
        raise _Fault(_TOO_DEEP, line)
    if isinstance(node, yaml.SequenceNode):
        return [_from_node(item, depth + 1) for item in node.value]
    if isinstance(node, yaml.ScalarNode):
        if not node.style and re.fullmatch(r"[-+]?\d{1,15}\.\d+", node.value):
            return StoredNumber(node.value)
        return "" if not node.style and node.value in ("~", "null") else _text_cell(node.value)
    if not all(isinstance(key, yaml.ScalarNode) for key, _ in node.value):
        raise _Fault("a key must be a word. Put quotes round a text that starts with { or [.", line)
    pairs = [(_text_cell(key.value), _from_node(value, depth + 1)) for key, value in node.value]
    mapping = _mapping((pair for pair in pairs if pair[0] != "<<"), line)
    for merged in (value for key, value in pairs if key == "<<"):
        for base in merged if isinstance(merged, list) else [merged]:
            if not isinstance(base, dict):
                raise _Fault("<< must be followed by a mapping, or by an alias of one.", line)
            mapping |= {key: value for key, value in base.items() if key not in mapping}
    return mapping
