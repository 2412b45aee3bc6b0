"""Experiment files: TOML that describes a baseline and its variants."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from sim.engine.variant import BASELINE
from sim.errors import InputError, unknown
from sim.experiments.experiment import DOTTED_THOUSANDS
from sim.inputs.cell_keys import CARDS, CellKey, parse_key
from sim.inputs.files import UserFile
from sim.inputs.syntax import parse_value
from sim.inputs.toml_files import Document, read_toml
from sim.model.game import SIDE_KEYS, Game
from sim.model.parameters import Flag, Real, Whole

FORMAT_VERSION = 1
LINE_UP_KEYS = ("players", "agents", "skills")
_NEVER_TEXT = ("format", "players", "seed", "events", "precision", "margin", "jit", "unchecked")


class ExperimentFile(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    format: int = FORMAT_VERSION
    game: str
    players: int | None = None
    agents: list[str] | str | None = None
    skills: list[str] | str | None = None
    skills_file: str | None = None
    roles: list[str] | str | None = None
    team_agents: list[str] | str | None = None
    games: int | float | str | None = None
    seed: int | None = None
    events: int | None = None
    precision: float | None = None
    margin: float | None = None
    target: list[float] | str | None = None
    goal: str | None = None
    limits: list[str] | str | None = None
    jit: bool = True
    unchecked: bool = False
    baseline: str = BASELINE
    replicas: dict[str, int] = {}
    rules: dict[str, Any] = {}
    variants: dict[str, dict[str, Any]] = {}
    sweep: dict[str, Annotated[list[Any], Field(min_length=1)]] = {}


_EXPECTED = {
    "game": 'a name in quotes, such as "pig"',
    "agents": 'a list of names, such as ["random", "random"]',
    "skills": 'a list of names, such as ["child", "expert"]',
    "skills_file": "a path in quotes",
    "precision": "a number, such as 0.002",
    "margin": "a number, such as 0.05",
    "roles": 'a role for each seat, such as ["elf", "dwarf"]',
    "team_agents": 'an agent for each team, such as ["random", "ismcts"]',
    "target": 'a range in quotes, such as "0.5..0.7"',
    "goal": 'a goal in quotes, such as "win=0.6". A rule of that name goes under [rules]',
    "limits": 'a list such as ["length<=60"]',
    "jit": "true or false",
    "unchecked": "true or false",
    "baseline": "a name in quotes",
    "replicas": "a table with a whole number for each variant's name: [replicas]",
    "rules": "a table: [rules]",
    "variants": "a table for each variant: [variants.NAME]",
    "sweep": "a list of values for each key, such as hand_size = [2, 3, 4]",
}


def read_experiment(path: Path) -> tuple[ExperimentFile, Document]:
    document = read_toml(UserFile.read(path))
    data = _fold_keys(document, document.data, list(ExperimentFile.model_fields), [])
    data |= {key: _unquoted(data[key]) for key in _NEVER_TEXT if key in data}
    if isinstance(data.get("format"), int) and data["format"] > FORMAT_VERSION:
        raise document.error(["format"], "This file is in a newer format. Upgrade Evenhand to run it.")
    for key in data:
        if key not in ExperimentFile.model_fields:
            refusal = unknown("key", key, ExperimentFile.model_fields)
            raise document.error([key], f"{refusal} Rule values go under [rules].")
    if isinstance(data.get("sweep"), dict):
        data["sweep"] = _with_cells_spelt_out(data["sweep"])
    if "game" not in data:
        raise document.error([], 'Name the game at the top, as in: game = "pig".')
    for key in ("games", "events"):
        _refuse_dotted_thousands(document, [key], data.get(key))
    try:
        return ExperimentFile.model_validate(data), document
    except ValidationError as error:
        place = [str(key) for key in error.errors()[0]["loc"]]
        expected = _EXPECTED.get(place[0], "a whole number")
        key_path = place[:2] if place[0] in ("variants", "sweep") else place[:1]
        raise document.error(key_path, f"{place[0]} must be {expected}.") from None


def line_up_keys_of(game: Game) -> list[str]:
    applies = {"roles": game.roles, "team_agents": game.teams}
    return [*LINE_UP_KEYS, *(key for key in SIDE_KEYS if applies[key])]


def match_rule_keys(file: ExperimentFile, document: Document, game: Game) -> ExperimentFile:
    """Once the game is known: its keys in their declared case, and the line of any that it lacks."""
    line_up_keys = line_up_keys_of(game)
    known = [*line_up_keys, *(parameter.name for parameter in game.parameters)]
    parameters = {parameter.name: parameter for parameter in (game.players.parameter(), *game.parameters)}

    def matched(table: dict[str, Any], place: list[str]) -> dict[str, Any]:
        table = _fold_keys(document, table, known, place)
        if game.card_files:
            table = _with_cells_spelt_out(table)
        for key in table:
            if key not in known and not (isinstance(key, CellKey) and game.card_files):
                is_misplaced = key.casefold() in ExperimentFile.model_fields
                hint = f" {key} belongs at the top, before any [table]." if is_misplaced else ""
                if key.casefold() == "rules":
                    hint = f" Write the rule values directly under [{'.'.join(place)}]."
                raise document.error(
                    [*place, key], f"{unknown('rule', key, known, f'for {game.name}')}{hint}"
                )
            if isinstance(parameters.get(key), Whole | Real | Flag):
                table[key] = _unquoted(table[key])
            if isinstance(parameters.get(key), Whole):
                _refuse_dotted_thousands(document, [*place, key], table[key])
        return table

    rules = matched(file.rules, ["rules"])
    line_up = {key: rules.pop(key) for key in line_up_keys if key in rules}
    for key in line_up:
        if getattr(file, key) is not None:
            raise document.error(["rules", key], f"{key} is also set at the top. Keep one.")
    variants = {name: matched(changes, ["variants", name]) for name, changes in file.variants.items()}
    sweep = matched(file.sweep, ["sweep"])
    return file.model_copy(update={**line_up, "rules": rules, "variants": variants, "sweep": sweep})


def _with_cells_spelt_out(table: dict[str, Any]) -> dict[str, Any]:
    """TOML reads cards.Smithy.cost = 5 as tables within tables."""

    def cells(key: str, value: Any) -> Iterator[tuple[str, Any]]:
        key = parse_key(key)
        if isinstance(value, dict) and (key.casefold() == CARDS or isinstance(key, CellKey)):
            yield from (cell for inner, item in value.items() for cell in cells(f"{key}.{inner}", item))
        else:
            yield key, value

    return dict(cell for key, value in table.items() for cell in cells(key, value))


def _unquoted(value: Any) -> Any:
    """Where only a number or a flag can stand, quotes around it change nothing."""
    if isinstance(value, list):
        return [_unquoted(item) for item in value]
    with suppress(InputError):
        return parse_value(value) if isinstance(value, str) else value
    return value


def _refuse_dotted_thousands(document: Document, place: list[str], value: Any) -> None:
    has_point = any(isinstance(item, float) for item in (value if isinstance(value, list) else [value]))
    if has_point and (number := document.line_of(place)):
        line = document.text.split("\n")[number - 1].partition("#")[0]
        if found := re.search(DOTTED_THOUSANDS, line):
            raise document.error(place, f"{found[0]} is ambiguous. Write a thousand as 1000 or 1_000.")


def _fold_keys(
    document: Document, table: dict[str, Any], known: list[str], place: list[str]
) -> dict[str, Any]:
    declared = {name.casefold(): name for name in known}
    folded: dict[str, Any] = {}
    for key, value in table.items():
        name = key if key in known else declared.get(key.casefold(), key)
        if name in folded:
            raise document.error([*place, key], f"{name} is set twice. Keep one of the values.")
        folded[name] = value
    return folded
