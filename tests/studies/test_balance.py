"""Planted faults are found, and a sound game is left in peace. Run sizes are fixed, so no clock decides."""

import json
import shlex
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import pytest

import sim
from sim.errors import InputError
from sim.experiments.aims import Aims
from sim.experiments.setting import make_setting
from sim.inputs.syntax import Spec
from sim.model.parameters import Real, Whole
from sim.model.skills import Skill
from sim.report.balance.ledger import standing_sentence
from sim.report.balance.parts import statement_of
from sim.runs.compute import open_compute
from sim.runs.study_file import BalancePlan
from sim.studies.balance.questions import components, endings, scenarios, set_up
from sim.studies.balance.readings import Reading, other_readings
from sim.studies.balance.study import begin_balance, study_balance
from sim.studies.playing.budget import read_budget

pytestmark = pytest.mark.usefixtures("no_charts")

PLANTED = Path(__file__).with_name("planted.py")
GAMES, MARGIN = 1_200, 0.15


def study(folder, rules, games=GAMES, seconds=1.0, game=PLANTED, agents=None, readings=None, margin=MARGIN):
    """The ledger would double the time, so only the named `readings` are retested; all, under a clock.

    Nothing is trained.
    """
    setting, plan = (
        make_setting(game, rules, agents=agents),
        BalancePlan(seconds=seconds, games=games, command=""),
    )
    kept = [
        reading for reading in other_readings(setting) if games is None or reading.name in (readings or ())
    ]
    assert {reading.name for reading in kept} >= set(readings or ())
    with (
        patch("sim.studies.balance.study.other_readings", lambda _: kept),
        patch("sim.studies.balance.study.can_train", lambda base, mode: False),
        open_compute(1) as compute,
    ):
        folder, stored = begin_balance(setting, plan, Aims(margin), 1, folder, compute)
        return study_balance(setting, stored, plan, folder, compute)


def about(found, question):
    return next(finding for finding in found.findings if finding.question == question)


def faults(found):
    return {finding.question for finding in found.findings if finding.verdict == "unfair"}


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    return sim.balance(
        PLANTED, games=GAMES, margin=MARGIN, seed=1, out=tmp_path_factory.mktemp("sound") / "study"
    )


@pytest.mark.extended
def test_a_sound_game_gets_no_fault(sound):
    data = json.loads((sound.folder / "findings.json").read_text())
    questions = ["players", "seats", "skill", "set_up", "strategy", "exploit", "leader", "stalls", "ties"]
    assert sorted((f["question"], f["verdict"]) for f in data["findings"]) == sorted(
        (q, "fair") for q in questions
    )
    assert shlex.split(data["command"])[3:] == ["--games", "1200", "--margin", "0.15", "--seed", "1"]
    told = "The seats are fair, if the assumed “opening bonus” is right. With 2 learned.npz (average) players"
    assert told in sound.report.read_text(encoding="utf-8")


@pytest.mark.extended
def test_the_ledger_names_the_rule_and_the_trait_that_findings_depend_on(sound):
    data = sound.summary()
    ledgers = {finding["question"]: finding.get("ledger") for finding in data["findings"]}
    assert (ledgers["seats"]["standing"], ledgers["seats"]["depends_on"]) == ("depends", ["opening_bonus"])
    assert (ledgers["skill"]["standing"], ledgers["skill"]["depends_on"]) == ("depends", ["aim"])
    for question in ("strategy", "stalls", "ties", "set_up"):
        assert ledgers[question]["standing"] == "robust"
        assert [r["verdict"] for r in ledgers[question]["readings"]] == ["fair"] * 3
    assert {item["parameter"]: item["overturns"] for item in data["look_up"]} == {
        "opening_bonus": ["seats"],
        "aim": ["skill"],
    }


@pytest.mark.extended
def test_a_seat_bias_is_found_and_cured(tmp_path):
    found = study(tmp_path, {"head_start": [0, 3]})
    assert faults(found) == {"seats"}
    assert statement_of(found.findings[0], found).long.startswith("Seat 2 is favoured")
    first, second = about(found, "change").changes["head_start"]
    assert abs(second - first) <= 1
    assert about(found, "change").verdict == "fair"


def test_a_dominant_strategy_is_found(tmp_path):
    found = study(tmp_path, {"insight": 0, "favourite": 2})
    strategy = about(found, "strategy")
    assert (strategy.verdict, strategy.claim.measure.lone.label) == ("unfair", "habit:action=1 (average)")
    assert "“always take action 1”" in statement_of(strategy, found).long
    assert about(found, "skill").verdict == "fair"


def test_a_strategy_that_good_play_beats_does_not_dominate(tmp_path):
    strategy = about(study(tmp_path, {"insight": 12, "favourite": 4}, games=400), "strategy")
    assert (strategy.verdict, strategy.claim.measure.rival.label) == ("fair", "habit:action=1 (average)")


def test_a_game_without_skill_is_found(tmp_path):
    assert faults(study(tmp_path, {"insight": 0})) == {"skill"}


@pytest.mark.extended
def test_a_runaway_leader_is_found(tmp_path):
    assert faults(study(tmp_path, {"snowball": 6})) == {"leader"}


def test_a_deal_that_decides_is_found(tmp_path):
    assert "set_up" in faults(study(tmp_path, {"dealt": 500}, games=200))


def test_a_seat_bias_that_no_small_change_cures_gets_no_advice(tmp_path):
    found = study(tmp_path, {"head_start": [0, 20], "insight": 0, "faces": 2}, games=100)
    assert "seats" in faults(found)
    assert statement_of(about(found, "change"), found).long.startswith("No cure was found")


@pytest.mark.parametrize("agent", ["habit", "habit:noise=0.02"])
def test_players_who_hardly_vary_give_no_figure_for_the_set_up(tmp_path, monkeypatch, agent):
    monkeypatch.setattr("sim.studies.balance.study.QUESTIONS", (scenarios.QUESTION, set_up.QUESTION))
    found = study(tmp_path, {"faces": 1, "dealt": 30}, games=300, agents=agent)
    finding = about(found, "set_up")
    assert (finding.verdict, finding.claim) == ("undecided", None)
    assert "run alike" in statement_of(finding, found).long


@pytest.mark.extended
def test_a_fixed_number_of_games_repeats_a_study_exactly(tmp_path):
    def figures(name):
        found = study(tmp_path / name, {"goal": 30}, games=300, game="pig")
        assert len({run.seed for run in found.runs.values()}) == len(found.runs)
        return [
            (statement_of(f, found).long, f.claim and f.claim.measure.estimate) for f in found.findings
        ], found.answers[endings.QUESTION].choices_a_decision

    assert figures("first") == figures("second")


def test_the_shortest_budget_still_answers_every_question(tmp_path):
    found = study(tmp_path, {}, games=None)
    assert {f.question for f in found.findings} >= {"seats", "skill", "set_up", "strategy", "stalls", "ties"}
    for finding in found.findings:
        assert "nan" not in (statement_of(finding, found).long + standing_sentence(finding.claim)).split()


@pytest.mark.parametrize(
    ("trait", "reading", "own", "expected"),
    [
        (Real("pace", 2.0, low=0, high=5), 3.0, 2.0, 3.0),
        (Real("pace", 2.0, low=0, high=5), 3.0, 1.0, 1.5),
        (Real("pace", 2.0, low=0, high=5), 3.0, 4.0, 5.0),
        (Whole("pace", 4, low=0, high=50), 8, 6, 12),
    ],
)
def test_a_reading_of_a_trait_keeps_the_skills_in_proportion(trait, reading, own, expected):
    skill = Reading(trait, reading, is_trait=True).applied(Skill(Spec("mine", {"pace": own}), {"pace": own}))
    assert skill.traits == {"pace": expected}
    assert skill.label.count("pace") == 1


def test_budgets_are_read():
    assert [read_budget(text, False) for text in ("90s", "1.5m", " 2 h", 90)] == [90, 90, 7200, 90]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"budget": "soon"}, "budget must be a time"),
        ({"budget": "0s"}, "budget must be a time"),
        ({"budget": "1m", "quick": True}, "Choose one"),
        ({"games": 100, "quick": True}, "Choose one"),
        ({"games": 5}, "games must be"),
        ({"agents": "hold,random"}, "name one agent"),
        ({"margin": 5}, "margin must lie"),
    ],
)
def test_bad_requests_are_refused_before_anything_is_written(tmp_path, arguments, message):
    with pytest.raises(InputError, match=message):
        sim.balance("pig", out=tmp_path / "study", **arguments)
    assert not (tmp_path / "study").exists()


@pytest.mark.parametrize(("cards", "verdict"), [(18, "fair"), (20, "unfair")])
def test_only_the_count_in_play_is_held_against_the_components(cards, verdict):
    lab = SimpleNamespace(setting=make_setting("crazy_mix", {"target_cards": cards}))
    (finding,) = components.ask(lab, None).findings
    assert finding.verdict == verdict
