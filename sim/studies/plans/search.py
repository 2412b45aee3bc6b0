"""Evolves plans, with a *niche* for each card or named option: it keeps the best plan that takes that early.

A card that pays only when other rules suit it thus gets the time to find them. docs/plans.md has the rest.
"""

import math
from collections import Counter, deque
from collections.abc import Mapping, Sequence
from contextlib import suppress
from random import Random
from typing import NamedTuple

import numpy as np

from sim.engine.planned import Choice
from sim.learning.rewards import Scale
from sim.model.plans import Pick, Plan, Rule
from sim.studies.plans.arena import Arena, Outcomes, Usage
from sim.studies.plans.decks import with_better_deck
from sim.studies.plans.mutations import Mutator, appended, doing_without, taking_at_each_place, tidied
from sim.studies.plans.pairing import Pair, Pairer
from sim.studies.playing.budget import Budget, OutOfTimeError


class Stage(NamedTuple):
    """Changed plans play so many games beside their niche's own. So many of them may then go on."""

    games: int
    survivors: int
    # The lead that they need for it, in standard errors.
    least_lead: float


STAGES = (Stage(24, 5, -0.7), Stage(96, 2, 0.0), Stage(384, 1, 0.7), Stage(1_536, 1, 1.0))
SIFTING_STAGES = (Stage(24, 12, 0.0), Stage(96, 3, 0.7), Stage(384, 1, 1.5))
# With this lead, in standard errors, a plan takes its niche at once.
CLEAR_LEAD = 3.0
_LEAD_OF_A_SHORTER_PLAN = 0.8
# A niche that is further behind the champion needs large gains, and is spared the last stage.
FAR_BEHIND = 0.15
# The share of a new line's time before it has any niche but that of its champion.
HEAD_START = 0.12
# After such a gain, a niche is sure of so many rounds.
LARGE_GAIN, RISING_ROUNDS = 0.04, 4
# A pair needs other rules around it, which takes many changes.
ROUNDS_OF_A_NEW_PAIR = 12
# After each round a niche tries its plan with each of so many other niches' cards.
MOST_PARTNERS = 60
MOST_PLACES = 120
# The niches are for the first round and the last.
CHANGES_A_ROUND, NICHES_A_ROUND = 16, (6, 2)
# Every few rounds the best niches' plans challenge the champion, who then joins the rivals.
RIVALS, ROUNDS_A_RIVAL, CONTENDERS, CHAMPIONS_KEPT = 6, 6, 3, 200
WATCHED_GAMES = 10
# For a decision that only a niche's own card leads to, it tries so many lists, in each of so many rounds.
LISTS_EXPLORED, EXPLORING_ROUNDS = 80, 3
# A niche's plan takes its option within so many chances, in this share of the games that offer it.
EARLY_CHANCES, LEAST_USE = 3, 0.8
# Payoffs are scaled to the spread of a win or a loss. The lead in score counts a little too, since it shows
# progress in fewer games.
SPREAD_OF_A_WIN, LEAD_WEIGHT = 0.5, 0.05
# A niche's fitness is about that of its last so many games.
_MEMORY_GAMES = 400


class Niche(NamedTuple):
    # None for the niche of the best plan of all.
    choice: Choice | None = None
    is_barred: bool = False
    # Where it is the niche of a pair, of which `choice` is the first.
    pair: Pair | None = None

    @property
    def card(self) -> str:
        """The card or option that its plan must take, or else the empty text."""
        return self.choice[1] if self.choice and not self.is_barred else ""


FREE = Niche()


class Search:
    """One line of evolution. It plays against its own earlier champions, unless it is given a rival."""

    def __init__(
        self, arena: Arena, survey: Usage, first: Plan, seed: int, rival: Plan | None = None
    ) -> None:
        """The survey is of random play, which meets more of the game than any one plan does."""
        self._survey, self._rival = survey, rival
        self._arena, self._luck, self.population = arena, Random(seed), {FREE: first}
        self.champions = deque([first], CHAMPIONS_KEPT)
        # Rivals that stay, since a wholly new kind of champion could forget how it beat the old kind.
        self.elders: list[Plan] = []
        self._mutators: dict[Niche, Mutator] = {}
        self._fitness = {FREE: 0.0}
        self._general = Mutator(arena.vocabulary, survey, survey, self._luck)
        # The rounds for which each niche still counts as rising.
        self._rising: Counter[Niche] = Counter()
        self._pairer = Pairer(arena.vocabulary, survey)
        self._champions_choices: set[Choice] = set()
        self._explored: set[Niche] = set()
        self._scale, self._rounds = Scale(), 0

    @property
    def champion(self) -> Plan:
        return self.population[FREE]

    @property
    def rivals(self) -> list[Plan]:
        """The later half of its champions. A plan that beat only the last would soon be beaten in turn."""
        if self._rival is not None:
            return [self._rival] * RIVALS
        later = list(self.champions)[len(self.champions) // 2 :]
        places = np.linspace(len(later) - 1, 0, RIVALS - len(self.elders)).round().astype(int)
        return [*(later[place] for place in places), *self.elders]

    def ranked(self) -> list[Niche]:
        """By how well their plans did when they last played, with the champion's first."""
        return sorted(
            self.population,
            key=lambda own: (own != FREE, -self._fitness[own], own.choice, own.is_barred, own.pair or ()),
        )

    def unlike_champion(self) -> list[Niche]:
        """The ranked niches, without those that the champion's plan fills as well."""
        return [
            own
            for own in self.ranked()[1:]
            if own.is_barred or own.pair or own.choice not in self._champions_choices
        ]

    def evolve(self, budget: Budget, niches: Sequence[Niche]) -> None:
        """The niches that it lacks begin with the champion's plan."""
        self._arena.budget = budget
        with suppress(OutOfTimeError):
            while len(self.population) == 1 and budget.used < HEAD_START:
                self._round([FREE], budget)
            self._open(niches)
            unpaired: list[Niche] = []
            while budget.left:
                self._round(self._next_niches(budget.used), budget)
                unpaired = unpaired or self._luck.sample(others := self.unlike_champion(), len(others))
                self._try_partners([unpaired.pop() for _ in unpaired[:1]], budget)

    def offer(self, plans: Mapping[Niche, Sequence[Plan]], budget: Budget) -> None:
        """Each takes its niche if it proves better than the plan that is there."""
        self._arena.budget = budget
        self._open(list(plans))
        with suppress(OutOfTimeError):
            self._race(plans, budget, STAGES[2:])

    def keep_elders(self) -> None:
        """The champion, and the best plan that is unlike it."""
        self.elders = [self.population[own] for own in (FREE, *self.unlike_champion()[:1])]

    def _open(self, niches: Sequence[Niche]) -> None:
        for niche in (own for own in niches if own not in self.population):
            self.population[niche] = self._suited(self.champion, niche)
            self._fitness[niche] = self._fitness[FREE] - FAR_BEHIND
            if niche.pair:
                self._rising[niche] = ROUNDS_OF_A_NEW_PAIR

    def _next_niches(self, done: float) -> list[Niche]:
        """Later on, those that do well get more of the rounds, and so do those that have just gained."""
        others = self.unlike_champion()
        count = round(NICHES_A_ROUND[0] + (NICHES_A_ROUND[1] - NICHES_A_ROUND[0]) * done)
        keys = {own: self._luck.expovariate(1) * (1 + rank) ** (2 * done) for rank, own in enumerate(others)}
        rising = sorted((own for own in others if own in self._rising), key=lambda own: not own.pair)[:count]
        return list(dict.fromkeys([FREE, *rising, *sorted(others, key=keys.__getitem__)[:count]]))

    def _round(self, niches: list[Niche], budget: Budget) -> None:
        arena, plans = self._arena, self.population
        if stale := [own for own in niches if own not in self._mutators or self._luck.random() < 0.1]:
            usages = arena.watch([plans[own] for own in stale], self.rivals, WATCHED_GAMES)
            for niche, usage in zip(stale, usages, strict=True):
                plans[niche] = _without_unmet_lists(plans[niche], usage)
                if niche == FREE:
                    self._champions_choices = {
                        own for own, games in usage.taken.items() if games == usage.games
                    }
                elif niche not in self._explored:
                    self._explored.add(niche)
                    self._explore(niche, usage, budget)
                self._mutators[niche] = Mutator(arena.vocabulary, usage, self._survey, self._luck)
        everyone = list(plans.values())
        changed = {
            niche: [self._changed(niche, everyone) for _ in range(CHANGES_A_ROUND)] for niche in niches
        }
        self._rising -= Counter(niches)
        self._race(changed, budget)
        if rising := [own for own in niches if self._rising[own] == RISING_ROUNDS and own != FREE]:
            self._try_partners(rising, budget)
        self._rounds += 1
        if self._rounds % ROUNDS_A_RIVAL == 0:
            contenders = [own for own in self.ranked()[1 : 1 + CONTENDERS] if not self._is_far_behind(own)]
            self._race({FREE: [plans[own] for own in contenders]}, budget, STAGES[2:])
            self._try_partners([FREE], budget)
            self._try_every_place(budget)
            self._try_new_decks(budget)
            self.champions.append(self.champion)

    def _explore(self, niche: Niche, usage: Usage, budget: Budget) -> None:
        """Playing a card may lead to decisions of its own, and it pays only once those have good lists."""
        plan, arena = self.population[niche], self._arena
        uses = [
            plan.with_rules(decision, appended(plan.rules_at(decision), Rule(Pick.NAME, name)))
            for decision, name in sorted(usage.offered.keys() - usage.taken.keys())
            if name == niche.card
        ]
        if not uses or self._survey.decisions.keys() <= usage.decisions.keys():
            return
        for using, its_usage in zip(uses, arena.watch(uses, self.rivals, WATCHED_GAMES), strict=True):
            mutator = Mutator(arena.vocabulary, its_usage, self._survey, self._luck)
            for decision in sorted(mutator.decisions - usage.decisions.keys()):
                self._find_a_list(niche, using, decision, mutator, budget)

    def _find_a_list(self, niche: Niche, plan: Plan, decision: str, mutator: Mutator, budget: Budget) -> None:
        lists = [tidied(mutator.fresh_list(decision)) for _ in range(LISTS_EXPLORED)]
        for _ in range(EXPLORING_ROUNDS):
            self._race({niche: [plan.with_rules(decision, own) for own in lists]}, budget, SIFTING_STAGES)
            if not (best := self.population[niche].rules_at(decision)):
                return
            lists = [
                tidied(mutator.changed_list(decision, list(best), ())) for _ in range(LISTS_EXPLORED // 2)
            ]
            lists += [mutator.widened(decision, best) for _ in range(LISTS_EXPLORED // 2)]

    def _changed(self, niche: Niche, everyone: Sequence[Plan]) -> Plan:
        plan, luck = self.population[niche], self._luck
        if niche.choice and luck.random() < 0.06:
            # The champion's list for this decision, or all of its lists.
            champion, decision = self.champion, niche.choice[0]
            plan = champion if luck.random() < 0.5 else plan.with_rules(decision, champion.rules_at(decision))
            return self._suited(plan, niche)
        plan = self._mutators[niche].changed(plan, everyone, niche.card)
        return self._pairer.with_pair(plan, niche.pair) if niche.pair else plan

    def _suited(self, plan: Plan, niche: Niche) -> Plan:
        assert niche.choice is not None
        if niche.is_barred:
            return doing_without(plan, niche.choice)
        if niche.pair:
            return self._pairer.with_pair(plan, niche.pair)
        return self._general.taking_early(plan, niche.choice)

    def _try_partners(self, niches: Sequence[Niche], budget: Budget) -> None:
        """Each of these niches tries its plan with one further card, for each card that has a niche."""
        choices = self._choices()
        offered = {
            niche: [
                self._general.taking_early(self.population[niche], own)
                for own in self._luck.sample(choices, min(len(choices), MOST_PARTNERS))
            ]
            for niche in niches
        }
        self._race(offered, budget, STAGES if niches == [FREE] else SIFTING_STAGES)

    def _try_every_place(self, budget: Budget) -> None:
        """The champion tries each card at each place in its list, which random changes seldom hit."""
        plans = [plan for choice in self._choices() for plan in taking_at_each_place(self.champion, choice)]
        self._race({FREE: self._luck.sample(plans, min(len(plans), MOST_PLACES))}, budget, SIFTING_STAGES)

    def _try_new_decks(self, budget: Budget) -> None:
        """For the champion and for each pair, once the niches are open."""
        for niche in [
            own for own in self.population if own.pair or (own == FREE and len(self.population) > 1)
        ]:
            for decision in sorted(self._survey.deck_lists) if budget.left else ():
                kept = [name for own, name in niche.pair or () if own == decision]
                plan = with_better_deck(
                    self._arena, self.population[niche], self.rivals, decision, self._survey, kept, self._luck
                )
                self._race({niche: [plan]}, budget, STAGES[2:])

    def _choices(self) -> list[Choice]:
        """Those that some niche's plan must make."""
        return [own.choice for own in self.population if own.choice and not (own.is_barred or own.pair)]

    def _is_far_behind(self, niche: Niche) -> bool:
        return self._fitness[niche] < self._fitness[FREE] - FAR_BEHIND

    def _race(
        self, offered: Mapping[Niche, Sequence[Plan]], budget: Budget, stages: Sequence[Stage] = STAGES
    ) -> None:
        """Each niche's own plan comes first among its runners. Their leads over it add up over the stages."""
        runners = {own: list(dict.fromkeys([self.population[own], *plans])) for own, plans in offered.items()}
        gains = {own: np.zeros((len(plans), 0)) for own, plans in runners.items()}
        for stage in stages:
            if (
                not (runners := {own: plans for own, plans in runners.items() if len(plans) > 1})
                or not budget.left
            ):
                return
            for niche, fitness in self._fitness_of(runners, stage.games).items():
                gains[niche] = np.hstack([gains[niche], fitness - fitness[0]])
                leads = _leads(runners[niche], gains[niche])
                ranked = np.argsort(-gains[niche].mean(axis=1), kind="stable").tolist()
                going_on = [own for own in ranked if own and leads[own] > stage.least_lead][: stage.survivors]
                is_last = stage == stages[-1] or (stage == STAGES[-2] and self._is_far_behind(niche))
                if going_on and (is_last or (stage != STAGES[0] and leads[going_on[0]] > CLEAR_LEAD)):
                    if gains[niche][going_on[0]].mean() > LARGE_GAIN:
                        self._rising[niche] = max(self._rising[niche], RISING_ROUNDS)
                    self.population[niche], going_on = runners[niche][going_on[0]], []
                    self._mutators.pop(niche, None)
                runners[niche] = [runners[niche][own] for own in (0, *going_on)]
                gains[niche] = gains[niche][[0, *going_on]]

    def _fitness_of(self, runners: Mapping[Niche, Sequence[Plan]], games: int) -> dict[Niche, np.ndarray]:
        """By [plan, game]."""
        entries = [(niche, plan) for niche, plans in runners.items() for plan in plans]
        found = self._arena.play([(plan, niche.choice) for niche, plan in entries], self.rivals, games)
        self._scale.follow(results := np.array([found.payoffs, found.leads]))
        payoffs, leads = self._scale.standardised(results)
        ends = np.cumsum(list(map(len, runners.values())))
        fitness = SPREAD_OF_A_WIN * payoffs + LEAD_WEIGHT * leads - SPREAD_OF_A_WIN * found.has_stalled
        for niche, own in zip(runners, np.split(fitness, ends[:-1]), strict=True):
            self._fitness[niche] += (own[0].mean() - self._fitness[niche]) * games / (games + _MEMORY_GAMES)
        fitness -= _shortfall(found, [niche for niche, _ in entries])[:, None]
        return dict(zip(runners, np.split(fitness, ends[:-1]), strict=True))


def _leads(plans: Sequence[Plan], gains: np.ndarray) -> np.ndarray:
    """Over the first, in standard errors. One that plays just as that does is ahead only if it is shorter."""
    means, errors = gains.mean(axis=1), gains.std(axis=1) / math.sqrt(gains.shape[1])
    saved = np.array([plans[0].size - plan.size for plan in plans])
    leads = means / np.maximum(errors, 1e-9) + _LEAD_OF_A_SHORTER_PLAN * (saved > 0)
    return np.where(gains.any(axis=1), leads, np.where(saved > 0, 2 * CLEAR_LEAD, -math.inf))


def early_use(found: Outcomes) -> np.ndarray:
    """For each plan, the share of the games that offer its choice in which it takes that early."""
    is_early = (found.has_taken > 0) & (found.passes < EARLY_CHANCES)
    return is_early.sum(axis=1) / np.maximum(((found.has_taken > 0) | (found.passes > 0)).sum(axis=1), 1)


def _shortfall(found: Outcomes, niches: Sequence[Niche]) -> np.ndarray:
    """For each plan, a penalty for not keeping to its niche."""
    use = early_use(found)
    is_barred, is_free = np.array([(own.is_barred, own == FREE) for own in niches]).T
    return 2 * np.where(is_barred, found.has_taken.mean(axis=1), np.maximum(LEAST_USE - use, 0) * ~is_free)


def _without_unmet_lists(plan: Plan, usage: Usage) -> Plan:
    kept = [own for own in plan.lists if own[0] in usage.decisions or own[1] == (Rule(Pick.ANYTHING),)]
    return plan._replace(lists=tuple(kept))


def first_plan(decisions: Sequence[str], otherwise: str) -> Plan:
    """Without an agent to fall back on, a plan begins by taking something wherever it may."""
    lists = [(decision, (Rule(Pick.ANYTHING),)) for decision in sorted(decisions) if otherwise == "random"]
    return Plan(tuple(lists), otherwise)
