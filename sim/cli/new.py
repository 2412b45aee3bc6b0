"""`evenhand new`."""

from typing import Annotated

from typer import Argument, Option

import sim


def command(
    name: Annotated[str, Argument(metavar="NAME", help="The game's name, such as my_game.")],
    based_on: Annotated[
        str | None, Option("--from", metavar="GAME", help="Copy a shipped script, such as hearts.")
    ] = None,
) -> None:
    """Write a small card game and its card list to start from."""
    path = sim.new(name, based_on=based_on)
    steps = "".join(f"\n  evenhand {step} {path}" for step in ("play", "check", "run"))
    print(f"Wrote {path} and {path.with_suffix('.csv')}. Next:{steps}")
