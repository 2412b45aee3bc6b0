"""What an experiment would take, from a few games of each variant. Nothing is written."""

from dataclasses import dataclass, replace

from sim.engine.engine import Mode
from sim.experiments.experiment import Experiment
from sim.runs.columns import describe_columns
from sim.runs.events import sample_size
from sim.runs.manifest import PartRecord
from sim.runs.parts import Job, play_part
from sim.runs.timing import Timings, seconds_a_game

# Above this many variants, those with the same agents are taken to cost the same.
MOST_TIMED_VARIANTS = 200


@dataclass(frozen=True)
class VariantForecast:
    name: str
    players: int
    agents: list[str]
    games: int
    seconds: float


@dataclass(frozen=True)
class Forecast:
    """Rough figures, and the most that it would take where a precision may end it sooner."""

    cells: list[VariantForecast]
    workers: int
    seconds: float
    bytes: int


def forecast(experiment: Experiment, workers: int, mode: Mode) -> Forecast:
    variants, games = experiment.variants, experiment.games
    is_small = len(variants) <= MOST_TIMED_VARIANTS
    costs = (
        [seconds_a_game(v, mode, 0.01) for v in variants] if is_small else [*map(Timings(mode).of, variants)]
    )
    job = Job("", experiment.seed, mode, describe_columns(variants), {0: variants[0]})
    sample = max(2, min(games, 20_000, int(0.2 / costs[0])))
    # The difference of two sizes leaves out the part's fixed overhead.
    small, large = (
        len(play_part(job, PartRecord(name="part-0.parquet", segments=[(0, 0, n)])).games)
        for n in (1, sample)
    )
    cells = [
        VariantForecast(
            variant.name,
            variant.players,
            [player.label for player in variant.line_up],
            games,
            games * cost / workers,
        )
        for variant, cost in zip(variants, costs, strict=True)
    ]
    size = small + max(large - small, 0) / (sample - 1) * games * len(variants)
    if sampled := min(sample_size(experiment.events, variants), games):
        few = min(sample, sampled, 100)
        part = PartRecord(name="part-0.parquet", segments=[(0, 0, few)])
        size += (
            len(play_part(replace(job, event_games=few), part).events or b"") / few * sampled * len(variants)
        )
    return Forecast(cells, workers, sum(cell.seconds for cell in cells), int(size))
