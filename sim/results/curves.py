"""The score and the counters by round, and when the game is in effect decided, from a run's events."""

from dataclasses import dataclass

import numpy as np

from sim.analysis.estimates import Estimate, share
from sim.engine.outcomes import side_scores
from sim.model.contents import SCORE
from sim.results.blocks import BlockReader, DealBlock
from sim.runs.arrays import as_numpy
from sim.runs.stored import StoredRun

FEWEST_GAMES, MOST_GAMES = 50, 5_000
# A curve ends once fewer games than this share are still going, since those that are left are not typical.
STILL_GOING = 0.25
MOST_POINTS, MOST_CURVES = 60, 8
# The game is decided once its leader wins this often. Assumed.
DECIDED = 0.9
STAGES = np.arange(1, 20) / 20


@dataclass(frozen=True)
class Curve:
    """By round, for the winners and for the rest: the median, between the lower and upper quartiles."""

    name: str
    winners: list[tuple[float, Estimate]]
    others: list[tuple[float, Estimate]]
    is_shared: bool


@dataclass(frozen=True)
class Deciding:
    # By the share of its rounds that a game has had: how often the side that leads goes on to win.
    chances: list[tuple[float, Estimate]]
    # The first such share from which that chance stays high; None if it never is.
    decided_at: float | None
    usual_rounds: float
    games: int
    even: float


@dataclass(frozen=True)
class Progression:
    games: int
    curves: list[Curve]
    deciding: Deciding | None


def read_progression(run: StoredRun, index: int) -> Progression | None:
    """None where the run has too few games with events."""
    record = run.manifest.variants[index]
    games = min(run.manifest.event_games, run.common_games([index]), MOST_GAMES)
    deals = games // record.games_a_deal
    if games < FEWEST_GAMES or not (block := BlockReader(run).read(index, 0, deals)):
        return None
    counters, is_cut = _read_counters(run, index, len(block.numbers))
    has_won, has_rivals = block.wins.T > 0, record.scoring.has_rivals
    curves = [
        curve for name, noted in counters.items() if (curve := _curve(name, noted, has_won, has_rivals))
    ]
    has_leader = has_rivals and SCORE in counters and bool(run.family("halfway_leader"))
    deciding = (
        _deciding(counters[SCORE], is_cut, block, run.manifest.game.lowest_wins) if has_leader else None
    )
    return Progression(len(block.numbers), curves[:MOST_CURVES], deciding)


def _read_counters(run: StoredRun, index: int, games: int) -> tuple[dict[str, np.ndarray], np.ndarray]:
    """For each counter, rows of game, round, seat and value, in order; and which games were cut short."""
    pieces: dict[str, list[np.ndarray]] = {}
    is_cut = np.zeros(games, bool)
    for batch in run.event_batches(index, ["counter", "cut_short"], games):
        numbers = np.column_stack([as_numpy(batch[name]) for name in ("game", "round", "seat", "value")])
        names = as_numpy(batch["name"].indices)
        for place, name in enumerate(batch["name"].dictionary.to_pylist()):
            if not len(own := numbers[names == place]):
                continue
            # Only the event that cuts a game short has no name.
            if name:
                pieces.setdefault(name, []).append(own)
            else:
                is_cut[own[:, 0].astype(int)] = True
    ordered = sorted(pieces, key=lambda name: name != SCORE)
    return {name: np.concatenate(pieces[name]) for name in ordered}, is_cut


def _curve(name: str, noted: np.ndarray, has_won: np.ndarray, has_rivals: bool) -> Curve | None:
    """None for a counter that ends every round much alike, such as the coins left over from a turn."""
    (games, rounds, seats), values = noted[:, :3].astype(int).T, noted[:, 3]
    is_shared = not seats.any()
    # A counter that rivals share belongs to no winner.
    is_of_a_winner = has_won[games, np.maximum(seats - 1, 0)] & (not (is_shared and has_rivals))
    counts = np.bincount(rounds)
    last = int(np.flatnonzero(counts >= STILL_GOING * counts.max())[-1])
    shown = np.unique(np.linspace(0, last, min(last + 1, MOST_POINTS)).round().astype(int))
    winners, others = (
        _quartiles(rounds[own], values[own], shown) for own in (is_of_a_winner, ~is_of_a_winner)
    )
    bands = [band for number, band in (*winners, *others) if number]
    # It moves if, after the set-up, some two of its quartile bands do not overlap.
    moves = last > 1 and bands and max(band.low for band in bands) > min(band.high for band in bands)
    return Curve(name, winners, others, is_shared) if moves else None


def _quartiles(rounds: np.ndarray, values: np.ndarray, shown: np.ndarray) -> list[tuple[float, Estimate]]:
    order = np.argsort(rounds, kind="stable")
    starts, stops = (np.searchsorted(rounds[order], shown, side) for side in ("left", "right"))
    return [
        (float(number), Estimate(*np.quantile(values[order[start:stop]], [0.5, 0.25, 0.75]).tolist()))
        for number, start, stop in zip(shown, starts, stops, strict=True)
        if stop - start >= FEWEST_GAMES / 5
    ]


def _deciding(noted: np.ndarray, is_cut: np.ndarray, block: DealBlock, lowest_wins: bool) -> Deciding | None:
    """Of the games that one side wins. Sides that share the lead share the chance."""
    is_counted = (block.wins == 1).any(axis=0) & ~is_cut
    record, noted = block.record, noted[is_counted[noted[:, 0].astype(int)]]
    if len(noted) % record.players or is_cut.mean() > 1 - DECIDED or is_counted.sum() < FEWEST_GAMES / 2:
        return None
    games, firsts, counts = np.unique(
        noted[:: record.players, 0].astype(int), return_index=True, return_counts=True
    )
    scores, rounds = noted[:, 3].reshape(-1, record.players) * (-1 if lowest_wins else 1), counts - 1
    if np.median(rounds) < 3:
        return None
    chances, has_won = [], block.wins.T[games] > 0
    for stage in STAGES:
        standing = side_scores(
            record.scoring, scores[firsts + (stage * rounds + 1e-9).astype(int)], block.sides.T[games]
        )
        is_leading = standing == standing.max(axis=1, keepdims=True)
        wins = (is_leading & has_won).sum(axis=1) / is_leading.sum(axis=1)
        chances.append((float(stage), share(wins.mean(), len(games) / record.games_a_deal)))
    open_stages = [stage for stage, chance in chances if chance.value < DECIDED]
    decided_at = min((stage for stage, _ in chances if stage > max(open_stages, default=0)), default=None)
    return Deciding(
        chances,
        decided_at,
        float(np.median(rounds)),
        len(games),
        1 / record.scoring.side_count(record.players),
    )
