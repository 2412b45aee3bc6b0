"""The two things that can be tuned. Each searches on one seed, then confirms its best few on another.

The best of many noisy trials looks better than it is, so only the confirming run is reported.
"""

import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from sim.analysis.estimates import ALPHA, Estimate
from sim.engine.variant import BASELINE, Variant
from sim.errors import InputError
from sim.experiments.experiment import Experiment
from sim.experiments.purpose import Purpose, Schedule
from sim.experiments.setting import Setting
from sim.model.agent import NOISE
from sim.model.parameters import Values
from sim.results.standings import read_head_to_head
from sim.results.summary import VariantSummary, summarise
from sim.runs.compute import Compute
from sim.runs.folders import require_free
from sim.runs.progress import Progress
from sim.runs.reproduce import experiment_text
from sim.runs.runner import start_run
from sim.runs.stored import StoredRun
from sim.runs.writing import write_whole
from sim.studies.seeds import later_seed
from sim.studies.tournament import Contestant, schedule
from sim.studies.tuning.search import Search, search
from sim.studies.tuning.space import Limit, read_space

FINALISTS = 5
CONFIRMING_FACTOR = 5
WINNER_FILE = "winner.toml"


@dataclass(frozen=True)
class Effort:
    trials: int
    games: int
    seed: int
    out: str | Path | None
    compute: Compute


@dataclass(frozen=True)
class TunedRules:
    run: StoredRun
    search: Search
    confirmed: list[VariantSummary]
    # None when no finalist keeps the limits.
    winner: VariantSummary | None
    changes: Values


@dataclass(frozen=True)
class TunedAgent:
    run: StoredRun
    search: Search
    opponent: str
    # Each finalist's win share alone among the opponent, the untuned agent first.
    confirmed: dict[str, Estimate]
    winner: str


def tune_rules(
    setting: Setting, vary: Mapping[str, Any], limits: Sequence[Limit], margin: float, effort: Effort
) -> TunedRules:
    base = setting.variant()
    space = read_space(vary, setting.game.parameters, base.values, "rule")

    def loss(changes: Values) -> float:
        with _trial(setting, [setting.changed(changes).variant()], effort) as run:
            (summary,) = summarise(run)
        excess = sum(limit.excess(summary) for limit in limits)
        return summary.gap.value + (1 + min(excess, 10) if excess else 0)

    found = _search(space, loss, lambda changes: setting.changed(changes).variant(), effort)
    finalists = {c.name: c for c in [c for c in found.candidates if c.changes][:FINALISTS]}
    variants = [base, *(setting.changed(c.changes).variant(name) for name, c in finalists.items())]
    run = _confirm(setting, variants, Purpose(), effort)
    confirmed = summarise(run, margin)
    allowed = [summary for summary in confirmed if all(limit.holds(summary) for limit in limits)]
    if not allowed:
        return TunedRules(run, found, confirmed, None, {})
    # The smallest change among those that cannot be told from the fairest.
    fairest = min(allowed, key=lambda summary: summary.gap.value)
    equals = [
        s
        for s in allowed
        if s.gap.low <= fairest.gap.high and (s.verdict == "fair" or fairest.verdict != "fair")
    ]
    # The paired difference can tell the baseline from the fairest where their own intervals overlap.
    if fairest.versus_baseline and fairest.versus_baseline.gap.high < 0:
        equals = [s for s in equals if s.name != BASELINE]
    winner = min(equals, key=lambda s: (0 if s.name == BASELINE else finalists[s.name].distance, s.gap.value))
    _write_winner(run, setting, variants[run.index_of(winner.name)])
    return TunedRules(
        run, found, confirmed, winner, {} if winner.name == BASELINE else finalists[winner.name].changes
    )


def tune_agent(setting: Setting, vary: Mapping[str, Any], against: str, effort: Effort) -> TunedAgent:
    if len(setting.agents) != 1:
        raise InputError("With --against, name the one agent to tune in --agents.")
    opponent = Contestant("opponent", setting.changed({"agents": [against]}).variant())

    def contestant(changes: Values) -> Contestant:
        variant = replace(setting, agents=(setting.agents[0].with_options(changes),)).variant()
        return Contestant(variant.line_up[0].label, variant)

    def loss(changes: Values) -> float:
        variants, plan = schedule([contestant(changes), opponent], [(0, 1)])
        with _trial(setting, variants, effort) as run:
            return 1 - _shares(run, plan)[0].value

    player = contestant({}).variant.line_up[0]
    start = {"players": opponent.variant.players, **player.options}
    found = _search(
        read_space(vary, [*player.agent.options, NOISE], start, "option"), loss, contestant, effort
    )
    finalists = [
        contestant({}),
        *(contestant(c.changes) for c in [c for c in found.candidates if c.changes][:FINALISTS]),
    ]
    variants, plan = schedule(
        [*finalists, opponent], [(place, len(finalists)) for place in range(len(finalists))]
    )
    run = _confirm(setting, variants, Purpose(challenge=plan), effort)
    confirmed = dict(zip((finalist.label for finalist in finalists), _shares(run, plan), strict=True))
    winner = max(confirmed, key=lambda label: confirmed[label].value)
    in_seat_1 = plan.meetings[list(confirmed).index(winner)].variants[0]
    _write_winner(run, setting, variants[run.index_of(in_seat_1)])
    return TunedAgent(run, found, opponent.variant.line_up[0].label, confirmed, winner)


def _search(
    space: Any, loss: Callable[[Values], float], check: Callable[[Values], object], effort: Effort
) -> Search:
    require_free(effort.out)
    effort.compute.progress.begin("Searching", int(min(effort.trials, space.size)))

    def counted_loss(changes: Values) -> float:
        value = loss(changes)
        effort.compute.progress.advance(1)
        return value

    return search(space, counted_loss, check, effort.trials, effort.seed)


@contextmanager
def _trial(setting: Setting, variants: Sequence[Variant], effort: Effort) -> Iterator[StoredRun]:
    """Every trial plays the same deals, so that luck does not decide between them."""
    folder = tempfile.mkdtemp(prefix="evenhand-trial-")
    try:
        experiment = Experiment(setting, tuple(variants), effort.games, effort.seed)
        yield start_run(experiment, folder, replace(effort.compute, progress=Progress()))
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _confirm(setting: Setting, variants: Sequence[Variant], purpose: Purpose, effort: Effort) -> StoredRun:
    fresh_seed = later_seed(effort.seed, 1)
    experiment = Experiment(setting, tuple(variants), CONFIRMING_FACTOR * effort.games, fresh_seed, purpose)
    return start_run(experiment, effort.out, effort.compute)


def _shares(run: StoredRun, plan: Schedule) -> list[Estimate]:
    results = read_head_to_head(run, plan)
    assert results is not None
    return [results.lone_share(lone, field, ALPHA / len(plan.meetings)) for lone, field, _ in plan.meetings]


def _write_winner(run: StoredRun, setting: Setting, winner: Variant) -> None:
    text = experiment_text(Experiment(setting, (winner,), run.manifest.games, run.manifest.seed))
    write_whole(run.folder / WINNER_FILE, text.encode())
