"""What a study says is true of its data: dominance, side claims, readings, advice and stalls."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

import sim
from sim.analysis.estimates import Estimate
from sim.experiments.setting import make_setting
from sim.loading import registry
from sim.model.parameters import Whole
from sim.model.scoring import Scoring
from sim.report.balance.data import study_data
from sim.report.balance.ledger import standings
from sim.report.balance.page import balance_page
from sim.report.balance.parts import statement_of
from sim.results.yardsticks import WinShare
from sim.studies.balance.dominance import Dominance
from sim.studies.balance.line_ups import Entrant
from sim.studies.balance.questions import QUESTIONS, scenarios, strategy
from sim.studies.balance.readings import other_readings
from tests.helpers import answer, evenhand, extended
from tests.studies.test_balance import PLANTED, about, study

pytestmark = pytest.mark.usefixtures("no_charts")


@pytest.fixture
def only_strategies(monkeypatch):
    monkeypatch.setattr("sim.studies.balance.study.QUESTIONS", (strategy.QUESTION,))
    assert strategy.QUESTION in QUESTIONS


def planted_with(**changes):
    return replace(registry.find_game(str(PLANTED)), **changes)


def three_strategies(pairs):
    entrants = [
        SimpleNamespace(label=name, variant=SimpleNamespace(players=2, scoring=Scoring())) for name in "abc"
    ]
    return Dominance(entrants, pairs, 0.05)


def edges(*values):
    return [Estimate(value, value - 0.01, value + 0.01) for value in values]


def measured(probe, found):
    return probe.measure(found, [edge.shifted(0.5) for edge in found], WinShare(Scoring(), 2))


def test_a_strategy_dominates_only_once_it_has_met_every_rival():
    probe = three_strategies([(0, 1), (0, 2), (1, 0), (2, 0)])
    assert measured(probe, edges(0.2, 0.0, -0.2, 0.0)).verdict == "fair"
    open_question = measured(probe, edges(-0.3, 0.0, 0.3, 0.0))
    assert (open_question.verdict, open_question.contenders) == ("undecided", {1: "b"})

    fuller = probe.follow_up([open_question])
    assert list(fuller.pairs) == [(1, 0), (1, 2), (0, 1), (0, 2), (2, 0)]
    settled = measured(fuller, edges(0.3, 0.1, -0.3, 0.0, 0.0))
    assert (settled.verdict, settled.lone.label, settled.rival.label) == ("unfair", "b", "c")
    assert settled.estimate == edges(0.1)[0]
    assert measured(fuller, edges(0.3, -0.1, -0.3, 0.0, 0.0)).verdict == "fair"

    another = measured(probe, edges(0.2, 0.2, -0.2, -0.2))
    assert another.verdict == "unfair"
    assert (settled.contradicts(another), settled.contradicts(settled)) == (True, False)


@pytest.mark.extended
def test_crazy_mix_has_a_dominant_strategy_under_two_readings(tmp_path, only_strategies):
    readings = ["hasty_slip=0.1", "careful_time=1"]
    found = study(tmp_path, {}, games=7_000, game="crazy_mix", readings=readings, margin=0.05)
    finding = about(found, "strategy")
    ledger = finding.claim.ledger
    assert (finding.verdict, ledger.standing) == ("fair", "depends")
    assert sorted(ledger.depends_on) == ["careful_time", "hasty_slip"]
    assert {measure.lone.player.label for measure in ledger.telling} == {"hasty"}
    # The ladder's top agent is a plain tactic, and so a candidate.
    assert finding.candidates == len(make_setting("crazy_mix").game.strategies)


@pytest.mark.extended
def test_that_a_deviation_pays_has_a_standing_of_its_own(tmp_path, monkeypatch):
    monkeypatch.setattr("sim.studies.balance.study.QUESTIONS", (scenarios.QUESTION, strategy.QUESTION))
    game = replace(registry.find_game("quix"), unwanted=())
    found = study(tmp_path, {}, games=1_200, game=game, readings=["timing_error=1"], margin=0.05)
    finding = about(found, "strategy")
    assert finding.exploit.measure.lone.player.label == "tactical"
    assert (finding.exploit.ledger.standing, finding.exploit.ledger.depends_on) == (
        "depends",
        ["timing_error"],
    )
    assert "That the deviation pays: it depends on what is assumed for timing_error." in standings(finding)
    assert "if the assumed “timing error” is right" in statement_of(finding, found).short


@pytest.mark.parametrize(
    ("game", "agent", "looks_ahead"),
    [
        ("quix", "tactical", False),
        ("crazy_mix", "careful", False),
        ("crystallized", "greedy", False),
        ("crystallized", "planner", True),
        ("pig", "hold", False),
        ("tic_tac_toe", "flat_mc", True),
        ("tic_tac_toe", "ismcts", True),
    ],
)
def test_only_agents_that_look_ahead_are_no_simple_strategy(game, agent, looks_ahead):
    assert Entrant({}, make_setting(game, agents=agent).variant()).looks_ahead == looks_ahead


def test_a_ladders_top_agent_can_be_the_dominant_strategy(tmp_path):
    game = planted_with(
        ladder=("random", "habit:action=1"), strategies=("random", "habit:action=0", "habit:action=1")
    )
    finding = about(study(tmp_path, {"insight": 0, "favourite": 2}, games=600, game=game), "strategy")
    assert finding.claim.measure.lone.player.label == "habit:action=1"
    assert finding.challenge.measure.lone.player.agent.name == "ismcts"
    assert finding.verdict != "fair"


@pytest.mark.parametrize("game", ["crystallized", "crazy_mix", "quix"])
def test_every_declared_reading_is_retested_whatever_its_provenance(game):
    setting = make_setting(game)
    declared = [*setting.game.parameters, *(setting.game.skills.traits if setting.game.skills else ())]
    assert {r.parameter.name for r in other_readings(setting)} == {p.name for p in declared if p.readings}


@pytest.mark.extended
def test_a_reading_that_changes_no_game_does_not_count(tmp_path):
    idle = Whole("idle", 1, "It is never read.", "printed", readings=(2, 3), low=0, high=9)
    game = planted_with(parameters=[*planted_with().parameters, idle])
    found = study(tmp_path / "a", {}, games=600, game=game, readings=["idle=2", "idle=3", "faces=7"])
    standing = "Robust: it holds under 1 other reading of the rules; 2 more changed no game."
    assert standings(about(found, "stalls")) == standing
    (stalls,) = (f for f in study_data(found, "")["findings"] if f["question"] == "stalls")
    assert [reading["changes_games"] for reading in stalls["ledger"]["readings"]] == [True, False, False]


@pytest.mark.extended
def test_a_predictor_that_fell_back_gives_a_ceiling_and_no_interval_around_zero(tmp_path):
    # The head start is so long that no deal's replicas speak for seat 1.
    found = study(tmp_path, {"head_start": [0, 10]}, games=1_000)
    finding = about(found, "set_up")
    assert finding.claim.measure.prediction.fell_back
    assert "told too little" in statement_of(finding, found).long
    assert "gain of 0" not in statement_of(finding, found).long
    assert finding.claim.measure.estimate.low == 0 < finding.claim.measure.estimate.high < 0.1


@pytest.mark.extended
@pytest.mark.parametrize(
    ("fixes", "advised", "said"),
    [
        # With one face every game is level, which is fair and no cure.
        ([{"faces": 1, "head_start": [0, 0]}], None, "but shared wins go from"),
        (
            [{"faces": 1, "head_start": [0, 0]}, {"head_start": [0, 0]}],
            {"head_start": [0, 0]},
            "shared wins go",
        ),
    ],
)
def test_advice_is_judged_by_the_level_of_ties_that_it_leads_to(tmp_path, fixes, advised, said):
    found = study(tmp_path, {"head_start": [0, 7], "insight": 0}, game=planted_with(fixes=lambda _: fixes))
    advice = about(found, "change")
    assert getattr(advice, "changes", None) == advised
    assert said in statement_of(advice, found).long
    assert "where the limit is 15%" in statement_of(advice, found).long


def test_advice_takes_the_cure_with_the_shortest_games_and_states_its_cost(tmp_path):
    game = replace(registry.find_game("pig"), fixes=lambda _: [{"goal": 400}, {"goal": 150}])
    found = study(tmp_path, {"goal": 2}, games=3_000, game=game, margin=0.14)
    advice = about(found, "change")
    assert advice.changes == {"goal": 150}
    assert (
        f"{advice.after.length.value / advice.before.length.value:.1f} times as long"
        in statement_of(advice, found).long
    )


STALLING = "pig --set goal=1000 --games 300 --seed 1 --margin 0.3"


def test_a_variant_that_stalls_is_never_the_fairest(tmp_path):
    line = f"run {STALLING} --sweep agents=hold:at=1000 --out"
    headline = evenhand(line, tmp_path / "a").stdout.splitlines()[1]
    assert "Too many games stall in “agents=" in headline
    assert "That leaves “base”" in headline
    base, stalling = answer("report", tmp_path / "a")["variants"]
    assert stalling["gap"]["value"] < base["gap"]["value"]
    assert (stalling["rank"], stalling["verdict"], base["rank"]) == (2, "undecided", 1)


@pytest.mark.parametrize(
    "line",
    [
        f"run {STALLING} --agents hold:at=1000 --no-report",
        f"run {STALLING} --agents hold:at=1000 --sweep goal=999 --no-report",
        f"duel {STALLING} hold:at=1000 hold:at=999 --no-report",
        extended(f"tune {STALLING} --agents hold:at=1000 --vary goal=998,999"),
        extended("tournament pig --set goal=1000 --games 50 --agents hold:at=1000,hold:at=999"),
    ],
)
def test_every_headline_says_that_games_stall(tmp_path, line):
    said = evenhand(line, "--out", tmp_path / "a").stdout
    assert "Too many games stall" in "".join(said.splitlines()[:2])
    assert not any(words in said for words in ("fair:", "The fairest", "Use goal", "Keep the rules"))


def test_a_study_of_games_that_stall_does_not_call_the_seats_fair(tmp_path):
    found = study(tmp_path, {}, games=100, game=planted_with(max_length=1), margin=0.99)
    assert about(found, "seats").verdict == "undecided"
    assert found.findings[0].question == "stalls"
    assert "stalls" in [
        getattr(block, "badge", "")
        for section in balance_page(found, "", []).sections
        for block in section.blocks
    ]
    assert sim.load(found.usual.run.folder).summary()["margin"] == 0.99
