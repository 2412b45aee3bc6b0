"""`evenhand compare`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import sim
from sim.cli import options
from sim.cli.output import answer


def command(
    folders: Annotated[
        list[Path], Argument(metavar="DIR DIR…", help="Runs, or two studies; the first is the baseline.")
    ],
    *,
    aims: options.AimFlags,
    out: Annotated[Path | None, Option(metavar="FILE", help="Also write the comparison as a page.")] = None,
    as_json: options.Json = False,
) -> None:
    """Rank the variants of stored runs, or show what changed between two studies."""
    answer(sim.compare(*folders, report=out, **aims), as_json)
