"""Refuses a declaration in a user's file whose fields are of the wrong kind."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from numbers import Integral
from pathlib import Path
from typing import Any

from sim.errors import InputError
from sim.model.agent import Agent
from sim.model.game import Game
from sim.model.parameters import Parameter
from sim.model.records import Chart, Column
from sim.model.skills import Skills

Expectation = tuple[str, Callable[[Any], bool], str]


def check_well_formed(declared: Game | Agent, path: Path) -> None:
    for field, fits, wanted in _of_a_game() if isinstance(declared, Game) else _of_an_agent():
        if not fits(value := getattr(declared, field)):
            kind = type(declared).__name__
            raise InputError(f"{path}: in {kind}(…), {field} must be {wanted}, not {value!r:.100}.")


def _of_a_game() -> Iterator[Expectation]:
    yield from _common("state", "tables")
    yield "parameters", _list_of(Parameter), "a list such as [Whole(…), Flag(…)]"
    yield "columns", _list_of(Column), "a list such as [Column(…)]"
    yield "charts", _list_of(Chart), "a list such as [Distribution(…)]"
    yield "skills", lambda value: isinstance(value, Skills | None), "Skills(…)"
    yield "apply", callable, "a function of (state, rules, action, rng)"
    yield "max_length", lambda value: isinstance(value, Integral) or callable(value), "a whole number"
    for field in ("ladder", "strategies"):
        yield field, _list_of(str), 'a list of agents\' names, such as ["random"]'
    for field in ("prepare", "audit", "fixes"):
        yield field, _takes(1), "a function of (values)"


def _of_an_agent() -> Iterator[Expectation]:
    yield from _common("memory", "tables")
    yield "options", _list_of(Parameter), "a list such as [Whole(…), Flag(…)]"
    yield "games", _list_of(str), 'a list of games\' names, such as ["pig"]'
    yield "prepare", _takes(2), "a function of (options, values)"


def _common(*records: str) -> Iterator[Expectation]:
    yield "name", lambda value: isinstance(value, str) and bool(value.strip()), "text"
    for field in records:
        yield field, lambda value: isinstance(value, Mapping), 'a dict such as {"pile": np.int32}'


def _list_of(kind: Any) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, list | tuple) and all(isinstance(item, kind) for item in value)


def _takes(count: int) -> Callable[[Any], bool]:
    def fits(function: Any) -> bool:
        try:
            inspect.signature(function).bind(*range(count))
        except (TypeError, ValueError):
            return function is None
        return True

    return fits
