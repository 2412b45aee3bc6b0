"""Finds whose advice a new player learns from: the game's best agent, or a plan that beats it."""

import math
from contextlib import suppress

from sim.engine.variant import Variant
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
FEWEST_SECONDS, FEWEST_GAMES = 40, 400_000
# Where games are counted, plans get so many for each that a learner would.
PLANS_GAMES = 20
# The longer search is made only if the first has gained so many times the game's margin.
PROMISING = 2.0
MOST_DEALS = 2_000


def find_advice(variant: Variant, step: Step) -> Advice | None:
    """The step is the whole training's. Its recipe sets the advice's weight."""
    agent = best_consultant(variant, _part(step, "agents", RANKING, 1_000), FEWEST_GAMES_A_SECOND)
    advice, budget = Advice(agent=agent, weight=0), step.budget
    has_time = budget.size >= (FEWEST_GAMES if budget.counts_games else FEWEST_SECONDS)
    if has_time and variant.game.decisions and variant.game.card_set(variant.values).cards:
        with suppress(OutOfTimeError):
            advice = _with_a_better_plan(variant, advice, step)
    return None if advice.agent == "random" else advice


def _part(step: Step, name: str, share: float, fewest_games: int = 0) -> Step:
    """A training counts only the games that it learns from."""
    budget = step.budget
    if budget.counts_games:
        return step.step_with(
            name, Budget(max(PLANS_GAMES * share * budget.size, fewest_games), counts_games=True)
        )
    return step.step_with(name, budget.part(share * budget.size))


def _with_a_better_plan(variant: Variant, agent: Advice, step: Step) -> Advice:
    def playing(advice: Advice) -> Variant:
        return variant.played_by(adviser_of(variant.game, advice, variant.values))

    searching = _part(step, "plans", PROBING + SEARCHING)
    lines = Lines(playing(agent), agent.agent or "random", searching)
    line = lines.evolve(searching.budget.share(PROBING / (PROBING + SEARCHING)))
    planned = Advice(plan=plan_text(line.champion), weight=0)
    meeting = Budget(math.inf, counts_games=True) if step.budget.counts_games else step.budget.on_top(0.2)
    gain = stronger_by(playing(planned), playing(agent), step.step_with("plan", meeting), MOST_DEALS)
    if gain.value * variant.scoring.unit.span < PROMISING * variant.scoring.margin:
        return planned if gain.low > 0 else agent
    line.evolve(searching.budget.share(0.93), lines.niches)
    return Advice(plan=plan_text(lines.shortened(line.champion, line, searching.budget.share(1.0))), weight=0)
