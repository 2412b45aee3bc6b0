"""`evenhand train`."""

from pathlib import Path
from typing import Annotated

from typer import Option

import sim
from sim.cli import options
from sim.cli.output import answer


def command(
    game: options.Game,
    *,
    out: Annotated[Path, Option(metavar="FILE", help="The new player’s file.")] = Path("player.npz"),
    budget: Annotated[str | None, Option(metavar="TIME", help="Such as 90s or 5m: 60s unless set.")] = None,
    games: Annotated[
        str | None, Option(metavar="N", help="Learn from so many games instead. With --seed, it repeats.")
    ] = None,
    against: Annotated[
        str | None,
        Option(metavar="AGENT", help="Learn to beat this agent, and say how. Unless set: self-play."),
    ] = None,
    start_from: Annotated[
        Path | None, Option("--from", metavar="FILE", help="Go on from this player, as after a rule change.")
    ] = None,
    stall_cost: Annotated[
        float,
        Option(metavar="X", help="Prefer a finished game: a stalled one costs everyone this share of a win."),
    ] = 0.0,
    skills: options.Skills = None,
    setting: options.SettingFlags,
    seed: options.Seed = None,
    where: options.WhereFlags,
    as_json: options.Json = False,
    report: Annotated[
        bool, Option("--report", help="Also write a page with charts, beside the file.")
    ] = False,
) -> None:
    """Let a player teach itself the game. Its file is then an agent."""
    result = sim.train(
        game,
        out=out,
        budget=budget,
        games=games,
        against=against,
        start_from=start_from,
        stall_cost=stall_cost,
        skills=skills,
        seed=seed,
        report=report,
        **setting,
        **where,
    )
    answer(result, as_json)
