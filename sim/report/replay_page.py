"""A replay as text and as a page that steps through it."""

from pathlib import Path

from sim.model.view_text import position_text
from sim.report.elements import Packer
from sim.report.html import write_template
from sim.report.replay_steps import steps_of
from sim.report.table_picture import picture_of
from sim.report.table_text import outcome_text
from sim.results.playthrough import Playthrough


def replay_text(played: Playthrough, in_full: bool = True) -> str:
    """With all that happens and every position; or else with the story, and the first and last position."""
    lines, steps = [_title(played)], list(steps_of(played))
    for number, step in enumerate(steps):
        lines.append(f"{number:>4}. " + (step.in_full if in_full else step.told).replace("\n", "\n      "))
        if in_full or number in (0, len(steps) - 1):
            lines += [f"        {line}".rstrip() for line in position_text(step.view).splitlines()]
    return "\n".join([*lines, outcome_text(played.outcome)]) + "\n"


def write_replay(played: Playthrough, path: Path) -> Path:
    steps, packer = list(steps_of(played)), Packer()
    frames = [
        [
            step.told,
            step.in_full,
            position_text(step.view),
            list(map(packer.number_of, picture_of(step.view, before.view))),
        ]
        for step, before in zip(steps, [steps[0], *steps], strict=False)
    ]
    marked = [number for number, step in enumerate(steps) if any(own in step.frames for own in played.marked)]
    return write_template(
        "replay.html",
        path,
        title=_title(played),
        outcome=outcome_text(played.outcome),
        subject=played.subject,
        has_areas=bool(steps[0].view.areas),
        data={"frames": frames, "elements": packer.packed, "marked": marked},
    )


def _title(played: Playthrough) -> str:
    source = "with people" if played.seed is None else f"of seed {played.seed}"
    return f"{played.game}, game {played.number} {source}: {', '.join(played.players)}"
