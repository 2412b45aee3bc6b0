"""Intervals against SciPy, and their coverage on outcomes with known chances."""

import math

import numpy as np
import pytest
from scipy import stats

from sim.analysis.estimates import Estimate, judge, mean_from_sums, share
from sim.analysis.gaps import deals_for_precision, widest_gap
from sim.analysis.prediction import predict_from_deal
from tests.analysis.samples import block_of, difference_of, moments_of, summary_of
from tests.helpers import extended

TRIALS = 400
# A true 95% interval covers fewer than this once in a thousand times.
FEWEST_COVERED = stats.binom.ppf(0.001, TRIALS, 0.95)


def covered(estimates, truth):
    return sum(estimate.low - 1e-12 <= truth <= estimate.high + 1e-12 for estimate in estimates)


def outcomes_of(seats):
    """A row for each sole winner, then for a draw among all: the win shares, a tie and a stall."""
    wins = np.vstack([np.eye(seats), np.full(seats, 1 / seats)])
    return np.column_stack([wins, np.arange(seats + 1) == seats, np.zeros(seats + 1)])


@pytest.mark.parametrize(
    ("wins", "games"), [(0, 1), (1, 1), (1, 2), (0, 50), (50, 50), (7, 30), (1, 10**6), (5_123, 10**4)]
)
def test_a_share_of_outright_wins_is_scipys_exact_interval(wins, games):
    exact = stats.binomtest(wins, games).proportion_ci(method="exact")
    found = moments_of(np.array([[1.0], [0.0]]), np.array([wins, games - wins])).share(0)
    assert (found.value, found.low, found.high) == pytest.approx((wins / games, *exact), abs=1e-10)


@pytest.mark.parametrize("games", [1, 5, 30, 200])
@pytest.mark.parametrize("seats", [2, 8])
@pytest.mark.parametrize(("win", "draw"), [(0.4, 0.2), (0.02, 0.97), (0.1, 0.9), (0.0, 0.9), (0.01, 0.01)])
def test_shares_with_draws_cover(win, draw, seats, games):
    values, chances = np.array([[1.0], [1 / seats], [0.0]]), [win, draw, max(1 - win - draw, 0)]
    samples = np.random.default_rng(games).multinomial(games, chances, TRIALS)
    assert (
        covered((moments_of(values, counts).share(0) for counts in samples), win + draw / seats)
        >= FEWEST_COVERED
    )


def test_draws_narrow_a_share():
    with_draws = moments_of(np.array([[1.0], [0.5], [0.0]]), np.array([500, 9_000, 500])).share(0)
    assert with_draws.half_width == pytest.approx(1.96 * math.sqrt(0.025 / 10_000), rel=0.05)


@pytest.mark.parametrize("games", [10, 5_000])
@pytest.mark.parametrize(
    "weights",
    [
        [1, 1, 0],
        [51, 49, 0],
        [1, 1, 30],
        [9, 1, 0],
        [34, 33, 33, 5],
        [30, 29, 21, 20, 0],
        [1] * 8 + [0],
        [*range(20, 28), 9],
    ],
)
def test_the_seat_gap_covers_whichever_seats_are_best_and_worst(weights, games):
    chances, values = np.array(weights) / sum(weights), outcomes_of(len(weights) - 1)[:, :-2]
    samples = np.random.default_rng(1).multinomial(games, chances, TRIALS)
    gaps = [widest_gap(moments_of(values, counts)) for counts in samples]
    assert covered(gaps, np.ptp(chances @ values)) >= FEWEST_COVERED
    assert all(0 <= gap.low <= gap.value <= gap.high <= 1 for gap in gaps)


def test_the_gap_of_two_seats_is_no_wider_than_it_need_be():
    gap = widest_gap(moments_of(np.eye(2), np.array([6_000, 4_000])))
    exact = stats.binomtest(6_000, 10_000).proportion_ci()
    assert (gap.low, gap.high) == pytest.approx((2 * exact.low - 1, 2 * exact.high - 1), abs=3e-4)


@pytest.mark.parametrize("games", [20, extended(3_000)])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ([1, 1, 0], [1, 1, 0]),
        ([55, 45, 0], [45, 54, 1]),
        ([27, 26, 24, 23, 5], [1, 1, 1, 1, 0]),
        ([6, 4, 1], [4, 3, 3, 1]),
    ],
)
def test_differences_cover_on_the_same_deals_and_on_others(before, after, games):
    rng = np.random.default_rng(2)
    chances = [np.array(weights) / sum(weights) for weights in (before, after)]
    values = [outcomes_of(len(weights) - 1) for weights in (before, after)]
    old, new = (p @ v for p, v in zip(chances, values, strict=True))
    truths = {
        "first_seat": new[0] - 1 / (len(after) - 1) - old[0] + 1 / (len(before) - 1),
        "gap": np.ptp(new[:-2]) - np.ptp(old[:-2]),
        "ties": new[-2] - old[-2],
        "stalls": 0.0,
        "length": 0.02,
    }

    def play(side, luck):
        return values[side][
            np.minimum(np.searchsorted(chances[side].cumsum(), luck), len(chances[side]) - 1), :-2
        ]

    paired, unpaired = [], []
    for _ in range(TRIALS):
        luck, longer = rng.random(games), rng.random(games) < 0.02
        # Nine deals in ten have the same luck under both rules.
        kept = np.where(rng.random(games) < 0.9, luck, rng.random(games))
        base, variant = block_of(play(0, luck), 9), block_of(play(1, kept), 9 + longer, label="other")
        paired.append(difference_of(base, variant, is_paired=True))
        sides = [
            block_of(play(side, rng.random(count)), rng.poisson(mean, count))
            for side, count, mean in ((0, games, 9.0), (1, 2 * games, 9.02))
        ]
        unpaired.append(difference_of(*sides, is_paired=False))
    for found in (paired, unpaired):
        for name, truth in truths.items():
            assert covered((getattr(difference, name) for difference in found), truth) >= FEWEST_COVERED, name


def test_mean_lengths_are_students_and_their_difference_is_welchs():
    rng = np.random.default_rng(3)
    short, long = rng.poisson(20, 12), rng.poisson(60, 40)
    mean = mean_from_sums(short.sum(), (short**2).sum(), 12, is_whole=True)
    assert (mean.low, mean.high) == pytest.approx(stats.ttest_1samp(short, 0).confidence_interval())
    sides = [block_of(np.tile([1.0, 0.0], (len(lengths), 1)), lengths) for lengths in (short, long)]
    change = difference_of(*sides, is_paired=False).length
    assert (change.low, change.high) == pytest.approx(
        stats.ttest_ind(long, short, equal_var=False).confidence_interval()
    )


@pytest.mark.parametrize("games", [1, 2, 3])
def test_a_few_like_games_claim_no_certainty(games):
    side = block_of(np.tile([1.0, 0.0], (games, 1)))
    change, summary = difference_of(side, side, is_paired=False), summary_of(side)
    length = mean_from_sums(9 * games, 81 * games, games, (0, 50), is_whole=True)
    for estimate in (summary.seats[0].win_share, summary.gap, change.gap, change.length, change.ties, length):
        assert estimate.low <= estimate.value <= estimate.high
        assert 0.5 < estimate.high - estimate.low < math.inf
    assert summary.verdict == "undecided"


def test_a_verdict_needs_the_whole_interval():
    intervals = [(0.0, 0.049), (0.04, 0.06), (0.051, 0.3)]
    assert [judge(Estimate(low, low, high), 0.05) for low, high in intervals] == [
        "fair",
        "undecided",
        "unfair",
    ]


def test_the_games_asked_for_reach_the_precision():
    needed = deals_for_precision(moments_of(np.eye(2), np.array([600, 400])), 0.002)
    assert 0.0019 < share(0.6, needed).half_width <= 0.002


@pytest.mark.parametrize(("chances", "gain"), [((0.55, 0.55), 0.0), ((0.05, 0.95), 0.45)])
def test_a_deal_predicts_as_much_as_it_decides(chances, gain):
    rng = np.random.default_rng(4)
    first_wins = rng.random((10, 20_000)) < rng.choice(chances, 20_000)
    wins = np.stack([first_wins, ~first_wins], axis=2).astype(float)
    found = predict_from_deal(wins, 2, 0.001).gain
    assert found.low <= gain <= found.high
    assert found.half_width < 0.02


@pytest.mark.parametrize(("seats", "concentration"), [(2, 0.3), (2, 40), (4, 1), (4, 100)])
def test_the_possible_gain_from_knowing_the_deal_holds_the_true_one(seats, concentration):
    random = np.random.default_rng(seats)
    chances = random.dirichlet([concentration] * seats, 20_000)
    true_gain = chances.max(axis=1).mean() - 1 / seats
    wins = random.multinomial(1, chances, (10, len(chances))).astype(float)
    gain = predict_from_deal(wins, 2, 0.05).best_gain
    assert gain.low < true_gain < gain.high < true_gain + 0.06
