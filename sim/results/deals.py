"""Win shares deal by deal, for figures that combine several variants' games of one deal."""

from collections.abc import Iterator, Sequence

import numpy as np

from sim.runs.stored import StoredRun


def wins_by_deal(run: StoredRun, indexes: Sequence[int], deals: int) -> Iterator[tuple[int, np.ndarray]]:
    """Each variant's index and win shares by [deal, seat], in the run's order, reading a part only once."""
    wanted = sorted(set(indexes))
    columns = [f"win_{seat + 1}" for seat in range(run.manifest.variants[wanted[0]].players)]
    tables = run.tables(wanted, columns)
    for index in wanted:
        wins, seen = np.empty((deals, len(columns))), 0
        while seen < run.counts[index]:
            table = next(tables)
            for seat, column in enumerate(table.columns):
                wins[seen : seen + len(table), seat] = column.to_numpy()[: max(deals - seen, 0)]
            seen += len(table)
        yield index, wins


def lone_shares(run: StoredRun, meetings: Sequence[Sequence[int]], deals: int) -> np.ndarray:
    """The lone player's mean win share by [meeting, deal]. A meeting lists its variant for each seat."""
    places: dict[int, list[tuple[int, int]]] = {}
    for meeting, seated in enumerate(meetings):
        for seat, index in enumerate(seated):
            places.setdefault(index, []).append((meeting, seat))
    totals = np.zeros((len(meetings), deals))
    for index, wins in wins_by_deal(run, list(places), deals):
        for meeting, seat in places[index]:
            totals[meeting] += wins[:, seat]
    return totals / len(meetings[0])
