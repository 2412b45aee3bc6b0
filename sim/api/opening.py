"""Opens a stored folder, whatever it holds."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from sim.api.results import Run
from sim.errors import InputError
from sim.experiments.aims import Aims
from sim.runs.manifest import CARDS_FILE, MANIFEST
from sim.runs.stored import open_run

if TYPE_CHECKING:
    from sim.api.judging import CardTable


def load(
    folder: str | Path,
    *,
    margin: float | None = None,
    target: str | Sequence[float] | None = None,
    goal: str | None = None,
    limits: Sequence[str] = (),
) -> "Run | CardTable":
    """Open a run, checking every part, or a finished card study. No code from it is run."""
    aims = Aims.read(margin, target, goal, limits)
    if not (Path(folder) / CARDS_FILE).is_file() or (Path(folder) / MANIFEST).is_file():
        if not (stored := open_run(folder)).manifest.study.playtests:
            return Run(stored, aims)
        from sim.api.playtests import Playtests

        return Playtests(stored, aims)
    if aims != Aims():
        raise InputError("A card study was judged as it was played. For another margin, start a new one.")
    # Imported late, since a study loads much that a run does not need.
    from sim.api.judging import CardTable
    from sim.studies.cards.findings import read_findings

    return CardTable(read_findings(Path(folder)), Path(folder))
