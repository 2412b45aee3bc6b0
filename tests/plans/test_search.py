"""`evenhand strategies`, on a game whose ways to win are known. Games are counted, so no clock decides."""

import json
from pathlib import Path

import pytest

import sim
from sim.engine.faults import AbandonedError
from sim.engine.simulator import Simulator
from sim.model.plans import Plan
from sim.studies.playing.budget import Budget, OutOfTimeError
from tests.helpers import answer, pretend_cores, refusal
from tests.plans.test_files import FORGE, read


@pytest.mark.extended
def test_it_finds_the_pair_that_is_worthless_apart_and_the_plain_way_beside_it():
    result = sim.strategies(FORGE, rules={"tools": 7}, games=1_500_000, seed=1, out="found")
    best, *others = result.summary()["strategies"]
    assert sorted(best["uses"]) == ["Anvil", "Hammer"]
    assert (best["mix"], best["is_level"]) == (1, True)
    assert best["result"]["low"] < 0.5 < best["result"]["high"]
    # Four Apples score 12 and two pairs of tools 14. Of 36 rolls, the Apples then win 6 and tie 4.
    apples = next(own for own in others if own["uses"] == ["Apple"])
    assert apples["result"]["low"] - 0.01 < 8 / 36 < apples["result"]["high"] + 0.01
    assert apples["is_level"] is False
    assert apples["words"].startswith("Bid: ")
    assert "Buy: Apple." in apples["words"] or "Buy: the card with the highest points." in apples["words"]
    assert read(Path(apples["file"]).read_text()).size == 2
    games = sim.run(FORGE, agents=[best["file"], apples["file"]], games=50, seed=1, report=False).games()
    assert games["score_1"].between(15, 20).all()
    assert json.loads(Path("found/strategies.json").read_text()) == {
        key: value for key, value in result.summary().items() if key not in ("folder", "report")
    }
    assert best["name"] in result.report.read_text(encoding="utf-8")


@pytest.mark.extended
def test_a_plan_holds_the_whole_deck_list(no_charts):
    found = sim.strategies(FORGE, rules={"bag": 5, "tools": 0}, games=600_000, seed=1).summary()
    rules = read(Path(found["strategies"][0]["file"]).read_text()).rules_at("pack")
    assert {rule.name: rule.copies for rule in rules} == {"Apple": 2, "Pear": 2, "Odd, if 2 in 1": 1}


@pytest.mark.extended
def test_a_seed_and_a_count_of_games_repeat_on_any_number_of_cores(monkeypatch, no_charts):
    found = []
    for cores in (1, 3):
        pretend_cores(monkeypatch, cores)
        summary = answer(f"strategies {FORGE} --games 60000 --seed 4 --out on{cores}")
        found.append([(own["words"], own["result"]) for own in summary["strategies"]])
    assert found[0] == found[1]


@pytest.mark.extended
def test_a_long_training_takes_a_plan_as_its_adviser(monkeypatch):
    monkeypatch.setattr("sim.studies.training.advisers.FEWEST_GAMES", 40_000)
    summary = sim.train(FORGE, games=40_000, seed=1, out="forge.npz").summary()
    assert summary["adviser"] == "plan"
    assert next(own for own in summary["strength"] if own["agent"] == "pears")["result"]["low"] > 0.9
    # A card that the plan names may be cut from the list.
    Path("fewer.csv").write_text("name,points,copies\nPear,2,20\nAnvil,0,12\nHammer,0,12\n")
    assert answer(f"run {FORGE} --set cards=fewer.csv --agents forge.npz --games 9 --no-report")[
        "player_notes"
    ]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("tic_tac_toe", "tic_tac_toe has none"),
        (f"{FORGE} --no-jit", "needs compiled play"),
        (f"{FORGE} --workers 2", "Leave out --workers"),
        (f"{FORGE} --quick --budget 5s", "Choose one of"),
        (f"{FORGE} --games 10", "games must be"),
    ],
)
def test_bad_input_is_refused_before_any_search(flags, message):
    assert message in refusal(f"strategies {flags}")
    assert not list(Path().iterdir())


def test_running_out_of_time_while_plans_are_watched_is_no_failure_of_the_game(lines_of, monkeypatch):
    def abandoned(*_):
        raise AbandonedError

    arena = lines_of(FORGE, "random").arena
    monkeypatch.setattr(Simulator, "play_noting", abandoned)
    monkeypatch.setattr(Budget, "is_overdue", True)
    with pytest.raises(OutOfTimeError):
        arena.watch([Plan()], [Plan()], 10)


def test_the_plans_are_told_even_if_no_time_is_left_to_shorten_them(monkeypatch):
    def out_of_time(*arguments):
        raise OutOfTimeError

    monkeypatch.setattr("sim.studies.plans.lines.Lines.shortened", out_of_time)
    found = sim.strategies(FORGE, games=50_000, seed=1, out="found").summary()["strategies"]
    assert Path(found[0]["file"]).exists()
    assert found[0]["uses"]
