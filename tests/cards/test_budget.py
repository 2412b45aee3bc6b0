"""A card study spends the games or the time that it is given, and no more."""

from types import SimpleNamespace

import pytest

import sim
from sim.studies.playing import budget
from sim.studies.playing.batch import Batch
from sim.studies.playing.budget import Budget
from tests.cards.test_planted import BAZAAR
from tests.helpers import evenhand, extended, pretend_cores, refusal


@pytest.fixture
def played(monkeypatch):
    """Counts the games that a study really plays."""
    counter, play, play_again = SimpleNamespace(games=0), Batch.play, Batch.play_again

    def counted_play(batch, variant, noting=()):
        counter.games += len(batch.deals) * variant.games_a_deal
        return play(batch, variant, noting)

    def counted_play_again(batch, variant, games):
        counter.games += len(games)
        return play_again(batch, variant, games)

    monkeypatch.setattr(Batch, "play", counted_play)
    monkeypatch.setattr(Batch, "play_again", counted_play_again)
    return counter


def pretend_pace(monkeypatch, played, seconds_a_game):
    monkeypatch.setattr(budget, "time", SimpleNamespace(monotonic=lambda: played.games * seconds_a_game))
    monkeypatch.setattr("sim.runs.timing._seconds_within", lambda *_: seconds_a_game)


@pytest.mark.parametrize("games", [1_000, 4_321, extended(12_000)])
def test_counted_games_are_spent_and_never_overrun(no_charts, played, games):
    found = sim.cards(BAZAAR, agents="keen", games=games, seed=1, threads=1).summary()
    assert 0.98 * games <= found["games"] <= games
    # One game shows that the rules can be played, before the study begins.
    assert played.games == found["games"] + 1


@pytest.mark.parametrize("seconds_a_game", [0.05, 5])
def test_a_slow_player_is_given_only_the_games_that_fit(no_charts, monkeypatch, played, seconds_a_game):
    pretend_pace(monkeypatch, played, seconds_a_game)
    found = sim.cards(BAZAAR, agents="keen", budget="100s", seed=1, threads=1).summary()
    assert 70 <= found["games"] * seconds_a_game <= 100


def test_a_player_too_slow_for_any_trial_gets_no_verdicts(no_charts, monkeypatch, played):
    pretend_pace(monkeypatch, played, 60)
    assert "only 1 game, which" in evenhand("cards --agents keen --budget 100s --threads 1", BAZAAR).stdout


def test_a_player_too_slow_for_one_game_is_refused(no_charts, monkeypatch, played):
    pretend_pace(monkeypatch, played, 200)
    assert "Give a longer --budget" in refusal("cards --agents keen --budget 100s --threads 1", BAZAAR)


def test_a_part_is_never_larger_than_what_the_study_has_left():
    study = Budget(1_000, counts_games=True)
    study.share(0.5).count(900)
    assert study.share(0.1).part(500).size == 100


@pytest.mark.extended
@pytest.mark.parametrize("games", [1_000, 20_000])
def test_a_learned_player_keeps_the_count_and_gives_the_same_study_on_any_cores(
    no_charts, monkeypatch, games
):
    def study(cores):
        pretend_cores(monkeypatch, cores)
        found = sim.cards(BAZAAR, games=games, seed=1).summary()
        return found["games"], found["cards"], found["pairs"]

    first = study(1)
    assert 0.98 * games <= first[0] <= games
    assert study(6) == first
