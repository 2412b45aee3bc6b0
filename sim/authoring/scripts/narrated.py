"""A script's game followed in plain Python, which is where it can tell what happens between decisions."""

from sim.engine.engine import Mode
from sim.engine.simulator import Simulator
from sim.engine.variant import NOBODY, Variant
from sim.model.happenings import Happening
from sim.script.game import Script
from sim.script.narrator import Narrator
from sim.script.scenes import Scene


class NarratedGame:
    """It is given the actions, and has the same luck as any other simulator of that seed."""

    def __init__(self, variant: Variant, seed: int, viewer: int | None = None) -> None:
        assert isinstance(variant.game, Script)
        self._script, self.viewer = variant.game, viewer
        self._narrator = Narrator(lambda: self.scene)
        self.simulator = Simulator(variant.played_by(NOBODY), seed, Mode.PYTHON, self.hear)

    @property
    def scene(self) -> Scene:
        return self._script.scene(self.simulator.state, self.simulator.rules, self.viewer)

    def hear(self, event: int, *details: int) -> None:
        self._narrator(event, *details)

    def take_happenings(self) -> list[Happening]:
        """What has been heard since the last time."""
        return self._narrator.take()

    def begin(self, game: int) -> list[Happening]:
        self.simulator.begin(game)
        return self.take_happenings()

    def advance(self, action: int) -> list[Happening]:
        self.simulator.advance(action)
        return self.take_happenings()
