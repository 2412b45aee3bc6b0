"""`evenhand new`."""

from typing import Annotated

from typer import Argument

import sim


def command(name: Annotated[str, Argument(metavar="NAME", help="The game's name, such as my_game.")]) -> None:
    """Write a small working game file to start from."""
    path = sim.new(name)
    print(f"Wrote {path}. Next:\n  evenhand check {path}\n  evenhand run {path}")
