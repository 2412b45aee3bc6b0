"""One game between a person and agents, told as the person's seat sees it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import suppress

from sim.authoring.conformance.resample_checks import view_of
from sim.authoring.explain import explaining
from sim.authoring.leaks.search import refuse_leaks
from sim.authoring.narrated import NarratedGame
from sim.engine.engine import Mode
from sim.engine.simulator import Simulator
from sim.engine.variant import Variant
from sim.kernel.interpreted import snapshot
from sim.script.describing import card_texts, in_words
from sim.script.game import Script
from sim.studies.descriptions import shared_start
from sim.studies.replay import outcome_of, position_of

# A game that is written by hand describes a whole state. A seat is shown the words on which this many guesses
# at that state agree.
GUESSES = 12


class Sitting(ABC):
    """With `is_open`, the person sees every card."""

    def __init__(self, variant: Variant, seed: int, seat: int, is_open: bool, mode: Mode) -> None:
        self.simulator = Simulator(variant, seed, mode)
        self.seat, self.viewer = seat, None if is_open else seat
        self._taken: list[int] = []

    @property
    def is_over(self) -> bool:
        return self.simulator.state.ending != 0

    def start(self) -> list[str]:
        """Play up to the person's first decision, and say what happened."""
        with explaining(self.simulator):
            self.simulator.begin(0)
            self._taken = []
            return [*self._opening(), *self._let_agents_play()]

    def take(self, action: int) -> list[str]:
        with explaining(self.simulator):
            self._taken.append(action)
            return [*self._advance(action), *self._let_agents_play()]

    def undo(self) -> bool:
        """Take back the person's last choice. The game is played again, with the same luck."""
        if not self._taken:
            return False
        kept = self._taken[:-1]
        self.start()
        for action in kept:
            self.take(action)
        return True

    def outcome(self) -> str:
        return outcome_of(self.simulator)

    def card_texts(self) -> list[str]:
        """What is printed on the cards that the person can see."""
        return []

    def _let_agents_play(self) -> list[str]:
        told = []
        while not self.is_over and self.simulator.state.seat != self.seat:
            told += self._advance(self.simulator.decide())
        return told

    @abstractmethod
    def view(self) -> str: ...

    @abstractmethod
    def question(self) -> tuple[str, dict[int, str]]:
        """The decision's name, and the words for each action."""

    @abstractmethod
    def _opening(self) -> list[str]: ...

    @abstractmethod
    def _advance(self, action: int) -> list[str]: ...


class _AtAScript(Sitting):
    def _opening(self) -> list[str]:
        self._game = NarratedGame(self.simulator.variant, self.simulator.seed, self.viewer)
        return self._game.begin(0)

    def _advance(self, action: int) -> list[str]:
        self.simulator.advance(action)
        return self._game.advance(action)

    def view(self) -> str:
        return in_words(self._game.scene, self.seat)

    def card_texts(self) -> list[str]:
        return card_texts(self._game.scene)

    def question(self) -> tuple[str, dict[int, str]]:
        return self._game.scene.decision, dict(enumerate(self._game.scene.options()))


class _AtAGame(Sitting):
    def _opening(self) -> list[str]:
        self._spare = Simulator(self.simulator.variant, self.simulator.seed, self.simulator.mode)
        return []

    def _advance(self, action: int) -> list[str]:
        state, before = self.simulator.state, []
        mover = state.seat
        if self._is_secret():
            self.simulator.advance(action)
            return [f"Seat {mover + 1} chooses in secret."]
        for key in self._keys():
            before.append(snapshot(self._guess(key).state))
        self.simulator.advance(action)
        words = self._agreed(lambda key: self._describe(before[key], self._guess(key), action), self._keys())
        return [f"Seat {mover + 1} {words or f'takes action {action}'}"]

    def view(self) -> str:
        return self._agreed(lambda key: position_of(self._guess(key)), self._keys())

    def question(self) -> tuple[str, dict[int, str]]:
        """An action is tried with other luck than is really to come, and only what always follows is told."""

        def describe(action: int, key: int) -> str:
            guess = self._guess(key)
            before = snapshot(guess.state)
            guess.change_luck(key)
            guess.advance(action)
            return self._describe(before, guess, action)

        return "your move", {
            action: _common_start([describe(action, key) for key in range(GUESSES)]) or f"action {action}"
            for action in self.simulator.legal_actions()
        }

    def _is_secret(self) -> bool:
        """Whether a rival is to choose, and `observe` shows the person the same after any choice."""
        game, actions = self.simulator, self.simulator.legal_actions()
        if self.viewer in (None, game.state.seat) or game.variant.game.observe is None or len(actions) < 2:
            return False

        def seen_after(action: int) -> dict[str, str]:
            self._spare.copy_from(game)
            self._spare.advance(action)
            return view_of(self._spare, self.seat)

        first = seen_after(actions[0])
        return all(seen_after(action) == first for action in actions[1:])

    def _keys(self) -> range:
        hides = self.viewer is not None and self.simulator.variant.game.resample is not None
        return range(GUESSES if hides else 1)

    def _guess(self, key: int) -> Simulator:
        self._spare.copy_from(self.simulator)
        if len(self._keys()) > 1:
            self._spare.resample(self.seat, key)
        return self._spare

    def _describe(self, before: object, after: Simulator, action: int) -> str:
        # Two guesses need not fit together, and a game may then fail to describe the step between them.
        with suppress(LookupError, ValueError, StopIteration):
            if describe := after.variant.game.describe_action:
                return describe(before, after.state, after.rules, action)
        return ""

    @staticmethod
    def _agreed(describe: Callable[[int], str], keys: range) -> str:
        texts = [text.split("\n") for text in map(describe, keys) if text]
        return "\n".join(_masked(lines) for lines in zip(*texts, strict=False))


def _masked(lines: Sequence[str]) -> str:
    """With ? for each word on which the lines differ."""
    words = [line.split(" ") for line in lines]
    if len({len(own) for own in words}) > 1:
        return _common_start(lines)
    return " ".join(alike[0] if len(set(alike)) == 1 else "?" for alike in zip(*words, strict=True))


def _common_start(texts: Sequence[str]) -> str:
    if len(set(texts)) == 1:
        return texts[0]
    start = shared_start(texts)
    return start and f"{start} …"


def sit_down(variant: Variant, seed: int, seat: int, is_open: bool, mode: Mode) -> Sitting:
    refuse_leaks([variant], mode)
    return (_AtAScript if isinstance(variant.game, Script) else _AtAGame)(variant, seed, seat, is_open, mode)
