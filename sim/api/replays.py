"""Replays stored games, and writes their pages."""

from contextlib import nullcontext, suppress
from pathlib import Path

from sim.engine.engine import Mode
from sim.errors import InputError
from sim.inputs.shell import command_line
from sim.report import drawing
from sim.report.example_games import ExampleGame
from sim.report.page import Page
from sim.report.replay_page import write_replay
from sim.report.run_page import run_page
from sim.results.charts import read_profile
from sim.results.profiles import notable_games
from sim.results.run_summary import RunSummary
from sim.runs.restore import Code
from sim.runs.stored import StoredRun
from sim.studies.playing.budget import Budget, OutOfTimeError
from sim.studies.replay import replay_stored


def replay_path(run: StoredRun, index: int, game: int) -> Path:
    # The variant's number, since its name is the user's text.
    return run.folder / "replays" / (f"variant-{index}-game-{game}.html" if index else f"game-{game}.html")


def write_examples(
    run: StoredRun, index: int, page_folder: Path, code: Code, mode: Mode, budget: Budget | None = None
) -> list[ExampleGame]:
    """A typical game and the extreme ones. Their pages are written only below the folder of the report.

    Each page plays its game again. Those that outlast the `budget` are only listed, with their commands.
    """
    examples = []
    variant = ["--variant", run.manifest.variants[index].name] if index else []
    for title, game in notable_games(run, index).items():
        path = replay_path(run, index, game)
        can_link = path.is_relative_to(page_folder)
        # The figures stand without a replay, and `evenhand replay` says what is in the way.
        with suppress(InputError, OutOfTimeError), budget.enforced() if budget else nullcontext():
            if can_link and not path.exists():
                write_replay(replay_stored(run, index, game, code, mode), path)
        link = path.relative_to(page_folder).as_posix() if can_link and path.exists() else None
        command = command_line(["evenhand", "replay", run.folder.as_posix(), "--game", str(game), *variant])
        examples.append(ExampleGame(title, game, link, command))
    return examples


def page_of_run(run: StoredRun, summary: RunSummary, page_folder: Path, code: Code, mode: Mode) -> Page:
    """`code` says whose code may run to make the replays."""
    if not summary.variants:
        return run_page(summary, None, [])
    index = summary.shown_index
    profile = read_profile(run, index)
    drawing.order(figure.plot for figure in run_page(summary, profile, []).figures)
    return run_page(summary, profile, write_examples(run, index, page_folder, code, mode))
