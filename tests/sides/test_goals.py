"""Goals and limits in run, compare and tune."""

from pathlib import Path

import pytest

import sim
from sim.experiments.aims import read_goal, read_target
from tests.helpers import answer, evenhand, refusal, rows
from tests.sides.test_kinds import FACTIONS, QUIET, RESCUE, TWO_SEATS

pytestmark = pytest.mark.usefixtures("no_charts")
SWEEP = f"run {RESCUE} --sweep bar=15,20,30,35 --games 4000 {QUIET}"


def ranked(found):
    return [variant["name"] for variant in sorted(found["variants"], key=lambda variant: variant["rank"])]


def test_without_a_goal_a_cooperative_sweep_gives_no_advice():
    text = evenhand(SWEEP).stdout
    assert "say what you want with --goal" in text and "fairest" not in text and "Rank " not in text


@pytest.mark.parametrize(
    ("flags", "best"),
    [
        ("--goal win=0.7", "bar=20"),
        ("--goal win=70%", "bar=20"),
        ("--goal win=min", "bar=35"),
        ("--goal win=max --limit 'win<=0.6'", "base"),
        ("--target 0.25..0.4", "bar=30"),
    ],
)
def test_a_sweep_is_ranked_by_its_goal_and_keeps_it(flags, best):
    assert ranked(answer(f"{SWEEP} {flags}"))[0] == ranked(answer("report a"))[0] == best
    _, warning, headline, *_ = evenhand("report a").stdout.splitlines()
    assert "Only random players" in warning and f"“{best}”" in headline
    evenhand("run a/experiment.toml --out b --no-report")
    assert ranked(answer("report b"))[0] == best


def test_any_recorded_column_can_be_a_goal_and_comparisons_show_the_games_own():
    for name, agents in (("a", "random"), ("b", "follower")):
        evenhand(f"run {RESCUE} --agents {agents} --games 2000 --seed 1 --no-report --out {name}")
    assert ranked(answer("compare a b --goal right_guesses=max")) == ["b: base", "a: base"]
    assert ranked(answer("compare b a --goal score_2=12")) == ["a: base", "b: base"]
    first, second = answer("compare a b")["variants"]
    assert first["columns"]["right_guesses"]["value"] == pytest.approx(rows("a").right_guesses.mean())
    change = second["versus_baseline"]["columns"]["right_guesses"]
    assert change["low"] < 1 < change["high"] < 1.1
    assert "right_guesses" in evenhand("compare a b --out page.html").stdout


def test_roles_are_the_goal_where_they_rotate():
    found = answer(f"run {FACTIONS} --set bonus=6 --sweep bonus=3,0 --games 4000 {QUIET}")
    assert (found["goal"], ranked(found)) == ("roles", ["bonus=0", "bonus=3", "base"])


def test_the_gap_stays_the_goal_of_other_games_even_with_a_rule_called_goal():
    found = answer(f"run pig --sweep goal=20,40 --games 2000 {QUIET}")
    assert (found["goal"], ranked(found)) == ("gap", ["base", "goal=40", "goal=20"])
    assert ranked(answer("report a --goal length=9"))[0] == "goal=40"


@pytest.mark.parametrize("goal", ["win=0.3", "win=0.75"])
def test_tune_picks_the_value_that_is_exactly_nearest(goal):
    nearest = min(range(15, 36, 2), key=lambda bar: abs(TWO_SEATS[bar:].sum() - float(goal[4:])))
    tuned = sim.tune(RESCUE, vary={"bar": range(15, 36, 2)}, goal=goal, games=5_000, seed=1, out="a")
    assert tuned.summary()["changes"] == answer("report a")["changes"] == {"bar": nearest}
    assert f'goal = "{goal}"' in Path("a/winner.toml").read_text()


def test_tune_keeps_a_limit_on_any_measure():
    arguments = {"vary": {"insight": "0..12"}, "games": 2_000, "seed": 1}
    assert sim.tune(RESCUE, goal="win=max", limits="score<=28.5", **arguments).summary()["changes"] == {
        "insight": 9
    }


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (f"tune {RESCUE} --vary bar=10..20", "as in --goal win=0.6"),
        (f"run {RESCUE} --goal win=60", "a share above 0 and below 1"),
        (f"run {RESCUE} --goal right_gueses=max", "Did you mean 'right_guesses'"),
        (f"run {RESCUE} --goal gap", "has no rivals"),
        (f"run {RESCUE} --goal length", "Write a goal"),
        (f"run {RESCUE} --goal ending=max", "Unknown measure"),
        (f"run {RESCUE} --dry-run --limit 'raven<=2'", "Unknown measure"),
        ("run pig --goal roles", "no roles that rotate"),
        ("tune pig --agents hold --against hold --vary at=5..9 --goal win=max", "Leave them out"),
    ],
)
def test_an_aim_that_cannot_be_measured_is_refused_before_any_game(line, message):
    assert message in refusal(line)
    assert not list(Path().iterdir())


def test_goals_and_targets_are_read_as_people_type_them():
    assert {str(read_goal(text)) for text in ("win=0.6", " win = .6 ", "win=60%", "win=60 %")} == {"win=0.6"}
    assert {read_target(text) for text in ("0.5..0.7", ".5 .. .7", "50%..70%", "50..70%")} == {(0.5, 0.7)}
    assert read_target("-3..-1") == (-3, -1)
