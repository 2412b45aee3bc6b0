"""`evenhand report`."""

from pathlib import Path
from typing import Annotated

from typer import Option

import sim
from sim.cli import options
from sim.cli.output import answer, showing_compilations


def command(
    folder: options.Folder,
    *,
    aims: options.AimFlags,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="A new file, instead of DIR/report.html.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Write a stored run's report again, and print its findings."""
    run = sim.load(folder, **aims)
    with showing_compilations():
        run.write_report(out)
    answer(run, as_json)
