"""The whole balance study."""

import json
import shlex
from dataclasses import asdict
from pathlib import Path
from typing import Any, Unpack

from sim.api.answer import Result
from sim.api.computing import Where, computing
from sim.experiments.experiment import choose_seed, make_setting
from sim.model.game import Game
from sim.model.parameters import Values
from sim.report import balance_words
from sim.report.balance_page import balance_page, callouts
from sim.report.html import write_page
from sim.results.summary import check_margin
from sim.runs.reproduce import setting_arguments
from sim.runs.writing import write_whole
from sim.studies.balance import Study, read_budget, read_games, study_balance
from sim.studies.balance.findings import Finding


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
    command = shlex.join(["evenhand", "balance", *setting_arguments(setting), *flags])
    with computing(where) as compute:
        study = study_balance(setting, seconds, count, margin, seed, out, compute)
        folder, data = study.lab.folder, _data(study, command)
        write_whole(folder / "findings.json", json.dumps(data, indent=1).encode())
        compute.progress.begin("Writing the report")
        report = write_page(balance_page(study, command, compute.mode), folder / "report.html")
    return Result(data, callouts(study), folder, report)


def _data(study: Study, command: str) -> dict[str, Any]:
    lab = study.lab
    return {
        "game": lab.setting.game.name,
        "seed": lab.seed,
        "margin": lab.margin,
        "command": command,
        "findings": [_finding(finding) for finding in study.findings],
        "look_up": [asdict(lookup) for lookup in study.lookups],
        "tables": [{"play": cell.level, **asdict(cell.summary)} for cell in study.cells],
        "ladder": asdict(study.ladder) if study.ladder else None,
        "strategies": asdict(study.strategies) if study.strategies else None,
        "changes": [asdict(summary) for summary in study.changes],
        "choices_a_decision": asdict(study.choices) if study.choices else None,
        "runs": {name: sum(run.counts) for name, run in lab.runs.items()},
    }


def _finding(finding: Finding) -> dict[str, Any]:
    data: dict[str, Any] = {
        "question": finding.question,
        "verdict": finding.verdict,
        "sentence": balance_words.sentence(finding),
        "about": finding.about,
    }
    if finding.measure:
        data |= {"estimate": asdict(finding.measure.estimate), "limit": finding.measure.limit}
    if "checks" in finding.facts:
        data["checks"] = [asdict(check) for check in finding.facts["checks"]]
    if ledger := finding.ledger:
        readings = [
            {"parameter": retest.parameter, "reading": retest.reading}
            | (
                {"estimate": asdict(retest.measure.estimate), "verdict": retest.measure.verdict}
                if retest.measure
                else {}
            )
            for retest in ledger.retests
        ]
        data["ledger"] = {"standing": ledger.standing, "depends_on": ledger.depends_on, "readings": readings}
    return data
