"""Evenhand: a balance lab for board games. docs/api.md lists what is public.

Names are imported when first used, so that the command line starts quickly.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "CardTable": "sim.api.judging",
    "InputError": "sim.errors",
    "Playtests": "sim.api.playtests",
    "Result": "sim.api.answer",
    "Run": "sim.api.results",
    "audit": "sim.api.catalogue",
    "balance": "sim.api.balancing",
    "cards": "sim.api.judging",
    "check": "sim.api.authoring",
    "compare": "sim.api.comparing",
    "dry_run": "sim.api.running",
    "duel": "sim.api.contests",
    "list_agents": "sim.api.catalogue",
    "list_games": "sim.api.catalogue",
    "load": "sim.api.opening",
    "new": "sim.api.authoring",
    "play": "sim.api.playing",
    "resume": "sim.api.resuming",
    "rules": "sim.api.catalogue",
    "run": "sim.api.running",
    "strategies": "sim.api.strategies",
    "tournament": "sim.api.contests",
    "train": "sim.api.training",
    "tune": "sim.api.tuning",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'sim' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
