"""Studies find their players by a league, and claim no more than its best players agree on."""

import json
import shutil
from pathlib import Path

import pytest

import sim
from sim.analysis.estimates import around
from sim.inputs.files import UserFile
from sim.loading.player_files import read_player
from sim.studies.balance.questions import (
    difficulty,
    endings,
    exploit,
    gaps,
    players,
    scenarios,
    skill,
    strategy,
    ties,
)
from sim.studies.league import forming, schooling
from sim.studies.league.findings import Check
from tests.helpers import edit, refusal
from tests.sides.test_kinds import RESCUE
from tests.studies.test_balance import PLANTED
from tests.studies.test_claims import planted_with

TRUCE = Path(__file__).with_name("truce.py")

pytestmark = pytest.mark.usefixtures("no_charts")


@pytest.fixture
def study(monkeypatch):
    """Asks only who plays best, and the given questions. Nothing is retested under other readings."""
    monkeypatch.setattr("sim.studies.balance.study.other_readings", lambda setting: [])
    # Fewer batches only make the tests quicker.
    monkeypatch.setattr(schooling, "FEWEST_BATCHES", 60)

    def run(game, *questions, games=600, margin=0.1, **more):
        asked = [players.QUESTION, scenarios.QUESTION, *questions]
        monkeypatch.setattr("sim.studies.balance.study.QUESTIONS", asked)
        data = sim.balance(game, games=games, margin=margin, seed=1, **more).summary()
        return data | {finding["question"]: finding for finding in reversed(data["findings"])}

    return run


@pytest.fixture
def unsettled(monkeypatch):
    """The last part of training is made to seem to have gained 20 points."""

    def of(name, gain, margin, player=""):
        return true_of(name, around(0.2, 0.01) if name == "more training" else gain, margin, player)

    true_of = Check.of
    monkeypatch.setattr(Check, "of", of)


def level(data):
    return {member["name"] for member in data["league"]["members"] if member["is_level"]}


def test_a_ladder_adds_players_and_keeps_none_out(study):
    data = study(planted_with(ladder=("random", "habit")), skill.QUESTION, exploit.QUESTION)
    assert data["players"]["subject"] == "learned.npz (average)"
    assert level(data) >= {"learned.npz", "learned_2.npz", "learned_3.npz"}
    assert not level(data) & {"random", "habit"}
    ladder = [own["name"].split()[0] for own in data["ladder"]["standings"]]
    assert (ladder[0], set(ladder[1:])) == ("learned.npz", {"random", "habit"})
    assert data["league"]["is_settled"] and data["exploit"]["verdict"] == "fair"
    files = {Path(data["folder"], "players", name).read_bytes() for name in schooling.TRAININGS}
    assert len(files) == 3


@pytest.mark.extended
def test_a_finding_on_which_the_best_players_differ_is_undecided_and_the_others_stand(study):
    data = study(TRUCE, gaps.SEATS, ties.QUESTION, games=1_000)
    assert level(data) >= {"dove", "hawk"} and "dunce" not in level(data)
    found = data["ties"]
    assert (found["verdict"], found["doubt"]["reason"]) == ("undecided", "other players")
    assert (found["by_player"]["dove"]["value"], found["by_player"]["hawk"]["value"]) == (1, 0)
    assert found["headline"].startswith("The verdict on the ties depends on which of the best players plays")
    assert found["estimate"]["low"] < found["limit"] < found["estimate"]["high"]
    assert data["seats"]["verdict"] == "fair" and len(data["seats"]["by_player"]) >= 5


@pytest.mark.extended
def test_the_only_competent_agent_is_no_dominant_strategy(study):
    shutil.copy(TRUCE, "truce.py")
    edit("truce.py", "play=play,", 'play=play, strategies=("random", "dunce", "hawk"),')
    found = study("truce.py", strategy.QUESTION)["strategy"]
    assert found["estimate"]["low"] > found["limit"]
    assert found["verdict"] == "undecided" and "only competent strategy" in found["headline"]


@pytest.mark.parametrize("command", ["balance", "cards", "train"])
def test_an_agent_with_a_mistake_is_named_and_not_left_out(command):
    shutil.copy(TRUCE, "truce.py")
    edit("truce.py", 'first_of("wrong", "war")', 'worst_of("wrong")')
    message = refusal(f"{command} truce.py --games 1000 --out study.npz")
    assert "truce.py, line" in message and "worst_of" in message
    assert not Path("study.npz").exists()


HABIT_WINS = {"insight": 0, "favourite": 3}


def test_a_mere_habit_dominates_once_the_best_play_is_settled(study):
    data = study(PLANTED, strategy.QUESTION, rules=HABIT_WINS)
    assert (data["league"]["is_settled"], data["strategy"]["verdict"]) == (True, "unfair")


def test_what_better_play_could_overturn_is_undecided_until_then(study, unsettled):
    data = study(PLANTED, gaps.SEATS, strategy.QUESTION, exploit.QUESTION, rules=HABIT_WINS, games=1_000)
    assert data["strategy"]["verdict"] == data["exploit"]["verdict"] == "undecided"
    assert data["exploit"]["doubt"] == {"own_verdict": "fair", "reason": "not settled"}
    assert data["strategy"]["doubt"] == {"own_verdict": "unfair", "reason": "not settled"}
    assert data["seats"]["verdict"] == "fair"
    assert data["league"]["to_settle"] == {"games": 4_000, "seconds": None}
    page = Path(data["report"]).read_text(encoding="utf-8")
    assert "The best play is not settled: the last part of training still gained 20.0 points" in page
    assert "Try --games 4000" in page


@pytest.mark.extended
@pytest.mark.parametrize(
    ("bar", "target", "verdict"),
    [(14, "0.3..0.5", "unfair"), (24, "0.3..0.5", "undecided"), (24, "0.7..0.9", "unfair")],
)
def test_better_play_cannot_make_an_easy_game_harder_but_may_make_a_hard_one_easy(
    study, unsettled, bar, target, verdict
):
    data = study(RESCUE, difficulty.QUESTION, endings.QUESTION, rules={"bar": bar}, target=target, players=1)
    found = next(own for own in data["findings"] if (own["question"], own["about"][0]) == ("difficulty", "1"))
    assert not found["estimate"]["low"] <= found["limit"] <= found["estimate"]["high"]
    assert found["verdict"] == verdict


@pytest.mark.extended
def test_a_study_that_is_cut_short_keeps_its_players_and_ends_as_an_unbroken_one(study, monkeypatch):
    whole = study(TRUCE, gaps.SEATS, out="whole")
    taught, teach = [], schooling.train_and_keep

    def teach_four(step, courses, games):
        taught.extend(new := [path for path in courses if not path.exists()])
        if new and len(taught) == 5:
            raise KeyboardInterrupt
        teach(step, courses, games)

    monkeypatch.setattr(schooling, "train_and_keep", teach_four)
    with pytest.raises(KeyboardInterrupt):
        study(TRUCE, gaps.SEATS, out="cut")
    resumed = sim.resume("cut").summary()
    assert (resumed["league"], resumed["findings"]) == (whole["league"], whole["findings"])
    assert len(taught) == len(set(taught)) + 1
    monkeypatch.setattr(forming, "open_school", None)
    assert sim.resume("cut").summary() == resumed


@pytest.mark.extended
def test_the_next_study_goes_on_from_a_league_and_then_needs_it_no_more(study):
    first = study(TRUCE, out="first")
    second = study(TRUCE, rules={"riddle": 3}, league="first", out="second")
    assert second["league"]["training_games"] == 2 * first["league"]["training_games"]
    assert "earlier_1.npz" in {member["name"] for member in second["league"]["members"]}
    assert read_player(UserFile.read("second/players/learned.npz")).training.rules["riddle"] == "3"
    assert "--league first" in second["command"]
    shutil.rmtree("first")
    Path("second/players/league.json").unlink()
    assert sim.resume("second").summary()["league"] == second["league"]
    assert "is a study of truce, not planted" in refusal(f"balance {PLANTED} --league second --out other")
    assert not Path("other").exists()


@pytest.mark.extended
def test_the_plans_of_a_search_for_strategies_join_it(study):
    Path("ways/plans").mkdir(parents=True)
    Path("ways/plans/wise.plan").write_text("riddle: right\noffer: war")
    Path("ways/plans/gone.plan").write_text("riddle: an option that is gone")
    files = [{"file": f"elsewhere/plans/{name}.plan"} for name in ("wise", "gone")]
    Path("ways/strategies.json").write_text(json.dumps({"game": "truce", "strategies": files}))
    data = study(TRUCE, league="ways")
    plans = [own for own in data["league"]["members"] if own["kind"] == "plan"]
    assert [(own["name"], own["gain"]["high"] > 0) for own in plans] == [("earlier_1.plan", True)]
    advice = read_player(UserFile.read(Path(data["folder"], "players/learned.npz"))).training.advice
    assert advice.plan.startswith("riddle: right")
    shutil.copytree(Path(data["folder"], "players/first_round"), "ways/players")
    games = read_player(UserFile.read("ways/players/learned.npz")).training.games
    assert study(TRUCE, league="ways")["league"]["training_games"] == games + data["league"]["training_games"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("balance pig --league nowhere", "nowhere holds no league"),
        ("balance pig --league nowhere --no-jit", "needs compiled play"),
        ("cards love_letter --agents keep_high --league nowhere", "Choose one of --agents and --league"),
    ],
)
def test_a_league_that_cannot_be_used_is_refused(line, message):
    assert message in " ".join(refusal(line).split())
