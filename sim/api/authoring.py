"""Starts and checks a user's own game."""

from contextlib import nullcontext
from dataclasses import asdict
from pathlib import Path

from sim.api.answer import Result
from sim.api.computing import computing
from sim.authoring.conformance import Checklist, check_game
from sim.authoring.scripts.starter import write_starter
from sim.engine.engine import without_compiling
from sim.inputs.syntax import Names
from sim.loading.registry import accept_game
from sim.model.game import Game
from sim.model.parameters import Values
from sim.report.page import Block, Callout


def new(name: str, folder: str | Path = ".", *, based_on: str | None = None) -> Path:
    """Write NAME.py and NAME.csv: a small card game to start from, or a copy of a shipped script."""
    return write_starter(name, Path(folder), based_on)


def check(
    game: Game | str | Path,
    *,
    agents: Names = None,
    rules: Values | None = None,
    progress: bool = False,
    jit: bool = True,
) -> Result:
    """Run the conformance suite, with bounds checks on. `summary()["passed"]` is the verdict."""
    with (
        computing({"progress": progress, "jit": jit}) as compute,
        nullcontext() if jit else without_compiling(),
    ):
        compute.progress.begin("Checking")
        checklist = check_game(accept_game(game) if isinstance(game, Game) else str(game), rules, agents)
    blocks: list[Block] = []
    for result in checklist:
        if result.passed and not result.warning:
            blocks.append(Callout("ok", "fair", result.name))
        else:
            badge = ("warning", "undecided") if result.passed else ("FAILED", "unfair")
            blocks.append(Callout(*badge, f"{result.name}.", result.detail))
    blocks.append(_tally(checklist))
    checks = [asdict(result) for result in checklist]
    return Result({"passed": checklist.passed, "checks": checks, "not_run": checklist.not_run}, blocks)


def _tally(checklist: Checklist) -> str:
    if checklist.passed:
        return f"All {len(checklist.results)} checks passed."
    failed, not_run = sum(not result.passed for result in checklist), len(checklist.not_run)
    tally = f"{failed} of {len(checklist.results) + not_run} checks failed."
    if not not_run:
        return tally
    others = "1 other check" if not_run == 1 else f"{not_run} other checks"
    return f"{tally} Because of that, {others} could not run."
