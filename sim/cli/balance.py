"""`evenhand balance`."""

from typing import Annotated

from typer import Option

import sim
from sim.cli import options


def command(
    game: options.Game,
    quick: Annotated[bool, Option("--quick", help="Take under a minute, once compiled.")] = False,
    budget: Annotated[
        str | None, Option(metavar="TIME", help="Such as 90s, 10m or 2h; about 5m unless set.")
    ] = None,
    games: Annotated[
        str | None, Option(metavar="N", help="Games a variant, in place of a time: exactly repeatable.")
    ] = None,
    players: options.Players = None,
    agents: Annotated[str | None, Option(metavar="A", help="The agent that stands for usual play.")] = None,
    skills: Annotated[str | None, Option(metavar="A", help="The skill that stands for usual play.")] = None,
    skills_file: options.SkillsFile = None,
    rules: options.Set = None,
    margin: options.Margin = None,
    seed: options.Seed = None,
    threads: options.Threads = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    out: options.Out = None,
    as_json: options.Json = False,
) -> None:
    """Run a whole balance study, and write its findings as a page."""
    result = sim.balance(
        game,
        quick=quick,
        budget=budget,
        games=games,
        players=players,
        agents=agents,
        skills=skills,
        skills_file=skills_file,
        rules=options.rules_from(rules),
        margin=margin,
        seed=seed,
        out=out,
        **options.where(threads, workers, scheduler),
    )
    options.answer(result, as_json)
