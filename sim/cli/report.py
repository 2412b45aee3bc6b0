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
    budget: Annotated[
        str | None, Option(metavar="TIME", help="For playtests: how long to compare for; 45s unless set.")
    ] = None,
    trust_code: options.TrustCode = False,
    as_json: options.Json = False,
) -> None:
    """Write a stored run's report again, and print its findings."""
    run = sim.load(folder, **aims)
    if hasattr(run, "fit"):
        run.write_report(out, budget=budget, trust_code=trust_code, progress=True)
    elif budget or trust_code:
        raise sim.InputError("--budget and --trust-code are for playtests, and this folder holds none.")
    else:
        with showing_compilations():
            run.write_report(out)
    answer(run, as_json)
