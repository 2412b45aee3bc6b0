"""Skills: named sets of traits that describe a simulated person."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from sim.errors import unknown
from sim.inputs.syntax import Spec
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

    spec: Spec
    traits: dict[str, Any]

    @property
    def label(self) -> str:
        return str(self.spec)


def choose_skill(skills: Skills, spec: Spec, own: Mapping[str, Values]) -> Skill:
    """`own` holds the skills from the user's file."""
    named = {**skills.named, **own}
    match = next((known for known in named if known.casefold() == spec.name.casefold()), None)
    if match is None:
        raise unknown("skill", spec.name, named)
    traits = resolve(skills.traits, {**named[match], **spec.options}, "trait", f"for skill {match!r}")
    return Skill(Spec(match, {key: traits[key] for key in spec.options}), traits)
