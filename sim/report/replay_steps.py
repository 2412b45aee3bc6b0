"""Groups the decisions of a replay into its steps, which are turns."""

from collections.abc import Iterator
from dataclasses import dataclass

from sim.model.happenings import Happening, TurnBegun
from sim.model.views import View
from sim.report.story import story
from sim.report.table_text import happening_text
from sim.results.playthrough import Frame, Playthrough


@dataclass(frozen=True)
class ReplayStep:
    # The numbers of its frames.
    frames: range
    happenings: tuple[Happening, ...]
    view: View
    left_out: int = 0

    @property
    def told(self) -> str:
        """In a sentence or two."""
        is_a_set_up = self.frames.start == 0
        paragraphs = (
            story(self.happenings) if not is_a_set_up or self.view.outcome or not self.view.areas else []
        )
        return self._with_opening(paragraphs)

    @property
    def in_full(self) -> str:
        return self._with_opening(list(map(happening_text, self.happenings)))

    def _with_opening(self, lines: list[str]) -> str:
        gap = f"({self.left_out:,} decisions are left out.) " if self.left_out else ""
        return gap + "\n".join(["The set-up."] * (self.frames.start == 0) + lines)


def steps_of(played: Playthrough) -> Iterator[ReplayStep]:
    """A view comes only with a decision, so the beginning of a turn is seen in the step before it is told."""
    frames, start, begun, has_turns = played.frames, 0, list[Happening](), False
    for number, frame in enumerate(frames):
        has_turns |= any(isinstance(own, TurnBegun) for own in frame.happenings)
        is_last = number + 1 == len(frames)
        if not (is_last or number == 0 or _ends_a_turn(frames[number - 1 : number + 2], has_turns, played)):
            continue
        happenings = [*begun, *(own for earlier in frames[start : number + 1] for own in earlier.happenings)]
        turns = [
            place
            for place, own in enumerate(happenings)
            if isinstance(own, TurnBegun) and place >= len(begun)
        ]
        end = turns[-1] if turns and not is_last else len(happenings)
        yield ReplayStep(
            range(start, number + 1), tuple(happenings[:end]), frame.view, frames[start].left_out
        )
        start, begun = number + 1, happenings[end:]


def _ends_a_turn(frames: list[Frame], has_turns: bool, played: Playthrough) -> bool:
    """For the middle one of three frames. A game that is written by hand tells each action by itself."""
    before, frame, following = frames
    if not frame.view.areas or following.left_out:
        return True
    if has_turns:
        return any(isinstance(own, TurnBegun) for own in frame.happenings)
    seats = {own.view.decision and own.view.decision.seat for own in (before, frame)}
    return len(seats) > 1 or (played.outcome.length_unit != "decisions" and before.length != frame.length)
