"""One limit on stalled games holds for every study, and no verdict rests on them."""

import pytest

import sim
from sim.kit import Players, Script, Whole
from tests.helpers import answer, evenhand

GAME = """
from sim.kit import Players, Script, Whole

def play(game):
    game.players[0].choose("open", ["high", "low"])
    if game.roll(100) <= game.rules.stalling:
        for player in game.turns():
            player.choose("wait", [True, False])
    winner = game.players[0] if game.roll(100) <= game.rules.first else game.players[1]
    winner.score += 1

GAME = Script(
    name="stall", players=Players(2, 2), play=play, max_length=3, ladder=["random"], strategies=["random"],
    parameters=[Whole("stalling", 45, low=0, high=100), Whole("first", 54, low=0, high=100)],
)
"""


@pytest.fixture(autouse=True)
def _game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "stall.py").write_text(GAME)


@pytest.mark.parametrize(
    ("stalling", "first", "verdict", "headline"),
    [
        # Finished games have a gap of 8 points, which the stalls shrink to 4.4.
        (45, 54, "undecided", "Too many games stall, so the seats cannot be judged"),
        (2, 50, "undecided", "Too many games stall, so the seats cannot be judged"),
        (3, 65, "unfair", "Seat 1 is favoured"),
        (0, 50, "fair", "The seats are fair"),
    ],
)
def test_a_run_gives_only_the_verdict_that_stalls_cannot_explain(stalling, first, verdict, headline):
    rules = f"--set stalling={stalling} --set first={first}"
    said = evenhand(f"run stall.py {rules} --games 200000 --seed 1 --no-report --out a").stdout
    assert headline in said
    assert ("the limit is 1%" in " ".join(said.split())) == (stalling > 0)
    assert sim.load("a").summary()["variants"][0]["verdict"] == verdict


def test_stalls_do_not_make_a_variant_the_fairest_unless_the_designer_allows_them():
    line = (
        "run stall.py --set stalling=0 --set first=70 --sweep stalling=20 --games 20000 --seed 1 --no-report"
    )
    assert [own["rank"] for own in answer(line)["variants"]] == [1, 2]
    assert [own["rank"] for own in answer(line, "--limit", "stalls<=0.3")["variants"]] == [2, 1]


def test_tuning_does_not_level_the_seats_with_stalls(no_charts):
    line = "tune stall.py --set stalling=0 --set first=70 --vary stalling=0,20,45 --games 2000 --seed 1"
    assert answer(line)["winner"] == "base"
    assert answer(line, "--limit", "stalls<=0.3")["winner"] == "stalling=20"


def test_a_duel_is_not_even_for_its_stalls_and_stops_once_they_hide_the_answer():
    line = "duel stall.py random random:noise=0.5 --seed 1 --no-report"
    assert answer(line, "--set", "stalling=0")["duel"]["decision"] == "within_margin"
    duel = answer(line, "--set", "stalling=10")["duel"]
    assert (duel["decision"], duel["is_left_open_by_stalls"]) == ("undecided", True)
    assert duel["deals"] < 10_000


def test_a_cooperative_game_is_not_brought_to_its_target_by_stalls():
    def play(game):
        if game.roll(100) <= game.rules.stalling:
            for player in game.turns():
                player.choose("wait", [True, False])
        game.win()

    stalling = [Whole("stalling", 40, low=0, high=100)]
    game = Script(
        name="sure", players=Players(1, 1), cooperative=True, play=play, max_length=2, parameters=stalling
    )
    run = sim.run(game, target="0.4..0.8", games=400, seed=1, jit=False, report=False)
    assert run.summary()["variants"][0]["together"]["verdict"] == "undecided"


def test_a_balance_study_names_the_stalls_first_and_takes_them_for_nothing_else(no_charts):
    findings = answer("balance stall.py --games 200 --margin 0.3 --seed 1 --no-jit")["findings"]
    verdicts = {finding["question"]: finding["verdict"] for finding in findings}
    assert [question for question in verdicts if verdicts[question] != "undecided"] == ["stalls", "change"]
    assert findings[0]["question"] == "stalls"
    for finding in findings:
        if finding["question"] in ("seats", "ties"):
            assert "Too many games stall" in finding["headline"]
            assert "to_settle" not in finding


@pytest.mark.extended
def test_training_says_that_its_matches_stall():
    said = evenhand("train stall.py --set stalling=10 --games 200 --seed 1").stdout
    assert "Too many games stall: against random" in said
