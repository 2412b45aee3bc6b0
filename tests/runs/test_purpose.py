"""A folder remembers what it was for: its margin, mode and limits, and the study that it belongs to."""

import json
import shlex
import tempfile
from itertools import count
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import sim
from sim.runs import runner
from sim.runs.reproduce import command_for
from sim.runs.stored import open_run
from tests.helpers import answer, assert_same_rows, edit, evenhand, refusal, write_own_files

pytestmark = pytest.mark.usefixtures("no_charts")

TUNING = "tune pig --vary goal=20,100,400 --limit length<=25 --games 2000 --seed 1"
OWN = "mine/race.py --set die=mine/die.csv --skills lucky --skills-file mine/skills.csv --seed 3"


def stop_at(monkeypatch, part):
    """Press Ctrl-C, once, as the given part of all is about to be played."""
    numbers, play_part = count(1), runner.play_part

    def play(*arguments):
        if next(numbers) == part:
            raise KeyboardInterrupt
        return play_part(*arguments)

    monkeypatch.setattr(runner, "play_part", play)


@pytest.mark.extended
def test_a_tuning_folder_keeps_its_limits():
    tuned = answer(TUNING, "--out", "a")
    assert min(tuned["confirmed"], key=lambda variant: variant["rank"])["length"]["value"] > 25
    for line in ("report a", "resume a", "resume a --games 12000"):
        again = answer(line)
        assert (again["winner"], again["limits"]) == (tuned["winner"], ["length<=25"])
        assert "The fairest of" not in evenhand(line).stdout + Path("a/report.html").read_text("utf-8")
    (winner,) = (variant for variant in again["confirmed"] if variant["name"] == again["winner"])
    assert winner["length"]["high"] <= 25
    assert answer("run a/winner.toml --games 12000")["variants"][0]["seats"] == winner["seats"]


@pytest.mark.extended
def test_the_margin_is_stored():
    evenhand("run pig --games 3000 --seed 1 --margin 0.3 --out a")
    evenhand("run pig --games 3000 --seed 1 --sweep goal=50 --margin 0.3 --out b")
    for line in ("report a", "resume a --games 4000", "report b", "compare a b", "run b/experiment.toml"):
        data = answer(line)
        assert (data["margin"], data["variants"][0]["verdict"]) == (0.3, "fair"), line
    assert answer("report a --margin 0.01")["variants"][0]["verdict"] == "unfair"
    assert answer("report a")["margin"] == 0.3


@pytest.mark.extended
@pytest.mark.parametrize("part", [1, 6, 9])
def test_an_interrupted_balance_study_is_finished_as_if_unbroken(monkeypatch, part):
    write_own_files()
    line = f"balance {OWN} --agents mine/echo.py:guide=mine/bold.py --games 40 --threads 1 --out"
    evenhand(line, "whole")
    stop_at(monkeypatch, part)
    assert "To continue: evenhand resume cut\n" in evenhand(line, "cut", status=130).stderr
    assert "evenhand resume cut" in refusal("report cut")
    assert "Leave out --games" in refusal("resume cut --games 50")
    flags = ""
    if part == 6:
        Path("mine").rename("gone")
        assert "--trust-code" in refusal("resume cut")
        flags = "--trust-code"
    evenhand(f"resume cut {flags}")
    whole, cut = (json.loads(Path(name, "findings.json").read_text()) for name in ("whole", "cut"))
    assert whole == cut
    assert Path("cut/report.html").exists()


@pytest.mark.extended
def test_a_study_is_not_finished_with_other_code_or_an_edited_plan(monkeypatch):
    write_own_files()
    stop_at(monkeypatch, 2)
    evenhand(f"balance {OWN} --games 40 --out cut", status=130)
    edit("mine/dice.py", "3)", "2)")
    assert "has changed since" in refusal("resume cut")
    edit("cut/study.json", '"seed": 3', '"seed": 4')
    assert "damaged or was edited" in refusal("resume cut")


@pytest.mark.parametrize(
    "search",
    [
        "--vary games=5..40 --vary die=plain,mine/die.csv --limit length<=9",
        "--vary nerve=0..1 --agents mine/bold.py --against mine/echo.py:guide=mine/bold.py",
    ],
)
@pytest.mark.parametrize("part", [4, 13])
def test_an_interrupted_search_is_finished_as_if_unbroken(monkeypatch, search, part):
    """The twelve trials have a part each, and the thirteenth part is the confirming run's."""
    write_own_files()
    line = f"tune {OWN} {search} --trials 12 --games 60 --threads 1 --out"
    whole = answer(line, "whole")
    stop_at(monkeypatch, part)
    assert "To continue: evenhand resume cut\n" in evenhand(line, "cut", status=130).stderr
    cut = answer("resume cut")
    assert [cut[key] for key in ("winner", "tried", "confirmed")] == [
        whole[key] for key in ("winner", "tried", "confirmed")
    ]
    assert Path("cut/winner.toml").read_text() == Path("whole/winner.toml").read_text()
    assert not Path("cut/study.json").exists()


def assert_repeats(folder):
    run = open_run(folder)
    _, *arguments = shlex.split(command_for(run.manifest, run.folder))
    lines = [arguments] + [["run", path] for path in [run.folder / "experiment.toml"] if path.exists()]
    for line in lines:
        out = tempfile.mkdtemp(dir=".")
        evenhand("", *line, "--no-report", "--out", out)
        assert_same_rows(folder, out)
        again = open_run(out).manifest
        assert (again.mode, again.study.margin) == (run.manifest.mode, run.manifest.study.margin)


@pytest.mark.extended
def test_every_run_of_a_balance_study_repeats():
    sim.balance(Path(__file__).parents[1] / "studies" / "planted.py", games=20, seed=1, out="study")
    folders = list(Path("study/runs").iterdir())
    assert any(variant.replica for folder in folders for variant in open_run(folder).manifest.variants)
    for folder in folders:
        assert_repeats(folder)


def wholes(low, high):
    kinds = st.sampled_from([int, np.int64, np.uint8, np.int16])
    return st.builds(lambda kind, number: kind(number), kinds, st.integers(low, high))


HEAD_STARTS = st.one_of(
    wholes(0, 5), st.tuples(wholes(0, 5), wholes(0, 5)), st.tuples(wholes(0, 5), wholes(0, 5)).map(np.array)
)
RULES = st.fixed_dictionaries({"goal": wholes(6, 20)}, optional={"head_start": HEAD_STARTS})
AGENTS = st.sampled_from(["random", "hold:at=4", "hold:at=7:noise=0.25"])
SHARED = {
    "rules": RULES,
    "games": wholes(2, 30),
    "seed": wholes(0, 200),
    "jit": st.booleans(),
    "unchecked": st.booleans(),
}
MARGINS = st.sampled_from([0.1, np.float64(0.125), np.float32(0.3)])
CALLS = st.one_of(
    st.tuples(
        st.just("run"),
        st.fixed_dictionaries(
            SHARED,
            optional={
                "players": wholes(2, 2),
                "agents": AGENTS | st.lists(AGENTS, min_size=2, max_size=2),
                "margin": MARGINS,
                "precision": st.sampled_from([0.25, np.float32(0.2)]),
                "sweep": st.sampled_from([np.arange(7, 9), range(7, 9), [np.int32(7)]]).map(
                    lambda v: {"goal": v}
                ),
                "variants": st.dictionaries(st.sampled_from(["a b", 'it\'s "x"', "é.1"]), RULES, max_size=2),
            },
        ),
    ),
    st.tuples(
        st.just("tournament"), st.fixed_dictionaries(SHARED | {"agents": st.just(["random", "hold:at=4"])})
    ),
    st.tuples(
        st.just("duel"),
        st.fixed_dictionaries(
            SHARED | {"first": st.just("hold"), "second": AGENTS}, optional={"margin": MARGINS}
        ),
    ),
)


@pytest.mark.extended
@settings(max_examples=40, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(CALLS)
def test_the_stored_command_and_experiment_file_repeat_any_run(call):
    name, arguments = call
    assert_repeats(getattr(sim, name)("pig", out=tempfile.mkdtemp(dir="."), report=False, **arguments).folder)


def test_a_game_that_only_plays_in_python_stays_in_python():
    write_own_files()
    edit("mine/dice.py", "rules.faces[below(rng, 3)]", "int(str(rules.faces[below(rng, 3)]).zfill(2))")
    assert "Cannot compile" in refusal(f"run {OWN} --games 9")
    evenhand(f"run {OWN} --games 9 --no-jit --out a")
    assert_repeats("a")
    evenhand("resume a --games 12")
    assert "matches the stored row" in evenhand("replay a --game 11").stdout
    assert answer("check mine/race.py --no-jit")["passed"]
