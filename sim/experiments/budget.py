"""The time, or the number of games, that a study is given."""

import re

from sim.errors import InputError
from sim.experiments.experiment import MAX_GAMES
from sim.inputs.syntax import parse_count

FEWEST_GAMES = 20
QUICK_SECONDS = 42.0
DEFAULT_SECONDS = 300.0
MAX_SECONDS = 7 * 24 * 3600


def read_budget(budget: float | str | None, quick: bool) -> float:
    if budget is None:
        return QUICK_SECONDS if quick else DEFAULT_SECONDS
    if quick:
        raise InputError("Choose one of --quick and --budget.")
    match = re.fullmatch(r"\s*(\d{1,9}(?:\.\d*)?)\s*(s|m|min|h)?\s*", str(budget))
    seconds = float(match[1]) * {"m": 60, "min": 60, "h": 3600}.get(match[2], 1) if match else 0
    if not 1 <= seconds <= MAX_SECONDS:
        raise InputError(f"budget must be a time from 1s to 168h, such as 90s, 10m or 2h; not {budget!r}.")
    return seconds


def read_games(
    games: object, budget: float | str | None, quick: bool, fewest: int = FEWEST_GAMES
) -> int | None:
    if games is not None and (quick or budget is not None):
        raise InputError("Choose one of --quick, --budget and --games.")
    return None if games is None else parse_count(games, "games", fewest, MAX_GAMES)
