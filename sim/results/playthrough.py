"""One game, told a decision at a time."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from sim.model.picture import Shape


@dataclass(frozen=True)
class Frame:
    """What happened, and the position after it."""

    event: str
    position: str
    shapes: tuple[Shape, ...]
    length: int = 0


@dataclass(frozen=True)
class Playthrough:
    title: str
    frames: list[Frame]
    outcome: str
    # What to watch for, and the frames that show it. The page opens at the first of them.
    subject: str = ""
    marked: tuple[int, ...] = ()

    def text(self, positions: bool = True) -> str:
        lines = [self.title]
        for number, frame in enumerate(self.frames):
            lines.append(f"{number:>4}. " + frame.event.replace("\n", "\n      "))
            if frame.position and (positions or number in (0, len(self.frames) - 1)):
                lines += [f"        {line}".rstrip() for line in frame.position.splitlines()]
        return "\n".join([*lines, self.outcome]) + "\n"

    def frames_with(self, names: Collection[str], chosen_by: int | None = None) -> tuple[int, ...]:
        """The frames in which a card or a text of these names has a part, or is chosen by that seat."""
        named = rf"(?<!\w)({'|'.join(map(re.escape, names))})(?!\w)"
        pattern = named if chosen_by is None else rf"^Seat {chosen_by + 1}, .*: {named}"
        return tuple(n for n, frame in enumerate(self.frames) if re.search(pattern, frame.event, re.M))
