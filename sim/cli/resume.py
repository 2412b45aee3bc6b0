"""`evenhand resume`."""

from typing import Annotated

from typer import Option

import sim
from sim.cli import options


def command(
    folder: options.Folder,
    games: Annotated[str | None, Option(metavar="N", help="Extend the run to N games a variant.")] = None,
    margin: options.Margin = None,
    threads: options.Threads = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    trust_code: options.TrustCode = False,
    as_json: options.Json = False,
    no_report: options.NoReport = False,
    no_jit: options.NoJit = False,
) -> None:
    """Finish, repair or extend a run."""
    where = options.where(threads, workers, scheduler, no_jit)
    run = sim.resume(folder, games=games, margin=margin, trust_code=trust_code, report=not no_report, **where)
    options.answer(run, as_json)
