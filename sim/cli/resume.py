"""`evenhand resume`."""

from typing import Annotated

from typer import Option

import sim
from sim.cli import options
from sim.cli.output import answer


def command(
    folder: options.Folder,
    *,
    games: Annotated[str | None, Option(metavar="N", help="Extend the run to N games a variant.")] = None,
    margin: options.Margin = None,
    where: options.WhereFlags,
    trust_code: options.TrustCode = False,
    as_json: options.Json = False,
    no_report: options.NoReport = False,
) -> None:
    """Finish, repair or extend a run, or finish a study."""
    run = sim.resume(folder, games=games, margin=margin, trust_code=trust_code, report=not no_report, **where)
    answer(run, as_json)
