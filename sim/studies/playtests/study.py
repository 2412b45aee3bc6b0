"""Compares the people in a folder of playtests with simulated players, within a budget of time."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from sim.analysis.estimates import Estimate, mean_of
from sim.engine.simulator import Simulator
from sim.engine.variant import Variant
from sim.inputs.syntax import Spec, parse_spec
from sim.results.playtests import Measure, PlayedGame, estimate_of, measures_of
from sim.runs.compute import Compute
from sim.runs.restore import Code, restore_variants
from sim.runs.stored import StoredRun
from sim.studies.playing.batch import Batch
from sim.studies.playing.budget import Budget
from sim.studies.playing.step import Step
from sim.studies.playtests.candidates import RANDOM, Candidates, find_candidates
from sim.studies.playtests.cards import card_uses
from sim.studies.playtests.costs import costly_choices
from sim.studies.playtests.findings import Comparison, Simulated
from sim.studies.playtests.fitting import fit_player
from sim.studies.playtests.judging import Judged, judge_choices
from sim.studies.seating import with_more_noise

DEFAULT_SECONDS = 45.0
# The parts of the whole budget. The simulated games get what is left.
CANDIDATES_SHARE, JUDGING_SHARE, COSTS_SHARE = 0.35, 0.4, 0.13
# A choice gains a few points of win share, which it takes about so many rollouts in all to know within a
# tenth.
ROLLOUTS = 40_000
# The parts of the judging's time that one search may take, and the first fit.
SEARCH_SHARE, ROUGH_SHARE = 0.2, 0.25
MOST_DEALS = 20_000


def compare_with_simulated(
    run: StoredRun, games: Sequence[PlayedGame], code: Code, seconds: float, compute: Compute
) -> Comparison:
    """`games` are those that count. It writes the player that it trains into the run's folder."""
    indexes = [index for index, _ in Counter(game.index for game in games).most_common()]
    variants = dict(zip(indexes, restore_variants(run.manifest, run.folder, indexes, code), strict=True))
    compute.prepare(list(variants.values()))
    study = Step(run.manifest.seed, Budget(seconds), compute)

    def step(name: str, share: float, doing: str) -> Step:
        return study.step_with(name, study.budget.on_top(share * seconds)).showing(doing)

    work = JUDGING_SHARE * seconds * compute.worker_count
    whole_games = sum(len(game.people) / game.record.players for game in games)
    candidates = find_candidates(
        variants,
        run.folder.resolve(),
        step("candidates", CANDIDATES_SHARE, "Finding the best simulated player"),
        work / ROLLOUTS,
        min(SEARCH_SHARE * work / whole_games, SEARCH_SHARE * CANDIDATES_SHARE * seconds),
    )
    with study.budget.paused():
        _compile_steps(candidates, compute)
    judged = _judged(games, candidates, step("judging", JUDGING_SHARE, "Judging the people’s choices"))
    fit, costly = None, []
    if judged:
        fit = fit_player(judged, candidates)
        costly = costly_choices(
            judged, games, candidates, step("costs", COSTS_SHARE, "Measuring the worst again")
        )
    fitted = parse_spec(fit.agent) if fit else candidates.best
    last = step("simulated", 1 - CANDIDATES_SHARE - JUDGING_SHARE - COSTS_SHARE, "Simulating their games")
    simulated = _simulated(games, candidates, fitted, last)
    best = candidates.player(candidates.best)
    return Comparison(
        len(run.parts),
        best.label,
        best.agent.about,
        candidates.player(candidates.rollout_player).label,
        fit,
        simulated,
        card_uses(judged),
        costly,
    )


def _judged(games: Sequence[PlayedGame], candidates: Candidates, step: Step) -> list[Judged]:
    """What a choice is worth depends on who plays on: a won position is no win for those who throw it away.

    So a first, rough fit makes the rollouts' players about as strong as the people.
    """
    if (player := candidates.rollout_player) != RANDOM:
        alone = replace(candidates, quick=[player], searches=[])
        if rough := judge_choices(games, alone, step.step("rough", ROUGH_SHARE)):
            noise = fit_player(rough, alone).noise.value
            candidates = replace(candidates, rollout_player=with_more_noise(player, noise))
    return judge_choices(games, candidates, step.step("fine"))


def _compile_steps(candidates: Candidates, compute: Compute) -> None:
    for variant in candidates.variants.values():
        for spec in (*candidates.quick, *candidates.searches):
            Simulator(candidates.in_all_seats(spec, variant), mode=compute.mode).begin(0)


def _simulated(
    games: Sequence[PlayedGame], candidates: Candidates, fitted: Spec, step: Step
) -> list[Simulated]:
    """Each line-up weighs as much as it did among the people's games. One that is too slow leaves a gap."""
    counts, people = Counter(game.index for game in games), {game.index: game.people for game in games}
    found = defaultdict[tuple[int, Measure], list[tuple[int, Estimate, Estimate]]](list)
    too_slow = set()
    for place, (index, variant) in enumerate(candidates.variants.items()):
        tables = [
            _standing_in(variant, people[index], spec, candidates) for spec in (fitted, candidates.best)
        ]
        own = step.step(str(index), 1 / (len(counts) - place), is_needed=True)
        rounds = own.play(
            tables, partial(_measured, tables, people[index]), range(MOST_DEALS), fewest_deals=4
        )
        if not (batches := [batch for batches in rounds for batch in batches]):
            too_slow.add(variant.players)
        for measure in batches[0][0] if batches else ():
            first, second = (np.concatenate([batch[n][measure] for batch in batches]) for n in (0, 1))
            found[variant.players, measure].append(
                (counts[index], estimate_of(measure, first), estimate_of(measure, second))
            )
    return [
        Simulated(players, *measure, mean_of(by_fitted, weights), mean_of(by_best, weights))
        for (players, measure), rows in found.items()
        if players not in too_slow
        for weights, by_fitted, by_best in [zip(*rows, strict=True)]
    ]


def _standing_in(variant: Variant, people: Sequence[int], spec: Spec, candidates: Candidates) -> Variant:
    player = candidates.player(spec, variant)
    return replace(
        variant, line_up=tuple(player if n in people else own for n, own in enumerate(variant.line_up))
    )


def _measured(
    tables: Sequence[Variant], people: Sequence[int], batch: Batch
) -> list[dict[Measure, np.ndarray]]:
    return [measures_of(own.block, own.rows["length"], people) for own in map(batch.play, tables)]
