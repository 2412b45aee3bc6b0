"""Distributions, averages and win chances of a variant's columns.

Where a deal is played several times, its games count as one in these intervals, which is on the safe side.
"""

import math
from collections.abc import Sequence

import numpy as np

from sim.analysis.estimates import Estimate, mean_from_sums, share, variance_from_sums
from sim.analysis.histograms import Bin, Histogram
from sim.results import queries
from sim.results.yardsticks import Yardstick
from sim.runs.manifest import ColumnRecord
from sim.runs.stored import StoredRun

MOST_BINS = 60


def columns_of(run: StoredRun, index: int, families: Sequence[str]) -> list[ColumnRecord]:
    """The numeric columns of these families, for the seats that the variant has."""
    players = run.manifest.variants[index].players
    columns = [column for family in families for column in run.family(family)]
    return [column for column in columns if column.type != "string" and (column.seat or 0) <= players]


def averages(
    run: StoredRun, index: int, columns: Sequence[ColumnRecord], where: str = "true"
) -> list[tuple[ColumnRecord, Estimate]]:
    if not columns or run.counts[index] < 2 * run.manifest.variants[index].games_a_deal:
        return []
    sums = _sums(run, index, [queries.quoted(column.name) for column in columns], where)
    pairs = zip(columns, sums, strict=True)
    return [
        (column, _average(column, *row)) for column, row in pairs if np.isfinite(row).all() and row[2] >= 2
    ]


def _average(column: ColumnRecord, total: float, squares: float, games: float) -> Estimate:
    if column.type == "bool":
        return share(total / games, games)
    return mean_from_sums(total, squares, games, is_whole=column.type != "double")


def histogram(
    run: StoredRun, index: int, terms: Sequence[str], is_whole: bool, where: str = "true"
) -> Histogram | None:
    """Several terms, such as each seat's score, are pooled; a game still counts once in the intervals."""
    sums = _sums(
        run, index, [*terms, f"({' + '.join(f'({term})::DOUBLE' for term in terms)}) / {len(terms)}"], where
    )
    if not np.isfinite(sums).all():
        return None
    games = sums[0, 2]
    width = _bin_width(math.sqrt(variance_from_sums(*sums[:-1].sum(axis=0))) / 4, is_whole)
    counts: dict[int, float] = {}
    for term in terms:
        for step, count in deal_tally(run, index, [_bin_of(term, width)], where=where):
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
    mean = mean_from_sums(total, squares, games, is_whole=is_whole) if games >= 2 else None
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
    rows = deal_tally(run, index, [_bin_of(term, width)], [win, f"{win} * {win}"])
    games_a_deal = run.manifest.variants[index].games_a_deal
    return [
        (
            step * width,
            round(games * games_a_deal),
            share(wins / games, games, variance_from_sums(wins, squares, games)),
        )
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
    }
    if scored_games := Yardstick.of(run.manifest.variants[index]).scored_games:
        is_lost, score = "win_1 = 0", side_scores(run, index)[0]
        best_first = score if run.manifest.game.lowest_wins else f"-{score}"
        if scored_games == "lost" and len(deal_tally(run, index, [], where=is_lost)):
            orders["The closest loss"] = f"NOT ({is_lost}), {best_first}"
        else:
            orders["The best score"] = best_first
    else:
        orders["The widest win"] = f"-({winning_lead(run, index)})"
    return {title: queries.first_game_by(run, index, order) for title, order in orders.items()}


def winning_lead(run: StoredRun, index: int) -> str:
    """The expression for the distance between the two best sides' scores."""
    scores = ", ".join(side_scores(run, index))
    ranked = f"{'list_sort' if run.manifest.game.lowest_wins else 'list_reverse_sort'}([{scores}])"
    return f"coalesce(abs({ranked}[1] - {ranked}[2]), 0)"


def side_scores(run: StoredRun, index: int) -> list[str]:
    """The expression for each side's score, which is null for a team that has no seat."""
    record = run.manifest.variants[index]
    scoring, seats = record.scoring, range(1, record.players + 1)
    if scoring.sides == "seats":
        return [f"score_{seat}" for seat in seats]
    members = [
        [f"CASE WHEN team_{seat} = {queries.literal(team)} THEN score_{seat} END" for seat in seats]
        for team in scoring.teams
    ] or [[f"score_{seat}" for seat in seats]]
    return [f"list_{'sum' if scoring.adds_scores else 'avg'}([{', '.join(own)}])" for own in members]


def deal_tally(
    run: StoredRun, index: int, keys: Sequence[str], sums: Sequence[str] = (), where: str = "true"
) -> np.ndarray:
    """A tally of the games that meet a condition, in which the games of one deal add up to one."""
    rows = queries.tally(run, [where, *keys], [index], sums)[index]
    rows = rows[rows[:, 0] == 1, 1:]
    rows[:, len(keys) :] /= run.manifest.variants[index].games_a_deal
    return rows


def _sums(run: StoredRun, index: int, terms: Sequence[str], where: str = "true") -> np.ndarray:
    """For each term: its sum, its sum of squares, and the games."""
    powers = [power for term in terms for power in (term, f"({term})::DOUBLE * ({term})::DOUBLE")]
    rows = deal_tally(run, index, [], powers, where)
    row = rows[0] if len(rows) else np.full(len(powers) + 1, np.nan)
    return np.column_stack([row[:-1].reshape(-1, 2), np.full(len(terms), row[-1])])


def _bin_of(term: str, width: float) -> str:
    # In floating point 0.3 / 0.1 falls just short of 3.
    return f"floor(({term})::DOUBLE / {width!r} + 1e-9)"


def _bin_width(rough: float, is_whole: bool) -> float:
    if rough <= 0 or (is_whole and rough < 2):
        return 1.0
    power = 10.0 ** math.floor(math.log10(rough))
    return max(step * power for step in (1, 2, 5) if step * power <= rough * 1.001)
