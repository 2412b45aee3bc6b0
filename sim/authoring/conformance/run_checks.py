"""Checks on whole games, by their rows."""

from collections.abc import Iterator

import numpy as np

from sim.authoring.conformance.cases import cases
from sim.authoring.trial import (
    SEED,
    CheckFailure,
    CheckWarning,
    Trial,
    checked_simulator,
    copy_of,
    differences,
    play,
    positions,
)
from sim.engine.outcomes import check_outcomes
from sim.engine.variant import Variant
from sim.errors import PlayError
from sim.model.game import STALLED


def plays(trial: Trial) -> str:
    rows = play_validly(trial.variant(), trial.games)
    # Whole games between random players call neither `resample` nor every way of listing actions.
    # A single step compiles all the functions.
    with checked_simulator(trial.variant()) as simulator:
        simulator.begin(0)
    return f"{len(rows):,} games, each with an ending and a valid result."


def play_validly(variant: Variant, games: int, label: str = "") -> np.ndarray:
    """Play, and refuse rows that the analyses could not trust. `label` says what is special."""
    try:
        rows = play(variant, games)
        _check_rows(variant, rows)
    except PlayError as error:
        raise CheckFailure(f"With {label}: {error}" if label else str(error)) from None
    return rows


def _check_rows(variant: Variant, rows: np.ndarray) -> None:
    ending = rows["ending"]
    is_an_ending = (ending == STALLED) | ((ending >= 1) & (ending <= len(variant.game.endings)))
    faults = {
        "a score is infinite or not a number": ~np.isfinite(rows["score"]).all(axis=1),
        "state.ending must be a member of the game's endings": ~is_an_ending,
        "state.length must not be negative": rows["length"] < 0,
        "a seat that is not playing has a score. Loop over range(rules.players)": (
            rows["score"][:, variant.players :].any(axis=1)
        ),
    }
    for message, is_faulty in faults.items():
        if is_faulty.any():
            raise CheckFailure(f"In game {is_faulty.argmax()} (seed {SEED}), {message}.")
    check_outcomes(variant, rows)


def every_case(trial: Trial) -> str:
    variants = dict(every_variant(trial))
    for label, variant in variants.items():
        play_validly(variant, max(trial.games // 4, 1), label)
    return f"{len(variants)} rule sets, with bounds checks on."


def every_variant(trial: Trial) -> Iterator[tuple[str, Variant]]:
    for players in trial.player_counts():
        yield f"players={players}", trial.variant({"players": players})
    for skill in trial.game.skills.named if trial.game.skills else ():
        yield f"skill {skill}", trial.variant(skills=skill)
    for usual in reversed(trial.smallest_and_largest()):
        for case in cases(trial, usual.players):
            if variant := case.variant(trial, usual.players):
                yield f"players={usual.players} and {case}", variant


def stalls(trial: Trial) -> str:
    variant = trial.variant(agents=trial.game.default_agent)
    rows = play(variant, trial.games)
    stalled = int((rows["ending"] == STALLED).sum())
    limit = variant.max_length
    message = f"{stalled:,} of {len(rows):,} games were counted as stalled. "
    if ((rows["ending"] == STALLED) & (rows["length"] >= limit)).any():
        message += f"Set state.ending when the game is over, or raise max_length ({limit:,})."
    else:
        message += "None reached max_length: the game set STALLED itself, or state.length stopped growing."
    if stalled == len(rows):
        raise CheckFailure(message)
    if stalled:
        raise CheckWarning(message)
    return f"The longest of {len(rows):,} had length {rows['length'].max():,}; max_length is {limit:,}."


def same_seed(trial: Trial) -> str:
    rows, again = (play(trial.variant(), trial.games) for _ in range(2))
    if fields := differences(rows, again):
        raise CheckFailure(
            f"Two runs with one seed differ in {fields}. Draw all chance from rng, never from `random` or "
            "`np.random`, and write a scratch array before reading it."
        )
    return f"{len(rows):,} games, twice."


def alone_and_in_a_batch(trial: Trial) -> str:
    variant = trial.variant()
    rows = play(variant, trial.games)
    numbers = sorted({*range(0, len(rows), max(len(rows) // 10, 1)), len(rows) - 1})
    for number in numbers:
        if fields := differences(rows[number : number + 1], play(variant, 1, first=number)):
            raise CheckFailure(
                f"Game {number} differs in {fields} when played alone, so something survives from earlier "
                "games. Never write to `rules`; keep what an agent learns in `memory`, not in `tables`."
            )
    return f"{len(numbers)} games replayed alone."


def seeds_differ(trial: Trial) -> str:
    trails = []
    for seed in (SEED, SEED + 1):
        with checked_simulator(trial.variant(), seed) as simulator:
            states = [copy_of(simulator.state).tobytes() for _ in positions(simulator, trial.games)]
            trails.append((states, simulator.play(0, 4).tobytes()))
    if trails[0] == trails[1]:
        raise CheckFailure("Two seeds gave the same games. Does `apply` use its action, or draw from rng?")
    return "Neighbouring seeds give other games."
