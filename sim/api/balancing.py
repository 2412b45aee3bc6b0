"""The whole balance study."""

import json
from pathlib import Path
from typing import Unpack

from sim.api.answer import Result
from sim.api.computing import Where, computing
from sim.api.replays import write_examples
from sim.experiments.budget import read_budget, read_games
from sim.experiments.experiment import choose_seed
from sim.experiments.setting import make_setting
from sim.inputs.shell import command_line
from sim.model.game import Game
from sim.model.parameters import Values
from sim.report.balance.data import study_data
from sim.report.balance.page import balance_page, callouts
from sim.report.html import write_page
from sim.results.summary import check_margin
from sim.runs.reproduce import setting_arguments
from sim.runs.writing import write_whole
from sim.studies.balance.study import study_balance


def balance(
    game: Game | str | Path,
    *,
    quick: bool = False,
    budget: float | str | None = None,
    games: int | float | str | None = None,
    players: int | None = None,
    agents: str | None = None,
    skills: str | None = None,
    skills_file: str | Path | None = None,
    rules: Values | None = None,
    margin: float | None = None,
    seed: int | str | None = None,
    out: str | Path | None = None,
    **where: Unpack[Where],
) -> Result:
    """Study for `budget` seconds, or `games` a variant; write report.html, findings.json and the runs."""
    setting = make_setting(game, rules, players, agents, skills, skills_file)
    seconds, margin, seed = read_budget(budget, quick), check_margin(margin), choose_seed(seed)
    count = read_games(games, budget, quick)
    flags = ["--games", str(count)] if count else ["--budget", f"{seconds:.0f}s"]
    flags += ["--margin", str(margin), "--seed", str(seed)]
    command = command_line(["evenhand", "balance", *setting_arguments(setting), *flags])
    with computing(where) as compute:
        study = study_balance(setting, seconds, count, margin, seed, out, compute)
        folder, data = study.folder, study_data(study, command)
        write_whole(folder / "findings.json", json.dumps(data, indent=1).encode())
        compute.progress.begin("Writing the report")
        examples = write_examples(study.usual.run, study.usual.index, folder, "originals", compute.mode)
        report = write_page(balance_page(study, command, examples), folder / "report.html")
    return Result(data, callouts(study), folder, report)
