"""Bad input is refused with its cure, before numba is imported or anything is written."""

import json
import shlex
import subprocess
from pathlib import Path

import pytest

import sim
from tests.helpers import refusal, start_python

REFUSALS = {
    "run pgi": "Did you mean 'pig'?",
    "run absent.py": "no file at",
    "run absent.toml": "no file at",
    "run pig --agents hodl": "Did you mean 'hold'?",
    "run crystallized --agents gredy": "Did you mean 'greedy'?",
    "run pig --agents hold:att=5": "Did you mean 'at'?",
    "run pig --agents hold:at=-1": "whole number from",
    "run pig --agents ismcts:iterations=1e9": "whole number from",
    "run pig --agents ''": "name is missing",
    "run pig --players 3 --agents hold,hold": "2 agents for 3 players",
    "run tic_tac_toe --agents random,random,random": "is for 2 players",
    "run pig --players 9": "from 2 to 8",
    "run pig --players 2 --set players=3": "given twice",
    "run pig --skills child": "has no skills",
    "run crazy_mix --skills exprt": "Did you mean 'expert'?",
    "run quix --skills child:speed=0": "number from 0.05 to 20",
    "run quix --skills-file absent.csv": "no file at",
    "run quix --set letters=absent.csv": "no file at",
    "run pig --set gaol=5": "Did you mean 'goal'?",
    "run pig --set goal=0": "from 1 to 1,000",
    "run pig --set goal": "KEY=VALUE",
    "run pig --set goal=5 --set goal=6": "set twice",
    "run crystallized --set split=evn": "Did you mean 'even'?",
    "run crystallized --set start_crystals=[40,40]": "72",
    "run pig --games 0": "from 1 to 10,000,000,000",
    "run pig --games 1.5": "whole number",
    "run pig --games 1e999999": "whole number",
    "run pig --games 200.000": "ambiguous",
    "run pig --games 1e10 --sweep goal=5,6": "at most",
    "run pig --seed -1": "from 0 to",
    "run pig --threads 0": "from 1 to 1,024",
    "run pig --workers 0": "from 1 to 1,024",
    "run pig --threads 1 --workers 1": "Choose one",
    "run pig --precision 2": "to 0.25",
    "run pig --precision nan": "to 0.25",
    "run pig --margin 5": "between 0 and 1",
    "run pig --margin 5 --dry-run": "between 0 and 1",
    "run pig --sweep goal=5,0": "In variant 'goal=0'",
    "run pig --sweep goal=5,5": "repeated value",
    "run pig --sweep goal=5 --sweep goal=6": "twice",
    "run pig --sweep agents=1,2": "a name or a list of names",
    "run pig " + " ".join(f"--sweep {key}={','.join(map(str, range(200)))}" for key in "abcdefgh"): "10,000",
    "run pig --gmaes 5": "--games",
    "report absent": "not a run folder",
    "resume absent": "not a run folder",
    "export absent": "not a run folder",
    "compare absent": "two or more",
    "rules pgi": "Did you mean 'pig'?",
}


@pytest.mark.parametrize("line", REFUSALS, ids=lambda line: line[:60])
def test_refused_with_the_cure_and_nothing_written(line):
    assert REFUSALS[line] in refusal(line)
    assert not list(Path().iterdir())


def test_no_refusal_imports_numba():
    script = """
import json, sys
from sim.cli.main import main
for arguments in json.load(sys.stdin):
    sys.argv[1:] = arguments
    try:
        main()
    except SystemExit as end:
        print(end.code, "numba" in sys.modules)
"""
    process = start_python(script, stdin=subprocess.PIPE)
    output, errors = process.communicate(json.dumps([shlex.split(line) for line in REFUSALS]))
    assert dict(zip(REFUSALS, output.splitlines(), strict=True)) == dict.fromkeys(REFUSALS, "2 False")
    assert "Traceback" not in errors


def test_python_callers_get_the_same_refusals():
    with pytest.raises(sim.InputError, match="Did you mean 'goal'"):
        sim.run("pig", rules={"gaol": 5})
    with pytest.raises(sim.InputError, match="needs a list"):
        sim.run("pig", sweep={"goal": 5})
    with pytest.raises(TypeError, match="Rule values go in rules="):
        sim.run("pig", die_sides=5)
    assert not list(Path().iterdir())
