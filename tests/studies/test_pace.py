"""A balance study schedules only what it can afford, and says what it left out. Timings are made up."""

import math
from dataclasses import replace
from types import SimpleNamespace

import pytest

import sim
from sim.engine.engine import Mode
from sim.experiments.setting import make_setting
from sim.kit import Players, Script
from sim.loading.variants import make_variant
from sim.runs import runner, timing
from sim.runs.compute import Compute
from sim.runs.study_file import BalancePlan
from sim.studies.balance import pace
from sim.studies.balance.line_ups import choose_line_ups
from sim.studies.balance.questions import cards
from sim.studies.cards.findings import CardRow
from sim.studies.playing import budget
from tests.studies.test_balance import PLANTED

pytestmark = pytest.mark.usefixtures("no_charts")


def pretend_timings(monkeypatch, seconds_of):
    """The study's clock moves by these timings alone, as parts are played."""
    clock, play_part = SimpleNamespace(now=0.0), runner.play_part

    def timed_part(job, part, on_games):
        clock.now += sum((stop - start) * seconds_of(job.variants[at]) for at, start, stop in part.segments)
        return play_part(job, part, on_games)

    monkeypatch.setattr(runner, "play_part", timed_part)
    monkeypatch.setattr(budget, "time", SimpleNamespace(monotonic=lambda: clock.now))
    monkeypatch.setattr(timing, "_seconds_within", lambda limit, variant, *_: seconds_of(variant))
    return clock


@pytest.mark.parametrize(("seconds", "iterations"), [(1e-5, 200), (0.02, 50), (0.5, 15), (math.inf, 15)])
def test_the_search_shrinks_where_it_is_slow(monkeypatch, seconds, iterations):
    pretend_timings(monkeypatch, lambda variant: seconds)
    plan = BalancePlan(seconds=42, games=None, command="")
    assert (
        pace.affordable_search(make_setting(PLANTED), plan, Compute.on_this_thread(Mode.DEFAULT))
        == iterations
    )


@pytest.mark.parametrize(("decisions", "too_slow"), [(2, []), (200, ["ismcts:iterations=15"])])
def test_a_counted_study_leaves_its_search_out_of_long_games_without_a_clock(
    monkeypatch, decisions, too_slow
):
    def play(game):
        for _ in range(decisions):
            game.players[0].score += game.players[0].choose("step", [1, 2])

    monkeypatch.delattr(timing, "_seconds_within")
    compute = Compute.on_this_thread(Mode.PYTHON)
    setting = make_setting(Script(name="walk", players=Players(2, 2), play=play))
    plan = BalancePlan(seconds=300, games=500, command="")
    plan.search_budget = pace.affordable_search(setting, plan, compute)
    line_ups = choose_line_ups(setting, Mode.PYTHON, plan.search_budget, has_league=True)
    assert pace.slow_players(setting, line_ups, plan, compute) == too_slow


def test_a_game_that_outlasts_its_timing_is_given_up():
    endless = make_variant("pig", {"goal": 1000}, agents=["ismcts:iterations=100000"])
    assert timing.Timings(Mode.PYTHON).of(endless, 0.01) == math.inf


def test_a_slow_player_meets_nobody_and_nothing_is_concluded_from_its_absence(monkeypatch, tmp_path):
    pretend_timings(monkeypatch, lambda variant: 5.0 if "ismcts" in variant.first_player else 0.01)
    game = replace(make_setting(PLANTED).game, ladder=("random", "habit", "ismcts"), parameters=FIXED)
    result = sim.balance(
        game, rules={"insight": 0}, budget=20, margin=0.4, seed=1, out=tmp_path / "a", jit=False
    )
    data = result.summary()
    assert data["too_slow"] == ["ismcts (average)"]
    assert not [run for run in result.folder.rglob("run.json") if '"name": "ismcts"' in run.read_text()]
    (skill,) = (finding for finding in data["findings"] if finding["question"] == "skill")
    assert skill["estimate"]["high"] < skill["limit"] and skill["verdict"] == "undecided"
    assert "Too slow to meet the others: ismcts" in result.report.read_text(encoding="utf-8")


# Without other readings, nothing is retested.
FIXED = [replace(parameter, readings=()) for parameter in make_setting(PLANTED).game.parameters]


def test_steps_that_do_not_fit_are_skipped_named_and_skipped_again_on_resuming(monkeypatch, tmp_path):
    with monkeypatch.context() as patch:
        pretend_timings(patch, lambda variant: 5.0)
        result = sim.balance(PLANTED, quick=True, seed=1, out=tmp_path / "a", jit=False)
    data = result.summary()
    assert data["runs"] == {"seats-usual": 2}
    assert data["unasked"] == ["set_up", "change"]
    assert {finding["verdict"] for finding in data["findings"]} == {"undecided"}
    assert "Does the set-up decide? There was no time to ask" in result.report.read_text(encoding="utf-8")
    assert sim.resume(result.folder).summary()["runs"] == data["runs"]


@pytest.mark.parametrize("reason", ["", "too rare", "never met", "no experiment"])
def test_a_card_that_is_undecided_for_any_reason_keeps_the_cards_from_a_tick(reason):
    assert cards._verdict_on(CardRow(name="Tower", verdict="undecided", reason=reason)) == "undecided"
