"""Checks that no variable of a script gives away what a seat cannot see."""

import random
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from sim.authoring.conformance.trial import SEED, Fault, Trial
from sim.authoring.explain import explain_failure
from sim.authoring.narrated import NarratedGame
from sim.engine.variant import Variant
from sim.errors import PlayError
from sim.script.game import Script
from sim.script.runtime import placing
from sim.script.runtime.basics import Event, ScriptError
from sim.script.runtime.knowledge import KNOWN
from sim.script.scenes import Scene
from sim.script.translation.pausing import stack_of
from sim.script.translation.source import Place

# The most decisions for which a twin game is followed.
_TWIN_DECISIONS = 12
# One attempt in so many compares two set-ups, and the others start in the middle of a game.
_SET_UP_EVERY = 5


def secrets_in_variables(trial: Trial) -> str:
    """Plays twin games that differ only in what one seat cannot see, up to that seat's next decision."""
    if trial.game.resample is None:
        return "The game hides nothing."
    compared, chance = 0, random.Random(SEED)
    for variant in trial.smallest_and_largest():
        for seat in range(variant.players):
            twins = _Twins(variant, seat, chance)
            try:
                compared += twins.compare(max(trial.games // variant.players, 10))
            except ScriptError as error:
                raise explain_failure(variant, SEED, twins.real.simulator.game_number, error) from None
    return f"{compared:,} decisions were reached alike with other hidden cards, and no variable differed."


class _Reshuffled(NarratedGame):
    """A game in which each shuffle puts the cards in `unseen` in one another's places."""

    unseen: frozenset[int] = frozenset()
    chance = random.Random(SEED)

    def hear(self, event: int, *details: int) -> None:
        if event == Event.SHUFFLE and self.unseen:
            cards = self.scene.cards_in(details[0])
            places = [place for place, card in enumerate(cards) if card in self.unseen]
            shuffled = self.chance.sample([cards[place] for place in places], len(places))
            for place, card in zip(places, shuffled, strict=True):
                cards[place] = card
            placing.set_order(self.scene.position, details[0], [len(cards), *cards])
        super().hear(event, *details)


class _Twins:
    """A real game and its twin, which differ only in what one seat cannot see.

    A third game, the walker, plays on at random, and gives the positions that the two start from.
    """

    def __init__(self, variant: Variant, seat: int, chance: random.Random) -> None:
        self.real, self._twin = NarratedGame(variant, SEED, seat), _Reshuffled(variant, SEED, seat)
        self._walker = NarratedGame(variant, SEED).simulator
        self._seat, self._chance, self._twin.chance = seat, chance, chance

    def compare(self, attempts: int) -> int:
        """Return how many attempts reached a decision of the seat with both games looking alike to it."""
        compared = 0
        self._walker.begin(self._seat)
        for attempt in range(attempts):
            with suppress(_Diverged):
                are_alike = self._fork(attempt) if attempt % _SET_UP_EVERY else self._begin(attempt)
                compared += self._follow(are_alike)
        return compared

    def _begin(self, game: int) -> bool:
        """Set both games up, and return whether the seat saw the same happen."""
        told = self.real.begin(game)
        self._twin.unseen = self._unseen()
        return told == self._in_twin(lambda: self._twin.begin(game))

    def _fork(self, key: int) -> bool:
        """Start both games where the walker is, resample the twin, and take one step."""
        walker = self._walker
        for _ in range(self._chance.randrange(3)):
            if not walker.state.ending:
                walker.advance(self._chance.choice(walker.legal_actions()))
        if walker.state.ending:
            walker.begin(walker.game_number + 1)
        if walker.state.ending:
            return False
        for game in (self.real, self._twin):
            game.simulator.copy_from(walker)
        self._twin.simulator.resample(self._seat, key)
        return self._step()

    def _step(self) -> bool:
        """Take the same option in both games, and return whether the seat saw the same happen."""
        options, others = (_open_options(game.scene) for game in (self.real, self._twin))
        action = self._chance.randrange(len(options))
        twin_action = others.index(options[action]) if options[action] in others else action % len(others)
        told = self.real.advance(action)
        # A card is known by its number, which resampling changes, so later shuffles are left alike.
        self._twin.unseen = frozenset()
        return told == self._in_twin(lambda: self._twin.advance(twin_action))

    def _follow(self, are_alike: bool) -> bool:
        real, twin = self.real.simulator.state, self._twin.simulator.state
        for _ in range(_TWIN_DECISIONS):
            if not are_alike or real.ending or twin.ending or real.seat != twin.seat:
                break
            if real.seat == self._seat:
                if self.real.scene.view() != self._twin.scene.view():
                    break
                self._require_same_variables()
                return True
            are_alike = self._step()
        return False

    def _in_twin(self, step: Callable[[], list[str]]) -> list[str]:
        try:
            return step()
        except PlayError:
            # The check of resampling reports play that fails from a guess.
            self._twin.forget()
            raise _Diverged from None

    def _unseen(self) -> frozenset[int]:
        scene = self.real.scene
        if not scene.context.declared.inventory.hides_cards:
            return frozenset()
        pools = np.asarray(scene.position.pool)[self._seat, : scene.rules.script.card_count]
        return frozenset(np.flatnonzero(pools != KNOWN).tolist())

    def _require_same_variables(self) -> None:
        game = self.real.simulator.variant.game
        assert isinstance(game, Script)
        for ours, theirs in zip(
            _waiting(game, self.real.scene), _waiting(game, self._twin.scene), strict=False
        ):
            if ours != theirs:
                place, name, _ = ours
                subject = (
                    "A value that is being worked out here"
                    if name.startswith("_")
                    else f"The variable {name}"
                )
                raise Fault(
                    place.saying(
                        f"{subject} depends on something that seat {self._seat + 1} cannot see, and is kept "
                        "while that seat decides. Agents can use every variable, so it would cheat. Keep the "
                        "card itself and read it later, or keep the number in a hidden Counter. If the rules "
                        "announce it, reveal the card or keep the number in a Counter that all see."
                    )
                )


class _Diverged(Exception):
    """Play failed in the twin, so this attempt has nothing to compare."""


def _open_options(scene: Scene) -> list[str]:
    return replace(scene, viewer=None).options()


def _waiting(game: Script, scene: Scene) -> Iterator[tuple[Place, str, object]]:
    """Each variable on the stacks, from the top. Cards are left out, since resampling redraws them."""
    position = scene.position
    numbers = position.numbers[: position.number_count].tolist()
    reals = position.reals[: position.real_count].tolist()
    for number in reversed(position.points[: position.point_count].tolist()):
        point = game.program.points[number]
        yield point.place, "_", number
        for name, kind in reversed(point.kept):
            stack = stack_of(kind)
            if stack == "real":
                yield point.place, name, reals.pop()
            elif stack == "numbers":
                count = numbers.pop()
                yield point.place, name, [numbers.pop() for _ in range(count)]
            elif stack != "card":
                # Of a list of cards, this is its length.
                yield point.place, name, numbers.pop()
