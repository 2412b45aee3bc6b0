"""Reads users' own skills: a table with a row a skill, or a TOML file with a table a skill."""

import math
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from sim.errors import InputError, unknown
from sim.inputs.cells import error_at
from sim.inputs.files import UserFile, is_document, is_workbook
from sim.inputs.spelling import fold, matching
from sim.inputs.spreadsheet import read_rows
from sim.inputs.syntax import parse_value
from sim.inputs.table_lines import table_text
from sim.inputs.table_notes import Reader
from sim.inputs.table_rows import Row
from sim.inputs.toml_files import read_toml
from sim.model.parameters import Choice, Flag, Parameter, Real, Whole, WholeList
from sim.model.skills import Skills

MAX_SKILLS = 1_000

_ALIASES = {
    **dict.fromkeys(("skill", "nome", "habilidade", "nível"), "name"),
    **dict.fromkeys(("base", "baseado em", "baseada em"), "based_on"),
}


@dataclass(frozen=True)
class _Entry:
    name: str
    based_on: str
    traits: dict[str, Any]
    error: Callable[[str], InputError]


def read_skills(file: UserFile, skills: Skills) -> dict[str, dict[str, Any]]:
    """Each skill's trait values, over those of the skill that it is based on.

    Without `based_on`, that is the game's skill of the same name, or else the game's default skill.
    """
    is_toml = file.name.lower().endswith(".toml") or (
        not (is_workbook(file) or is_document(file)) and re.search(r"(?m)^\[.*\] *$", table_text(file)[0])
    )
    own: dict[str, dict[str, Any]] = {}
    for entry in _toml_entries(file, skills) if is_toml else _table_entries(file, skills):
        if len(own) == MAX_SKILLS:
            raise entry.error(f"a file may define {MAX_SKILLS:,} skills.")
        if not entry.name or re.search(r"""[,:\[\]"=]|^'""", entry.name):
            raise entry.error(f'rename the skill {entry.name!r:.80}: a name cannot hold , : [ ] = or ".')
        if _spelling(entry.name, own):
            raise entry.error(f"the skill {entry.name!r} is defined twice. Keep one.")
        name = _spelling(entry.name, skills.named) or entry.name
        bases = {**skills.named, **own}
        alike = matching(entry.based_on or (name if name in bases else skills.default), bases)
        if len(alike) > 1:
            raise entry.error(f"based_on could be {alike[0]!r} or {alike[1]!r}. Write one of them.")
        if not alike:
            refusal = unknown("skill", entry.based_on[:80], bases, "in based_on")
            raise entry.error(f"{refusal} A skill of your own must come before those based on it.")
        own[name] = {**bases[alike[0]], **entry.traits}
    return own


def _spelling(name: str, names: Mapping[str, Any]) -> str | None:
    return next((known for known in names if known.casefold() == name.casefold()), None)


def _table_entries(file: UserFile, skills: Skills) -> Iterator[_Entry]:
    names = [trait.name for trait in skills.traits]
    aliases = {alias: column for alias, column in _ALIASES.items() if alias not in names}
    rows, reading = read_rows(file, ["name"], ["based_on", *names], aliases, Reader(Path(__file__)))
    numbers = [title for title, column in reading.unused.items() if column.holds_numbers]
    if numbers and not any(row.has(name) for row in rows for name in names):
        raise error_at(
            rows[0].file,
            None,
            f"the file sets no trait, and the numbers in {numbers[0]} would be lost. "
            f"Remove that column, or name it after a trait: {', '.join(names)}.",
        )
    for row in rows:
        traits = {trait.name: _cell(row, trait) for trait in skills.traits if row.has(trait.name)}
        if not traits and not row.has("based_on"):
            raise row.error(
                f"the skill {row.text('name')!r:.80} sets nothing. "
                f"Fill in based_on, or any of the columns {', '.join(names)}."
            )
        yield _Entry(row.text("name"), row.text("based_on", ""), traits, row.error)


def _cell(row: Row, trait: Parameter) -> Any:
    text = row.text(trait.name)
    if isinstance(trait, Real):
        if trait.unlimited and fold(text) in ("inf", "unlimited"):
            return math.inf
        return row.number(trait.name, trait.low, trait.high)
    if isinstance(trait, Whole) and not isinstance(trait, WholeList):
        return row.whole(trait.name, trait.low, trait.high)
    if isinstance(trait, Flag):
        return row.flag(trait.name)
    if isinstance(trait, Choice):
        return row.choice(trait.name, {name: name for name in trait.names()})
    try:
        return trait.check(parse_value(text), {}, Path())
    except InputError as error:
        raise row.error(str(error), trait.name) from None


def _toml_entries(file: UserFile, skills: Skills) -> Iterator[_Entry]:
    document = read_toml(file)
    by_key = {fold(trait.name): trait for trait in skills.traits}
    if not document.data:
        raise document.error([], "there are no skills. Start each with its name in brackets: [my_skill].")
    for name, table in document.data.items():
        if not isinstance(table, dict):
            raise document.error(
                [name], f"{name} is outside a skill. Start each skill with a line [its_name]."
            )
        values: dict[str, Any] = {}
        for key, value in table.items():
            trait = by_key.get(fold(key))
            try:
                if trait is None and fold(key) != "based_on":
                    raise unknown("trait", key, ["based_on", *(trait.name for trait in skills.traits)])
                if (column := trait.name if trait else "based_on") in values:
                    raise InputError(f"{column} is given twice. Keep one.")
                if isinstance(trait, Real | Whole | Flag) and isinstance(value, str):
                    value = parse_value(value)
                values[column] = trait.check(value, {}, Path()) if trait else str(value).strip()
            except InputError as error:
                raise document.error([name, key], str(error)) from None
        yield _Entry(name, values.pop("based_on", ""), values, partial(document.error, [name]))
