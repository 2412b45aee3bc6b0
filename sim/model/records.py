"""What a game tells the lab about itself, as plain data: its columns, charts and audit checks.

Charts are declared, not coded, so that a run folder can be reported on without running its game's code.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from sim.errors import InputError
from sim.model.parameters import Values


@dataclass(frozen=True)
class Column:
    """A state field that is stored with each game.

    The field is `name`, `name[seat]`, `name[label]` or `name[label, seat]`, and is stored as
    `name_<label>_<seat>`. `labels` maps the rule values to {column suffix: title}, at most `max_labels`.
    """

    name: str
    about: str
    dtype: Any = np.int32
    per_seat: bool = False
    labels: Callable[[Values], Mapping[str, str]] | None = None
    max_labels: int = 0
    # True also notes it after each round, for a curve. It must then have no labels.
    by_round: bool = False

    def __post_init__(self) -> None:
        if self.by_round and self.labels:
            raise InputError(f"Column {self.name!r} has labels, so it cannot have by_round=True.")


@dataclass(frozen=True)
class Distribution:
    """A chart of how often each value of a column occurs. Values are multiplied by `scale`."""

    column: str
    title: str
    unit: str
    scale: float = 1.0


@dataclass(frozen=True)
class Averages:
    """A chart of the means of some columns: one bar for each of their seats and labels."""

    columns: tuple[str, ...]
    title: str
    unit: str


@dataclass(frozen=True)
class WinChance:
    """A chart of a seat's win share against its value in a per-seat column."""

    column: str
    title: str
    unit: str


Chart = Distribution | Averages | WinChance


@dataclass(frozen=True)
class Check:
    """One line of a component audit. `agrees` is None when the claim can be neither confirmed nor denied."""

    claim: str
    source: str
    computed: str
    agrees: bool | None
    # True for a count or a guess that the rules in play do not rest on: a balance study does not fault it.
    what_if: bool = False

    def __post_init__(self) -> None:
        # A count is a natural thing to have computed, and numpy's booleans are neither True nor False.
        for name in ("claim", "source", "computed"):
            object.__setattr__(self, name, str(getattr(self, name)))
        object.__setattr__(self, "agrees", None if self.agrees is None else bool(self.agrees))
