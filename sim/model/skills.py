"""Skills: named sets of traits that describe a simulated person."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from sim.errors import unknown
from sim.inputs.syntax import format_named, parse_named
from sim.model.parameters import Parameter, Values, resolve


@dataclass(frozen=True)
class Skills:
    """A game's traits, and its named skills as changes to their defaults.

    Kernels read a seat's traits as `rules.skills[seat].<trait>`.
    """

    traits: Sequence[Parameter]
    named: Mapping[str, Values]
    default: str = "average"
    # From weak to strong, for balance studies.
    ladder: Sequence[str] = ()
    about: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Skill:
    """One seat's skill, with every trait's value."""

    label: str
    traits: dict[str, Any]


def choose_skill(skills: Skills, text: str, own: Mapping[str, Values]) -> Skill:
    """Read `name:trait=value`, where `own` holds the skills from the user's file."""
    name, overrides = parse_named(text)
    named = {**skills.named, **own}
    match = next((known for known in named if known.casefold() == name.casefold()), None)
    if match is None:
        raise unknown("skill", name, named)
    traits = resolve(skills.traits, {**named[match], **overrides}, "trait", f"for skill {match!r}")
    return Skill(format_named(match, {key: traits[key] for key in overrides}), traits)
