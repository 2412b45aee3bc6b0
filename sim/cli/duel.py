"""`evenhand duel`."""

from typing import Annotated

from typer import Argument, Option

import sim
from sim.cli import options


def command(
    game: options.Game,
    first: Annotated[str, Argument(metavar="A", help="An agent.")],
    second: Annotated[str, Argument(metavar="B", help="Another.")],
    skills: Annotated[
        str | None, Option(metavar="A,B", help="One for each of the two, or one for both.")
    ] = None,
    skills_file: options.SkillsFile = None,
    players: options.Players = None,
    rules: options.Set = None,
    margin: Annotated[
        float | None, Option(metavar="X", help="A share within 0.5 ± X is even: 0.02 unless set.")
    ] = None,
    games: Annotated[
        str | None, Option(metavar="N", help="The most deals to play: 100,000 unless set.")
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
    """Play two agents until one is shown stronger, or both even."""
    run = sim.duel(
        game,
        first,
        second,
        skills=skills,
        skills_file=skills_file,
        players=players,
        rules=options.rules_from(rules),
        margin=margin,
        games=games,
        seed=seed,
        out=out,
        report=not no_report,
        **options.where(threads, workers, scheduler, no_jit),
    )
    options.answer(run, as_json)
