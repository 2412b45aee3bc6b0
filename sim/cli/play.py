"""`evenhand play`."""

from typing import Annotated

from typer import Option

import sim
from sim.cli import options
from sim.cli.output import answer


def command(
    game: options.Game,
    *,
    agents: Annotated[
        str | None, Option(metavar="A,B", help="One for each of the other seats, or one for all of them.")
    ] = None,
    seat: Annotated[
        str, Option(metavar="N,M", help="Your own seat, or several people's: 1 unless set.")
    ] = "1",
    setting: options.SettingFlags,
    skills: options.Skills = None,
    seed: Annotated[str | None, Option(metavar="S", help="Without it, one is drawn and shown.")] = None,
    open_cards: Annotated[bool, Option("--open-cards", help="See every card, to check the rules.")] = False,
    no_jit: options.NoJit = False,
) -> None:
    """Play a game yourself, against agents."""
    result = sim.play(
        game,
        agents=agents,
        seat=seat,
        skills=skills,
        seed=seed,
        open_cards=open_cards,
        jit=not no_jit,
        **setting,
    )
    answer(result, as_json=False)
