"""Advice against unwanted tactics and stalls, and headlines that say what they rest on."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from sim.analysis.estimates import Estimate
from sim.engine.learned import FILE, LEARNED
from sim.errors import InputError
from sim.kit import Players, Script, Whole
from sim.model.well_formed import check_well_formed
from sim.report.balance.data import study_data
from sim.report.balance.front import front_blocks
from sim.report.balance.page import balance_page
from sim.report.page import Checklist, Spotlight
from sim.report.statement import MOST_WORDS, Statement
from sim.studies.balance import retraining
from sim.studies.balance.ledger import shares_of_time
from sim.studies.balance.questions import change, deterrent, gaps, scenarios, stalls, ties, unwanted
from sim.studies.league.findings import League, Member
from tests.studies.test_balance import about, study
from tests.studies.test_claims import planted_with
from tests.studies.test_evidence import finding_on

pytestmark = pytest.mark.usefixtures("no_charts")


@pytest.fixture
def asking(monkeypatch):
    return lambda *questions: monkeypatch.setattr(
        "sim.studies.balance.study.QUESTIONS", [scenarios.QUESTION, *questions]
    )


def with_a_cheap_trick(provenance, *favourites):
    """Action 1 is worth `favourite` points, so always taking it pays unless that is 0."""
    parameters = [
        replace(own, default=6, provenance=provenance, readings=(0,)) if own.name == "favourite" else own
        for own in planted_with().parameters
    ]
    fixes = {"unwanted": lambda values: [{"favourite": points} for points in favourites]}
    return planted_with(parameters=parameters, unwanted=("habit:action=0", "habit:action=1"), fixes=fixes)


@pytest.mark.parametrize("provenance", ["assumed", "printed"])
def test_an_unwanted_tactic_that_pays_is_a_problem_with_a_cure(asking, tmp_path, provenance):
    asking(unwanted.QUESTION, deterrent.QUESTION)
    found = study(tmp_path, {}, game=with_a_cheap_trick(provenance, 5, 0), readings=["favourite=0"])
    problem, advice = study_data(found, "")["findings"]
    assert (problem["verdict"], problem["tactic"]) == ("unfair", "habit:action=1 (average)")
    assert ("pays, if the assumed “favourite” is right" in problem["headline"]) == (provenance == "assumed")
    assert (advice["question"], advice["rules"]) == ("deterrent", {"favourite": 0})
    assert [own["gain"]["low"] > found.margin for own in advice["tried"]] == [True, False]
    (first,) = [block for block in balance_page(found, "", []).lead if isinstance(block, Spotlight)]
    assert ("Another reading of “favourite”" in first.finding.detail) == (provenance == "printed")


@pytest.mark.parametrize(
    ("favourite", "verdicts"),
    [(6, {"unwanted": "unfair", "deterrent": "undecided"}), (0, {"unwanted": "fair"})],
)
def test_no_change_is_advised_unless_it_is_needed_and_enough(asking, tmp_path, favourite, verdicts):
    asking(unwanted.QUESTION, deterrent.QUESTION)
    found = study(tmp_path, {"favourite": favourite}, game=with_a_cheap_trick("printed", 5))
    findings = study_data(found, "")["findings"]
    assert {own["question"]: own["verdict"] for own in findings} == verdicts
    assert not any(own.get("rules") for own in findings)


@pytest.mark.parametrize(("kind", "is_outplayed"), [("agent", True), ("plan", False), ("training", False)])
def test_only_a_player_who_is_known_to_do_without_it_excuses_an_unwanted_tactic(kind, is_outplayed):
    members = [
        Member("best", kind, Estimate(0, 0, 0)),
        Member("trick", "agent", Estimate(-0.2, -0.21, -0.19)),
    ]
    league = League(game="", unit=None, margin=0.05, members=members, checks=[], is_settled=True)
    trick = SimpleNamespace(player=SimpleNamespace(label="trick"))
    lab = SimpleNamespace(league=league, margin=0.05, line_ups=SimpleNamespace(unwanted=[trick]))
    assert unwanted._is_outplayed(lab, trick) == is_outplayed


def _play_until_stuck(game):
    game.players[0].choose("open", ["high", "low"])
    if game.roll(100) <= game.rules.stuck:
        for player in game.turns():
            player.choose("wait", [True, False])
            if game.rules.patience:
                return "given up"
    game.players[game.roll(2) - 1].score += 1
    return "decided"


def test_stalls_get_the_first_change_that_ends_them_with_its_price(asking, tmp_path):
    asking(gaps.SEATS, stalls.QUESTION, ties.QUESTION, change.QUESTION)
    game = Script(
        name="stuck",
        players=Players(2, 2),
        play=_play_until_stuck,
        max_length=3,
        ladder=["random"],
        parameters=[Whole("stuck", 10, low=0, high=100), Whole("patience", 0, low=0, high=1)],
        fixes={"stalls": lambda values: [{"stuck": 5}, {"patience": 1}, {"stuck": 0}]},
    )
    found = study(tmp_path, {}, games=3_000, game=game)
    advice = finding_on("change", study_data(found, ""))
    assert (advice["verdict"], advice["rules"]) == ("fair", {"patience": 1})
    assert "of games end in a new way (“given up”)" in advice["sentence"]
    assert about(found, "change").after.endings["given up"].value == pytest.approx(0.1, abs=0.02)
    (others,) = [block for block in front_blocks(found) if isinstance(block, Checklist)]
    assert [line.text.partition(":")[0] for line in others.lines] == ["Too many games stall to judge these"]


def test_fixes_for_a_question_that_takes_none_are_refused():
    with pytest.raises(InputError, match=r"fixes must be .* keys among stalls, seats"):
        check_well_formed(planted_with(fixes={"seat": lambda values: []}), "game.py")


@pytest.mark.parametrize("assumed", [["timing_error"], ["a", "b"], ["a", "b", "c"]])
@pytest.mark.parametrize(
    "claim", ["It pays", "It " + "really " * 17 + "pays", "It " + "really " * 30 + "pays"]
)
def test_no_headline_is_shortened_by_leaving_out_that_it_rests_on_an_assumption(claim, assumed):
    short = Statement(
        "unfair", claim, "", rests_on=assumed, gists=["by far"], nameless_claim="One pays"
    ).short
    assert "assumed" in short
    assert len(short.split()) <= MOST_WORDS


@pytest.mark.parametrize(
    ("rows", "games", "is_beginner"), [(105, 1_010, False), (130, 1_010, True), (130, 2_000, False)]
)
def test_a_reading_is_not_judged_by_a_player_who_has_yet_to_learn_it(monkeypatch, rows, games, is_beginner):
    def seated(rows, games):
        file = SimpleNamespace(
            sha256=rows, policy=SimpleNamespace(weights=range(rows)), training=SimpleNamespace(games=games)
        )
        return SimpleNamespace(
            line_up=[SimpleNamespace(agent=LEARNED, options={FILE: file})], team_line_up=[]
        )

    monkeypatch.setattr(retraining, "read_player", lambda file: file)
    assert retraining.is_still_a_beginner(seated(100, 1_000), seated(rows, games)) == is_beginner


def test_an_edge_that_is_real_and_may_be_too_large_is_told_and_gets_advice(asking, tmp_path):
    asking(gaps.SEATS, change.QUESTION)
    game = planted_with(fixes=lambda values: [{"head_start": [0, 0]}])
    rules = {"head_start": [1, 0], "insight": 0}
    gap = about(study(tmp_path / "a", rules, game=game, games=4_000), "seats").claim.measure.estimate
    found = study(tmp_path / "b", rules, game=game, games=4_000, margin=gap.value)
    seats = finding_on("seats", data := study_data(found, ""))
    assert seats["verdict"] == "undecided"
    assert seats["headline"].startswith("Seat 1 has an edge")
    assert finding_on("change", data)["rules"] == {"head_start": [0, 0]}
    assert any(isinstance(block, Spotlight) for block in front_blocks(found))


@pytest.mark.parametrize(
    ("is_a_problem", "shares"),
    [([True, False, False], [9, 3, 6]), ([False, True, True], [1, 3, 6]), ([False] * 3, [1, 3, 6])],
)
def test_the_problems_get_half_of_the_ledgers_time_at_least(is_a_problem, shares):
    assert shares_of_time([1, 3, 6], is_a_problem) == shares
