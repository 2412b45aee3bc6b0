"""`evenhand run`."""

from typing import Annotated

from typer import Argument, Option

import sim
from sim.cli import options


def command(
    game: Annotated[
        str, Argument(metavar="GAME", help="A game's name, a .py file, or an experiment's .toml file.")
    ],
    players: options.Players = None,
    agents: options.Agents = None,
    skills: options.Skills = None,
    skills_file: options.SkillsFile = None,
    rules: options.Set = None,
    sweep: Annotated[
        list[str] | None, Option(metavar="KEY=A,B", help="Try each value. May be repeated.")
    ] = None,
    games: options.Games = None,
    precision: Annotated[
        float | None, Option(metavar="X", help="Stop once each seat's win share is within ±X.")
    ] = None,
    seed: options.Seed = None,
    margin: options.Margin = None,
    threads: options.Threads = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    out: options.Out = None,
    as_json: options.Json = False,
    no_report: options.NoReport = False,
    no_jit: options.NoJit = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Show the variants, time and disk, and stop.")] = False,
) -> None:
    """Play a game or an experiment, and report who wins."""
    result = (sim.dry_run if dry_run else sim.run)(
        game,
        players=players,
        agents=agents,
        skills=skills,
        skills_file=skills_file,
        rules=options.rules_from(rules),
        sweep={
            key: options.values_from(text) for key, text in options.texts_by_key(sweep, "--sweep").items()
        },
        games=games,
        precision=precision,
        seed=seed,
        margin=margin,
        out=out,
        report=not no_report,
        **options.where(threads, workers, scheduler, no_jit),
    )
    options.answer(result, as_json)
