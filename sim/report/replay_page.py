"""The page that steps through one game, and reports' links to such pages."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sim.model.picture import Circle, Polygon, Shape
from sim.report.html import write_template
from sim.report.page import Block, Command, Link
from sim.results.playthrough import Playthrough


def write_replay(playthrough: Playthrough, path: Path) -> Path:
    # Most shapes stay from one step to the next, so each is stored once.
    numbers: dict[Shape, int] = {}
    frames = [
        [frame.event, frame.position, [numbers.setdefault(shape, len(numbers)) for shape in frame.shapes]]
        for frame in playthrough.frames
    ]
    data = {"frames": frames, "shapes": [_svg(shape) for shape in numbers], "marked": playthrough.marked}
    return write_template(
        "replay.html",
        path,
        title=playthrough.title,
        outcome=playthrough.outcome,
        subject=playthrough.subject,
        data=data,
    )


@dataclass(frozen=True)
class ExampleGame:
    title: str
    number: int
    # The path of its page from the report, or None where only `command` can show it.
    link: str | None
    command: str


def example_links(examples: Sequence[ExampleGame]) -> list[Block]:
    links: list[Block] = [
        Link(f"{game.title} (number {game.number})", game.link) for game in examples if game.link
    ]
    commands = [f"{game.command}  # {game.title.lower()}" for game in examples if not game.link]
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


def replay_text(played: Playthrough, positions: bool = True) -> str:
    return played.text(positions)
