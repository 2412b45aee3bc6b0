"""Finds the ways to win a game."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Unpack

from sim.api.answer import Result
from sim.api.computing import Where, computing
from sim.engine.engine import compiles
from sim.errors import InputError
from sim.experiments.experiment import choose_seed
from sim.experiments.setting import make_setting
from sim.loading.scoring import RoleNames
from sim.loading.vocabulary import vocabulary_of
from sim.model.game import Game
from sim.model.parameters import Values
from sim.report.html import write_page
from sim.report.strategies import lead, strategies_data, strategies_page
from sim.runs.folders import claim_folder, require_free
from sim.runs.manifest import REPORT
from sim.runs.reproduce import setting_arguments
from sim.runs.writing import write_whole
from sim.studies.playing.budget import Budget, read_budget, read_games
from sim.studies.playing.step import Step
from sim.studies.strategies import PLANS, STRATEGIES_FILE, study_strategies

DEFAULT_SECONDS = 240
FEWEST_GAMES = 50_000


def strategies(
    game: Game | str | Path,
    *,
    quick: bool = False,
    budget: float | str | None = None,
    games: int | float | str | None = None,
    players: int | None = None,
    skills_file: str | Path | None = None,
    roles: RoleNames = None,
    rules: Values | None = None,
    seed: int | str | None = None,
    out: str | Path | None = None,
    **where: Unpack[Where],
) -> Result:
    """Search for plans that win in different ways, and write each as a file that `agents` can name."""
    if where.get("workers") is not None or where.get("scheduler") is not None:
        raise InputError(
            "Plans are searched for on this machine’s threads. Leave out --workers and --scheduler."
        )
    count = read_games(games, budget, quick, FEWEST_GAMES)
    seconds = DEFAULT_SECONDS if budget is None and not quick else read_budget(budget, quick)
    setting = make_setting(game, rules, players, "random", None, skills_file, roles=roles)
    variant, own_seed = setting.variant(), choose_seed(seed)
    vocabulary_of(variant.game, variant.values)
    require_free(out)
    with computing(where) as compute:
        if not compiles(compute.mode):
            raise InputError(
                "The search needs compiled play. Leave out --no-jit; a plan’s file works with it."
            )
        compute.prepare([variant])
        folder = claim_folder(out, f"{variant.game.name}-strategies", PLANS)
        study = study_strategies(variant, folder, Step(own_seed, Budget.of(seconds, count), compute))
    data, blocks = strategies_data(study), lead(study, setting_arguments(replace(setting, agents=())))
    write_whole(folder / STRATEGIES_FILE, json.dumps(data, ensure_ascii=False, indent=2).encode())
    write_page(page := strategies_page(study, blocks), report := folder / REPORT)
    return Result(data, blocks, folder, report, lambda: page)
