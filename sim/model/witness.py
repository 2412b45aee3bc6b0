"""How a game shows itself: a witness follows it for one viewer, and gives views and happenings."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar, Protocol

from sim.model.happenings import Happening
from sim.model.views import Decision, View, Viewer


class Steppable(Protocol):
    """A Simulator, as far as this layer knows one."""

    variant: Any

    @property
    def state(self) -> Any: ...

    @property
    def rules(self) -> Any: ...

    def saved(self) -> Any: ...

    def restore(self, saved: Any) -> None: ...

    def legal_actions(self) -> list[int]: ...

    def advance(self, action: int) -> None: ...

    def resample(self, seat: int, key: int) -> None: ...

    def change_luck(self, key: int) -> None: ...


class DescriptionError(Exception):
    """One of the functions with which a game describes itself has failed. That failure is the cause."""


class Witness(ABC):
    """It only reads the game. `make_spare` gives another simulator of the variant, to try things on."""

    # True if the game tells it what happens, through `hear`. Only a game in plain Python does.
    listens: ClassVar[bool] = False

    def __init__(self, simulator: Steppable, viewer: Viewer, make_spare: Callable[[], Steppable]) -> None:
        self.simulator, self.viewer, self.make_spare = simulator, viewer, make_spare

    def hear(self, event: int, *details: Any) -> None:
        raise NotImplementedError

    @abstractmethod
    def happenings(self, before: Any = None, action: int = 0) -> list[Happening]:
        """Those of the set-up; or of the action that has just been played on the saved game `before`."""

    @abstractmethod
    def decision(self, with_options: bool) -> Decision:
        """The one in hand. It is asked only of the seat to move and of the onlooker."""

    @abstractmethod
    def view(self, decision: Decision | None) -> View:
        """The position with that decision. The outcome is alike in all games, and is left to the caller."""
