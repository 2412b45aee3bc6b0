"""Finds whose advice a new player learns from: the game's best agent, or a plan that beats it."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from sim.engine.variant import Variant
from sim.errors import InputError
from sim.loading.plan_files import plan_text
from sim.loading.player_files import Advice
from sim.loading.players import adviser_of
from sim.studies.plans.lines import Lines
from sim.studies.playing.budget import Budget, OutOfTimeError
from sim.studies.playing.step import Step
from sim.studies.training.matches import stronger_by
from sim.studies.training.own_agents import best_consultant

# The shares of a training's time for ranking the agents, for a first search for plans, and for a longer one.
RANKING, PROBING, SEARCHING = 0.01, 0.05, 0.17
# On one core. A slower adviser would cost the learner too many of its games.
FEWEST_GAMES_A_SECOND = 300
# A shorter training has no time to search for plans.
FEWEST_SECONDS, FEWEST_GAMES = 20, 400_000
# Where games are counted, plans get so many for each that a learner would.
PLANS_GAMES = 20
# The longer search is made only if the first has gained so many times the game's margin.
PROMISING = 2.0
MOST_DEALS, MOST_RIVALS = 2_000, 3


@dataclass(frozen=True)
class Teachers:
    advice: Advice | None
    # The texts of plans that win in other ways than the learner may come upon by itself.
    rivals: Sequence[str] = ()

    @property
    def plans(self) -> list[str]:
        """The best first."""
        return [self.advice.plan, *self.rivals] if self.advice and self.advice.plan else list(self.rivals)


def find_teachers(variants: Sequence[Variant], step: Step) -> Teachers:
    """The step is the whole training's. They are tried in the first variant, and must fit all."""
    variant = variants[0]
    agent = best_consultant(variant, _part(step, "agents", RANKING, 1_000), FEWEST_GAMES_A_SECOND)
    advice, budget = Advice(agent=agent), step.budget
    if not fits_all(advice, variants):
        return Teachers(None)
    has_time = budget.size >= (FEWEST_GAMES if budget.counts_games else FEWEST_SECONDS)
    if has_time and variant.game.decisions and variant.game.card_set(variant.values).cards:
        with suppress(OutOfTimeError):
            if planned := _better_plans(variant, advice, step):
                return planned
    return Teachers(None if agent == "random" else advice)


def played_by_adviser(variant: Variant, advice: Advice) -> Variant:
    return variant.played_by(adviser_of(variant.game, advice, variant.values))


def fits_all(advice: Advice, variants: Sequence[Variant]) -> bool:
    try:
        for variant in variants:
            adviser_of(variant.game, advice, variant.values)
    except InputError:
        return False
    return True


def _part(step: Step, name: str, share: float, fewest_games: int = 0) -> Step:
    """A training counts only the games that it learns from."""
    budget = step.budget
    if budget.counts_games:
        return step.step_with(
            name, Budget(max(PLANS_GAMES * share * budget.size, fewest_games), counts_games=True)
        )
    return step.step_with(name, budget.part(share * budget.size))


def _better_plans(variant: Variant, agent: Advice, step: Step) -> Teachers | None:
    playing = partial(played_by_adviser, variant)
    searching = _part(step, "plans", PROBING + SEARCHING)
    lines = Lines(playing(agent), agent.agent or "random", searching)
    line = lines.evolve(searching.budget.share(PROBING / (PROBING + SEARCHING)))
    planned = Advice(plan=plan_text(line.champion))
    meeting = Budget(math.inf, counts_games=True) if step.budget.counts_games else step.budget.on_top(0.2)
    gain = stronger_by(playing(planned), playing(agent), step.step_with("plan", meeting), MOST_DEALS)
    if gain.value * variant.scoring.unit.span < PROMISING * variant.scoring.margin:
        return Teachers(planned) if gain.low > 0 else None
    lines.go_on(line, searching.budget.share(0.93))
    best = lines.shortened(line.champion, line, searching.budget.share(1.0))
    unlike = [line.population[own] for own in line.unlike_champion()]
    others = list(dict.fromkeys([*line.elders, *unlike]))[:MOST_RIVALS]
    return Teachers(Advice(plan=plan_text(best)), list(map(plan_text, others)))
