"""The other readings of a game's rule values and traits, and the line-ups that play them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from sim.engine.variant import Variant
from sim.errors import InputError
from sim.experiments.setting import Setting
from sim.inputs.syntax import format_value
from sim.model.parameters import Parameter, Real, Whole
from sim.model.skills import Skill


@dataclass(frozen=True)
class Reading:
    parameter: Parameter
    value: Any
    is_trait: bool

    @property
    def name(self) -> str:
        return f"{self.parameter.name}={format_value(self.value)}"

    def with_trait(self, variant: Variant) -> Variant:
        return replace(variant, skills=tuple(map(self.applied, variant.skills)))

    def applied(self, skill: Skill) -> Skill:
        """Skills that differ in this trait keep their proportions."""
        trait, value = self.parameter, self.value
        own, usual = skill.traits[trait.name], trait.default
        is_number = isinstance(usual, int | float) and usual != 0 and math.isfinite(usual)
        if isinstance(trait, Real | Whole) and is_number and own != usual and math.isfinite(value):
            scaled = min(max(own * value / usual, trait.low), trait.high) if math.isfinite(own) else own
            value = round(scaled) if isinstance(trait, Whole) else float(scaled)
        return Skill(skill.spec.with_options({trait.name: value}), skill.traits | {trait.name: value})


def other_readings(setting: Setting) -> list[Reading]:
    base, game = setting.variant(), setting.game

    def readings(parameter: Parameter, is_trait: bool) -> Iterator[Reading]:
        # A user who has changed a doubtful value gets the usual one back as a reading.
        is_doubtful = parameter.provenance == "assumed" or parameter.readings
        usual = (parameter.default,) if is_doubtful and not (is_trait or callable(parameter.default)) else ()
        for given in (*parameter.readings, *usual):
            try:
                value = parameter.check(given, base.values, Path())
            except InputError:
                continue
            if value != (parameter.default if is_trait else base.values[parameter.name]):
                # As it was given, so that one number for all seats fits any player count.
                yield Reading(parameter, given if isinstance(value, list) else value, is_trait)

    traits = game.skills.traits if game.skills else ()
    declared = [(parameter, False) for parameter in game.parameters] + [(trait, True) for trait in traits]
    return list({reading.name: reading for pair in declared for reading in readings(*pair)}.values())
