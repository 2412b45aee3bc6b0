"""Checks that `resample` keeps what a seat sees, and leaves no trace of what it does not."""

from collections.abc import Mapping
from numbers import Number
from typing import Any

import numpy as np

from sim.authoring.explain import describe_error
from sim.authoring.trial import (
    CheckFailure,
    CheckWarning,
    Trial,
    checked_simulator,
    copy_of,
    differences,
    moment,
    positions,
    restored,
)
from sim.engine.simulator import Simulator
from sim.kernel.interpreted import Record, bytes_of

_OBSERVE_RETURNS = (
    "observe(state, rules, seat) must return a dict of what the seat sees, as numbers, arrays or lists of "
    'them, such as {"hand": state.hand[seat]}'
)


def resampling(trial: Trial) -> str:
    if trial.game.resample is None:
        if trial.game.observe:
            raise CheckWarning(
                "The game has `observe` but no `resample`, so every agent may still see the whole state."
            )
        return "The game has no `resample`, so every agent may see the whole state."
    redrawn = 0
    for variant in trial.smallest_and_largest():
        with checked_simulator(variant) as simulator, checked_simulator(variant) as spare:
            for number in positions(simulator, 2 * trial.games):
                redrawn += _check_resampling(simulator, number)
                if trial.game.observe:
                    _check_views(simulator, number)
                if number % 10 == 0:
                    _play_on_from_a_guess(simulator, spare, number)
    if not redrawn:
        raise CheckWarning("`resample` never changed anything. If nothing is hidden, leave it out.")
    if not trial.game.observe:
        raise CheckWarning(
            "Not checked: whether `resample` leaves alone what a seat sees, such as its own cards. "
            "Declare that with observe(state, rules, seat), which returns it as a dict."
        )
    return f"{redrawn:,} positions were redrawn, and each seat saw the same as before."


def _check_resampling(simulator: Simulator, key: int) -> bool:
    real, actions, mover = copy_of(simulator.state), simulator.legal_actions(), simulator.state.seat
    for seat in {key % simulator.variant.players, mover}:
        with restored(simulator):
            simulator.resample(seat, key)
            direct = copy_of(simulator.state)
            if fields := differences(real[["seat", "length", "ending"]], direct):
                raise CheckFailure(
                    f"{moment(simulator)}, `resample` changed {fields}, which every seat can see."
                )
            if seat == mover and sorted(simulator.legal_actions()) != sorted(actions):
                raise CheckFailure(
                    f"{moment(simulator)}, `resample` changed the legal actions of the seat that it was "
                    "called for. Leave alone all that the seat can see."
                )
        with restored(simulator):
            simulator.resample(seat, ~key)
            simulator.resample(seat, key)
            if fields := differences(direct, copy_of(simulator.state)):
                raise CheckFailure(
                    f"{moment(simulator)}, two states that look the same to seat {seat + 1} were "
                    f"resampled to different {fields}, so hidden facts leak. Put unseen things in a fixed "
                    "order before shuffling them, and overwrite all that is hidden."
                )
    return bool(differences(real, direct))


def _check_views(simulator: Simulator, key: int) -> None:
    for seat in range(simulator.variant.players):
        before = view_of(simulator, seat)
        with restored(simulator):
            simulator.resample(seat, key)
            after = view_of(simulator, seat)
        for name in {**before, **after}:
            if before.get(name) != after.get(name):
                raise CheckFailure(
                    f"{moment(simulator)}, `resample` for seat {seat + 1} changed {name!r}, which that seat "
                    f"sees, from {before.get(name)!s:.200} to {after.get(name)!s:.200}. Redraw only what the "
                    "seat cannot see; or, if this is hidden from it, take it out of `observe`."
                )


def view_of(simulator: Simulator, seat: int) -> dict[str, str]:
    """What the seat sees, written out, since the state's own arrays would change along with the state."""
    observe, saved = simulator.variant.game.observe, copy_of(simulator.state)
    assert observe is not None
    view = observe(simulator.state, simulator.rules, seat)
    if fields := differences(saved, copy_of(simulator.state)):
        raise CheckFailure(f"{moment(simulator)}, `observe` changed {fields}. It may only read the state.")
    if not isinstance(view, Mapping) or not view:
        raise CheckFailure(f"{_OBSERVE_RETURNS}, not {view!r:.100}.")
    return {name: repr(_as_lists(value)) for name, value in view.items()}


def _as_lists(value: Any) -> Any:
    if isinstance(value, Record):
        value = copy_of(value)[0]
    if isinstance(value, np.ndarray | np.generic):
        items = np.asarray(value).tolist()
        # Records may hold arrays, which `tolist` leaves as they are.
        return _as_lists(items) if value.dtype.names else items
    if isinstance(value, list | tuple):
        return [_as_lists(item) for item in value]
    if not isinstance(value, Number | str | None):
        raise CheckFailure(f"{_OBSERVE_RETURNS}. One of its values is {value!r:.100}.")
    return value


def _play_on_from_a_guess(simulator: Simulator, spare: Simulator, key: int) -> None:
    """Search agents play on from resampled states, so those must be sound too."""
    spare.begin(simulator.game_number)
    bytes_of(spare.state)[:] = bytes_of(simulator.state)
    try:
        spare.resample(spare.state.seat, key)
        for _ in range(50):
            if spare.state.ending == 0:
                spare.advance(spare.decide())
    except Exception as error:
        raise CheckFailure(
            f"{moment(simulator)}, play from a resampled state failed: {describe_error(error)} "
            "`resample` must leave a state that the game could have reached."
        ) from None
