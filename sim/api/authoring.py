"""Starts and checks a user's own game."""

from dataclasses import asdict
from pathlib import Path

from sim.api.answer import Result
from sim.api.computing import computing
from sim.core.conformance import check_game
from sim.core.game import Game
from sim.core.parameters import Values
from sim.core.starter import write_starter
from sim.core.variant import Names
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
        findings = check_game(game if isinstance(game, Game) else str(game), rules, agents)
    blocks: list[Block] = []
    for finding in findings:
        if finding.passed and not finding.warning:
            blocks.append(Callout("ok", "fair", finding.name))
        else:
            badge = ("warning", "undecided") if finding.passed else ("FAILED", "unfair")
            blocks.append(Callout(*badge, f"{finding.name}.", finding.detail))
    failed = sum(not finding.passed for finding in findings)
    blocks.append(
        f"{failed} of {len(findings)} checks failed." if failed else f"All {len(findings)} checks passed."
    )
    return Result({"passed": not failed, "checks": [asdict(finding) for finding in findings]}, blocks)
