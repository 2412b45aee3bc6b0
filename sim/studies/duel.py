"""Two contestants play until a sequential test can decide between them."""

from sim.results.duel import read_duel
from sim.runs.stored import StoredRun

DEFAULT_MARGIN = 0.02
DEFAULT_DEALS = 100_000
# Every deal's score is held in memory.
MAX_DEALS = 2_000_000
FIRST_DEALS = 24


def until_decided(run: StoredRun) -> list[int]:
    assert run.manifest.study.duel is not None
    result = read_duel(run, run.manifest.study.duel)
    if result and result.decision != "undecided":
        return run.counts
    deals = result.deals * 3 // 2 + 1 if result else FIRST_DEALS
    return [min(deals, run.manifest.games, MAX_DEALS)] * len(run.counts)
