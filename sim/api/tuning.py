"""The search for a fairer rule, or a stronger agent."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, Unpack

from sim.api.answer import Result
from sim.api.computing import Where, computing
from sim.api.replays import page_of_run
from sim.engine.engine import Mode
from sim.errors import InputError
from sim.experiments.experiment import choose_games, choose_seed
from sim.experiments.setting import make_setting
from sim.inputs.syntax import Names, format_value, parse_count
from sim.model.game import Game
from sim.model.parameters import Values
from sim.report import tuning as wording
from sim.report.html import write_page
from sim.report.input_notes import run_note_blocks
from sim.report.page import Block
from sim.results.run_summary import summarise_run
from sim.results.summary import check_margin
from sim.studies.tuning.goals import WINNER_FILE, Effort, TunedAgent, TunedRules, tune_agent, tune_rules
from sim.studies.tuning.search import require_optuna
from sim.studies.tuning.space import read_limit

DEFAULT_TRIALS = 100
MAX_TRIALS = 10_000
DEFAULT_GAMES = 20_000


def tune(
    game: Game | str | Path,
    *,
    vary: Mapping[str, Any],
    limits: Sequence[str] = (),
    against: str | None = None,
    players: int | None = None,
    agents: Names = None,
    skills: Names = None,
    skills_file: str | Path | None = None,
    rules: Values | None = None,
    trials: int | None = None,
    games: int | float | str | None = None,
    margin: float | None = None,
    seed: int | str | None = None,
    out: str | Path | None = None,
    **where: Unpack[Where],
) -> Result:
    """Search `vary` ({"key": "1..5" or a list}) for the fairest seats, or with `against` for most wins."""
    require_optuna()
    setting = make_setting(game, rules, players, agents, skills, skills_file)
    bounds = [read_limit(text) for text in ([limits] if isinstance(limits, str) else limits)]
    if against and bounds:
        raise InputError("Limits bound a search of the rules. Leave them out with --against.")
    trials = DEFAULT_TRIALS if trials is None else parse_count(trials, "trials", 1, MAX_TRIALS)
    margin, games, seed = check_margin(margin), choose_games(games, DEFAULT_GAMES), choose_seed(seed)
    with computing(where) as compute:
        effort = Effort(trials, games, seed, out, compute)
        if against:
            tuned = tune_agent(setting, vary, against, effort)
            shares = {label: asdict(share) for label, share in tuned.confirmed.items()}
            data: dict[str, Any] = {"winner": tuned.winner, "opponent": tuned.opponent, "confirmed": shares}
            return _result(tuned, wording.agent_lead(tuned), data, seed, margin, compute.mode)
        found = tune_rules(setting, vary, bounds, margin, effort)
    data = {
        "winner": found.winner.name if found.winner else None,
        "confirmed": [asdict(s) for s in found.confirmed],
    }
    data["changes"] = {key: _plain(value) for key, value in found.changes.items()}
    return _result(found, wording.rules_lead(found, bounds, margin), data, seed, margin, compute.mode)


def _plain(value: Any) -> Any:
    """JSON has no files and no infinity."""
    is_finite = isinstance(value, float) and math.isfinite(value)
    return value if is_finite or isinstance(value, int | list | str) else format_value(value)


def _result(
    tuned: TunedRules | TunedAgent,
    lead: list[Block],
    data: dict[str, Any],
    seed: int,
    margin: float,
    mode: Mode,
) -> Result:
    run, search = tuned.run, tuned.search
    data, lead = run.manifest.input_notes.model_dump() | data, [*run_note_blocks(run.manifest), *lead]
    data |= {"game": run.manifest.game.name, "seed": seed, "confirming_seed": run.manifest.seed}
    data |= {"tried": len(search.candidates), "exhaustive": search.is_exhaustive}
    if (winner := run.folder / WINNER_FILE).exists():
        data["experiment"] = str(winner)
        lead = [*lead, f"The winner, as an experiment: {winner.as_posix()}"]
    page = page_of_run(run, summarise_run(run, margin), run.folder, "originals", mode)
    # An agent's finalists are not rules to be ranked by fairness.
    sections = page.sections[1:] if isinstance(tuned, TunedAgent) else page.sections
    page = replace(page, title=f"{run.manifest.game.name}: tuning", lead=lead, sections=sections)
    return Result(data, lead, run.folder, write_page(page, run.folder / "report.html"))
