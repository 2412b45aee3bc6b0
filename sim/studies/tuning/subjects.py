"""The two things that can be tuned. Each searches on one seed, then confirms its best few on another.

The best of many noisy trials looks better than it is, so only the confirming run is reported.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from sim.engine.variant import Variant
from sim.errors import InputError
from sim.experiments.aims import GAPS, Limit
from sim.experiments.experiment import describe_changes
from sim.experiments.purpose import Finalist, Purpose, Tuning
from sim.experiments.setting import Setting
from sim.inputs.cell_keys import cell_keys, parse_key
from sim.inputs.syntax import Name, format_value
from sim.model.agent import NOISE
from sim.model.parameters import Values
from sim.model.scoring import Scoring
from sim.results.measures import excess, miss, usual_goal
from sim.results.summary import summarise_runs
from sim.results.tuning import lone_shares_of
from sim.results.variant_summary import VariantSummary
from sim.runs.stored import StoredRun
from sim.studies.tournament import Contestant, schedule
from sim.studies.tuning.search import Candidate, Search
from sim.studies.tuning.space import Space, read_space
from sim.studies.tuning.trials import ResumableSearch

FINALISTS = 5
# What crossing one whole range is worth, as a part of the game's own margin. For wins that is one point.
CHANGE_COST = 0.2


def rule_space(setting: Setting, vary: Mapping[str, Any]) -> Space:
    game, values = setting.game, setting.variant().values
    cells = game.adapter.cell_parameters(cell_keys(map(parse_key, vary)), values)
    printed = values | {cell.name: cell.default for cell in cells}
    return read_space(vary, [*game.parameters, *cells], printed, "rule")


def option_space(setting: Setting, vary: Mapping[str, Any]) -> Space:
    if len(setting.agents) != 1:
        raise InputError("With --against, name the one agent to tune in --agents.")
    variant = setting.variant()
    player = variant.line_up[0]
    start = {"players": variant.players, **player.options}
    return read_space(vary, [*player.agent.options, NOISE], start, "option")


def tune_rules(space: Space, limits: Sequence[Limit], trials: ResumableSearch) -> StoredRun:
    setting, aims = trials.setting, replace(trials.study.aims, limits=tuple(limits))
    scoring = setting.variant().scoring
    goal = usual_goal([scoring], aims)
    assert goal is not None
    aims = replace(aims, goal=goal)
    # A loss lies between -1 and 1 while the limits are kept. Only payoffs have a scale that is known
    # beforehand.
    is_a_payoff = goal.measure in (*GAPS, "win", "ties", "stalls")
    span = scoring.unit.span if goal.measure in GAPS else 1.0

    latest: dict[str, Variant] = {}

    def variant_with(changes: Values) -> Variant:
        """The search checks a candidate and then plays it, which needs it only once."""
        if (name := describe_changes(changes)) not in latest:
            latest.clear()
            latest[name] = setting.changed(changes).variant()
        return latest[name]

    def summary_of(variant: Variant) -> VariantSummary:
        return summarise_runs([trials.play([variant])], [""], aims)[0]

    unchanged = summary_of(setting.variant())

    def loss(changes: Values) -> float:
        summary = summary_of(variant_with(changes))
        estimate = summary.measure(goal.measure)
        distance = miss(goal, estimate).value / span if estimate else 1.0
        beyond = sum(excess(limit, summary.measure(limit.measure)) for limit in limits)
        if summary.is_barred_by_stalls(aims):
            beyond += summary.stalls.value
        if summary.is_levelled_by_draws(unchanged, aims):
            beyond += summary.drawn
        if estimate is None:
            beyond += 1
        # The penalty puts every candidate that breaks a limit behind all those that keep them.
        penalty = (1 if goal.measure in GAPS else 2) + min(beyond, 10) if beyond else 0
        return (distance if is_a_payoff else distance / (1 + abs(distance))) + penalty

    cost = _change_cost(scoring) if is_a_payoff else 0.0
    found = trials.search(space, loss, variant_with, cost)
    best = _best_few(found)
    tuning = _record(found, trials)
    tuning.limits = [str(limit) for limit in limits]
    tuning.finalists = [
        Finalist(name=c.name, changes={k: _storable(v) for k, v in c.changes.items()}, distance=c.distance)
        for c in best
    ]
    variants = [setting.variant(), *(setting.changed(c.changes).variant(c.name) for c in best)]
    return trials.confirm(variants, Purpose(tuning=tuning))


def tune_agent(space: Space, against: Name, trials: ResumableSearch) -> StoredRun:
    setting = trials.setting
    opponent = Contestant("opponent", setting.changed({"agents": [against]}).variant())

    def contestant(changes: Values) -> Contestant:
        variant = replace(setting, agents=(setting.agents[0].with_options(changes),)).variant()
        return Contestant(variant.line_up[0].label, variant)

    def loss(changes: Values) -> float:
        variants, plan = schedule([contestant(changes), opponent], [(0, 1)])
        return 1 - lone_shares_of(trials.play(variants), plan)[0].value

    found = trials.search(space, loss, contestant, _change_cost(opponent.variant.scoring))
    finalists = [contestant({}), *(contestant(candidate.changes) for candidate in _best_few(found))]
    variants, plan = schedule(
        [*finalists, opponent], [(place, len(finalists)) for place in range(len(finalists))]
    )
    tuning = _record(found, trials)
    tuning.opponent = opponent.variant.line_up[0].label
    return trials.confirm(variants, Purpose(challenge=plan, tuning=tuning))


def _change_cost(scoring: Scoring) -> float:
    return round(CHANGE_COST * scoring.margin / scoring.unit.span, 12)


def _best_few(found: Search) -> list[Candidate]:
    return [candidate for candidate in found.candidates if candidate.changes][:FINALISTS]


def _record(found: Search, trials: ResumableSearch) -> Tuning:
    return Tuning(seed=trials.study.seed, tried=len(found.candidates), is_exhaustive=found.is_exhaustive)


def _storable(value: Any) -> Any:
    """JSON has no files and no infinity."""
    is_finite = isinstance(value, float) and math.isfinite(value)
    return value if is_finite or isinstance(value, int | list | str) else format_value(value)
