"""Every result says how its tables were read, and which audit checks failed, before its verdict."""

import html
import json
from pathlib import Path

import pytest

import sim
from tests.helpers import ROOT, answer, edit, evenhand, forge

# It caches its reading of the deck, and reads a table of its own when it is imported.
GAME = """
from enum import IntEnum
from functools import cache
from pathlib import Path

from sim.kit import Check, DataFile, Game, Real, Skills, UserFile, Whole, below, read_table

PRIZES = read_table(UserFile.read(Path(__file__).with_name("prizes.csv")), ["prize"])

class Ending(IntEnum):
    DONE = 1

@cache
def size_of(deck):
    if deck == "printed":
        return 10
    return sum(row.whole("copies", 0, 99, default=1) for row in read_table(deck, ["card"], ["copies"]))

def audit(values):
    size = size_of(values["deck"]) + values["jokers"]
    yield Check("There are 10 cards.", "the box", f"The deck has {size}.", size == 10)
    yield Check("There might be 11.", "a guess", "No.", False, what_if=True)

def apply(state, rules, action, rng):
    state.score[below(rng, 2)] = 1
    state.ending = Ending.DONE

GAME = Game(
    name="cut",
    state={},
    parameters=[DataFile("deck", "printed", built_in=("printed",)), Whole("jokers", 0, low=0, high=30)],
    skills=Skills([Real("luck", 0.1, low=0, high=1)], {"average": {}}),
    prepare=lambda values: {"size": size_of(values["deck"])},
    tables={"size": "int64"},
    audit=audit,
    ladder=("random", "habit"),
    legal_mask=lambda state, rules: 3,
    apply=apply,
    endings=Ending,
)
"""
BOLD_AGENT = """
from sim.kit import Agent, UserFile, random_action, read_table

PRIZES = read_table(UserFile.read("prizes.csv"), ["prize"])

def choose(state, rules, me, rng):
    return random_action(state, rules, rng)

AGENT = Agent(name="bold", choose=choose)
"""
CHECK = "Expected: There are 10 cards. Found: The deck has 7."
NOTE = "deck.csv: Read 2 rows as 7 cards, by the column 'Qty'. Columns not used: '<b>Art</b>'."
SETTING = {"rules": {"deck": "deck.csv"}, "games": 20, "seed": 1, "jit": False, "out": "a"}
COMMANDS = {
    "run": lambda: sim.run("cut.py", **SETTING),
    "tournament": lambda: sim.tournament("cut.py", agents="random,habit", **SETTING),
    "duel": lambda: sim.duel("cut.py", "random", "habit", **SETTING),
    "tune": lambda: sim.tune("cut.py", vary={"jokers": [0, 1]}, **SETTING),
    "balance": lambda: sim.balance("cut.py", **SETTING),
}
RUN = "run cut.py --games 20 --no-jit --no-report"


@pytest.fixture(autouse=True)
def _files():
    Path("cut.py").write_text(GAME)
    Path("prizes.csv").write_text("prize\ncup\n")
    Path("deck.csv").write_text("card,Qty,<b>Art</b>\nimp,4,\nelf,3,\n")


def sentences(data):
    return [f"{note['file']}: {note['sentence']}" for note in data["table_notes"]]


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_starts_with_the_failed_check_and_the_tables(command, capsys, monkeypatch):
    # Drawing the charts would take most of the time.
    monkeypatch.setattr("sim.report.charts.draw", lambda plot: b"")
    result = COMMANDS[command]()
    data = result.summary()
    assert data["failed_checks"][0]["computed"] == "The deck has 7."
    assert sentences(data) == [NOTE, "prizes.csv: Read 1 row. Every column was used."]

    capsys.readouterr()
    result.show()
    first, second, *_ = [
        line for line in capsys.readouterr().out.splitlines() if not line.startswith("cut: ")
    ]
    assert first.startswith("audit failed: Expected: There are 10 cards.") and NOTE in second

    page = result.report.read_text(encoding="utf-8")
    first, second = page.split('<div class="callout')[1:3]
    assert "The deck has 7." in first and NOTE in html.unescape(second) and "<b>" not in page


def test_notes_outlive_a_games_cache_and_its_files():
    assert NOTE in sentences(answer(f"{RUN} --set deck=deck.csv --out a"))
    assert NOTE in sentences(answer(f"{RUN} --set deck=deck.csv --out b"))
    assert NOTE in sentences(answer(f"{RUN} --set deck=deck.csv --dry-run"))
    assert NOTE in sentences(answer("audit cut.py --set deck=deck.csv"))
    plain = answer(f"{RUN} --out c")
    assert plain["failed_checks"] == [] and NOTE not in sentences(plain)
    for name in ("cut.py", "deck.csv"):
        Path(name).unlink()
    assert CHECK in evenhand("report a").stdout
    assert "Found in variant 'b: base'" in evenhand("compare c b").stdout


def test_an_edited_game_gets_new_notes():
    evenhand(f"{RUN} --set deck=deck.csv --out a")
    edit("cut.py", '["card"], ["copies"]', '["card"]')
    edit("cut.py", "PRIZES =", "# PRIZES =")
    (note,) = sentences(answer(f"{RUN} --set deck=deck.csv --out b"))
    assert "Columns not used: 'Qty'" in note


def test_a_skills_file_gets_a_note():
    Path("own.csv").write_text("name,luck,pace\nlucky,0.8,2\n")
    assert "own.csv: Read 1 row. Columns not used: 'pace'." in evenhand(f"{RUN} --skills-file own.csv").stdout


def test_a_table_that_a_teams_agent_reads_gets_a_note():
    Path("bold.py").write_text(BOLD_AGENT)
    traitor = (ROOT / "tests" / "sides" / "traitor.py").as_posix()
    Path("x.toml").write_text(f'game = "{traitor}"\nteam_agents = ["random", "bold.py"]')
    assert sentences(answer("run x.toml --dry-run --no-jit")) == [
        "prizes.csv: Read 1 row. Every column was used."
    ]


def test_a_sweep_says_each_failed_claim_once():
    output = evenhand(f"{RUN} --sweep jokers=1,2,3").stdout
    assert output.count("audit failed") == 1
    assert "Found in variant 'jokers=1': The deck has 11. Other variants that fail it: 2." in output


def test_an_audit_that_raises_is_reported_and_the_games_are_played():
    edit("cut.py", '+ values["jokers"]', "/ 0")
    data = answer(RUN)
    assert data["games"] == 20 and "ZeroDivisionError" in json.dumps(data["failed_checks"])


def test_a_folder_from_before_the_notes_opens_without_them():
    evenhand(f"{RUN} --set deck=deck.csv --out a")
    forge("a", lambda data: data.pop("input_notes"))
    data = sim.load("a").summary()
    assert (data["games"], data["failed_checks"], data["table_notes"]) == (20, [], [])
