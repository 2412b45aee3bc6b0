"""Every contestant against every other, from every seat, on the same deals."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from sim.analysis import ratings
from sim.analysis.estimates import Estimate, mean_from_sums
from sim.engine.engine import Mode
from sim.engine.variant import Variant
from sim.errors import InputError
from sim.experiments.experiment import Setting
from sim.inputs.syntax import split_names
from sim.loading.variants import Names
from sim.results import queries
from sim.runs.planning import seconds_a_game
from sim.runs.stored import StoredRun

MAX_CONTESTANTS = 24
DEFAULT_DEALS = 1_000
# Deals are pooled into this many blocks, so that resampling them takes the same memory in any run.
BLOCKS = 2_000
TIMINGS = 5


@dataclass(frozen=True)
class Contestant:
    """`table` is the variant with this contestant in every seat."""

    label: str
    table: Variant


@dataclass(frozen=True)
class Standing:
    name: str
    rating: Estimate
    # Its share of the equilibrium mix; for two seats only.
    equilibrium: Estimate | None
    # A game between its own copies, for each seat, on the machine that played the tournament.
    seconds: Estimate | None


@dataclass(frozen=True)
class Standings:
    players: int
    deals: int
    standings: list[Standing]
    # head_to_head[a][b] is the win share of a lone a at a table of b.
    head_to_head: dict[str, dict[str, Estimate]]
    cycles: list[list[str]]


def choose_contestants(setting: Setting, agents: Names, skills: Names = None) -> list[Contestant]:
    """One for each agent, for each skill, or for each agent with the skill listed in the same place."""
    agent_names, skill_names = split_names(agents), split_names(skills)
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
        agent, skill = (
            [names[place % len(names)]] if names else None for names in (agent_names, skill_names)
        )
        table = replace(setting, agents=agent, skills=skill).variant()
        words = [table.line_up[0].label] if len(agent_names) > 1 else []
        words += [table.skills[0].label] if len(skill_names) > 1 else []
        contestants.append(Contestant(" / ".join(words), table))
    return contestants


def seatings(contestants: Sequence[Contestant], lone: int, field: int, prefix: str = "") -> list[Variant]:
    """One contestant alone among copies of another, in each seat in turn."""
    one, many = contestants[lone], contestants[field]
    variants = []
    for seat in range(one.table.players):
        tables = [one.table if other == seat else many.table for other in range(one.table.players)]
        labels = [one.label if other == seat else many.label for other in range(one.table.players)]
        variants.append(
            replace(
                many.table,
                name=prefix + " v ".join(labels),
                line_up=tuple(table.line_up[place] for place, table in enumerate(tables)),
                skills=tuple(table.skills[place] for place, table in enumerate(tables) if table.skills),
            )
        )
    return variants


def schedule(
    contestants: Sequence[Contestant], pairs: Sequence[tuple[int, int]] | None = None, prefix: str = ""
) -> tuple[list[Variant], dict[str, Any]]:
    """The line-ups for these (lone, field) pairs, or for all; and the plan that `read_results` needs."""
    labels = [contestant.label for contestant in contestants]
    if repeated := [label for label in labels if labels.count(label) > 1]:
        raise InputError(f"{repeated[0]!r} is listed twice. Drop one, or give it another name or option.")
    variants: dict[str, Variant] = {}
    meetings = []
    for lone, field in itertools.permutations(range(len(contestants)), 2) if pairs is None else pairs:
        seated = seatings(contestants, lone, field, prefix)
        variants |= {variant.name: variant for variant in seated}
        meetings.append([lone, field, [variant.name for variant in seated]])
    return list(variants.values()), {"contestants": labels, "meetings": meetings}


def thinking_times(contestants: Sequence[Contestant], mode: Mode) -> list[list[float]]:
    """A few timings of each contestant's games against itself, in seconds a seat a game."""
    return [
        [
            seconds_a_game(c.table, mode, 0.01, first=trial * 10**6) / c.table.players
            for trial in range(TIMINGS)
        ]
        for c in contestants
    ]


def read_results(run: StoredRun, plan: dict[str, Any]) -> ratings.HeadToHead | None:
    """Only deals that every line-up has played count; None if there are none yet."""
    positions = {record.name: index for index, record in enumerate(run.manifest.variants)}
    indexes = sorted({positions[name] for _, _, names in plan["meetings"] for name in names})
    deals = run.common_games(indexes)
    if deals == 0:
        return None
    seats = run.manifest.variants[indexes[0]].players
    wins = [f"win_{seat + 1}" for seat in range(seats)]
    tallies = queries.tally(run, [f"game % {BLOCKS}"], indexes, wins, below=deals)
    counts = tallies[indexes[0]][:, -1]
    size = len(plan["contestants"])
    shares = np.full((len(counts), size, size), 1 / seats)
    for lone, field, names in plan["meetings"]:
        won = sum(tallies[positions[name]][:, 1 + seat] for seat, name in enumerate(names))
        shares[:, lone, field] = won / (counts * seats)
    return ratings.HeadToHead(shares, counts, seats)


def read_standings(run: StoredRun) -> Standings | None:
    plan = run.manifest.study["tournament"]
    results = read_results(run, plan)
    if results is None:
        return None
    names = plan["contestants"]
    mix = ratings.equilibrium(results) if results.seats == 2 else None
    times = [_typical(timings) for timings in plan.get("seconds", ())]
    standings = [
        Standing(names[index], rating, mix[index] if mix else None, times[index] if times else None)
        for index, rating in enumerate(ratings.ratings(results))
    ]
    return Standings(
        players=results.seats,
        deals=int(results.deals.sum()),
        standings=sorted(standings, key=lambda standing: -standing.rating.value),
        head_to_head={
            name: {other: results.lone_share(a, b) for b, other in enumerate(names) if a != b}
            for a, name in enumerate(names)
        },
        cycles=[[names[index] for index in cycle] for cycle in ratings.cycles(results)],
    )


def _typical(timings: Sequence[float]) -> Estimate:
    """The geometric mean, since timings err by factors."""
    logs = np.log(timings)
    mean = mean_from_sums(logs.sum(), (logs**2).sum(), len(logs))
    return Estimate(*map(float, np.exp([mean.value, mean.low, mean.high])))
