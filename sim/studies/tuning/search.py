"""Tries points of a space: all of them if the trials allow, or else those that Optuna proposes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from sim.errors import InputError, missing_extra
from sim.experiments.experiment import describe_changes
from sim.model.parameters import Values
from sim.studies.tuning.space import Space

# A candidate's loss, from its changes. Raises InputError where they do not make a valid game.
Loss = Callable[[Values], float]
# Worse than any loss, so that the sampler learns to keep away from values that do not fit together.
INVALID_LOSS = 100.0


@dataclass(frozen=True)
class Candidate:
    changes: dict[str, Any]
    distance: float
    loss: float

    @property
    def name(self) -> str:
        return describe_changes(self.changes)


@dataclass(frozen=True)
class Search:
    # Best first.
    candidates: list[Candidate]
    is_exhaustive: bool


def require_optuna() -> Any:
    try:
        import optuna
    except ImportError:
        raise missing_extra("tune", "Tuning") from None
    return optuna


def search(
    space: Space, loss: Loss, check: Callable[[Values], object], trials: int, seed: int, change_cost: float
) -> Search:
    """`check` refuses changes that do not make a valid game; only valid, new points use up trials.

    Crossing one whole range adds `change_cost` to a loss, so that small changes win near-ties.
    """
    tried: dict[str, Candidate] = {}
    refusals: dict[str, InputError] = {}

    def attempt(point: tuple[Any, ...]) -> float:
        changes = space.changes(point)
        name = describe_changes(changes)
        if name not in tried:
            try:
                check(changes)
            except InputError as refusal:
                refusals[name] = refusal
                return INVALID_LOSS
            distance = space.distance(point)
            tried[name] = Candidate(changes, distance, loss(changes) + change_cost * distance)
        return tried[name].loss

    is_exhaustive = space.size <= trials
    if is_exhaustive:
        for point in space.every_point():
            attempt(point)
    else:
        optuna = require_optuna()
        verbosity = optuna.logging.get_verbosity()
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        try:
            study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed % 2**32))
            for _ in range(5 * trials):
                trial = study.ask()
                study.tell(trial, attempt(tuple(axis.suggest(trial) for axis in space.axes)))
                if len(tried) >= trials:
                    break
        finally:
            optuna.logging.set_verbosity(verbosity)
    if not tried:
        raise InputError(
            f"No values that were tried make a valid game. One refusal: {next(iter(refusals.values()))}"
        )
    return Search(sorted(tried.values(), key=lambda candidate: candidate.loss), is_exhaustive)
