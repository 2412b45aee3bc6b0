"""A game's kind is tested in few places. docs/architecture.md says what to ask instead."""

import ast
from pathlib import Path

import pytest

import sim

SOURCE = Path(sim.__file__).parent
YARDSTICKS = {"WinShare", "Edge", "WinRate", "MeanScore"}
HOMES = {"model/scoring.py", "engine/outcomes.py", "results/yardsticks.py", "report/wording.py"}
# Beyond those, each way of testing the kind is allowed only in these files.
ALLOWED = {
    "contest": set(),
    # Something exists only with rivals, such as a leader or an exploit, or only without, such as a target.
    "has_rivals": {
        *(
            f"results/{name}.py"
            for name in ["blocks", "changes", "curves", "measures", "outcomes", "variant_summary"]
        ),
        "report/terms.py",
        "api/training.py",
        "studies/balance/lab.py",
        "studies/balance/meetings.py",
        "studies/balance/questions/exploit.py",
        "studies/cards/swings.py",
        *(f"studies/league/{name}.py" for name in ("forming", "ranking")),
        "studies/strategies.py",
        "studies/table.py",
        *(f"studies/training/{name}.py" for name in ("checks", "course", "study")),
    },
    # Only a game that is played to win has a winner to predict or to announce.
    "result_measure": {"studies/balance/questions/set_up.py", "studies/cards/survey.py", "studies/table.py"},
    # A share is written in per cent, and a score in its unit.
    "is_share": {
        *(f"report/{name}.py" for name in ("terms", "verdicts", "words")),
        "experiments/tolerances.py",
        "results/measures.py",
        "results/variant_summary.py",
    },
}


def ways_of_testing_the_kind(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Attribute):
            is_of_a_scoring = "scoring" in ast.unparse(node.value) or ast.unparse(node.value) == "s"
            if node.attr == "is_share" or (node.attr in ("contest", "has_rivals") and is_of_a_scoring):
                yield node.attr
        elif isinstance(node, ast.ImportFrom) and {own.name for own in node.names} & {"Contest", *YARDSTICKS}:
            yield "contest"
        elif isinstance(node, ast.Compare):
            sides = [ast.unparse(side) for side in (node.left, *node.comparators)]
            if "'together'" in sides:
                yield "contest"
            if any(side.endswith(".result_measure") for side in sides) and {"'win'", "'score'"} & set(sides):
                yield "result_measure"


@pytest.mark.parametrize(
    ("line", "way"),
    [
        ("variant.scoring.sides == 'together'", "contest"),
        ("from sim.results.yardsticks import Edge", "contest"),
        ("not scoring.has_rivals", "has_rivals"),
        ("scoring.result_measure != 'win'", "result_measure"),
        ("scoring.unit.is_share", "is_share"),
    ],
)
def test_each_way_is_noticed(line, way):
    assert list(ways_of_testing_the_kind(line)) == [way]


def test_no_other_file_tests_the_kind_of_game():
    strays = {
        (name, way)
        for path in SOURCE.rglob("*.py")
        if (name := path.relative_to(SOURCE).as_posix()) not in HOMES
        for way in ways_of_testing_the_kind(path.read_text(encoding="utf-8"))
        if name not in ALLOWED[way]
    }
    assert not strays, "Ask the Scoring, its Yardstick or its Wording to do what differs."
