"""Finds whose advice a new player learns from: the game's best agent, or a plan that beats it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from sim.analysis.estimates import Estimate
from sim.engine.variant import Variant
from sim.errors import InputError
from sim.loading.plan_files import plan_text
from sim.loading.player_files import Advice
from sim.loading.players import adviser_of
from sim.model.plans import Plan
from sim.studies.plans.lines import Lines
from sim.studies.plans.search import Search
from sim.studies.playing.budget import Budget, OutOfTimeError
from sim.studies.playing.step import Step
from sim.studies.training.matches import step_for_a_match, stronger_by
from sim.studies.training.own_agents import best_consultant

# The shares of a training's time for ranking the agents, for a first search for plans, and for a longer one.
RANKING, PROBING, SEARCHING = 0.01, 0.05, 0.17
# While no plan beats a given rival, the search goes on so many times, which have this share in all.
FURTHER_SEARCHES, PERSISTING = 2, 0.36
# After each search so many of the best plans meet that rival, each on so many deals.
MOST_ANSWERS, DEALS_OF_AN_ANSWER = 8, 400
# The part of the longer search that rids its plan of idle rules.
SHORTENING = 0.07
# On one core. A slower adviser would cost the learner too many of its games.
FEWEST_GAMES_A_SECOND = 300
# A shorter training has no time to search for plans.
FEWEST_SECONDS, FEWEST_GAMES = 20, 400_000
# Where games are counted, plans get so many for each that a learner would.
PLANS_GAMES = 20
# The longer search is made only if the first has gained so many times the game's margin.
PROMISING = 2.0
MOST_DEALS, MEETING_SECONDS, MOST_RIVALS = 2_000, 0.2, 3


@dataclass(frozen=True)
class Teachers:
    advice: Advice | None
    # The texts of plans that win in other ways than the learner may come upon by itself.
    rivals: Sequence[str] = ()

    @property
    def plans(self) -> list[str]:
        """The best first."""
        return [self.advice.plan, *self.rivals] if self.advice and self.advice.plan else list(self.rivals)


def find_teachers(variants: Sequence[Variant], step: Step, to_beat: Variant | None = None) -> Teachers:
    """The step is the whole training's. They are tried in the first variant, and must fit all.

    The search for plans goes on for longer while none beats the player of `to_beat`.
    """
    variant = variants[0]
    agent = best_consultant(variant, part_of_training(step, "agents", RANKING, 1_000), FEWEST_GAMES_A_SECOND)
    advice, budget = Advice(agent=agent), step.budget
    if not fits_all(advice, variants):
        return Teachers(None)
    has_time = budget.size >= (FEWEST_GAMES if budget.counts_games else FEWEST_SECONDS)
    if has_time and variant.game.decisions and variant.game.card_set(variant.values).cards:
        with suppress(OutOfTimeError):
            if planned := _better_plans(variant, advice, step, to_beat):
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


def part_of_training(step: Step, name: str, share: float, fewest_games: int = 0) -> Step:
    """A training counts only the games that it learns from."""
    budget = step.budget
    if budget.counts_games:
        return step.step_with(
            name, Budget(max(PLANS_GAMES * share * budget.size, fewest_games), counts_games=True)
        )
    return step.step_with(name, budget.part(share * budget.size))


def _better_plans(variant: Variant, agent: Advice, step: Step, to_beat: Variant | None) -> Teachers | None:
    share = PROBING + SEARCHING
    whole_share = share + (PERSISTING if to_beat else 0.0)
    searching = part_of_training(step, "plans", whole_share)
    lines = Lines(played_by_adviser(variant, agent), agent.agent or "random", searching)
    first = searching.budget.share(share / whole_share)
    line = lines.evolve(first.share(PROBING / share))
    gain = _gain(line.champion, played_by_adviser(variant, agent), step, MOST_DEALS)
    if gain.value * variant.scoring.unit.span < PROMISING * variant.scoring.margin:
        return Teachers(Advice(plan=plan_text(line.champion))) if gain.low > 0 else None
    shortening = SHORTENING * first.left
    lines.go_on(line, first.share(1 - SHORTENING))
    best = line.champion
    if to_beat:
        further = searching.budget.part(searching.budget.left - shortening)
        best = _best_answer(lines, line, to_beat, step, further)
    best = lines.shortened(best, line, searching.budget.part(shortening))
    unlike = [line.population[own] for own in line.unlike_champion()]
    others = list(dict.fromkeys([*line.elders, *unlike]))[:MOST_RIVALS]
    return Teachers(Advice(plan=plan_text(best)), list(map(plan_text, others)))


def _best_answer(lines: Lines, line: Search, rival: Variant, training: Step, budget: Budget) -> Plan:
    """Plans evolve against each other, so the one that does best against the rival need not be the champion.

    The line goes on while none of them beats the rival.
    """
    gains: dict[Plan, Estimate] = {}
    with suppress(OutOfTimeError):
        for left in range(FURTHER_SEARCHES, -1, -1):
            for plan in list(dict.fromkeys(line.population[own] for own in line.ranked()))[:MOST_ANSWERS]:
                gains[plan] = gains.get(plan) or _gain(plan, rival, training, DEALS_OF_AN_ANSWER)
            if not left or any(gain.low > 0 for gain in gains.values()):
                break
            lines.go_on(line, budget.share(1 / left))
    return max(gains, key=lambda plan: gains[plan].value, default=line.champion)


def _gain(plan: Plan, rival: Variant, training: Step, deals: int) -> Estimate:
    planned = played_by_adviser(rival, Advice(plan=plan_text(plan)))
    return stronger_by(planned, rival, step_for_a_match(training, "plan", MEETING_SECONDS), deals)
