"""The sheet that a path names stays with a run, wherever the run goes."""

import json
from pathlib import Path

import pytest

import sim
from sim.experiments.setting import make_setting
from sim.runs.kept_files import KeptFiles
from sim.runs.manifest import Manifest
from sim.runs.reproduce import setting_arguments
from sim.runs.restore import restore_variants
from sim.runs.study_file import describe_setting, restored_setting
from tests.helpers import answer, assert_same_rows, evenhand, refusal
from tests.inputs.workbooks import workbook

GAME = """
from enum import IntEnum

from sim.kit import DataFile, Game, Real, Skills, Whole, below, read_table

class Ending(IntEnum):
    DONE = 1

def prepare(values):
    deck = values["deck"]
    return {"prize": 1 if deck == "printed" else read_table(deck, ["prize"])[0].whole("prize", 1, 99)}

def apply(state, rules, action, rng):
    state.score[below(rng, 2)] = rules.prize
    state.ending = Ending.DONE

GAME = Game(
    name="cut",
    state={},
    parameters=[DataFile("deck", "printed", built_in=("printed",)), Whole("jokers", 0, low=0, high=3)],
    skills=Skills([Real("luck", 0.1, low=0, high=1)], {"average": {}}),
    prepare=prepare,
    tables={"prize": "int64"},
    legal_mask=lambda state, rules: 3,
    apply=apply,
    endings=Ending,
)
"""
SHEETS = {
    "Low": [["prize"], [3]],
    "Nível 2": [["prize"], [8]],
    "People": [["name", "luck"], ["gran", 0.5]],
    "Others": [["name", "luck"], ["kid", 0.2]],
}
BOOK = workbook("xlsx", SHEETS)
SKILLS = {"skills_file": "book.xlsx#People", "skills": "gran"}
SIZES = {"games": 20, "seed": 1, "jit": False}


@pytest.fixture(autouse=True)
def _files():
    Path("cut.py").write_text(GAME)
    Path("book.xlsx").write_bytes(BOOK.content)


def prizes(folder):
    games = sim.load(folder).games()
    return games.filter(regex="^score").sum(axis=1).groupby(games.variant, observed=True).max().to_dict()


def test_two_sheets_are_two_values_of_a_sweep():
    data = answer(
        "run cut.py --sweep 'deck=book.xlsx#Low,book.xlsx#Nível 2' --skills-file book.xlsx#People "
        "--skills gran --games 20 --no-jit --no-report --out a"
    )
    files = [note["file"] for note in data["table_notes"]]
    assert files == ["book.xlsx#Low", "book.xlsx#Nível 2", "book.xlsx#People"]
    assert sorted(prizes("a").values()) == [1, 3, 8]
    assert len(list(Path("a/files").glob("*/book*"))) == 1

    Path("book.xlsx").unlink()
    evenhand("run a/experiment.toml --no-report --out b")
    assert_same_rows("a", "b")
    stored = json.loads(Path("a/run.json").read_text(encoding="utf-8"))
    variants = restore_variants(Manifest.model_validate(stored), Path("a"), [1, 2], "copies")
    assert [variant.values["deck"].sheet for variant in variants] == ["Low", "Nível 2"]


@pytest.mark.usefixtures("small_parts")
def test_a_run_resumes_with_its_sheet(disk):
    disk.fill_after(1)
    with pytest.raises(Exception, match="space"):
        sim.run("cut.py", rules={"deck": "book.xlsx#Nível 2"}, **SKILLS, **SIZES | {"games": 400}, out="a")
    disk.free()
    Path("book.xlsx").unlink()
    evenhand("resume a --no-report")
    games = sim.load("a").games()
    assert len(games) == 400 and set(games.filter(regex="^score").sum(axis=1)) == {8}


def test_a_study_keeps_its_sheets():
    setting, copies = make_setting("cut.py", {"deck": "book.xlsx#Nível 2"}, **SKILLS), KeptFiles()
    assert {'deck="book.xlsx#Nível 2"', "book.xlsx#People"} <= set(setting_arguments(setting))
    record = describe_setting(setting, copies)
    copies.write(Path("a"))
    Path("book.xlsx").unlink()
    with restored_setting(record, Path("a"), "copies") as (restored, _):
        assert restored.variant().values["deck"].sheet == "Nível 2"
        assert restored.own_skills == {"gran": {"luck": 0.5}}


def test_an_unnamed_sheet_is_asked_for():
    assert "Name one of 'Low', 'Nível 2'" in refusal("run cut.py --set deck=book.xlsx --no-jit")
