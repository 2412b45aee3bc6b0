"""`evenhand play`."""

from pathlib import Path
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
    web: Annotated[
        bool, Option("--web", help="Play in a browser, and store the games as playtests.")
    ] = False,
    port: Annotated[
        int | None, Option(metavar="N", help="For --web: 8470 or the last one, if it is free.")
    ] = None,
    host: Annotated[
        str | None,
        Option(metavar="ADDRESS", help="For --web: 0.0.0.0 lets other devices in. Otherwise only this one."),
    ] = None,
    no_open: Annotated[
        bool, Option("--no-open", help="For --web: print the link, and open no browser.")
    ] = False,
    out: Annotated[
        Path | None,
        Option(metavar="DIR", help="For --web: results/GAME-playtests unless set. A used one carries on."),
    ] = None,
    hints: Annotated[
        str | None,
        Option(metavar="A", help="For --web: the agent that gives hints, such as a learned player."),
    ] = None,
) -> None:
    """Play a game yourself, against agents or with other people."""
    result = sim.play(
        game,
        agents=agents,
        seat=seat,
        skills=skills,
        seed=seed,
        open_cards=open_cards,
        jit=not no_jit,
        web=web,
        port=port,
        host=host,
        open_browser=not no_open,
        out=out,
        hints=hints,
        **setting,
    )
    answer(result, as_json=False)
