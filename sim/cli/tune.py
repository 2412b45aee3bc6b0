"""`evenhand tune`."""

from typing import Annotated

from typer import Option

import sim
from sim.api.arguments import texts_by_key
from sim.cli import options
from sim.cli.output import answer


def command(
    game: options.Game,
    *,
    vary: Annotated[
        list[str] | None,
        Option(metavar="KEY=LOW..HIGH", help="A range, or values as KEY=A,B. May be repeated."),
    ] = None,
    against: Annotated[
        str | None,
        Option(metavar="AGENT", help="Vary the options of the one agent in --agents, to beat this one."),
    ] = None,
    setting: options.SettingFlags,
    agents: options.Agents = None,
    skills: options.Skills = None,
    trials: Annotated[int | None, Option(metavar="N", help="Candidates to try: 100 unless set.")] = None,
    games: Annotated[
        str | None, Option(metavar="N", help="Games a candidate; five times as many confirm.")
    ] = None,
    aims: options.AimFlags,
    start: options.StartFlags,
    where: options.WhereFlags,
    as_json: options.Json = False,
) -> None:
    """Search for the rules that best meet a goal, or for an agent's best options."""
    result = sim.tune(
        game,
        vary=texts_by_key(vary, "--vary"),
        against=against,
        agents=agents,
        skills=skills,
        trials=trials,
        games=games,
        **setting,
        **aims,
        **start,
        **where,
    )
    answer(result, as_json)
