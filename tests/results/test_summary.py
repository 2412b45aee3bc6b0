"""Summaries of real runs against the same figures worked out plainly with pandas."""

import json
import math
from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import sim
from sim.analysis.estimates import ZERO
from sim.experiments.aims import Aims
from sim.results import outcomes, profiles
from sim.results.summary import summarise, summarise_runs
from sim.runs.stored import open_run
from tests.games.test_pig import POLICIES, exact_wins
from tests.studies.test_balance import PLANTED

VARIANTS = {"same": {}, "ahead": {"head_start": [0, 4]}, "three": {"players": 3}}


def play(folder, game="pig", **arguments):
    arguments = {"seed": 1, "report": False} | ({"rules": {"goal": 30}} if game == "pig" else {}) | arguments
    return open_run(sim.run(game, out=folder, **arguments).folder)


def rows_of(run, variant="base"):
    rows = pd.read_parquet(run.folder / "games")
    return rows[rows.variant == variant].set_index("game").sort_index().dropna(axis=1)


def shares_of(rows):
    return rows.filter(regex=r"^win_\d").mean().to_numpy()


def assert_difference(found, base, other, alpha):
    assert found.gap.value == pytest.approx(np.ptp(shares_of(other)) - np.ptp(shares_of(base)))
    edges = [(rows.win_1 - 1 / rows.players).mean() for rows in (base, other)]
    assert found.first_seat.value == pytest.approx(edges[1] - edges[0])
    assert found.ties.value == pytest.approx((other.winner == 0).mean() - (base.winner == 0).mean())
    if found.paired:
        test, error = stats.ttest_rel(other.length, base.length), (other.win_1 - base.win_1).sem()
    else:
        test = stats.ttest_ind(other.length, base.length, equal_var=False)
        error = math.hypot(base.win_1.sem(), other.win_1.sem())
    assert 1 <= found.first_seat.half_width / (stats.norm.isf(alpha / 2) * error) < 1.1
    if base.length.nunique() > 1:
        assert (found.length.low, found.length.high) == pytest.approx(test.confidence_interval(1 - alpha))


@pytest.fixture(scope="module")
def pig(tmp_path_factory):
    return play(tmp_path_factory.mktemp("pig"), variants=VARIANTS, games=3_000)


@pytest.fixture(scope="module")
def with_ties(tmp_path_factory):
    return play(tmp_path_factory.mktemp("ties"), PLANTED, variants={"low": {"faces": 2}}, games=3_000)


def test_summaries_equal_pandas(pig, with_ties):
    for run in (pig, with_ties):
        summaries = summarise(run)
        for summary in summaries:
            rows = rows_of(run, summary.name)
            assert (summary.games, summary.players) == (len(rows), rows.players.iloc[0])
            assert [seat.win_share.value for seat in summary.seats] == pytest.approx(shares_of(rows))
            assert summary.gap.value == pytest.approx(np.ptp(shares_of(rows)))
            assert summary.length.value == pytest.approx(rows.length.mean())
            ties = stats.binomtest(int((rows.winner == 0).sum()), len(rows))
            assert list(asdict(summary.ties).values()) == pytest.approx(
                [ties.statistic, *ties.proportion_ci()]
            )
            endings = rows.ending.astype(str).value_counts(normalize=True).to_dict()
            assert {name: share.value for name, share in summary.endings.items()} == pytest.approx(endings)
        assert sorted(summaries, key=lambda s: s.rank) == sorted(summaries, key=lambda s: s.gap.value)
    assert summaries[1].ties.low > 0.05


@pytest.mark.parametrize("block", [700, 16_384])
def test_paired_differences_equal_pandas_in_any_blocks(pig, with_ties, monkeypatch, block):
    monkeypatch.setattr(outcomes, "BLOCK_DEALS", block)
    for run in (pig, with_ties):
        _, *others = summarise(run)
        for summary in (summary for summary in others if summary.name != "same"):
            change = summary.versus_baseline
            assert (change.paired, change.games) == (True, 3_000)
            assert_difference(change, rows_of(run), rows_of(run, summary.name), 0.05 / 5 / len(others))


def test_identical_variants_differ_by_exactly_zero(pig):
    change = summarise(pig)[1].versus_baseline
    assert {change.first_seat, change.gap, change.length, change.ties, change.stalls} == {ZERO}


@pytest.mark.parametrize("is_longer_first", [True, False])
def test_runs_of_different_length_are_paired_on_the_deals_that_they_share(pig, tmp_path, is_longer_first):
    runs = [pig, play(tmp_path, players=4, games=1_100)][:: 1 if is_longer_first else -1]
    summaries = summarise_runs(runs, ["a ", "b "], Aims(0.05))
    change = next(summary for summary in summaries if summary.name == "b base").versus_baseline
    assert (change.paired, change.games) == (True, 1_100)
    assert_difference(change, *(rows_of(run).head(1_100) for run in runs), 0.05 / 5 / 4)


def test_compare_pairs_only_when_the_deals_match(pig, with_ties, tmp_path):
    same, other = (play(tmp_path / str(seed), rules={"goal": 40}, games=900, seed=seed) for seed in (1, 2))
    compared = sim.compare(pig.folder, same.folder, other.folder).summary()["variants"]
    assert [variant["versus_baseline"]["paired"] for variant in compared[-2:]] == [True, False]
    change = summarise_runs([pig, other], ["a ", "b "], Aims(0.05))[-1].versus_baseline
    assert_difference(change, rows_of(pig), rows_of(other), 0.05 / 5 / 4)
    with pytest.raises(sim.InputError, match="another game"):
        sim.compare(pig.folder, with_ties.folder)


def test_paired_intervals_cover_pigs_exact_difference_and_are_narrower(tmp_path):
    before, after = (exact_wins([POLICIES["hold"]] * 2, 30, start)[0] for start in ([0, 0], [0, 4]))
    runs = [
        play(tmp_path / str(seed), variants={"ahead": VARIANTS["ahead"]}, games=4_000, seed=seed)
        for seed in range(30)
    ]
    # Five measures share the error rate, so each of these is an 80% interval, whose misses can be counted.
    changes = [summarise(run, alpha=0.999)[1].versus_baseline.first_seat for run in runs]
    hits = sum(change.low <= after - before <= change.high for change in changes)
    assert stats.binomtest(hits, len(runs), 0.8).pvalue > 0.01
    _, paired, _, unpaired = (s.versus_baseline for s in summarise_runs(runs[:2], ["a ", "b "], Aims(0.05)))
    assert paired.first_seat.half_width < 0.6 * unpaired.first_seat.half_width
    assert paired.gap.low < 2 * (after - before) < paired.gap.high < 0


@pytest.mark.parametrize("columns", [["length"], ["score_1", "score_2"]])
def test_histograms_equal_pandas(pig, columns):
    found, rows = profiles.histogram(pig, 2, columns, is_whole=True), rows_of(pig, "ahead")[columns]
    values = rows.to_numpy()
    expected = [((bar.start <= values) & (values < bar.stop)).mean() for bar in found.bins]
    assert [bar.share.value for bar in found.bins] == pytest.approx(expected)
    assert sum(expected) == pytest.approx(1)
    mean = stats.ttest_1samp(rows.mean(axis=1), 0).confidence_interval()
    assert (found.mean.low, found.mean.high) == pytest.approx(mean)


def test_a_value_on_a_bins_edge_falls_in_the_bin_that_it_starts(pig):
    tenths = rows_of(pig).score_1 % 20
    found = profiles.histogram(pig, 0, ["(score_1 % 20) / 10"], is_whole=False)
    shares = {round(bar.start * 10): bar.share.value for bar in found.bins}
    assert shares == pytest.approx(tenths.value_counts(normalize=True).to_dict())


def test_averages_win_chances_and_notable_games_equal_pandas(pig):
    rows, columns = rows_of(pig, "three"), profiles.columns_of(pig, 3, ["score"])
    assert len(profiles.columns_of(pig, 0, ["score"])) == 2
    averages = {column.name: mean.value for column, mean in profiles.averages(pig, 3, columns)}
    assert averages == pytest.approx(rows.filter(like="score_").mean().to_dict())

    chances = profiles.win_chance(pig, 3, columns[1])
    starts = np.array([start for start, _, _ in chances])
    groups = rows.win_2.groupby(np.searchsorted(starts, rows.score_2, side="right"))
    assert [games for _, games, _ in chances] == groups.size().tolist()
    assert [share.value for _, _, share in chances] == pytest.approx(groups.mean().tolist())

    notable, scores = profiles.notable_games(pig, 3), np.sort(rows.filter(like="score_"))
    assert notable["The longest game"] == rows.length.idxmax()
    assert notable["The shortest game"] == rows.length.idxmin()
    assert notable["The widest win"] == (scores[:, -1] - scores[:, -2]).argmax()
    assert rows.length[notable["A typical game"]] == rows.length.median()


def test_one_game_gives_a_finite_undecided_summary_and_a_report(tmp_path):
    run = sim.run("pig", variants={"three": {"players": 3}}, games=1, seed=1, out=tmp_path)
    json.dumps(run.summary(), allow_nan=False)
    for variant in run.summary()["variants"]:
        assert variant["verdict"] == "undecided"
        assert variant["length"]["high"] - variant["length"]["low"] > 100
    assert not {"nan", "inf", "nan%"} & set(run.report.read_text(encoding="utf-8").split())
