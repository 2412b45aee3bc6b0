"""`evenhand tournament`."""

from typing import Annotated

from typer import Option

import sim
from sim.cli import options


def command(
    game: options.Game,
    agents: Annotated[str | None, Option(metavar="A,B,C", help="The agents to compare.")] = None,
    skills: Annotated[
        str | None, Option(metavar="A,B,C", help="The skills to compare, or one for all.")
    ] = None,
    skills_file: options.SkillsFile = None,
    players: options.Players = None,
    rules: options.Set = None,
    games: Annotated[
        str | None, Option(metavar="N", help="Deals, each played by every line-up: 1,000 unless set.")
    ] = None,
    seed: options.Seed = None,
    threads: options.Threads = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    out: options.Out = None,
    as_json: options.Json = False,
    no_report: options.NoReport = False,
    no_jit: options.NoJit = False,
) -> None:
    """Rate agents or skills against each other, from every seat."""
    run = sim.tournament(
        game,
        agents=agents,
        skills=skills,
        skills_file=skills_file,
        players=players,
        rules=options.rules_from(rules),
        games=games,
        seed=seed,
        out=out,
        report=not no_report,
        **options.where(threads, workers, scheduler, no_jit),
    )
    options.answer(run, as_json)
