"""A replay as text and as a page that steps through it, and reports' links to such pages."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sim.model.picture import Circle, Polygon, Shape
from sim.model.view_text import position_text
from sim.report.html import write_template
from sim.report.page import Block, Command, Link
from sim.report.table_picture import picture_of
from sim.report.table_text import happening_text, outcome_text
from sim.results.playthrough import Frame, Playthrough


def replay_text(played: Playthrough, positions: bool = True) -> str:
    """Without `positions`, only the first and the last are shown."""
    lines = [_title(played)]
    for number, frame in enumerate(played.frames):
        lines.append(f"{number:>4}. " + _events(frame, number).replace("\n", "\n      "))
        if positions or number in (0, len(played.frames) - 1):
            lines += [f"        {line}".rstrip() for line in position_text(frame.view).splitlines()]
    return "\n".join([*lines, outcome_text(played.outcome)]) + "\n"


def write_replay(played: Playthrough, path: Path) -> Path:
    # Most shapes stay from one step to the next, so each is stored once.
    numbers: dict[Shape, int] = {}
    frames = [
        [
            _events(frame, number),
            position_text(frame.view),
            [numbers.setdefault(shape, len(numbers)) for shape in picture_of(frame.view)],
        ]
        for number, frame in enumerate(played.frames)
    ]
    data = {"frames": frames, "shapes": [_svg(shape) for shape in numbers], "marked": played.marked}
    return write_template(
        "replay.html",
        path,
        title=_title(played),
        outcome=outcome_text(played.outcome),
        subject=played.subject,
        data=data,
    )


def _title(played: Playthrough) -> str:
    return f"{played.game}, game {played.number} of seed {played.seed}: {', '.join(played.players)}"


def _events(frame: Frame, number: int) -> str:
    lines = ["The set-up."] if number == 0 else []
    gap = f"({frame.left_out:,} decisions are left out.) " if frame.left_out else ""
    return gap + "\n".join([*lines, *map(happening_text, frame.happenings)])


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
