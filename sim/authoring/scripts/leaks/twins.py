"""Plays a move twice, with something changed that one seat cannot see, up to that seat's next decision."""

import random
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from sim.authoring.scripts.leaks.survey import SEED, Move
from sim.authoring.scripts.narrated import NarratedGame
from sim.engine.user_code import SourceLine, is_users
from sim.engine.variant import Variant
from sim.kernel.forgiving import MISTAKES
from sim.kernel.interpreted import bytes_of
from sim.model.happenings import Happening
from sim.script.runtime import knowledge, placing
from sim.script.runtime.basics import KNOWN, Event
from sim.script.runtime.offers import Offer, action_count

# The most decisions of other seats that a game is followed through.
_MOST_DECISIONS = 12
# A twin is drawn so many times in each way, since it may by luck be no different, or differ in plain sight.
_DRAWS, _DRAWS_IF_NOVEL = 2, 4
# A move that does much, as a set-up may, counts for several.
_STEPS_AN_EVENT = 0.1


@dataclass(frozen=True)
class GivenAnswer:
    seat: int
    decision: str
    action: int
    words: str


class Twin(NarratedGame):
    """One of the two games. It notes what its viewer is told, and what is needed to play a game like it."""

    def __init__(self, variant: Variant, viewer: int) -> None:
        super().__init__(variant, SEED, viewer)
        self.seat = viewer
        self.steps = 0.0
        self._begin_notes()

    def _begin_notes(self, on_event: Callable[..., None] | None = None) -> None:
        self.take_happenings()
        self._on_event = on_event
        self.told: list[Happening] = []
        # The others' choices that had one option, which nobody was asked for.
        self.forced: list[str] = []
        self.answers: list[GivenAnswer] = []
        self.choice_lines: list[SourceLine] = []
        # For each event: its kind, the luck to come after it, and the cards that the viewer then knows.
        self.events: list[tuple[int, bytes, np.ndarray]] = []

    def hear(self, event: int, *details: int) -> None:
        if self._on_event:
            self._on_event(len(self.events), event, *details)
        scene = self.scene
        self.steps += _STEPS_AN_EVENT
        self.events.append((event, bytes_of(self.simulator.luck).tobytes(), self._known_cards()))
        if event == Event.CHOICE:
            self.choice_lines.append(_line_in_script())
            is_forced = action_count(scene.position) == 1 and scene.position.offer != Offer.CARDS
            if is_forced and scene.state.seat != self.seat and scene.position.option_count:
                self.forced.append(f"{scene.decision}: {scene.option(0)}")
                return
        super().hear(event, *details)

    def _known_cards(self) -> np.ndarray:
        return np.asarray(self.simulator.state.script.pool)[self._pool_row] == KNOWN

    @property
    def _pool_row(self) -> int:
        """Where no card is hidden, the seats share one row."""
        return self.seat % len(self.simulator.state.script.pool)

    def seen_from(self, event: int) -> set[int]:
        """The cards that the viewer has known at some time since this event."""
        known = [self._known_cards(), *(cards for _, _, cards in self.events[event:])]
        return set(np.flatnonzero(np.any(known, axis=0)).tolist())

    def play(
        self,
        move: Move,
        answer: Callable[["Twin"], int],
        prepare: Callable[["Twin"], None] | None = None,
        on_event: Callable[..., None] | None = None,
    ) -> bool:
        """Return whether it gets to a decision of the viewer."""
        self._begin_notes(on_event)
        game = self.simulator
        # A twin may start from a guess that the rules could not have reached.
        with suppress(*MISTAKES):
            self.steps += 1
            if move.before is None:
                game.begin(move.game)
            else:
                game.restore(move.before)
                if prepare:
                    prepare(self)
                self._answer(answer(self))
            while not game.state.ending and game.state.seat != self.seat:
                if len(self.answers) == _MOST_DECISIONS:
                    return False
                self.steps += 1
                self._answer(answer(self))
            self.told = self.take_happenings()
            return not game.state.ending
        return False

    def open_options(self) -> list[str]:
        return replace(self.scene, viewer=None).options()

    def _answer(self, action: int) -> None:
        scene = replace(self.scene, viewer=None)
        self.answers.append(GivenAnswer(scene.state.seat, scene.decision, action, scene.option(action)))
        self.simulator.advance(action)


def _line_in_script() -> SourceLine:
    lines = (
        SourceLine(frame.f_code.co_filename, line) for frame, line in traceback.walk_stack(sys._getframe())
    )
    return next(line for line in lines if is_users(line.file) or line.file.startswith("<"))


class GameAndTwin:
    """A real game and its twin, for one seat."""

    def __init__(self, variant: Variant, seat: int, chance: random.Random) -> None:
        self.real, self.twin, self._chance = Twin(variant, seat), Twin(variant, seat), chance

    @property
    def steps(self) -> float:
        return self.real.steps + self.twin.steps

    def lookalikes(self, move: Move) -> Iterator[None]:
        """Yield whenever both games wait for the seat, and it has been told the same."""
        real, twin = self.real, self.twin

        def at_random(game: Twin) -> int:
            is_first = move.before is not None and not game.answers
            return move.action if is_first else self._chance.randrange(action_count(game.scene.position))

        if not real.play(move, at_random):
            return
        for has_arrived in self._twins(move):
            if has_arrived and real.told == twin.told and _roles(real) == _roles(twin):
                yield

    def _twins(self, move: Move) -> Iterator[bool]:
        """Play the twin in each way that it can differ. Each says whether it got to the seat's decision."""
        real, twin, chance = self.real, self.twin, self._chance
        answers, luck = real.answers, [luck for _, luck, _ in real.events]
        shuffles = [place for place, (event, _, _) in enumerate(real.events) if event == Event.SHUFFLE]
        draws = [n for n in range(len(luck)) if n not in shuffles and (n == 0 or luck[n] != luck[n - 1])]
        if move.before is not None and luck[:1] == [move.before["chance"].tobytes()]:
            draws.remove(0)
        for _ in range(_draws_for(move)):
            if shuffles:
                yield twin.play(move, _like(answers), on_event=self._reshuffling(shuffles))
            if draws:
                yield self._with_other_luck(move, chance.choice(draws), luck)
            if move.before is not None and answers[0].seat != real.seat:
                yield twin.play(move, _like(answers, chance))
        if move.before is not None:
            yield from self._with_guesses(move)

    def _reshuffling(self, shuffles: list[int]) -> Callable[..., None]:
        """Each shuffle puts the cards that the seat is not going to see in one another's places."""
        seen = {place: self.real.seen_from(place + 1) for place in shuffles}

        def reshuffle(place: int, event: int, *details: int) -> None:
            if event == Event.SHUFFLE and place in seen:
                cards = self.twin.scene.cards_in(details[0])
                unseen = [card for card in cards if card not in seen[place]]
                others = iter(self._chance.sample(unseen, len(unseen)))
                cards = [card if card in seen[place] else next(others) for card in cards]
                placing.set_order(self.twin.scene.position, details[0], [len(cards), *cards])

        return reshuffle

    def _with_other_luck(self, move: Move, draw: int, luck: list[bytes]) -> bool:
        """One roll, pick or draw comes out otherwise."""
        game, key = self.twin.simulator, self._chance.randrange(2**30)

        def change(place: int, *_: int) -> None:
            if place == draw - 1:
                game.change_luck(key)
            elif place == draw:
                bytes_of(game.luck)[:] = np.frombuffer(luck[draw], np.uint8)

        if draw == 0 and move.before is None:
            # Nothing happens before the first draw of a set-up, so only another game can change it.
            move = replace(move, game=key)
        return self.twin.play(move, _like(self.real.answers), lambda _: change(-1), change)

    def _with_guesses(self, move: Move) -> Iterator[bool]:
        """The twin starts from a guess. Both are first shown the cards to come, so that those are alike."""
        real, answers, to_come = self.real, self.real.answers, self.real.seen_from(0)

        def show(game: Twin) -> None:
            scene = game.scene
            for card in sorted(to_come - game.seen_from(0)):
                knowledge.see(scene.position, scene.rules.script, 1 << game.seat, card)

        def guess(game: Twin) -> None:
            show(game)
            game.simulator.resample(game.seat, self._chance.randrange(2**30))

        if real.play(move, _like(answers), show):
            yield from (self.twin.play(move, _like(answers), guess) for _ in range(_draws_for(move)))


def _draws_for(move: Move) -> int:
    return _DRAWS_IF_NOVEL if move.is_novel else _DRAWS


def _roles(game: Twin) -> Any:
    return game.scene.context.declared.sides.roles and game.simulator.state.role.tolist()


def _like(answers: list[GivenAnswer], first_by: random.Random | None = None) -> Callable[[Twin], int]:
    """Answers as the real game did, and declines what that was not asked. `first_by` varies the first."""
    left = list(answers)

    def answer(game: Twin) -> int:
        options, asked = game.open_options(), (game.simulator.state.seat, game.scene.decision)
        given = next((own for own in left if (own.seat, own.decision) == asked), None)
        if given is None:
            return options.index("no") if "no" in options else len(options) - 1
        left.remove(given)
        if first_by and given is answers[0]:
            return (given.action + first_by.randrange(1, len(options))) % len(options)
        is_there = options[given.action :][:1] == [given.words] or given.words not in options
        return given.action % len(options) if is_there else options.index(given.words)

    return answer
