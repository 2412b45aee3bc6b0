"""Runs several lines of evolution, pools their niches, and rids the plans of their idle rules."""

import itertools
from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np

from sim.engine.planned import Choice
from sim.engine.variant import Variant
from sim.model.plans import Pick, Plan, Rule
from sim.studies.plans.arena import Arena, Usage
from sim.studies.plans.families import best_sketches
from sim.studies.plans.mutations import taking_at_each_place, tidied
from sim.studies.plans.pairing import best_pairs
from sim.studies.plans.search import FREE, Niche, Search, first_plan
from sim.studies.playing.budget import Budget, OutOfTimeError
from sim.studies.playing.step import Step, seed_for

SURVEYED_GAMES = 60
# A line that goes on is offered sketches once for each so many games that it can afford.
GAMES_FOR_A_SKETCHING, MOST_SKETCHINGS = 400_000, 2
# The most that they may take of those games.
SKETCHING_SHARE = 0.7
# A rule or a condition is idle if its plan is no worse without it by this share of the game's margin.
IDLE = 0.06
# A niche's plan keeps its card unless it gains this share of the margin by doing without.
OWN_CARDS_ALLOWANCE = 0.4
# The games in which a shorter plan is first tried, and those in which the likeliest are confirmed.
SCREENING_GAMES, CONFIRMING_GAMES = 600, 6_000
# So many of the champion's choices each get a niche that is barred from it.
MOST_BARRED = 4
MOST_PAIRS = 3
# An answer to a plan begins by adding each of so many cards to it.
MOST_ADDED = 24
# A plan *uses* what it takes in this share of its games.
USED = 0.5


class Lines:
    """The variant is played by the agent that plans may leave choices to, whose name is `otherwise`."""

    def __init__(self, variant: Variant, otherwise: str, step: Step) -> None:
        self.arena, self._seed = Arena(variant, step), step.seed
        (self.survey,) = self.arena.watch([Plan()], [Plan()], 3 * SURVEYED_GAMES, follows_cards=True)
        self.choices = _main_choices(self.survey)
        self.niches = [Niche(choice) for choice in self.choices.values()]
        # On the scale of the arena's payoffs.
        self.margin = variant.scoring.margin / variant.scoring.unit.span
        self.plainest = first_plan(self.arena.vocabulary.decisions, otherwise)
        self._evolved: list[Search] = []
        self._sketchings = itertools.count()

    def evolve(self, budget: Budget, leans_on_agent: bool = True) -> Search:
        """A new line, which knows nothing of the others."""
        first = self.plainest if leans_on_agent else first_plan(self.arena.vocabulary.decisions, "random")
        line = Search(self.arena, self.survey, first, seed_for(self._seed, f"line {len(self._evolved)}"))
        line.evolve(budget, self.niches)
        self._evolved.append(line)
        return line

    def answer(self, rival: Plan, budget: Budget) -> Search:
        """A new line that begins as the rival, and meets only that, so as not to forget how to beat it."""
        line, added = Search(self.arena, self.survey, rival, self._seed, rival), self.niches[:MOST_ADDED]
        line.offer({own: taking_at_each_place(rival, own.choice) for own in added if own.choice}, budget)
        line.evolve(budget, self.niches)
        return line

    def add_pairs(self, line: Search, budget: Budget) -> None:
        """The best pairs get niches, in all that evolves from now on. The champion's habits may hide one."""
        choices, bases = [own.choice for own in line.ranked() if own.choice], [self.plainest, line.champion]
        pairs = best_pairs(self.arena, self.survey, bases, choices, budget)
        self.niches += [Niche(pair.first, pair=pair) for pair in pairs[:MOST_PAIRS]]

    def go_on(self, line: Search, budget: Budget) -> None:
        """It is offered sketches, and if time allows more later, when they have better lists to borrow."""
        searched = self.arena.step.budget
        games = budget.left * searched.games / max(searched.spent, 1e-6)
        sketchings = min(int(games / GAMES_FOR_A_SKETCHING), MOST_SKETCHINGS)
        if sketchings:
            line.keep_elders()
        for done in range(sketchings):
            part = budget.share(1 / (sketchings - done))
            seed = seed_for(self._seed, f"sketches {next(self._sketchings)}")
            sketches = best_sketches(self.arena, self.survey, line, part.share(SKETCHING_SHARE), seed)
            line.offer(sketches, part)
            line.evolve(part.share(1.0), self.niches)
        line.evolve(budget, self.niches)

    def pool(self, budget: Budget) -> Search:
        """Each niche goes on from the best that any line has found for it."""
        pooled, *others = self._evolved
        met = [plan for own in zip(*(line.rivals for line in self._evolved), strict=True) for plan in own]
        pooled.champions.clear()
        pooled.champions.extend(met[::-1] * 2)
        for line in others:
            pooled.offer({own: [plan] for own, plan in line.population.items()}, budget)
        self.go_on(pooled, budget.share(0.6))
        barred: list[Niche] = []
        with suppress(OutOfTimeError):
            (usage,) = self.arena.watch([pooled.champion], pooled.rivals, SURVEYED_GAMES)
            # What it takes least often is the likeliest to be a choice of strategy, and not a staple.
            rarest = sorted(self.used_by(usage), key=usage.takings.__getitem__)
            barred = [Niche(choice, is_barred=True) for choice in rarest[:MOST_BARRED]]
        pooled.evolve(budget.share(1.0), barred)
        return pooled

    def used_by(self, usage: Usage) -> list[Choice]:
        return [own for own in self.choices.values() if usage.taken[own] >= USED * usage.games]

    def shortened(self, plan: Plan, line: Search, budget: Budget, niche: Niche = FREE) -> Plan:
        """Without the rules and conditions that gain it nothing against the line's rivals.

        Once the budget is spent it goes on, with fewer games for each.
        """
        allowed, self.arena.budget = IDLE * self.margin, budget
        needed: set[object] = set()
        with suppress(OutOfTimeError):
            while cuts := {
                cut: own for cut, own in _shorter(plan, self.survey.deck_lists) if cut not in needed
            }:
                losses, errors = self._losses(plan, list(cuts.values()), niche, line, SCREENING_GAMES)
                needed.update(
                    cut for cut, low in zip(cuts, losses - 2 * errors, strict=True) if low > allowed
                )
                # A cut that changed no game at all is the likeliest to be idle.
                for place in np.lexsort((losses, errors > 0)).tolist():
                    cut, shorter = list(cuts.items())[place]
                    games = CONFIRMING_GAMES if errors[place] and budget.left else SCREENING_GAMES
                    if (
                        cut not in needed
                        and self._losses(plan, [shorter], niche, line, games)[0][0] <= allowed
                    ):
                        plan = shorter
                        break
                    needed.add(cut)
        return plan

    def with_whole_decks(self, plan: Plan, line: Search) -> Plan:
        """Each deck that it builds is listed card by card. The best cards fill what it left open."""
        for decision in sorted(self.survey.deck_lists):
            listed = [
                rule for rule in plan.rules_at(decision) if rule.pick not in (Pick.ANYTHING, Pick.NOTHING)
            ]
            further = [Rule(Pick.NAME, name) for own, name in sorted(self.survey.offered) if own == decision]
            tried = [(plan.with_rules(decision, (*listed, rule)), None) for rule in further]
            results = self.arena.play(tried, line.rivals, SCREENING_GAMES).payoffs.mean(axis=1)
            ranked = [further[place] for place in np.argsort(-results, kind="stable")]
            filled = plan.with_rules(decision, (*listed, *ranked))
            (usage,) = self.arena.watch([filled], line.rivals, SURVEYED_GAMES)
            deck = {name: count for (own, name), count in usage.takings.items() if own == decision and count}
            if not any(count % usage.games for count in deck.values()):
                order = [rule.name for rule in (*listed, *ranked)]
                rules = [
                    Rule(Pick.NAME, name, copies=deck[name] // usage.games)
                    for name in sorted(deck, key=order.index)
                ]
                whole = plan.with_rules(decision, tuple(rules))
                if self._losses(plan, [whole], FREE, line, CONFIRMING_GAMES)[0][0] <= self.margin:
                    plan = whole
        return plan

    def _losses(
        self, plan: Plan, others: Sequence[Plan], niche: Niche, line: Search, games: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """What each of the others loses beside the plan, and the standard error of that."""
        found = self.arena.play([(own, niche.choice) for own in (plan, *others)], line.rivals, games)
        for_taking = -1 if niche.is_barred else OWN_CARDS_ALLOWANCE * self.margin
        results = found.results + for_taking * found.has_taken
        losses = results[0] - results[1:]
        return losses.mean(axis=1), losses.std(axis=1) / np.sqrt(losses.shape[1])


def _shorter(plan: Plan, deck_lists: set[str]) -> Iterator[tuple[object, Plan]]:
    """Each plan that lacks one list, rule or condition, with a key for what was cut."""
    for decision, rules in (own for own in plan.lists if own[0] not in deck_lists):
        yield (decision, rules), plan.with_rules(decision, ())
        for place, rule in enumerate(rules):
            if len(rules) > 1:
                yield (decision, rule), plan.with_rules(decision, (*rules[:place], *rules[place + 1 :]))
            simpler = [rule._replace(copies=0)] * bool(rule.copies)
            for condition in rule.conditions:
                simpler.append(
                    rule._replace(conditions=tuple(own for own in rule.conditions if own != condition))
                )
            if rule.pick in (Pick.HIGHEST, Pick.LOWEST):
                simpler.append(rule._replace(pick=Pick.ANYTHING, name=""))
            for own in simpler:
                yield (
                    (decision, rule, own),
                    plan.with_rules(decision, tidied([*rules[:place], own, *rules[place + 1 :]])),
                )


def _main_choices(survey: Usage) -> dict[str, Choice]:
    """For each card or option, the decision at which it is offered in the most games."""
    found: dict[str, Choice] = {}
    for decision, name in sorted(
        survey.offered, key=lambda own: (-survey.offered[own], -survey.decisions[own[0]], own)
    ):
        found.setdefault(name, (decision, name))
    return found
