"""The steps through which every study plays: their seeds, their games and their budget."""

import math
import time
from pathlib import Path

import numpy as np
import pytest

import sim
from sim.engine.engine import Mode
from sim.experiments.experiment import Experiment
from sim.experiments.setting import make_setting
from sim.kit import Players, Script, Whole
from sim.results.summary import summarise
from sim.runs.compute import Compute, open_compute
from sim.studies.balance.questions import scenarios, set_up, strategy
from sim.studies.playing import budget as budgets
from sim.studies.playing.budget import Budget, OutOfTimeError
from sim.studies.playing.step import Step
from tests.helpers import refusal, rows
from tests.studies.test_balance import PLANTED
from tests.studies.test_pace import pretend_timings

pytestmark = pytest.mark.usefixtures("no_charts")


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def experiment(setting, *changes, games=10**6):
    variants = [setting.changed(own).variant(f"variant {number}") for number, own in enumerate(changes)]
    return Experiment(setting, tuple(variants), games, seed=0)


def test_several_line_ups_get_the_same_games_whether_they_are_stored_held_or_read_at_once():
    played = experiment(make_setting("pig"), {"agents": ["hold"]}, {"agents": ["random"]}, games=50)

    def lengths(batch):
        return np.array([batch.play(variant).rows["length"] for variant in played.variants])

    with open_compute(2) as compute:
        step = Step(7, Budget(math.inf, counts_games=True), compute)
        stored, held = step.run(played, Path("a")), step.run(played)
        read = np.hstack([own for found in step.play(played.variants, lengths, range(50)) for own in found])
    assert read.ravel().tolist() == rows("a").sort_values(["variant", "game"]).length.tolist()
    assert [own.length for own in summarise(held)] == [own.length for own in summarise(stored)]
    assert [path.name for path in Path().iterdir()] == ["a"]


def test_a_further_question_reseeds_no_other(monkeypatch):
    monkeypatch.setattr("sim.studies.balance.study.other_readings", lambda setting: [])
    monkeypatch.setattr("sim.studies.balance.study.can_train", lambda base, mode: False)

    def seeds(*modules):
        monkeypatch.setattr("sim.studies.balance.study.QUESTIONS", [own.QUESTION for own in modules])
        folder = sim.balance(PLANTED, games=20, seed=1).folder
        return {run.name: sim.load(run).summary()["seed"] for run in (folder / "runs").iterdir()}

    fewer, more = seeds(scenarios, set_up), seeds(scenarios, strategy, set_up)
    assert "set-up" in fewer and fewer.items() < more.items()
    assert len(set(more.values())) == len(more)


def test_a_run_fills_its_time_even_if_its_rules_make_games_far_longer_than_those_that_were_timed(monkeypatch):
    clock = pretend_timings(monkeypatch, lambda variant: 0.1 if variant.values["goal"] == 21 else 1e-3)
    played = experiment(make_setting("pig"), {"goal": 20}, {"goal": 21})
    run = Step(1, Budget(60), Compute.on_this_thread(Mode.DEFAULT)).run(played, Path("a"))
    assert 50 < clock.now < 63
    assert run.counts == [run.manifest.games] * 2
    assert f"games = {run.manifest.games}\n" in Path("a/experiment.toml").read_text()


def walk(game):
    for _ in range(game.rules.steps):
        game.players[0].score += game.players[0].choose("step", [1, 2])


WALK = Script(
    name="walk",
    players=Players(2, 2),
    play=walk,
    parameters=[Whole("steps", 2, "How far.", "assumed", low=1, high=10**6)],
    max_length=10**6,
)


@pytest.fixture
def no_grace(monkeypatch):
    monkeypatch.setattr(budgets, "GRACE_SECONDS", 0.0)


@pytest.mark.usefixtures("no_grace")
def test_games_that_outlast_their_forecast_are_cut_off_and_leave_no_run():
    """A game of a million steps would take minutes."""
    played = experiment(make_setting(WALK), {}, {"steps": 10**6})
    with open_compute(2, jit=False) as compute:
        compute.timings.of(played.variants[0])
        with pytest.raises(OutOfTimeError):
            Step(1, Budget(1.0), compute).run(played, Path("a"))
        step = Step(1, Budget(0.5), compute)
        assert not list(step.play(played.variants[1:], lambda batch: batch.play(played.variants[1])))
    assert not Path("a").exists()


def test_a_run_that_is_cut_off_keeps_the_rounds_that_it_has_finished(monkeypatch):
    def seconds_a_game(variant):
        """After a few seconds, the machine all but stops."""
        return 0.01 if clock.now < 5 else 100

    clock = pretend_timings(monkeypatch, seconds_a_game)
    played = experiment(make_setting("pig"), {}, {"goal": 20})
    run = Step(1, Budget(60), Compute.on_this_thread(Mode.DEFAULT)).run(played, Path("a"))
    assert 20 <= run.manifest.games <= 250 and not sim.load("a").is_partial
    assert len(rows("a")) == 2 * run.manifest.games


def test_compiling_takes_none_of_the_budget():
    step = Step(1, Budget(0.05), Compute.on_this_thread(Mode.PYTHON))
    step.compile([make_setting("pig").variant()], lambda variant, mode: time.sleep(0.3))
    assert step.budget.spent < 0.3


@pytest.mark.extended
@pytest.mark.usefixtures("no_grace")
@pytest.mark.parametrize("command", ["balance", "train --against"])
def test_a_study_whose_own_players_cannot_finish_a_game_ends_with_its_budget(command):
    command, _, flag = command.partition(" ")
    line = f"{command} pig --set goal=1000 --budget 1s {flag or '--agents'} ismcts:iterations=250000"
    message = refusal(line)
    assert "Give a longer --budget, or a faster agent" in message and "evenhand resume" not in message


def test_a_short_step_begins_with_enough_deals_to_pay_for_reading_them(monkeypatch):
    pretend_timings(monkeypatch, lambda variant: 1e-5)
    variant = make_setting("pig").variant()
    step = Step(1, Budget(0.1), Compute.on_this_thread(Mode.DEFAULT))
    (deals,) = next(step.play([variant], lambda batch: len(batch.deals)))
    assert 100 <= deals <= 1_000
