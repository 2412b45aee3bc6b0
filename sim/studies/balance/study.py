"""Runs a balance study within its budget of time."""

from dataclasses import dataclass
from pathlib import Path

from sim.engine.simulator import Simulator
from sim.errors import InputError
from sim.experiments.setting import Setting
from sim.runs.compute import Compute
from sim.runs.folders import claim_folder, require_free
from sim.runs.manifest import GameRecord, InputNotes
from sim.runs.planning import costs_of
from sim.studies.balance.findings import Finding, worst_first
from sim.studies.balance.lab import RUNS, Lab
from sim.studies.balance.ledger import fill_ledgers
from sim.studies.balance.line_ups import affordable_search, choose_line_ups
from sim.studies.balance.lookups import Lookup, lookups
from sim.studies.balance.question import Answers
from sim.studies.balance.questions import QUESTIONS, seats
from sim.studies.balance.readings import other_readings
from sim.studies.balance.scenarios import Scenario

# The part of the budget that is kept for estimating and drawing.
WRITING_SECONDS = 12.0
# On the scale of the questions' weights.
LEDGER_WEIGHT = 40


@dataclass(frozen=True)
class RunSize:
    variants: int
    games_each: int
    games: int
    seed: int


@dataclass(frozen=True)
class BalanceStudy:
    folder: Path
    seed: int
    margin: float
    # Whether the sizes of its runs followed the clock.
    is_timed: bool
    answers: Answers
    # Worst first.
    findings: list[Finding]
    lookups: list[Lookup]
    runs: dict[str, RunSize]

    @property
    def usual(self) -> Scenario:
        return self.answers[seats.QUESTION].scenarios[0]

    @property
    def game(self) -> GameRecord:
        return self.usual.run.manifest.game

    @property
    def input_notes(self) -> InputNotes:
        manifest = self.usual.run.manifest
        return manifest.input_notes.about(manifest.variants[self.usual.index].name)


def study_balance(
    setting: Setting,
    seconds: float,
    games: int | None,
    margin: float,
    seed: int,
    out: str | Path | None,
    compute: Compute,
) -> BalanceStudy:
    """With `games`, every variant plays that many and the clock decides nothing."""
    if len(setting.agents) > 1 or len(setting.skills) > 1:
        raise InputError("A balance study seats like players, so name one agent and one skill for all.")
    base = setting.variant()
    require_free(out)
    compute.progress.begin(f"Preparing {base.game.name} (compiled once a machine)")
    # Compiling is done before the clock starts, and before there is a folder to leave behind.
    search_budget = affordable_search(setting, compute.mode, None if games else seconds)
    line_ups = choose_line_ups(setting, compute.mode, search_budget)
    costs_of([base, *(entrant.variant for entrant in line_ups.everyone)], compute.mode)
    Simulator(base, seed, compute.mode).begin(0)
    folder = claim_folder(out, f"{base.game.name}-balance", RUNS)
    playing_seconds = max(seconds - WRITING_SECONDS, seconds / 2)
    return _ask_and_retest(Lab(setting, line_ups, folder, seed, margin, compute, playing_seconds, games))


def _ask_and_retest(lab: Lab) -> BalanceStudy:
    readings, answers = other_readings(lab.setting), Answers()
    fitting = [question for question in QUESTIONS if question.fits(lab)]
    lab.share_time([*(question.weight for question in fitting), LEDGER_WEIGHT if readings else 0])
    for question in fitting:
        with lab.spending(question.weight):
            answers[question] = question.ask(lab, answers)
    findings = worst_first(answers.findings())
    with lab.spending(LEDGER_WEIGHT):
        fill_ledgers(lab, findings, readings)
    runs = {
        name: RunSize(len(run.counts), run.counts[0], sum(run.counts), run.manifest.seed)
        for name, run in lab.runs.items()
    }
    is_timed = lab.games is None
    return BalanceStudy(
        lab.folder, lab.seed, lab.margin, is_timed, answers, findings, lookups(findings, readings), runs
    )
