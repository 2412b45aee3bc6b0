"""`evenhand export`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Option

import sim
from sim.cli import options


def command(
    folder: options.Folder,
    games: Annotated[bool, Option("--games", help="Every game, instead of a row for each variant.")] = False,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="A new file; standard output unless set.")
    ] = None,
    decimal_comma: Annotated[
        bool, Option("--decimal-comma", help="Write 0,5 with semicolons between.")
    ] = False,
    *,
    aims: options.AimFlags,
) -> None:
    """Write a run's summary or games, or a card study's table, as CSV."""
    run = sim.load(folder, **aims)
    if not isinstance(run, sim.Run):
        if games:
            raise sim.InputError("A card study stores no games. Leave out --games.")
        return run.export(out, decimal_comma=decimal_comma)
    if run.is_partial:
        print("Warning: the run is partial. `evenhand resume` finishes it.", file=sys.stderr)
    run.export(out, games=games, decimal_comma=decimal_comma)
