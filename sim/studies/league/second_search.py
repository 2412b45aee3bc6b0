"""Searches for plans a second time and in another way, so that a league does not rest on one search."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from sim.engine.variant import Variant
from sim.inputs.files import PLAN_SUFFIX, UserFile
from sim.loading.plan_files import plan_text, read_plan
from sim.loading.player_files import Advice
from sim.loading.vocabulary import vocabulary_of
from sim.model.plans import Plan
from sim.studies.league.findings import FAR_BEHIND, TRAINING_COUNT
from sim.studies.plans.lines import SCREENING_GAMES, SURVEYED_GAMES, Lines
from sim.studies.plans.menu_search import best_menus
from sim.studies.plans.search import Search
from sim.studies.plans.tuning import Tuner
from sim.studies.playing.budget import OutOfTimeError
from sim.studies.playing.step import Step
from sim.studies.training.advisers import fits_all, part_of_training, played_by_adviser

# Its share of the league's time. A game without menus takes a part of that, and begins without sketches.
SHARE, ANSWERS_PART, FIRST_PART = 0.38, 0.5, 0.25
MOST_TRIED = 12
# In margins, and assumed: a menu that is no further behind the best may yet teach the best player.
LEARNERS_MAKE_UP = 3


class Advisers(NamedTuple):
    # The texts of a plan for each training, or fewer.
    plans: list[str]
    # Whether they are menus of cards with texts, which a learner needs many games to catch up with.
    are_intricate: bool = False


def advising_plans(first: str, variants: Sequence[Variant], league: Step) -> Advisers:
    """The first plan is left out if the others outplay it."""
    usual, step = variants[0], part_of_training(league, "second search", SHARE)
    rival = read_plan(
        UserFile(f"first{PLAN_SUFFIX}", first.encode()), vocabulary_of(usual.game, usual.values)
    )[0]
    with suppress(OutOfTimeError):
        lines = Lines(played_by_adviser(usual, Advice(agent=rival.otherwise)), rival.otherwise, step)
        if tuner := Tuner.of(lines, rival, step.seed):
            results = best_menus(tuner, rival, step.budget)
            least = max(results.values()) - LEARNERS_MAKE_UP * lines.margin
            plans = [plan for plan, result in results.items() if result >= least]
        else:
            budget = step.budget.share(ANSWERS_PART)
            line = lines.answer(rival, budget.share(FIRST_PART))
            lines.go_on(line, budget.share(1.0))
            plans = [rival, *_differing(_holding_their_own(rival, lines, line), rival, lines)]
        texts = [first if plan == rival else plan_text(plan) for plan in plans]
        fitting = [text for text in texts if fits_all(Advice(plan=text), variants)][:TRAINING_COUNT]
        return Advisers(fitting or [first], bool(tuner and tuner.menus.with_texts))
    return Advisers([first])


def _holding_their_own(rival: Plan, lines: Lines, line: Search) -> list[Plan]:
    best = [line.champion, *(line.population[own] for own in line.unlike_champion()[:MOST_TRIED])]
    plans = list(dict.fromkeys([rival, *best]))
    payoffs = lines.arena.play([(plan, None) for plan in plans], [rival], SCREENING_GAMES).payoffs
    results = dict(zip(plans, payoffs.mean(axis=1).tolist(), strict=True))
    near = [plan for plan in plans[1:] if results[plan] >= results[rival] - FAR_BEHIND * lines.margin]
    return sorted(near, key=lambda plan: -results[plan])


def _differing(plans: Sequence[Plan], rival: Plan, lines: Lines) -> list[Plan]:
    """The best, and each that uses something which neither a better one nor the rival does."""
    used, *uses = (
        set(lines.used_by(own)) for own in lines.arena.watch([rival, *plans], [rival], SURVEYED_GAMES)
    )
    kept: list[Plan] = []
    for plan, own in zip(plans, uses, strict=True):
        if not kept or own - used:
            kept.append(plan)
            used |= own
    return kept
