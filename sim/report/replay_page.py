"""The page that steps through one game, and reports' links to such pages."""

import shlex
from pathlib import Path
from typing import Any

from sim.engine.engine import Mode
from sim.errors import InputError
from sim.model.picture import Circle, Polygon, Shape
from sim.report.html import write_template
from sim.report.page import Block, Command, Link
from sim.results.profiles import notable_games
from sim.runs.restore import Code
from sim.runs.stored import StoredRun
from sim.studies.replay import Playthrough, replay_stored


def replay_path(run: StoredRun, index: int, game: int) -> Path:
    # The variant's number, since its name is the user's text.
    return run.folder / "replays" / (f"variant-{index}-game-{game}.html" if index else f"game-{game}.html")


def write_replay(playthrough: Playthrough, path: Path) -> Path:
    # Most shapes stay from one step to the next, so each is stored once.
    numbers: dict[Shape, int] = {}
    frames = [
        [frame.event, frame.position, [numbers.setdefault(shape, len(numbers)) for shape in frame.shapes]]
        for frame in playthrough.frames
    ]
    data = {"frames": frames, "shapes": [_svg(shape) for shape in numbers]}
    return write_template(
        "replay.html", path, title=playthrough.title, outcome=playthrough.outcome, data=data
    )


def replay_links(run: StoredRun, index: int, page_folder: Path, code: Code, mode: Mode) -> list[Block]:
    """Links to a typical game and the extreme ones; commands for those that cannot be played here."""
    links: list[Block] = []
    commands = []
    for title, game in notable_games(run, index).items():
        path = replay_path(run, index, game)
        try:
            if not path.exists() and path.is_relative_to(page_folder):
                write_replay(replay_stored(run, index, game, code, mode), path)
        except InputError:
            # The figures stand without it, and `evenhand replay` says what is in the way.
            pass
        if path.exists() and path.is_relative_to(page_folder):
            links.append(Link(f"{title} (number {game})", path.relative_to(page_folder).as_posix()))
        else:
            variant = ["--variant", run.manifest.variants[index].name] if index else []
            arguments = ["evenhand", "replay", run.folder.as_posix(), "--game", str(game), *variant]
            commands.append(f"{shlex.join(arguments)}  # {title.lower()}")
    return links + ([Command("\n".join(commands))] if commands else [])


def _svg(shape: Shape) -> list[Any]:
    if isinstance(shape, Polygon | Circle):
        paint = {"fill": shape.fill, "stroke": shape.stroke, "stroke-width": _short(shape.width)}
        if isinstance(shape, Circle):
            return [
                "circle",
                {"cx": _short(shape.x), "cy": _short(shape.y), "r": _short(shape.radius), **paint},
                "",
            ]
        corners = " ".join(f"{_short(x)},{_short(y)}" for x, y in shape.points)
        return ["polygon", {"points": corners, "stroke-linejoin": "round", **paint}, ""]
    place = {
        "x": _short(shape.x),
        "y": _short(shape.y),
        "text-anchor": shape.anchor,
        "dominant-baseline": "central",
    }
    return ["text", {**place, "font-size": _short(shape.size), "fill": shape.fill}, str(shape.text)]


def _short(number: float) -> str:
    return f"{number:.5g}"
