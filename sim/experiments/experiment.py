"""What to play: a baseline, and its variants."""

import itertools
import math
import re
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from sim.engine.engine import Mode
from sim.engine.variant import BASELINE, Variant
from sim.errors import InputError, blamed_on, unknown
from sim.experiments.purpose import Purpose, Sweep
from sim.experiments.setting import Setting
from sim.inputs.syntax import format_value, parse_count
from sim.model.parameters import Values

MAX_VARIANTS = 10_000
MAX_GAMES = 10**10
MAX_SEED = 2**63 - 1
MAX_NAME = 500
# Two hundred thousand in much of the world, and two hundred to Python.
DOTTED_THOUSANDS = r"(?<![\w.])[1-9]\d{0,2}\.000(?![\w.])"


class VariantError(InputError):
    """The refusal of one variant, with what a reader of files needs to find its line."""

    def __init__(self, name: str, changes: Values, cause: InputError) -> None:
        super().__init__(f"In variant {name!r}: {cause}", key=cause.key)
        self.name, self.changes, self.cause = name, changes, cause


@dataclass(frozen=True)
class Experiment:
    """The first variant is the baseline. All variants play the deals of one seed."""

    setting: Setting
    variants: tuple[Variant, ...]
    # Games a variant; the most to play, where `purpose` has a stopping rule.
    games: int
    seed: int
    purpose: Purpose = field(default_factory=Purpose)
    mode: Mode = Mode.DEFAULT
    # The games of each variant whose events are stored. None: the usual sample.
    events: int | None = 0

    def __post_init__(self) -> None:
        check_variant_count(len(self.variants))
        check_total_games(self.games * len(self.variants))


def check_total_games(games: int) -> None:
    if games > MAX_GAMES:
        raise InputError(
            f"That is {games:,} games in all; a run holds {MAX_GAMES:,} at most. Split it up.", key="games"
        )


def check_variant_count(count: int) -> None:
    if count > MAX_VARIANTS:
        raise InputError(f"That makes {count:,} variants; the limit is {MAX_VARIANTS:,}. Try fewer values.")


def choose_games(games: object, default: int) -> int:
    if isinstance(games, str) and re.search(DOTTED_THOUSANDS, games):
        message = f"games is ambiguous as {games!r:.80}. Write a thousand as 1000, 1_000 or 1e3."
        raise InputError(message, key="games")
    return default if games is None else parse_count(games, "games", 1, MAX_GAMES)


def choose_seed(seed: object) -> int:
    return secrets.randbelow(10**9) if seed is None else parse_count(seed, "seed", 0, MAX_SEED)


def expand(
    setting: Setting,
    named: Mapping[str, Values],
    sweep: Mapping[str, Sequence[Any]],
    baseline: str = BASELINE,
) -> tuple[tuple[Variant, ...], Sweep | None]:
    """The baseline, the named variants and the sweep's cells, all checked; and the sweep's grid."""
    sweep = {key: v.tolist() if isinstance(v, np.ndarray) else v for key, v in sweep.items()}
    for key, values in sweep.items():
        if not isinstance(values, list | tuple | range) or not values:
            raise InputError(f"The sweep of {key} needs a list of values, such as [2, 3, 4].")
    check_variant_count(1 + len(named) + (math.prod(map(len, sweep.values())) if sweep else 0))
    cells = [dict(zip(sweep, values, strict=True)) for values in itertools.product(*sweep.values()) if values]
    listed = [*named.items(), *((describe_changes(cell), cell) for cell in cells)]
    taken: dict[str, str] = {}
    with blamed_on("baseline"):
        _take_name(baseline, taken, "the baseline")
    variants = [setting.variant(baseline)]
    for name, changes in listed:
        try:
            _take_name(name, taken, "another variant")
            variants.append(setting.changed(changes).variant(name))
        except InputError as error:
            raise VariantError(name, changes, error) from None
    axes = [(key, [format_value(value) for value in values]) for key, values in sweep.items()]
    grid = Sweep(axes=axes, cells=[describe_changes(cell) for cell in cells]) if sweep else None
    return tuple(variants), grid


def with_replicas(variants: Sequence[Variant], replicas: Mapping[str, int]) -> tuple[Variant, ...]:
    """Gives the named variants their replica numbers."""
    names = [variant.name for variant in variants]
    with blamed_on("replicas"):
        for name in replicas:
            if name not in names:
                raise unknown("variant", name, names)
        numbers = {name: parse_count(n, "a replica's number", 0, MAX_SEED) for name, n in replicas.items()}
    return tuple(replace(variant, replica=numbers.get(variant.name, 0)) for variant in variants)


def describe_changes(changes: Values) -> str:
    return ", ".join(f"{key}={format_value(value)}" for key, value in changes.items())


def _take_name(name: str, taken: dict[str, str], owner: str) -> None:
    if not isinstance(name, str) or not name.strip() or not name.isprintable() or len(name) > MAX_NAME:
        raise InputError(f"a variant's name must be 1 to {MAX_NAME} printable characters.")
    if name in taken:
        raise InputError(f"{taken[name]} has that name. Rename it, or drop the repeated value.")
    taken[name] = owner
