"""A balance study trains its own players."""

import shutil
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

import sim
from sim.analysis.estimates import Estimate
from sim.inputs.files import UserFile
from sim.loading.player_files import read_player
from sim.studies.balance.claims import Claim, Measure
from sim.studies.balance.findings import Finding
from sim.studies.balance.questions import change, exploit, gaps, scenarios
from sim.studies.balance.settling import look_again, needs
from tests.helpers import evenhand, manifest, pretend_cores
from tests.learning.conftest import SIGNS

COVEN = SIGNS.with_name("coven.py")

pytestmark = pytest.mark.usefixtures("no_charts")


def by_question(result):
    return {finding["question"]: finding for finding in reversed(result.summary()["findings"])}


@pytest.mark.extended
def test_the_planted_exploit_is_found_and_told_in_the_games_words():
    found = by_question(sim.balance(COVEN, agents="villager", games=2_000, seed=1, out="study"))
    response = found["exploit"]
    assert response["result"]["low"] > 0.9
    assert "began with “buy: Witch” in 100% (villager: 0%)" in response["sentence"]
    assert "never chose “buy: Village”" in response["sentence"]
    assert "Longer training may find more" in response["sentence"]
    assert (found["players"]["strongest"], found["players"]["subject"]) == ("learned.npz", "villager")


@pytest.mark.extended
def test_the_strongest_player_is_the_subject_of_the_headlines():
    found = by_question(sim.balance(COVEN, games=2_000, seed=1, out="study"))
    assert (found["players"]["subject"], found["players"]["beats_random"]) == ("learned.npz", True)
    assert found["seats"]["about"] == "2 learned.npz players"
    assert found["exploit"]["verdict"] == "fair"
    assert read_player(UserFile.read("study/players/learned.npz")).training.players == [2, 3]


@pytest.mark.extended
def test_where_nothing_beats_random_play_nothing_is_called_sound(capsys):
    """With level stakes, random play is perfect."""
    result = sim.balance(SIGNS, rules={"stone_stake": 1}, games=3_000, seed=1, out="study")
    first = result.summary()["findings"][0]
    assert (first["question"], first["verdict"], first["beats_random"]) == ("players", "undecided", False)
    result.show()
    shown = capsys.readouterr().out
    assert shown.startswith("warning: Nothing beats random play")
    assert not [line for line in shown.splitlines() if line.startswith(("sound:", "fair:"))]


def test_each_rule_change_gets_a_retrained_player_and_a_resumed_study_keeps_them(trained, monkeypatch):
    monkeypatch.setattr(
        "sim.studies.balance.study.QUESTIONS", (scenarios.QUESTION, gaps.SEATS, change.QUESTION)
    )
    result = sim.balance(SIGNS, agents=trained, rules={"bonus": 1}, games=400, seed=1, out="study")
    assert by_question(result)["change"]["sentence"].startswith("Set “bonus” to 0.")
    for variant in manifest("study/runs/changes")["variants"]:
        file = UserFile.read(Path("study/runs/changes", variant["agents"][0]["options"]["file"]["file"]))
        training = read_player(file).training
        assert training.rules == {key: str(variant["rules"][key]) for key in ("stone_stake", "bonus")}
        assert training.games == 1_500_000 + 2_000
    shutil.rmtree("study/runs/changes")
    assert sim.resume("study").summary() == result.summary()


def undecided(value, reach, games):
    run = SimpleNamespace(folder=Path("seats"), manifest=SimpleNamespace(games=games))
    measure = Measure(Estimate(value, value - reach, value + reach), 0.05, "undecided")
    return Finding(verdict="undecided", about="", claim=Claim(None, measure, "undecided", run=run))


def lab_with(finding, seconds):
    """A game of its run takes a millisecond."""
    extended = {}
    return extended, SimpleNamespace(
        games=None,
        runs={"seats": finding.claim.run},
        experiments={"seats": SimpleNamespace(variants=())},
        seconds_a_game=lambda variants: 0.001,
        in_hand=SimpleNamespace(budget=SimpleNamespace(left=seconds)),
        extend=lambda name, games, share: extended.update({name: games}),
    )


@pytest.mark.parametrize(("seconds", "games"), [(4, {"seats": 18_000}), (0.2, {})])
def test_a_second_look_asks_for_what_a_finding_needs_if_its_run_can_grow_enough(seconds, games):
    # The interval reaches three times as far as the limit, which takes nine times the games, and twice that.
    finding = undecided(0.04, 0.03, 1_000)
    extended, lab = lab_with(finding, seconds)
    assert look_again(lab, [finding]) == bool(games)
    assert extended == games
    assert not look_again(lab, [replace(finding, verdict="fair")])


def test_what_would_settle_a_finding_is_reckoned_in_games_and_time():
    near, far = undecided(0.0501, 0.03, 1_000), undecided(0.04, 0.03, 1_000)
    found = needs(lab_with(far, 0)[1], [far, near])
    assert (found[0].games, found[0].seconds, found[0].is_least) == (18_000, pytest.approx(17), False)
    assert (found[1].games, found[1].is_least) == (32_000, True)


@pytest.mark.extended
def test_a_response_that_has_not_matched_the_usual_players_shows_nothing(monkeypatch):
    """After so few games it still plays nearly at random."""
    monkeypatch.setattr("sim.studies.balance.lab.Lab.training_games", lambda lab, times: 2)
    monkeypatch.setattr("sim.studies.balance.study.QUESTIONS", (scenarios.QUESTION, exploit.QUESTION))
    found = by_question(sim.balance("pig", players=2, games=500, seed=1, out="study"))["exploit"]
    assert found["verdict"] == "undecided"
    assert found["sentence"].startswith("The search for an exploit was too short")


@pytest.mark.extended
@pytest.mark.parametrize(("command", "games"), [("balance", 500), ("cards", 20_000)])
def test_a_counted_study_trains_the_same_players_on_any_number_of_cores(command, games, monkeypatch):
    def players(cores):
        pretend_cores(monkeypatch, cores)
        evenhand(f"{command} --games {games} --seed 1 --out on-{cores}", COVEN)
        return [path.read_bytes() for path in sorted(Path(f"on-{cores}").rglob("*.npz"))]

    assert players(1) == players(3) != []
