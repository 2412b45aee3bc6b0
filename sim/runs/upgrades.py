"""Brings what earlier releases stored up to today's form. Nothing else knows an older form.

Each step takes what a file holds, after its checksum has been verified, and changes it in memory only.
Keys have been added within a format, so a step looks for what is missing, and leaves today's files as they
are. The values are spelt out, since they say what an old file meant, whatever today's defaults become.

A key that a new record may leave empty too, such as a card's `value_for_price`, needs no step. That is all
that cards.json has gained. A learned player's step is in sim/loading/player_files.py, below this layer.
"""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

Json = dict[str, Any]

# All that the first release could play: each seat alone, to win.
_EACH_SEAT_ALONE = {
    "sides": "seats",
    "teams": [],
    "adds_scores": False,
    "all_may_lose": False,
    "unit": {"name": None, "worst": 0.0, "best": 1.0},
    "margin": 0.05,
    "roles": [],
    "rotates_roles": False,
}
_SEARCH_IS_NOT_RECORDED = (
    "This run confirmed a search, and the release that made it did not store the search's limits. "
    "The ranking below ignores them. The search's own choice is in winner.toml."
)


def upgrade(data: Json, path: Path) -> None:
    """`data` is what the file at `path` holds."""
    if step := _STEPS.get(path.name):
        step(data, path.parent)


def stored_run_name(runs: Path, name: str) -> str:
    """The folder in `runs` that holds a balance study's run of this name, or that will.

    Earlier releases numbered the ledger's runs across its questions, so that their ledger-3-skill may be
    today's ledger-skill-1.
    """
    if not (retest := re.fullmatch(r"ledger-(.+)-(\d+)(-follow-up|)", name)):
        return name
    question, place, ending = retest[1], int(retest[2]), retest[3]
    earlier = (re.fullmatch(rf"ledger-(\d+)-{question}", path.name) for path in runs.glob("ledger-*"))
    numbers = sorted(int(found[1]) for found in earlier if found)
    return f"ledger-{numbers[place - 1]}-{question}{ending}" if place <= len(numbers) else name


def _upgrade_run(run: Json, folder: Path) -> None:
    """The rows need nothing: format 2 only gave their columns a meaning for further kinds of game."""
    _add_missing(run, event_games=0, mode="default", has_objects=False, agents_about={}, input_notes={})
    _add_missing(run["game"], title="")
    for variant in run["variants"]:
        _add_missing(variant, scoring=_EACH_SEAT_ALONE, team_agents=[])
    for column in run["columns"]:
        _add_missing(column, nullable=True)
    # The first release kept no record of a search, which shows only by its winner's file.
    if run["format_version"] == 1 and "tuning" not in run["study"] and (folder / "winner.toml").exists():
        run["study"]["caveat"] = _SEARCH_IS_NOT_RECORDED


def _upgrade_study(study: Json, folder: Path) -> None:
    _add_missing(study, target=None, goal=None)
    _add_missing(study["setting"], roles=[])
    _add_missing(study["setting"]["game"], title="")
    if "search_budget" in study["plan"]:
        # Before leagues, a study either trained one player and ranked it, or took the game's own ladder.
        _add_missing(study["plan"], has_league=(folder / "players" / "learned.npz").exists())


def _upgrade_balance_findings(findings: Json, folder: Path) -> None:
    _add_missing(findings, title="")
    for finding in findings["findings"]:
        _add_missing(finding, headline=finding["sentence"])


def _add_missing(record: Json, /, **values: Any) -> None:
    for key, value in values.items():
        record.setdefault(key, value)


_STEPS: dict[str, Callable[[Json, Path], None]] = {
    "run.json": _upgrade_run,
    "study.json": _upgrade_study,
    "findings.json": _upgrade_balance_findings,
}
