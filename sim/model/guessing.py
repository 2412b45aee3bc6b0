"""The witness of a game that is written by hand.

Such a game describes whole states, with all that is hidden in them. So it is made to describe several of a
seat's guesses at the state instead, and the seat is shown what those agree on.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import takewhile
from typing import Any

import numpy as np

from sim.model.happenings import Acted, Happening
from sim.model.picture import Panel, Shape
from sim.model.view_text import UNSEEN
from sim.model.views import ONLOOKER, Decision, Option, View
from sim.model.witness import DescriptionError, Steppable, Witness

GUESSES = 12
# So many of a rival's actions are tried, to find those that look like the one that was played.
_MOST_TRIED = 24
# A guess need not fit the rules or another guess, and a game may then fail to describe it.
_MISFITS = (LookupError, ValueError, StopIteration)


class GuessingWitness(Witness):
    def happenings(self, before: Any = None, action: int = 0) -> list[Happening]:
        if before is None:
            return []
        self._earlier.restore(before)
        seat, now = self._earlier.state.seat, self.simulator.saved()
        if self.viewer is ONLOOKER:
            words = _described(self._action_words, self._earlier, self.simulator, action)
            return [Acted(seat, words, None if words else action)]
        lookalikes, is_secret = self._lookalikes(before, action) if seat != self.viewer else ([], False)
        if is_secret:
            return [Acted(seat)]
        texts = [
            self._step_words(
                self._guess(self._earlier, before, key), self._guess(self._later, now, key), action
            )
            for key in self._keys
        ]
        words = _agreed([*texts, *(text for _, text in lookalikes)])
        is_known = all(other == action for other, _ in lookalikes)
        return [Acted(seat, words, action if is_known and not words else None)]

    def decision(self, with_options: bool) -> Decision:
        actions = self.simulator.legal_actions() if with_options else []
        if actions and self._game.clicks:
            guess = self._guess(self._earlier, self.simulator.saved(), 0)
            options = _described(_clicked_options, guess, actions)
        else:
            options = tuple(Option(action, self._option_words(action)) for action in actions)
        return Decision(self.simulator.state.seat, None, options)

    def view(self, decision: Decision | None) -> View:
        if len(self._keys) == 1:
            words, picture = _described(_position_words, self.simulator), _described(_drawn, self.simulator)
            return View(self.viewer, words=words, picture=picture, decision=decision)
        now, texts, pictures = self.simulator.saved(), [], []
        for key in self._keys:
            guess = self._guess(self._later, now, key)
            texts.append(_described(_position_words, guess))
            with suppress(*_MISFITS):
                pictures.append(_drawn(guess))
        return View(self.viewer, words=_agreed(texts), picture=_common_shapes(pictures), decision=decision)

    @property
    def _game(self) -> Any:
        return self.simulator.variant.game

    @cached_property
    def _earlier(self) -> Steppable:
        return self.make_spare()

    @cached_property
    def _later(self) -> Steppable:
        return self.make_spare()

    @property
    def _keys(self) -> range:
        """One for each guess. Where nothing is hidden from the viewer, the only guess is the truth."""
        return range(1 if self.viewer is ONLOOKER or self._game.resample is None else GUESSES)

    def _guess(self, spare: Steppable, saved: Any, key: int) -> Steppable:
        spare.restore(saved)
        if self.viewer is not None and self._game.resample:
            spare.resample(self.viewer, key)
        return spare

    def _action_words(self, before: Steppable, after: Steppable, action: int) -> str:
        describe = self._game.describe_action
        return describe(before.state, after.state, after.rules, action) if describe else ""

    def _step_words(self, before: Steppable, after: Steppable, action: int) -> str:
        with suppress(*_MISFITS):
            return self._action_words(before, after, action)
        return ""

    def _option_words(self, action: int) -> str:
        """An action is tried with other luck than is really to come, and only what always follows is told."""
        now, texts = self.simulator.saved(), []
        for key in range(GUESSES):
            self._later.restore(self._guess(self._earlier, now, key).saved())
            self._later.change_luck(key)
            self._later.advance(action)
            texts.append(self._step_words(self._earlier, self._later, action))
        return _common_start(texts) or f"action {action}"

    def _lookalikes(self, before: Any, action: int) -> tuple[list[tuple[int, str]], bool]:
        """A rival's actions that would show the viewer the same, with their words; and whether all would."""
        if not (self._game.observe or self._game.resample):
            return [], False
        self._later.restore(self.simulator.saved())
        seen = self._seen(self._later)
        self._earlier.restore(before)
        legal = self._earlier.legal_actions()
        nearest = sorted(legal, key=lambda other: abs(other - action))[:_MOST_TRIED]
        found = list(self._leading_to(seen, nearest))
        if len(found) == len(nearest) > 1:
            return found, True
        # A rival's only card may go face down. Its like is then found only among the cards of a guess.
        for key in self._keys if len(legal) <= _MOST_TRIED else ():
            others = self._guess(self._earlier, before, key).legal_actions()
            found += self._leading_to(seen, [other for other in others[:_MOST_TRIED] if other != action])
        return found, False

    def _leading_to(self, seen: object, actions: Sequence[int]) -> Iterator[tuple[int, str]]:
        """Those of the actions, played on the earlier spare, after which the viewer sees this."""
        start = self._earlier.saved()
        for action in actions:
            self._later.restore(start)
            self._later.advance(action)
            after = self._later.saved()
            if self._seen(self._later) == seen:
                self._later.restore(after)
                yield action, self._step_words(self._earlier, self._later, action)

    def _seen(self, spare: Steppable) -> object:
        """Equal for states that look alike to the viewer. It may leave a guess in the spare."""
        assert self.viewer is not None
        if self._game.observe:
            return _copied(self._game.observe(spare.state, spare.rules, self.viewer))
        spare.resample(self.viewer, 0)
        return spare.saved()["state"].tobytes()


def _copied(value: Any) -> object:
    """For comparing. What `observe` returns may be the state's own arrays and records, which change."""
    if isinstance(value, Mapping):
        return _copied(list(value.items()))
    if isinstance(value, list | tuple):
        return [_copied(item) for item in value]
    # A record keeps its memory in `_data`.
    array = getattr(value, "_data", value)
    return array.tobytes() if isinstance(array, np.ndarray) else repr(value)


def _described(describe: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return describe(*arguments)
    except Exception as error:
        raise DescriptionError from error


def _position_words(simulator: Steppable) -> str:
    """A game that does not describe its positions shows its fields."""
    game, state = simulator.variant.game, simulator.state
    if game.describe_state:
        return game.describe_state(state, simulator.rules)
    lines = [f"score = {state.score[: simulator.variant.players].tolist()}"]
    lines += [f"{name} = {np.asarray(getattr(state, name)).tolist()}"[:200] for name in game.state]
    return "\n".join(lines)


def _clicked_options(simulator: Steppable, actions: list[int]) -> tuple[Option, ...]:
    every = simulator.variant.game.clicks(simulator.state, simulator.rules, actions)
    return tuple(Option(action, own.words, clicks=own) for action, own in zip(actions, every, strict=True))


def _drawn(simulator: Steppable) -> tuple[Shape | Panel, ...]:
    draw = simulator.variant.game.draw_state
    return tuple(draw(simulator.state, simulator.rules)) if draw else ()


def _common_shapes(pictures: Sequence[tuple[Shape | Panel, ...]]) -> tuple[Shape | Panel, ...]:
    if len(pictures) < 2:
        return ()
    common = set.intersection(*(set(map(_identity, picture)) for picture in pictures))
    return tuple(shape for shape in pictures[0] if _identity(shape) in common)


def _identity(shape: Shape | Panel) -> object:
    """A shape that is made of lists has no hash."""
    try:
        hash(shape)
    except TypeError:
        return repr(shape)
    return shape


def _agreed(texts: Iterable[str]) -> str:
    lines = [text.split("\n") for text in texts if text]
    return "\n".join(_masked(alike) for alike in zip(*lines, strict=False))


def _masked(lines: Sequence[str]) -> str:
    """With ? for each word on which the lines differ; or if they differ in length, with … for the middle."""
    words = [line.split(" ") for line in lines]
    if len({len(own) for own in words}) > 1:
        start = _shared_words(words)
        end = _shared_words([own[len(start) :][::-1] for own in words])[::-1]
        return " ".join([*start, "…", *end]) if start or end else ""
    return " ".join(alike[0] if len(set(alike)) == 1 else UNSEEN for alike in zip(*words, strict=True))


def _common_start(texts: Sequence[str]) -> str:
    if len(set(texts)) == 1:
        return texts[0]
    start = shared_start(texts)
    return start and f"{start} …"


def shared_start(texts: Iterable[str]) -> str:
    """The whole words that all of them begin with."""
    return " ".join(_shared_words([text.split(" ") for text in texts]))


def _shared_words(texts: Sequence[list[str]]) -> list[str]:
    columns = zip(*texts, strict=False)
    return [column[0] for column in takewhile(lambda column: len(set(column)) == 1, columns)]
