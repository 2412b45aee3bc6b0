"""Trains a player."""

from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Unpack

from sim.api.answer import Result
from sim.api.computing import Where, computing
from sim.api.outputs import claimed
from sim.engine.engine import compiles
from sim.errors import InputError
from sim.experiments.experiment import choose_seed
from sim.experiments.setting import make_setting
from sim.inputs.files import PLAYER_SUFFIX, UserFile
from sim.inputs.syntax import Name
from sim.loading.networks import require_same_game
from sim.loading.player_files import read_player
from sim.loading.scoring import RoleNames
from sim.model.game import Game
from sim.model.parameters import Real, Values
from sim.report.html import write_page
from sim.report.training import lead, training_data, training_page
from sim.runs.reproduce import setting_arguments
from sim.studies.playing.budget import Budget, read_budget, read_games
from sim.studies.training.course import Course
from sim.studies.training.study import study_training

DEFAULT_SECONDS = 60
_STALL_COST = Real("stall_cost", 0.0, low=0.0, high=10.0)


def train(
    game: Game | str | Path,
    *,
    out: str | Path = "player.npz",
    budget: float | str | None = None,
    games: int | float | str | None = None,
    against: Name | None = None,
    start_from: str | Path | None = None,
    stall_cost: float = 0.0,
    players: int | None = None,
    skills: str | None = None,
    skills_file: str | Path | None = None,
    roles: RoleNames = None,
    rules: Values | None = None,
    seed: int | str | None = None,
    report: bool = False,
    **where: Unpack[Where],
) -> Result:
    """Learn for `budget` seconds or from `games` games, by self-play or `against` an agent."""
    if games is not None and budget is not None:
        raise InputError("Choose one of --budget and --games.")
    if where.get("workers") is not None or where.get("scheduler") is not None:
        raise InputError(
            "A player is trained on this machine’s threads. Leave out --workers and --scheduler."
        )
    stall_cost = _STALL_COST.check(stall_cost, {}, Path())
    setting = make_setting(game, rules, players, against, skills, skills_file, roles=roles)
    if len(setting.agents) > 1:
        raise InputError("Name one agent to train against. Its copies take all the other seats.")
    usual = setting.variant()
    if against is not None and not usual.scoring.has_rivals:
        raise InputError(
            f"Nobody plays against another in this game of {usual.game.name}. Leave out --against."
        )
    start = None if start_from is None else read_player(file := UserFile.read(start_from))
    if start:
        require_same_game(start.training, usual.game, file.name)
    path = _free_path(Path(out), start_from)
    is_response = against is not None
    course = Course(
        [usual], path.name, choose_seed(seed), is_response, start, draws_curve=True, stall_cost=stall_cost
    )
    seconds = read_budget(DEFAULT_SECONDS if budget is None else budget, quick=False)
    count = read_games(games, None, quick=False)
    with claimed(path), claimed(path.with_suffix(".html")) if report else nullcontext() as page:
        with computing(where) as compute:
            if not compiles(compute.mode):
                raise InputError(
                    "Training needs compiled play. Leave out --no-jit; a trained player works with it."
                )
            study = study_training(setting, course, Budget.of(seconds, count), path, compute)
        blocks = lead(study, setting_arguments(replace(setting, agents=())))
        if page:
            write_page(training_page(study, blocks), page)
    return Result(training_data(study), blocks, report=page)


def _free_path(path: Path, start_from: str | Path | None) -> Path:
    """Checked before training, so that no minutes of it are lost."""
    if path.suffix != PLAYER_SUFFIX:
        raise InputError(
            f"A player’s file ends in {PLAYER_SUFFIX}, as in --out player{PLAYER_SUFFIX}; not {path.name!r}."
        )
    if marks := [mark for mark in ",:=[]" if mark in path.name]:
        raise InputError(f"{marks[0]!r} has a meaning in --agents, so leave it out of the file’s name.")
    if path.exists():
        further = "" if start_from else f" To train it further, add --from {path} too."
        raise InputError(f"{path} already exists, and is left as it is. Choose another --out.{further}")
    return path
