"""Who sits where, in a game with people."""

from collections.abc import Sequence
from dataclasses import replace

from sim.engine.variant import Variant
from sim.errors import InputError
from sim.experiments.setting import Setting
from sim.inputs.syntax import Spec, parse_count, parse_spec
from sim.model.agent import NOISE
from sim.model.game import Game
from sim.model.views import ONLOOKER, Viewer

PERSON = "person"
# Each seat's agent, or None for a person.
LineUp = Sequence[Spec | None]


def line_up_with_people(setting: Setting, seats: Sequence[object]) -> LineUp:
    """The setting's agents take the seats that are left. The people's `seats` count from 1."""
    others = setting.agents or (parse_spec(setting.game.default_agent),)
    if len(others) > 1 and "players" not in setting.rules and not setting.roles:
        setting = setting.changed({"players": len(others) + len(seats)})
    count = replace(setting, agents=others[:1]).variant().players
    people = sorted(parse_count(seat, "seat", 1, count) - 1 for seat in seats)
    if len(set(people)) < len(people):
        raise InputError("A seat is named twice. Give each person their own, as in 1,3.", key="seat")
    free = count - len(people)
    if len(others) not in (1, free):
        raise InputError(f"{len(others)} agents for {free} other seats. Name one for each, or one for all.")
    line_up: list[Spec | None] = [*others] * free if len(others) == 1 else [*others]
    for person in people:
        line_up.insert(person, None)
    return line_up


def people_in(line_up: LineUp) -> list[int]:
    return [seat for seat, spec in enumerate(line_up) if spec is None]


def seated(setting: Setting, line_up: LineUp) -> Variant:
    # A variant has an agent in every seat. A person's is never asked.
    agents = [spec or Spec("random") for spec in line_up]
    variant = setting.changed({"agents": agents, "players": len(line_up)}).variant()
    players = zip(line_up, variant.line_up, strict=True)
    return replace(
        variant, line_up=tuple(own if spec else replace(own, label=PERSON) for spec, own in players)
    )


def with_more_noise(spec: Spec, noise: float) -> Spec:
    """So many of the choices that it would have thought about are made at random."""
    total = 1 - (1 - noise) * (1 - float(spec.options.get(NOISE.name, 0)))
    return spec.with_options({NOISE.name: round(total, 2)}) if noise else spec


def hides_nothing(game: Game) -> bool:
    return not (game.resample or game.observe)


def viewers_of(people: Sequence[int], is_open: bool) -> dict[int, Viewer]:
    """Whose view each person gets."""
    return {person: ONLOOKER if is_open else person for person in people}
