"""Searches for plans a second time, so that a league's trainings do not all learn the same way to play."""

from collections.abc import Sequence
from contextlib import suppress

from sim.engine.variant import Variant
from sim.inputs.files import PLAN_SUFFIX, UserFile
from sim.loading.plan_files import plan_text, read_plan
from sim.loading.player_files import Advice
from sim.loading.vocabulary import vocabulary_of
from sim.model.plans import Plan
from sim.studies.league.findings import FAR_BEHIND, TRAINING_COUNT
from sim.studies.plans.lines import SCREENING_GAMES, SURVEYED_GAMES, Lines
from sim.studies.plans.search import Search
from sim.studies.playing.budget import OutOfTimeError
from sim.studies.playing.step import Step
from sim.studies.training.advisers import fits_all, part_of_training, played_by_adviser

# Its share of the league's time, and the part of that which comes before any sketches.
SHARE, FIRST_PART = 0.18, 0.25
MOST_TRIED = 12


def other_plans(first: str, variants: Sequence[Variant], league: Step) -> list[str]:
    """The texts of plans that hold their own against the first, and differ from it. The best comes first."""
    usual, step = variants[0], part_of_training(league, "second search", SHARE)
    rival = read_plan(
        UserFile(f"first{PLAN_SUFFIX}", first.encode()), vocabulary_of(usual.game, usual.values)
    )[0]
    with suppress(OutOfTimeError):
        lines = Lines(played_by_adviser(usual, Advice(agent=rival.otherwise)), rival.otherwise, step)
        line = lines.answer(rival, step.budget.share(FIRST_PART))
        lines.go_on(line, step.budget.share(1.0))
        texts = map(plan_text, _differing(_holding_their_own(rival, lines, line), rival, lines))
        return [text for text in texts if fits_all(Advice(plan=text), variants)][: TRAINING_COUNT - 1]
    return []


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
