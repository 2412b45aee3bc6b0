"""Distributions, averages and win chances of a variant's columns."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sim.analysis.estimates import Estimate, mean_from_sums, share, variance_from_sums
from sim.results import queries
from sim.runs.manifest import ColumnRecord
from sim.runs.stored import StoredRun

MOST_BINS = 60


@dataclass(frozen=True)
class Bin:
    """Values from `start` up to, not including, `stop`."""

    start: float
    stop: float
    share: Estimate


@dataclass(frozen=True)
class Histogram:
    # None from a single game, which gives no interval.
    mean: Estimate | None
    bins: list[Bin]
    is_whole: bool


def columns_of(run: StoredRun, index: int, families: Sequence[str]) -> list[ColumnRecord]:
    """The numeric columns of these families, for the seats that the variant has."""
    players = run.manifest.variants[index].players
    columns = [column for family in families for column in run.family(family)]
    return [column for column in columns if column.type != "string" and (column.seat or 0) <= players]


def averages(
    run: StoredRun, index: int, columns: Sequence[ColumnRecord]
) -> list[tuple[ColumnRecord, Estimate]]:
    if not columns or run.counts[index] < 2:
        return []
    sums = _sums(run, index, [queries.quoted(column.name) for column in columns])
    pairs = zip(columns, sums, strict=True)
    return [(column, _average(column, *row)) for column, row in pairs if np.isfinite(row).all()]


def _average(column: ColumnRecord, total: float, squares: float, games: float) -> Estimate:
    if column.type == "bool":
        return share(total / games, games)
    return mean_from_sums(total, squares, games, is_whole=column.type != "double")


def histogram(run: StoredRun, index: int, terms: Sequence[str], is_whole: bool) -> Histogram | None:
    """Several terms, such as each seat's score, are pooled; a game still counts once in the intervals."""
    sums = _sums(
        run, index, [*terms, f"({' + '.join(f'({term})::DOUBLE' for term in terms)}) / {len(terms)}"]
    )
    if not np.isfinite(sums).all():
        return None
    games = run.counts[index]
    width = _bin_width(math.sqrt(variance_from_sums(*sums[:-1].sum(axis=0))) / 4, is_whole)
    counts: dict[int, float] = {}
    for term in terms:
        for step, count in queries.tally(run, [_bin_of(term, width)], [index])[index]:
            counts[int(step)] = counts.get(int(step), 0.0) + count / len(terms)
    bins = [
        Bin(step * width, (step + 1) * width, share(counts[step] / games, games)) for step in sorted(counts)
    ]
    if len(bins) > MOST_BINS:
        rest = bins[MOST_BINS - 1 :]
        bins[MOST_BINS - 1 :] = [
            Bin(rest[0].start, rest[-1].stop, share(sum(b.share.value for b in rest), games))
        ]
    total, squares, _ = sums[-1]
    mean = mean_from_sums(total, squares, games, is_whole=is_whole) if games > 1 else None
    return Histogram(mean, bins, is_whole)


def win_chance(run: StoredRun, index: int, column: ColumnRecord) -> list[tuple[float, int, Estimate]]:
    """The seat's win share at each of its values in a column: the value or its bin's start, games, share.

    Seats are kept apart, since one game's seats are not independent.
    """
    term, win = queries.quoted(column.name), f"win_{column.seat}"
    (sums,) = _sums(run, index, [term])
    if not np.isfinite(sums).all():
        return []
    width = _bin_width(math.sqrt(variance_from_sums(*sums)) / 3, column.type != "double")
    rows = queries.tally(run, [_bin_of(term, width)], [index], [win, f"{win} * {win}"])[index]
    return [
        (step * width, int(games), share(wins / games, games, variance_from_sums(wins, squares, games)))
        for step, wins, squares, games in rows
    ]


def notable_games(run: StoredRun, index: int) -> dict[str, int]:
    """A game of median length, and the extreme ones."""
    lengths = queries.tally(run, ["length"], [index])[index]
    median = lengths[np.searchsorted(np.cumsum(lengths[:, 1]), run.counts[index] / 2), 0]
    orders = {
        "A typical game": f"abs(length - {int(median)})",
        "The shortest game": "length",
        "The longest game": "-length",
        "The widest win": f"-({winning_lead(run, index)})",
    }
    return {title: queries.first_game_by(run, index, order) for title, order in orders.items()}


def winning_lead(run: StoredRun, index: int) -> str:
    """The expression for the distance between the two best scores."""
    scores = ", ".join(f"score_{seat + 1}" for seat in range(run.manifest.variants[index].players))
    ranked = f"{'list_sort' if run.manifest.game.lowest_wins else 'list_reverse_sort'}([{scores}])"
    return f"abs({ranked}[1] - {ranked}[2])"


def _sums(run: StoredRun, index: int, terms: Sequence[str]) -> np.ndarray:
    """For each term: its sum, its sum of squares, and the games."""
    powers = [power for term in terms for power in (term, f"({term})::DOUBLE * ({term})::DOUBLE")]
    (row,) = queries.tally(run, [], [index], powers)[index]
    return np.column_stack([row[:-1].reshape(-1, 2), np.full(len(terms), row[-1])])


def _bin_of(term: str, width: float) -> str:
    # In floating point 0.3 / 0.1 falls just short of 3.
    return f"floor(({term})::DOUBLE / {width!r} + 1e-9)"


def _bin_width(rough: float, is_whole: bool) -> float:
    if rough <= 0 or (is_whole and rough < 2):
        return 1.0
    power = 10.0 ** math.floor(math.log10(rough))
    return max(step * power for step in (1, 2, 5) if step * power <= rough * 1.001)
