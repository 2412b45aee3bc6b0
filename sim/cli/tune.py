"""`evenhand tune`."""

from typing import Annotated

from typer import Option

import sim
from sim.cli import options


def command(
    game: options.Game,
    vary: Annotated[
        list[str] | None,
        Option(metavar="KEY=LOW..HIGH", help="A range, or values as KEY=A,B. May be repeated."),
    ] = None,
    limit: Annotated[
        list[str] | None,
        Option(metavar="'length<=60'", help="Bound the mean length, ties or stalls. May be repeated."),
    ] = None,
    against: Annotated[
        str | None,
        Option(metavar="AGENT", help="Vary the options of the one agent in --agents, to beat this one."),
    ] = None,
    players: options.Players = None,
    agents: options.Agents = None,
    skills: options.Skills = None,
    skills_file: options.SkillsFile = None,
    rules: options.Set = None,
    trials: Annotated[int | None, Option(metavar="N", help="Candidates to try: 100 unless set.")] = None,
    games: Annotated[
        str | None, Option(metavar="N", help="Games a candidate; five times as many confirm.")
    ] = None,
    margin: options.Margin = None,
    seed: options.Seed = None,
    threads: options.Threads = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    out: options.Out = None,
    as_json: options.Json = False,
) -> None:
    """Search for the fairest rule, or for an agent's best options."""
    result = sim.tune(
        game,
        vary=options.texts_by_key(vary, "--vary"),
        limits=limit or (),
        against=against,
        players=players,
        agents=agents,
        skills=skills,
        skills_file=skills_file,
        rules=options.rules_from(rules),
        trials=trials,
        games=games,
        margin=margin,
        seed=seed,
        out=out,
        **options.where(threads, workers, scheduler),
    )
    options.answer(result, as_json)
