"""The whole balance study."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Unpack

from sim.api.answer import Result
from sim.api.computing import Where, computing
from sim.api.replays import write_examples
from sim.errors import InputError
from sim.experiments.aims import Aims
from sim.experiments.experiment import choose_seed
from sim.experiments.setting import Setting, make_setting
from sim.inputs.shell import command_line
from sim.inputs.syntax import Name, Spec
from sim.loading.registry import is_restorable
from sim.loading.scoring import RoleNames
from sim.model.game import Game
from sim.model.parameters import Values
from sim.report.balance.data import study_data
from sim.report.balance.page import balance_page
from sim.report.html import write_page
from sim.runs.compute import Compute
from sim.runs.folders import require_free, sole_writer
from sim.runs.manifest import FINDINGS_FILE, REPORT
from sim.runs.reproduce import NO_COMMAND, setting_arguments
from sim.runs.restore import Code
from sim.runs.study_file import BalancePlan, StudyFile
from sim.runs.writing import write_whole
from sim.studies.balance.study import begin_balance, study_balance
from sim.studies.playing.budget import Budget, read_budget, read_games
from sim.studies.playing.resuming import saying_how_to_resume

EXAMPLES_SECONDS = 5.0


def balance(
    game: Game | str | Path,
    *,
    quick: bool = False,
    budget: float | str | None = None,
    games: int | float | str | None = None,
    players: int | None = None,
    agents: Name | None = None,
    skills: str | None = None,
    skills_file: str | Path | None = None,
    roles: RoleNames = None,
    rules: Values | None = None,
    margin: float | None = None,
    target: str | Sequence[float] | None = None,
    league: str | Path | None = None,
    playtests: str | Path | None = None,
    seed: int | str | None = None,
    out: str | Path | None = None,
    **where: Unpack[Where],
) -> Result:
    """Study for `budget` seconds, or `games` a variant; write report.html, findings.json and the runs."""
    setting = make_setting(game, rules, players, agents, skills, skills_file, roles=roles)
    seconds, aims, seed = read_budget(budget, quick), Aims.read(margin, target), choose_seed(seed)
    aims = replace(aims, margin=aims.margin_for(setting.variant().scoring))
    count = read_games(games, budget, quick)
    flags = ["--games", str(count)] if count else ["--budget", f"{seconds:.0f}s"]
    flags += ["--league", str(league)] if league else []
    flags += [*aims.flags(), "--seed", str(seed)]
    flags, people = [*setting_arguments(setting), *flags], None
    if playtests:
        if setting.agents:
            raise InputError("Choose one of --agents and --playtests, since each says who plays as usual.")
        # Imported late, since most studies have none.
        from sim.api.playtests import fitted_to

        require_free(out)
        player, people = fitted_to(playtests, setting, where)
        setting = setting.changed({"agents": [Spec(player.as_posix())]})
        flags += ["--playtests", str(playtests)]
    with computing(where) as compute:
        arguments = ["evenhand", "balance", *flags, *compute.mode.flags]
        command = command_line(arguments) if is_restorable(setting.variant()) else NO_COMMAND
        plan = BalancePlan(seconds=seconds, games=count, command=command, playtests=people)
        folder, study = begin_balance(setting, plan, aims, seed, out, compute, league)
        return finish_balance(setting, study, plan, folder, compute, "originals")


def finish_balance(
    setting: Setting, stored: StudyFile, plan: BalancePlan, folder: Path, compute: Compute, code: Code
) -> Result:
    with sole_writer(folder), saying_how_to_resume(folder, stored):
        study = study_balance(setting, stored, plan, folder, compute)
        data = study_data(study, plan.command)
        write_whole(folder / FINDINGS_FILE, json.dumps(data, indent=1).encode())
        compute.progress.begin("Writing the report")
        usual, budget = study.usual, Budget.of(EXAMPLES_SECONDS, plan.games)
        examples = write_examples(usual.run, usual.index, folder, code, compute.mode, budget)
        page = balance_page(study, plan.command, examples)
        report = write_page(page, folder / REPORT)
    return Result(data, page.lead, folder, report, lambda: page)
