"""`evenhand run`."""

from typing import Annotated

from typer import Argument, Option

import sim
from sim.api.arguments import sweep_from
from sim.api.preparing import expect_report
from sim.cli import options
from sim.cli.output import answer


def command(
    game: Annotated[
        str, Argument(metavar="GAME", help="A game's name, a .py file, or an experiment's .toml file.")
    ],
    *,
    setting: options.SettingFlags,
    agents: options.Agents = None,
    skills: options.Skills = None,
    sweep: Annotated[
        list[str] | None, Option(metavar="KEY=A,B", help="Try each value. May be repeated.")
    ] = None,
    games: options.Games = None,
    precision: Annotated[
        float | None, Option(metavar="X", help="Stop once each win share, or mean score, is within ±X.")
    ] = None,
    events: Annotated[
        str | None,
        Option(metavar="N", help="Store the events of so many games: 1,000 unless set; 0 for none."),
    ] = None,
    start: options.StartFlags,
    aims: options.AimFlags,
    where: options.WhereFlags,
    as_json: options.Json = False,
    no_report: options.NoReport = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Show the variants, time and disk, and stop.")] = False,
) -> None:
    """Play a game or an experiment, and report who wins."""
    if not (no_report or dry_run):
        expect_report()
    result = (sim.dry_run if dry_run else sim.run)(
        game,
        agents=agents,
        skills=skills,
        sweep=sweep_from(sweep),
        games=games,
        precision=precision,
        events=events,
        report=not no_report,
        **setting,
        **aims,
        **start,
        **where,
    )
    answer(result, as_json)
