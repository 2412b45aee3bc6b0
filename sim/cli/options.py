"""The arguments and flags that several commands take."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from sim.api.arguments import rules_from
from sim.cli.flag_groups import FlagGroup

Game = Annotated[str, Argument(metavar="GAME", help="A game's name, or a .py file.", show_default=False)]
Folder = Annotated[Path, Argument(metavar="DIR", help="A run folder.", show_default=False)]
Players = Annotated[int | None, Option(metavar="N", help="The number of seats.")]
Agents = Annotated[
    str | None,
    Option(
        metavar="A,B", help="One for each seat, or one for all: NAME[:option=value], or a .py, .npz or .plan."
    ),
]
Skills = Annotated[
    str | None, Option(metavar="A,B", help="One for each seat, or one for all: NAME[:trait=value].")
]
Set = Annotated[
    list[str] | None, Option("--set", metavar="KEY=VALUE", help="Change a rule. May be repeated.")
]
Games = Annotated[str | None, Option(metavar="N", help="Games a variant; also 1e6 or 1_000_000.")]
Seed = Annotated[str | None, Option(metavar="S", help="Without it, one is drawn, shown and stored.")]
Margin = Annotated[
    float | None, Option(metavar="X", help="The gap that counts as fair: 0.05, or the game's own for points.")
]
TargetOption = Annotated[
    str | None, Option(metavar="LOW..HIGH", help="The win rate wanted of a solo or co-operative game.")
]
Out = Annotated[
    Path | None, Option(metavar="DIR", help="A new or empty folder; one under results/ unless set.")
]
League = Annotated[
    Path | None, Option(metavar="DIR", help="An earlier study of this game, whose players to go on from.")
]
Quick = Annotated[bool, Option("--quick", help="Take under a minute, once compiled.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object and nothing else.")]
NoReport = Annotated[bool, Option("--no-report", help="Write no report.html.")]
NoJit = Annotated[bool, Option("--no-jit", help="Play the same games in plain Python, for a debugger.")]
TrustCode = Annotated[
    bool, Option("--trust-code", help="Run the folder's own copies of users' game and agent files.")
]


def _setting(
    players: Players = None,
    rules: Set = None,
    skills_file: Annotated[
        Path | None, Option(metavar="FILE", help="Your own skills, as CSV or TOML.")
    ] = None,
    roles: Annotated[
        str | None, Option(metavar="A,B", help="Each seat's role. Unless set, they rotate.")
    ] = None,
) -> dict[str, Any]:
    return {"players": players, "rules": rules_from(rules), "skills_file": skills_file, "roles": roles}


def _aims(
    margin: Margin = None,
    target: TargetOption = None,
    goal: Annotated[
        str | None,
        Option(metavar="MEASURE=X", help="What to rank by: win=0.6, length=40, roles, COLUMN=min or max."),
    ] = None,
    limit: Annotated[
        list[str] | None, Option(metavar="'length<=60'", help="Bound any such measure. May be repeated.")
    ] = None,
) -> dict[str, Any]:
    return {"margin": margin, "target": target, "goal": goal, "limits": tuple(limit or ())}


def _start(seed: Seed = None, out: Out = None) -> dict[str, Any]:
    return {"seed": seed, "out": out}


def _where(
    threads: Annotated[int | None, Option(metavar="T", help="All cores unless set.")] = None,
    workers: Annotated[
        int | None, Option(metavar="N", help="Start a local Dask cluster of N processes.")
    ] = None,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Join a running Dask cluster.")] = None,
    no_jit: NoJit = False,
    unchecked: Annotated[
        bool, Option("--unchecked", help="Compile your game without checks: faster, but blind to mistakes.")
    ] = False,
) -> dict[str, Any]:
    # Without either flag, a run folder or an experiment file keeps its own mode.
    mode = {"jit": not no_jit, "unchecked": unchecked} if no_jit or unchecked else {}
    return {"threads": threads, "workers": workers, "scheduler": scheduler, "progress": True, **mode}


# What is played, what it is judged by, the seed and folder of a new run, and where the games are played.
SettingFlags = Annotated[dict[str, Any], FlagGroup(_setting)]
AimFlags = Annotated[dict[str, Any], FlagGroup(_aims)]
StartFlags = Annotated[dict[str, Any], FlagGroup(_start)]
WhereFlags = Annotated[dict[str, Any], FlagGroup(_where)]
