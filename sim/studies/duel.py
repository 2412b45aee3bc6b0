"""Two contestants play until a sequential test can decide between them."""

from sim.experiments.tolerances import check_margin
from sim.results.duel import read_duel
from sim.results.yardsticks import Yardstick
from sim.runs.stored import StoredRun

# As a part of the gap between seats that counts as fair.
MARGIN_PART = 0.4
DEFAULT_DEALS = 100_000
# Every deal's score is held in memory.
MAX_DEALS = 2_000_000
FIRST_DEALS = 24


def until_decided(run: StoredRun) -> list[int]:
    assert run.manifest.study.duel is not None
    result = read_duel(run, run.manifest.study.duel)
    if result and (result.decision != "undecided" or result.is_left_open_by_stalls):
        return run.counts
    deals = result.deals * 3 // 2 + 1 if result else FIRST_DEALS
    games = deals * run.manifest.variants[0].games_a_deal
    return [min(games, run.manifest.games, MAX_DEALS)] * len(run.counts)


def choose_margin(given: float | None, yardstick: Yardstick) -> float:
    unit = yardstick.scoring.unit
    if given is None:
        return float(f"{MARGIN_PART * yardstick.scoring.margin:.3g}")
    return check_margin(given, yardstick.versus_span / 2, unit.name)
