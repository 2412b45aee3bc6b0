"""A whole balance study of any game, within a budget of time."""

import re
from dataclasses import dataclass
from pathlib import Path

from sim.analysis.estimates import Estimate
from sim.errors import InputError
from sim.experiments.experiment import MAX_GAMES, Setting
from sim.inputs.syntax import parse_count, split_names
from sim.results.summary import VariantSummary
from sim.runs.compute import Compute
from sim.runs.folders import claim_folder, require_free
from sim.runs.planning import costs_of, rehearse
from sim.studies.balance import questions
from sim.studies.balance.findings import Finding
from sim.studies.balance.fixes import change_findings
from sim.studies.balance.lab import FEWEST_GAMES, RUNS, Lab
from sim.studies.balance.ledger import Lookup, fill_ledgers, lookups
from sim.studies.balance.line_ups import WATCHED_GAMES, choices_a_decision, choose_cast
from sim.studies.balance.readings import other_readings
from sim.studies.balance.strategies import strategy_findings
from sim.studies.tournament import Standings

QUICK_SECONDS = 42.0
DEFAULT_SECONDS = 300.0
MAX_SECONDS = 7 * 24 * 3600
# The part of the budget that is kept for estimating and drawing.
WRITING_SECONDS = 12.0
LEDGER_SHARE = 0.4


@dataclass(frozen=True)
class Study:
    lab: Lab
    # Worst first.
    findings: list[Finding]
    cells: list[questions.Cell]
    ladder: Standings | None
    strategies: Standings | None
    changes: list[VariantSummary]
    choices: Estimate | None
    lookups: list[Lookup]


def read_budget(budget: float | str | None, quick: bool) -> float:
    if budget is None:
        return QUICK_SECONDS if quick else DEFAULT_SECONDS
    if quick:
        raise InputError("Choose one of --quick and --budget.")
    match = re.fullmatch(r"\s*(\d{1,9}(?:\.\d*)?)\s*(s|m|min|h)?\s*", str(budget))
    seconds = float(match[1]) * {"m": 60, "min": 60, "h": 3600}.get(match[2], 1) if match else 0
    if not 1 <= seconds <= MAX_SECONDS:
        raise InputError(f"budget must be a time from 1s to 168h, such as 90s, 10m or 2h; not {budget!r}.")
    return seconds


def read_games(games: object, budget: float | str | None, quick: bool) -> int | None:
    if games is not None and (quick or budget is not None):
        raise InputError("Choose one of --quick, --budget and --games.")
    return None if games is None else parse_count(games, "games", FEWEST_GAMES, MAX_GAMES)


def study_balance(
    setting: Setting,
    seconds: float,
    games: int | None,
    margin: float,
    seed: int,
    out: str | Path | None,
    compute: Compute,
) -> Study:
    """With `games`, every variant plays that many and the clock decides nothing."""
    for names in (setting.agents, setting.skills):
        if len(split_names(names)) > 1:
            raise InputError("A balance study seats like players, so name one agent and one skill for all.")
    base = setting.variant()
    require_free(out)
    compute.progress.begin(f"Preparing {base.game.name} (compiled once a machine)")
    rehearse(base)
    # Compiling is done before the clock starts, and before there is a folder to leave behind.
    cast = choose_cast(setting, compute.mode, None if games else seconds)
    players = [base, *(setting.changed(changes).variant() for changes in cast.everyone)]
    cost, *_ = costs_of(players, compute.mode)
    watched = min(WATCHED_GAMES, games or max(5, int(seconds / 50 / cost)))
    choices = choices_a_decision(base, seed, compute.mode, watched)
    folder = claim_folder(out, f"{base.game.name}-balance", RUNS)
    lab = Lab(setting, folder, seed, margin, compute, max(seconds - WRITING_SECONDS, seconds / 2), games)
    if not (readings := other_readings(setting)):
        lab.skip(LEDGER_SHARE)

    cells = questions.play_cells(lab, cast, 0.3)
    seats = questions.seat_findings(lab, cells)
    skill, ladder = questions.skill_findings(lab, cast, 0.05)
    set_up = questions.set_up_findings(lab, 0.02)
    strategy, strategies = strategy_findings(lab, cast, 0.13)
    advice, changes = change_findings(lab, seats, 0.1)
    findings = [*seats, *skill, *set_up, *strategy, *questions.course_findings(lab, cells)]
    findings = sorted(findings + questions.component_findings(lab), key=lambda finding: finding.severity)
    # The advice follows the faults that it answers.
    faults = sum(finding.verdict == "unfair" for finding in findings)
    findings[faults:faults] = advice
    fill_ledgers(lab, findings, readings, LEDGER_SHARE)
    return Study(lab, findings, cells, ladder, strategies, changes, choices, lookups(findings, readings))
