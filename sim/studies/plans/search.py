"""Evolves plans, with a *niche* for each card or named option: it keeps the best plan that takes that early.

A card that pays only when other rules suit it thus gets the time to find them. docs/strategies.md has the rest.
"""

import math
from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import suppress
from random import Random
from typing import NamedTuple

import numpy as np

from sim.engine.planned import Choice
from sim.model.plans import Pick, Plan, Rule
from sim.studies.plans.arena import Arena, Outcomes, Usage
from sim.studies.plans.mutations import Mutator, doing_without, taking_early
from sim.studies.playing.budget import Budget, OutOfTimeError

# A changed plan plays so many games beside the niche's own, and goes on while it is not behind by too much.
STAGES = (24, 96, 384, 1_536)
# That is so many standard errors, at each stage.
PATIENCE = (0.9, 0.6, 0.2, 0.0)
CHANGES_A_ROUND, NICHES_A_ROUND, MOST_FINALISTS = 10, 16, 2
RIVALS, ROUNDS_A_RIVAL = 6, 4
WATCHED_GAMES = 6
# A niche's plan takes its option within so many chances, in this share of the games that offer it.
EARLY_CHANCES, LEAST_USE = 3, 0.8
# What a usual lead in score counts for beside a win. It shows progress in fewer games than wins do.
LEAD_WEIGHT = 0.05


class Niche(NamedTuple):
    # None for the niche of the best plan of all.
    choice: Choice | None = None
    is_barred: bool = False


FREE = Niche()
Population = dict[Niche, Plan]


class Search:
    """One line of evolution. All that it plays against are its own earlier champions."""

    def __init__(self, arena: Arena, population: Population, seed: int) -> None:
        self._arena, self._luck, self.population = arena, Random(seed), dict(population)
        self.rivals = deque([population[FREE]] * RIVALS, RIVALS)
        self._mutators: dict[Niche, Mutator] = {}
        self._fitness = dict.fromkeys(population, 0.0)
        self._usual_lead, self._rounds = 0.0, 0

    def evolve(self, budget: Budget) -> None:
        with suppress(OutOfTimeError):
            while budget.left:
                self._round(self._next_niches(budget.used), budget)

    def offer(self, plans: Mapping[Niche, Sequence[Plan]], budget: Budget) -> None:
        """Each takes its niche if it proves better than the plan that is there."""
        with suppress(OutOfTimeError):
            self._race(plans, budget)

    def _next_niches(self, done: float) -> list[Niche]:
        """Later on, the niches that do well get more of the rounds."""
        others = sorted(self.population.keys() - {FREE}, key=lambda own: (-self._fitness[own], own))
        count = min(NICHES_A_ROUND, math.ceil(len(others) * (1 - done / 2)))
        keys = {own: self._luck.expovariate(1) * (1 + rank) ** done for rank, own in enumerate(others)}
        return [FREE, *sorted(others, key=keys.__getitem__)[:count]]

    def _round(self, niches: list[Niche], budget: Budget) -> None:
        arena, plans = self._arena, self.population
        if stale := [own for own in niches if own not in self._mutators or self._luck.random() < 0.1]:
            usages = arena.watch([plans[own] for own in stale], self.rivals, WATCHED_GAMES)
            for niche, usage in zip(stale, usages, strict=True):
                self._mutators[niche] = Mutator(arena.vocabulary, usage, self._luck)
        everyone = list(plans.values())
        changed = {niche: [self._changed(niche, everyone) for _ in range(CHANGES_A_ROUND)] for niche in niches}
        changed[FREE] += [plans[own] for own in niches[1:] if self._fitness[own] > self._fitness[FREE] - 0.03]
        self._race(changed, budget)
        self._rounds += 1
        if self._rounds % ROUNDS_A_RIVAL == 0:
            self.rivals.append(plans[FREE])

    def _changed(self, niche: Niche, everyone: Sequence[Plan]) -> Plan:
        plan, luck = self.population[niche], self._luck
        if niche.choice and luck.random() < 0.06:
            # The champion's list for this decision, or all of its lists.
            champion, decision = self.population[FREE], niche.choice[0]
            plan = champion if luck.random() < 0.5 else plan.with_rules(decision, champion.rules_at(decision))
            return suited(plan, niche, self._arena, luck)
        return self._mutators[niche].changed(plan, everyone)

    def _race(self, offered: Mapping[Niche, Sequence[Plan]], budget: Budget) -> None:
        """Each niche's own plan comes first among its runners. Their leads over it add up over the stages."""
        runners = {own: list(dict.fromkeys([self.population[own], *plans])) for own, plans in offered.items()}
        gains = {own: np.zeros((len(plans), 0)) for own, plans in runners.items()}
        for games, patience in zip(STAGES, PATIENCE, strict=True):
            if not (runners := {own: plans for own, plans in runners.items() if len(plans) > 1}) or not budget.left:
                return
            for niche, fitness in self._fitness_of(runners, games).items():
                self._fitness[niche] += (fitness[0].mean() - self._fitness[niche]) * min(games / 200, 1)
                gains[niche] = np.hstack([gains[niche], fitness - fitness[0]])
                going_on = self._going_on(niche, runners[niche], gains[niche], patience, games)
                runners[niche], gains[niche] = [runners[niche][own] for own in going_on], gains[niche][going_on]
        for niche, plans in runners.items():
            if len(plans) > 1:
                self.population[niche] = plans[1]
                self._mutators.pop(niche, None)

    def _going_on(self, niche: Niche, plans: list[Plan], gains: np.ndarray, patience: float, games: int) -> list[int]:
        """The niche's own plan, and then the others that stay in the race, the best first."""
        means, errors = gains.mean(axis=1), gains.std(axis=1) / math.sqrt(gains.shape[1])
        # A plan that plays just as before is of use only if it is shorter.
        is_shorter = np.array([plan.size < plans[0].size for plan in plans])
        stays = np.where(errors > 0, means > -patience * errors, (means > 0) | (is_shorter & (means == 0)))
        ranked = sorted(np.flatnonzero(stays[1:]) + 1, key=lambda own: -means[own])
        return [0, *(ranked[:MOST_FINALISTS] if games > STAGES[1] else ranked)]

    def _fitness_of(self, runners: Mapping[Niche, Sequence[Plan]], games: int) -> dict[Niche, np.ndarray]:
        """By [plan, game]."""
        entries = [(niche, plan) for niche, plans in runners.items() for plan in plans]
        found = self._arena.play([(plan, niche.choice) for niche, plan in entries], self.rivals, games)
        self._usual_lead += (float(found.leads.std()) - self._usual_lead) * (0.2 if self._usual_lead else 1)
        leads = np.clip((found.leads - found.leads.mean()) / (self._usual_lead or 1), -4, 4)
        # Points count for themselves, but a few of them may be a small part of their range.
        spread = 0.5 if self._arena.variant.scoring.unit.is_share else 0.0
        fitness = (found.payoffs if spread else 0.3 * leads) + LEAD_WEIGHT * leads - 0.5 * found.has_stalled
        fitness -= _shortfall(found, [niche for niche, _ in entries])[:, None]
        ends = np.cumsum([len(plans) for plans in runners.values()])
        return dict(zip(runners, np.split(fitness, ends[:-1]), strict=True))


def _shortfall(found: Outcomes, niches: Sequence[Niche]) -> np.ndarray:
    """For each plan, a penalty for not keeping to its niche."""
    is_early = (found.has_taken > 0) & (found.passes < EARLY_CHANCES)
    use = is_early.sum(axis=1) / np.maximum(((found.has_taken > 0) | (found.passes > 0)).sum(axis=1), 1)
    is_barred, is_free = np.array([(own.is_barred, own == FREE) for own in niches]).T
    return 2 * np.where(is_barred, found.has_taken.mean(axis=1), np.maximum(LEAST_USE - use, 0) * ~is_free)


def suited(plan: Plan, niche: Niche, arena: Arena, luck: Random) -> Plan:
    if niche.choice is None:
        return plan
    if niche.is_barred:
        return doing_without(plan, niche.choice)
    return taking_early(plan, niche.choice, arena.vocabulary, luck)


def first_choices(usage: Usage) -> dict[str, Choice]:
    """For each card or option, the decision at which it is offered in the most games."""
    found: dict[str, Choice] = {}
    for decision, name in sorted(usage.offered, key=lambda own: (-usage.offered[own], -usage.decisions[own[0]], own)):
        found.setdefault(name, (decision, name))
    return found


def first_population(arena: Arena, choices: Sequence[Choice], otherwise: str, seed: int) -> Population:
    """Without an agent to fall back on, a plan begins by taking something wherever it may."""
    plan, luck = Plan(otherwise=otherwise), Random(seed)
    if otherwise == "random":
        for decision in arena.vocabulary.decisions:
            plan = plan.with_rules(decision, (Rule(Pick.ANYTHING),))
    return {own: suited(plan, own, arena, luck) for own in (FREE, *map(Niche, choices))}
