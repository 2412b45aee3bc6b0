"""`evenhand replay`."""

from pathlib import Path
from typing import Annotated

from typer import Option

import sim
from sim.cli import options
from sim.cli.output import answer, showing_compilations


def command(
    folder: options.Folder,
    game: Annotated[int, Option(metavar="K", help="The game's number, from 0.")] = 0,
    variant: Annotated[str | None, Option(metavar="NAME", help="The first variant unless set.")] = None,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="A new file, instead of one in DIR/replays.")
    ] = None,
    trust_code: options.TrustCode = False,
    no_jit: options.NoJit = False,
    as_json: options.Json = False,
) -> None:
    """Play a stored game again, as text and as a page to step through."""
    with showing_compilations(jit=not no_jit):
        replay = sim.load(folder).replay(game, variant, page=out, trust_code=trust_code, jit=not no_jit)
    answer(replay, as_json)
