"""Plays a game or an experiment file."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, Unpack

from sim.api.answer import Result
from sim.api.computing import Where, check_keywords, computing, in_mode
from sim.api.results import Run, finished
from sim.experiments.aims import Aims
from sim.experiments.experiment import Experiment
from sim.experiments.request import Request
from sim.inputs.syntax import Names
from sim.loading.scoring import RoleNames
from sim.model.game import Game
from sim.model.parameters import Values
from sim.report import words
from sim.report.input_notes import note_blocks
from sim.report.page import Grid, left_out
from sim.results.measures import check_aims
from sim.runs.backend import cores
from sim.runs.columns import describe_columns
from sim.runs.folders import require_free
from sim.runs.input_notes import describe_inputs
from sim.runs.reproduce import setting_arguments
from sim.runs.runner import all_games, start_run
from sim.studies.forecast import forecast
from sim.studies.precision import until_precise

MOST_VARIANTS_SHOWN = 200


def run(
    game: Game | str | Path,
    *,
    players: int | None = None,
    agents: Names = None,
    skills: Names = None,
    skills_file: str | Path | None = None,
    roles: RoleNames = None,
    rules: Values | None = None,
    variants: Mapping[str, Values] | None = None,
    sweep: Mapping[str, Sequence[Any]] | None = None,
    games: int | float | str | None = None,
    precision: float | None = None,
    seed: int | str | None = None,
    margin: float | None = None,
    target: str | Sequence[float] | None = None,
    goal: str | None = None,
    limits: Sequence[str] = (),
    events: int | str | None = None,
    out: str | Path | None = None,
    report: bool = True,
    **where: Unpack[Where],
) -> Run:
    """Play a game (a name, a .py file or a Game) or an experiment file, which the arguments override."""
    request = Request(
        game,
        players,
        agents,
        skills,
        skills_file,
        rules,
        variants,
        sweep,
        games,
        precision,
        seed,
        margin,
        roles,
        target,
        goal,
        limits,
        events=events,
    )
    check_keywords(where)
    experiment = _measurable(request.experiment())
    arguments = None
    if len(experiment.variants) == 1 and not request.is_file:
        arguments = ["run", *setting_arguments(experiment.setting)]
        if precision is not None:
            arguments += ["--precision", str(precision)]
        if events is not None:
            arguments += ["--events", str(experiment.events)]
        arguments += Aims.of(experiment.purpose).flags()
    rule = until_precise if experiment.purpose.precision else all_games
    with computing(in_mode(where, experiment.mode)) as compute:
        stored = start_run(experiment, out, compute, rule, arguments)
    return finished(stored, Aims(), compute.mode, report)


def _measurable(experiment: Experiment) -> Experiment:
    """A goal that names no column is refused before any game is played."""
    variants = experiment.variants
    scorings = [variant.scoring for variant in variants]
    check_aims(Aims.of(experiment.purpose), scorings, describe_columns(variants), variants[0].game.name)
    return experiment


def dry_run(game: Game | str | Path, **arguments: Any) -> Result:
    """Check all that `run` would play with these arguments, and estimate its time and disk."""
    where: Any = {key: arguments.pop(key) for key in Where.__annotations__ if key in arguments}
    out, _ = (arguments.pop(key, None) for key in ("out", "report"))
    experiment = _measurable(Request(game, **arguments).experiment())
    require_free(out)
    with computing(in_mode(where, experiment.mode)) as compute:
        compute.progress.begin("Timing a few games")
        workers = int(where.get("workers") or compute.worker_count)
        cost = forecast(
            experiment, workers if where.get("scheduler") else min(workers, cores()), compute.mode
        )
    shown = cost.cells[:MOST_VARIANTS_SHOWN]
    rows = [
        [c.name, str(c.players), ", ".join(c.agents), f"{c.games:,}", words.duration(c.seconds)]
        for c in shown
    ]
    bound = "at most " if experiment.purpose.precision else ""
    total = (
        f"{words.counted(len(cost.cells), 'variant')}, {bound}"
        f"{sum(cell.games for cell in cost.cells):,} games: about {words.duration(cost.seconds)} on "
        f"{words.counted(cost.workers, 'core')}, and {cost.bytes / 1e6:,.1f} MB. Nothing was written."
    )
    notes = describe_inputs(experiment.variants, experiment.setting.skills_file)
    grid = Grid(["Variant", "Players", "Agents", "Games", "Time"], rows)
    blocks = [
        *note_blocks(notes, len(experiment.variants)),
        grid,
        *left_out(len(cost.cells) - len(shown)),
        total,
    ]
    return Result(notes.model_dump() | asdict(cost), blocks)
