"""One game as an onlooker saw it, a decision at a time."""

from collections.abc import Collection
from dataclasses import dataclass

from sim.model.happenings import Chose, Happening, involves
from sim.model.views import Outcome, View


@dataclass(frozen=True)
class Frame:
    """What happened, and the view after it. The first frame is the set-up."""

    happenings: tuple[Happening, ...]
    view: View
    length: int
    # How many decisions before this one have no frame.
    left_out: int = 0


@dataclass(frozen=True)
class Playthrough:
    game: str
    number: int
    # None for a game that people played.
    seed: int | None
    # Who played each seat.
    players: tuple[str, ...]
    frames: list[Frame]
    # What to watch for, and the frames that show it. The page opens at the first of them.
    subject: str = ""
    marked: tuple[int, ...] = ()

    @property
    def outcome(self) -> Outcome:
        outcome = self.frames[-1].view.outcome
        assert outcome is not None
        return outcome

    def frames_with(self, names: Collection[str], chosen_by: int | None = None) -> tuple[int, ...]:
        """The frames in which a card or a text of these names has a part, or is chosen by that seat."""

        def counts(happening: Happening) -> bool:
            is_own_choice = isinstance(happening, Chose) and happening.seat == chosen_by
            return (chosen_by is None or is_own_choice) and involves(happening, names)

        return tuple(n for n, frame in enumerate(self.frames) if any(map(counts, frame.happenings)))
