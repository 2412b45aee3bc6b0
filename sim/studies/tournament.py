"""Every contestant against every other, from every side, on the same deals."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace

from sim.engine.engine import Mode
from sim.engine.variant import Variant
from sim.errors import InputError
from sim.experiments.purpose import Meeting, Schedule
from sim.experiments.setting import Setting
from sim.results.yardsticks import Yardstick
from sim.runs.timing import seconds_a_game

MAX_CONTESTANTS = 24
DEFAULT_DEALS = 1_000
TIMINGS = 5


@dataclass(frozen=True)
class Contestant:
    """`variant` has this contestant in every seat."""

    label: str
    variant: Variant


def choose_contestants(setting: Setting) -> list[Contestant]:
    """One for each agent, for each skill, or for each agent with the skill listed in the same place."""
    agent_names, skill_names = setting.agents, setting.skills
    size = max(len(agent_names), len(skill_names))
    if not 2 <= size <= MAX_CONTESTANTS:
        raise InputError(
            f"Name from 2 to {MAX_CONTESTANTS} agents (or skills) to compare, as in --agents a,b."
        )
    if not {len(agent_names), len(skill_names)} <= {0, 1, size}:
        raise InputError(
            f"There are {len(agent_names)} agents and {len(skill_names)} skills. List as many, or one."
        )
    contestants = []
    for place in range(size):
        agent, skill = ((names[place % len(names)],) if names else () for names in (agent_names, skill_names))
        variant = replace(setting, agents=agent, skills=skill).variant()
        words = [variant.line_up[0].label] if len(agent_names) > 1 else []
        words += [variant.skills[0].label] if len(skill_names) > 1 else []
        contestants.append(Contestant(" / ".join(words), variant))
    return contestants


def seatings(contestants: Sequence[Contestant], lone: int, field: int, prefix: str = "") -> list[Variant]:
    """The variants that compare two contestants, in the order of their yardstick's `line_ups`."""
    one, many = contestants[lone], contestants[field]
    return [_seated(by_side, prefix) for by_side in Yardstick.of(one.variant).line_ups(one, many)]


def _seated(by_side: Sequence[Contestant], prefix: str) -> Variant:
    name, first = prefix + " v ".join(contestant.label for contestant in by_side), by_side[0].variant
    if first.scoring.teams and first.game.team_of:
        if any(contestant.variant.skills != first.skills for contestant in by_side):
            raise InputError(
                f"A skill belongs to a seat, and {first.game.name} settles its teams in play, so a team "
                "cannot be given one. Compare agents, or seat the skills yourself with `evenhand run`."
            )
        return replace(first, name=name).with_teams_played_by([own.variant.line_up[0] for own in by_side])
    seated = [by_side[seat % len(by_side)].variant for seat in range(first.players)]
    return replace(
        first,
        name=name,
        line_up=tuple(variant.line_up[seat] for seat, variant in enumerate(seated)),
        skills=tuple(variant.skills[seat] for seat, variant in enumerate(seated) if variant.skills),
    )


def schedule(
    contestants: Sequence[Contestant], pairs: Sequence[tuple[int, int]] | None = None, prefix: str = ""
) -> tuple[list[Variant], Schedule]:
    """The line-ups for these (lone, field) pairs, or for all; and the schedule that reads their results."""
    labels = [contestant.label for contestant in contestants]
    if repeated := [label for label in labels if labels.count(label) > 1]:
        raise InputError(f"{repeated[0]!r} is listed twice. Drop one, or give it another name or option.")
    variants: dict[str, Variant] = {}
    meetings = []
    for lone, field in itertools.permutations(range(len(contestants)), 2) if pairs is None else pairs:
        seated = seatings(contestants, lone, field, prefix)
        variants |= {variant.name: variant for variant in seated}
        meetings.append(Meeting(lone, field, [variant.name for variant in seated]))
    return list(variants.values()), Schedule(contestants=labels, meetings=meetings)


def thinking_times(contestants: Sequence[Contestant], mode: Mode) -> list[list[float]]:
    """A few timings of each contestant's games against itself, in seconds a seat a game."""
    return [
        [
            seconds_a_game(c.variant, mode, 0.01, first=trial * 10**6) / c.variant.players
            for trial in range(TIMINGS)
        ]
        for c in contestants
    ]
