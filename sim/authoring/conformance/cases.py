"""The rule sets worth trying: each reading, and each parameter and trait at its extremes."""

import math
from collections.abc import Container, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from sim.authoring.explain import describe_error
from sim.authoring.trial import CheckFailure, Trial
from sim.engine.variant import Variant
from sim.errors import InputError
from sim.inputs.syntax import format_value, parse_spec
from sim.model.parameters import Choice, DataFile, Flag, NameList, Parameter, PerSeat, Real, Whole, WholeList


@dataclass(frozen=True)
class Case:
    """One change to the rules, or to every seat's skill."""

    name: str
    value: Any
    is_trait: bool = False

    def __str__(self) -> str:
        return f"{self.name}={format_value(self.value)}"

    def variant(self, trial: Trial, players: int) -> Variant | None:
        """None when the game refuses the combination, as it may."""
        try:
            if self.is_trait and trial.game.skills:
                skill = parse_spec(trial.game.skills.default).with_options({self.name: self.value})
                return trial.variant({"players": players}, skills=skill)
            return trial.variant({"players": players, self.name: self.value})
        except InputError:
            return None
        except Exception as error:
            raise CheckFailure(f"With players={players} and {self}: {describe_error(error)}") from None


def extremes(parameter: Parameter) -> list[Any]:
    if isinstance(parameter, WholeList):
        return [[parameter.low] * parameter.length, [parameter.high] * parameter.length]
    if isinstance(parameter, Whole):
        return [parameter.low, parameter.high]
    if isinstance(parameter, Real):
        ends = [parameter.low, parameter.high]
        return [*ends, math.inf] if parameter.unlimited else ends
    if isinstance(parameter, Flag):
        return [False, True]
    if isinstance(parameter, Choice):
        return parameter.names()
    if isinstance(parameter, NameList):
        return [[], "all"]
    return list(parameter.built_in) if isinstance(parameter, DataFile) else []


def cases(trial: Trial, players: int, only: Container[str] | None = None) -> Iterator[Case]:
    usual = trial.variant({"players": players}).values
    for parameter in trial.game.parameters:
        if only is not None and parameter.name not in only:
            continue
        for value in [*parameter.readings, *extremes(parameter)]:
            case = Case(parameter.name, value)
            if type(value) is int and isinstance(parameter, Whole) and case.variant(trial, players) is None:
                case = _furthest_accepted(trial, players, case, int(np.min(usual[parameter.name])))
            if case.value != usual[parameter.name]:
                yield case
            if isinstance(parameter, PerSeat) and type(case.value) is int:
                yield Case(parameter.name, [*usual[parameter.name][:-1], case.value])
    for trait in trial.game.skills.traits if trial.game.skills else ():
        if only is None or trait.name in only:
            for value in [*trait.readings, *extremes(trait)]:
                yield Case(trait.name, value, is_trait=True)


def _furthest_accepted(trial: Trial, players: int, refused: Case, accepted: int) -> Case:
    """Where `prepare` draws the line is the real extreme, so it is found by bisection."""
    while abs(refused.value - accepted) > 1:
        middle = Case(refused.name, (refused.value + accepted) // 2)
        if middle.variant(trial, players) is None:
            refused = middle
        else:
            accepted = middle.value
    return Case(refused.name, accepted)
