"""The words of a balance report's first screen, rounding, edits between studies, and notebooks' displays."""

import json
import re
from pathlib import Path
from types import SimpleNamespace

import pytest

import sim
from sim.analysis.estimates import Estimate
from sim.loading.registry import find_game
from sim.report import charts, fonts, words
from sim.report.balance import scope
from sim.report.page import Intervals
from sim.report.titles import change_in_words
from tests.helpers import answer, evenhand, refusal


@pytest.mark.parametrize(
    ("ends", "scale", "text"),
    [
        ((20, 19.99981, 20.00019), 1, "20"),
        ((0, 0, 0.0000046), 100, "0"),
        ((0.00002, 0.00001, 0.00003), 100, "under 0.01"),
        ((0.52, 0.513, 0.527), 100, "52.0 (51.3 to 52.7)"),
        ((1200.004, 1200.001, 1200.007), 1, "1,200"),
    ],
)
def test_a_figure_has_no_digit_that_nobody_could_use(ends, scale, text):
    assert words.figure(Estimate(*ends), scale) == text


def test_a_headline_claims_no_scenario_that_lacks_the_fault():
    def where(some, every):
        return str(scope.where(some, every))

    def scenarios(*pairs):
        return [
            SimpleNamespace(level=level, summary=SimpleNamespace(players=count)) for level, count in pairs
        ]

    every = scenarios(*((level, count) for level in ("weak", "usual", "strong") for count in (2, 3, 4)))
    assert where(every, every) == ""
    assert where(scenarios(("strong", 3), ("strong", 4)), every) == " with strong players, at three or four"
    assert (
        where(scenarios(("usual", 4), ("strong", 3), ("strong", 4)), every)
        == " with strong players, at three or four"
    )
    assert where(scenarios(("usual", 2), ("strong", 3)), every) == " with strong players, at three"
    assert where([own for own in every if own.summary.players == 2], every) == " at two players"


def test_a_change_reads_as_in_a_rulebook():
    parameters = find_game("crystallized").parameters
    match = {"match_games": 3, "match_starter": "rotates"}
    assert change_in_words(match, parameters) == "Play 3 games, and take turns to start"
    assert change_in_words({"hand_size": 4}, parameters) == "Set “hand size” to 4"


def test_a_chart_keeps_names_as_text_in_any_script():
    image = charts.draw(Intervals([("鍛冶屋 <b>", Estimate(0.5, 0.4, 0.6))], "Share")).decode()
    assert "鍛冶屋 &lt;b&gt;" in image


@pytest.mark.extended
def test_an_unfair_game_is_told_in_plain_words():
    unfair = sim.balance("pig", rules={"goal": 12}, games=400, seed=1, out="before")
    headlines = {own["question"]: own["headline"] for own in unfair.summary()["findings"][::-1]}
    assert headlines["seats"].startswith("Seat 1 is favoured")
    for headline in headlines.values():
        assert 0 < len(headline.split()) <= 25 and not re.search(r"[_=]|\w:\w|\.npz", headline), headline
    assert headlines["seats"] in unfair._repr_html_() and "Who played" in unfair._repr_html_()
    assert all(figure.axes for figure in unfair.figures().values()) and len(unfair.figures()) > 5


def stored_study(name, **verdicts):
    figures = {"fair": 0.02, "undecided": 0.05, "unfair": 0.2}
    findings = [
        {"question": key, "verdict": own, "sentence": f"{key} is {own}."}
        | {"estimate": {"value": figures[own], "low": figures[own] - 0.01, "high": figures[own] + 0.01}}
        for key, own in verdicts.items()
    ]
    Path(name).mkdir()
    Path(name, "findings.json").write_text(json.dumps({"game": "mine", "margin": 0.05, "findings": findings}))


def test_two_studies_are_compared_by_their_verdicts():
    stored_study(
        "a", seats="unfair", ties="fair", stalls="unfair", skill="fair", leader="unfair", teams="fair"
    )
    stored_study(
        "b", seats="fair", ties="unfair", stalls="unfair", skill="fair", leader="undecided", cards="fair"
    )
    assert {own["subject"]: own["outcome"] for own in answer("compare a b")["changes"]} == {
        "seats": "fixed",
        "ties": "broken",
        "stalls": "still a problem",
        "skill": "still fine",
        "leader": "unclear",
        "cards": "new",
        "teams": "gone",
    }
    assert "✗ Now: ties is unfair. Before: ties is fair." in evenhand("compare a b --out page.html").stdout
    assert "Broken" in Path("page.html").read_text("utf-8")
    assert "Name two finished studies" in refusal("compare a b b")
    assert "Leave out margins" in refusal("compare a b --margin 0.1")
    Path("b/findings.json").write_text("{")
    assert "is damaged" in refusal("compare a b")


def test_a_run_says_who_played_and_warns_if_all_were_random():
    warning = "Only random players played"
    at_random = evenhand("run pig --agents random --games 200 --seed 1 --no-report").stdout
    assert warning in at_random and "random: Picks any legal move at random." in at_random
    mixed = evenhand("run pig --agents random,hold --games 200 --seed 1 --no-report").stdout
    assert warning not in mixed and "\nhold: " in mixed


def test_a_sweep_may_hold_the_usual_value_without_a_caution():
    caution = "check that the rules read the value"
    goal = find_game("pig").parameters[0]
    line = f"run pig --sweep {goal.name}=20,{goal.default} --games 200 --seed 1 --no-report"
    assert caution not in " ".join(evenhand(line).stdout.split())


def test_exactly_one_of_a_unit_is_singular():
    assert words.amount(Estimate(1, 1, 1), "decisions") == "1 decision"
    assert words.amount(Estimate(2, 2, 2), "decisions") == "2 decisions"


def test_a_figure_falls_back_on_a_font_that_has_its_characters(monkeypatch):
    installed = {"Latin": "é", "Last Resort": "鍛한", "Kanji": "鍛", "Korean": "한", "More Kanji": "鍛"}
    listed = [SimpleNamespace(name=name, fname=name, style="normal", weight=400) for name in installed]
    # The Korean font was installed after matplotlib had made its list.
    newer = {"Korean": listed.pop(3)}
    monkeypatch.setattr(fonts.font_manager.fontManager, "ttflist", listed)
    monkeypatch.setattr(fonts.font_manager.fontManager, "addfont", lambda path: listed.append(newer[path]))
    monkeypatch.setattr(fonts.font_manager, "findSystemFonts", lambda: list(installed))
    monkeypatch.setattr(fonts, "_add_newer_fonts", fonts._add_newer_fonts.__wrapped__)
    monkeypatch.setattr(fonts.font_manager, "findfont", lambda family: "Latin")
    monkeypatch.setattr(fonts, "_characters_of", lambda name: frozenset(map(ord, installed[name])))
    assert fonts.families_for("café") == ["sans-serif"]
    assert fonts.families_for("鍛 한") == ["sans-serif", "Kanji", "Korean"]
