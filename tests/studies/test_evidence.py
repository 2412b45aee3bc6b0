"""A study says no more than it has shown, on small games whose right answers are known."""

from dataclasses import replace

import pytest

import sim
from sim.kit import Players, Script, Whole
from sim.report.balance.data import study_data
from sim.studies.balance.questions import change, exploit, gaps, scenarios, skill, stalls, strategy
from tests.studies.test_balance import PLANTED, study
from tests.studies.test_claims import planted_with

pytestmark = pytest.mark.usefixtures("no_charts")


@pytest.fixture
def asking(monkeypatch, tmp_path):
    """Limits a study to the usual games and some questions, with nothing retested."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sim.studies.balance.study.other_readings", lambda setting: [])
    return lambda *questions: monkeypatch.setattr(
        "sim.studies.balance.study.QUESTIONS", [scenarios.QUESTION, *questions]
    )


def finding_on(question, data):
    return next(finding for finding in data["findings"] if finding["question"] == question)


def test_a_strategy_does_not_dominate_for_want_of_a_competent_challenger(asking):
    """Following the hint is worth far more than action 1, which a blundering search cannot find."""
    asking(strategy.QUESTION)
    game = planted_with(ladder=("random", "ismcts:noise=1"))
    found = finding_on("strategy", study_data(study("a", {"insight": 12, "favourite": 6}, game=game), ""))
    assert found["verdict"] == "undecided"
    assert "too weak to show" in found["sentence"]


def test_a_dominant_strategy_is_not_excused_by_drawing_with_its_own_twin(asking):
    asking(strategy.QUESTION)
    game = planted_with(strategies=("random", "habit", "habit:action=1", "habit:action=1:noise=1e-12"))
    found = finding_on("strategy", study_data(study("a", {"insight": 0, "favourite": 4}, 400, game=game), ""))
    assert found["verdict"] == "unfair"


@pytest.mark.parametrize(
    ("rules", "evidence"), [({"insight": 12}, exploit), ({"insight": 0, "favourite": 4}, strategy)]
)
def test_skill_is_not_dismissed_while_another_player_beats_the_whole_ladder(asking, rules, evidence):
    asking(skill.QUESTION, evidence.QUESTION)
    game = planted_with(ladder=("random", "ismcts:noise=1"))
    result = sim.balance(game, rules=rules, games=1_000, margin=0.1, seed=1)
    found = finding_on("skill", result.summary())
    assert found["estimate"]["high"] < found["limit"]
    assert found["verdict"] == "undecided"


@pytest.mark.extended
def test_a_rule_that_does_nothing_is_not_advised_for_the_luck_of_a_retraining(asking, monkeypatch):
    """Seat 2's head start counts for less between players who miss the hint, as one here comes to do."""
    asking(gaps.SEATS, change.QUESTION)
    idle = Whole("idle", 1, "It is never read.", "printed", low=0, high=9)
    game = planted_with(
        parameters=[*planted_with().parameters, idle], ladder=("random",), fixes=lambda _: [{"idle": 2}]
    )
    rules = {"head_start": [0, 3], "insight": 20, "faces": 2}
    sim.train(game, rules=rules, games=20_000, seed=1, out="good.npz")
    retrain = change.with_retrained_players

    def unlucky(lab, variants):
        base, changed = retrain(lab, variants)
        blundering = replace(changed.line_up[0], options=changed.line_up[0].options | {"noise": 1.0})
        return [base, changed.played_by(blundering)]

    monkeypatch.setattr(change, "with_retrained_players", unlucky)
    data = sim.balance(game, agents="good.npz", rules=rules, games=400, seed=1).summary()
    assert data["changes"][1]["versus_baseline"]["gap"]["high"] < 0
    assert finding_on("change", data)["sentence"].startswith("No cure was found")


@pytest.mark.parametrize(
    ("games", "headline"),
    [(20, "None of 20 usual games stalled, which is too few"), (1_000, "All 1,000 usual games reached")],
)
def test_the_headline_on_stalls_speaks_only_of_the_games_that_it_counted(asking, games, headline):
    asking(stalls.QUESTION)
    assert finding_on("stalls", study_data(study("a", {}, games), ""))["headline"].startswith(headline)


def race(game):
    """Seat 1 wins 80% of the time, less 10 points for each step of handicap. A truce is always a draw."""
    game.players[0].choose("open", ["high", "low"])
    if not game.rules.truce:
        game.players[0 if game.roll(10) <= 8 - game.rules.handicap else 1].score += 1


RACE = Script(
    name="race",
    players=Players(2, 2),
    play=race,
    parameters=[Whole("truce", 0, low=0, high=1), Whole("handicap", 0, low=0, high=2)],
)


def test_tuning_does_not_level_the_seats_with_draws(tmp_path):
    def tuned(name, **more):
        vary = {"truce": [0, 1], "handicap": [0, 2]}
        return sim.tune(RACE, vary=vary, games=100, seed=1, jit=False, out=tmp_path / name, **more)

    assert tuned("a").summary()["changes"] == {"handicap": 2}
    assert tuned("b", goal="ties=max").summary()["changes"] == {"truce": 1}


def test_a_sweep_says_that_its_fairest_variant_is_a_draw(tmp_path, capsys):
    sim.run(RACE, sweep={"truce": [1]}, games=300, seed=1, jit=False, out=tmp_path / "a", report=False).show()
    assert "nobody wins alone in 100%" in " ".join(capsys.readouterr().out.split())


def test_a_tournament_of_equals_names_no_leader(tmp_path, capsys):
    agents = ["random", "habit", "habit:action=1"]
    sim.tournament(PLANTED, agents=agents, games=300, seed=1, out=tmp_path / "a", report=False).show()
    assert "No contestant is clearly the best" in capsys.readouterr().out
