"""Compares agents or skills."""

from pathlib import Path
from typing import Unpack

from sim.api.computing import Where, computing
from sim.api.results import Run, finished
from sim.experiments.aims import Aims
from sim.experiments.experiment import Experiment, choose_games, choose_seed
from sim.experiments.purpose import DuelSchedule, Purpose
from sim.experiments.setting import make_setting
from sim.inputs.syntax import Name, Names, parse_count, parse_spec
from sim.loading.scoring import RoleNames
from sim.model.game import Game
from sim.model.parameters import Values
from sim.results.yardsticks import Yardstick
from sim.runs.folders import require_free
from sim.runs.reproduce import setting_arguments
from sim.runs.runner import start_run
from sim.studies import duel as duels
from sim.studies import tournament as tournaments


def tournament(
    game: Game | str | Path,
    *,
    agents: Names = None,
    skills: Names = None,
    skills_file: str | Path | None = None,
    roles: RoleNames = None,
    players: int | None = None,
    rules: Values | None = None,
    games: int | float | str | None = None,
    seed: int | str | None = None,
    out: str | Path | None = None,
    report: bool = True,
    **where: Unpack[Where],
) -> Run:
    """Each of the agents, or of the skills, plays each other from every side, on the same `games` deals."""
    setting = make_setting(game, rules, players, agents, skills, skills_file, roles=roles)
    contestants = tournaments.choose_contestants(setting)
    variants, plan = tournaments.schedule(contestants)
    deals = choose_games(games, tournaments.DEFAULT_DEALS)
    experiment = Experiment(setting, tuple(variants), deals, choose_seed(seed), Purpose(tournament=plan))
    require_free(out)
    with computing(where) as compute:
        compute.progress.begin("Timing the contestants")
        plan.seconds = tournaments.thinking_times(contestants, compute.mode)
        stored = start_run(experiment, out, compute, arguments=["tournament", *setting_arguments(setting)])
    return finished(stored, Aims(), compute.mode, report)


def duel(
    game: Game | str | Path,
    first: Name,
    second: Name,
    *,
    skills: Names = None,
    skills_file: str | Path | None = None,
    roles: RoleNames = None,
    players: int | None = None,
    rules: Values | None = None,
    margin: float | None = None,
    games: int | float | str | None = None,
    seed: int | str | None = None,
    out: str | Path | None = None,
    report: bool = True,
    **where: Unpack[Where],
) -> Run:
    """Play until one agent is stronger, both are within `margin` of even, or `games` deals are used up."""
    setting = make_setting(game, rules, players, None, skills, skills_file, roles=roles)
    contestants = tournaments.choose_contestants(setting.changed({"agents": [first, second]}))
    variants, plan = tournaments.schedule(contestants)
    margin = duels.choose_margin(margin, Yardstick.of(variants[0]))
    deals = duels.DEFAULT_DEALS if games is None else parse_count(games, "games", 1, duels.MAX_DEALS)
    purpose = Purpose(duel=DuelSchedule(contestants=plan.contestants, meetings=plan.meetings, margin=margin))
    experiment = Experiment(setting, tuple(variants), deals, choose_seed(seed), purpose)
    name, *flags = setting_arguments(setting)
    arguments = [
        "duel",
        name,
        str(parse_spec(first)),
        str(parse_spec(second)),
        *flags,
        "--margin",
        str(margin),
    ]
    with computing(where) as compute:
        stored = start_run(experiment, out, compute, duels.until_decided, arguments)
    return finished(stored, Aims(), compute.mode, report)
