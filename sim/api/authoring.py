"""Starts and checks a user's own game."""

from dataclasses import asdict
from pathlib import Path

from sim.api.answer import Result
from sim.api.computing import computing
from sim.authoring.conformance import check_game
from sim.authoring.starter import write_starter
from sim.inputs.syntax import Names
from sim.model.game import Game
from sim.model.parameters import Values
from sim.report.page import Block, Callout


def new(name: str, folder: str | Path = ".") -> Path:
    """Write NAME.py, a small working game to start from."""
    return write_starter(name, Path(folder))


def check(
    game: Game | str | Path, *, agents: Names = None, rules: Values | None = None, progress: bool = False
) -> Result:
    """Run the conformance suite, with bounds checks on. `summary()["passed"]` is the verdict."""
    with computing({"progress": progress}) as compute:
        compute.progress.begin("Checking")
        results = check_game(game if isinstance(game, Game) else str(game), rules, agents)
    blocks: list[Block] = []
    for result in results:
        if result.passed and not result.warning:
            blocks.append(Callout("ok", "fair", result.name))
        else:
            badge = ("warning", "undecided") if result.passed else ("FAILED", "unfair")
            blocks.append(Callout(*badge, f"{result.name}.", result.detail))
    failed = sum(not result.passed for result in results)
    blocks.append(
        f"{failed} of {len(results)} checks failed." if failed else f"All {len(results)} checks passed."
    )
    return Result({"passed": not failed, "checks": [asdict(result) for result in results]}, blocks)
