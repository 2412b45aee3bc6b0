"""However a run is cut short, it says so, and resumes to the rows of an unbroken one."""

import csv
import os
import random
import shutil
import signal
import sys
import time
from pathlib import Path

import pytest

import sim
from tests.helpers import (
    OWN_RUN,
    answer,
    assert_same_rows,
    contents,
    edit,
    evenhand,
    extended,
    forge,
    manifest,
    parts,
    refusal,
    rows,
    start_python,
    wait_until,
    write_own_files,
)

SWEEP = "run pig --sweep players=3,4 --games 1000 --seed 5 --no-report"
# The real command, with small parts and a slow disk, so that a signal lands among its writes.
SLOW_COMMAND = """
import os, signal, time
from sim.cli.main import main
from sim.runs import planning
signal.signal(signal.SIGINT, signal.default_int_handler)
planning.MAX_PART_ROWS, replace = 32, os.replace
os.replace = lambda *paths: (time.sleep(0.02), replace(*paths), time.sleep(0.01))
main()
"""

pytestmark = pytest.mark.usefixtures("small_parts")


@pytest.mark.extended
def test_killed_at_random_moments():
    evenhand(f"{SWEEP} --out whole")
    draw, line = random.Random(1), f"{SWEEP} --out a"
    for _ in range(4):
        enough = len(parts("a")) + draw.randint(1, 12)
        with start_python(SLOW_COMMAND, *line.split()) as process:
            wait_until(lambda: len(parts("a")) >= enough or process.poll() is not None)  # noqa: B023
            time.sleep(draw.uniform(0, 0.03))
            process.kill()
        summary = sim.load("a").summary()
        assert summary["status"] == "partial" and summary["games"] == len(rows("a")) < 3000
        line = "resume a --no-report"
    assert answer(line)["status"] == "complete"
    assert_same_rows("whole", "a")
    assert not list(Path("a").rglob("*.tmp"))


@pytest.mark.skipif(sys.platform == "win32", reason="Windows sends Ctrl-C only to a whole console.")
@pytest.mark.extended
@pytest.mark.parametrize("where", ["--threads 2", "--workers 1"])
def test_a_second_writer_is_refused_and_ctrl_c_keeps_the_games(where):
    evenhand(f"{SWEEP} --out whole")
    with start_python(
        SLOW_COMMAND, *f"{SWEEP} {where} --out a --json".split(), start_new_session=True
    ) as process:
        wait_until(lambda: parts("a"))
        assert "Another process is writing" in refusal("resume a")
        # As a terminal does, to the command and to its workers.
        os.killpg(process.pid, signal.SIGINT)
        output, errors = process.communicate()
    assert (process.returncode, output) == (130, "")
    assert "evenhand resume a" in errors and "Traceback" not in errors
    evenhand("resume a --no-report")
    assert_same_rows("whole", "a")


@pytest.mark.parametrize("room", [0, 3])
def test_a_full_disk_leaves_a_run_that_says_it_is_partial(disk, room):
    evenhand(f"{SWEEP} --out whole")
    disk.fill_after(room)
    errors = evenhand(f"{SWEEP} --events 0 --threads 1 --out 'a b'", status=1).stderr
    assert "No space left" in errors and "evenhand resume 'a b'" in errors
    disk.free()
    assert len(list(Path("a b/games").iterdir())) == room

    summary = answer("report 'a b'")
    assert summary["status"] == "partial" and bool(summary["games"]) == bool(room)
    assert "partial" in evenhand("report 'a b'").stdout
    assert "This run is partial" in Path("a b/report.html").read_text(encoding="utf-8")
    variants, games = evenhand("export 'a b'"), evenhand("export 'a b' --games")
    assert "partial" in variants.stderr and "partial" in games.stderr
    exported = list(csv.DictReader(variants.stdout.splitlines()))
    assert [row["partial"] for row in exported] == ["True"] * 3
    assert sum(int(row["games"]) for row in exported) == summary["games"]
    assert [row["partial"] for row in csv.DictReader(games.stdout.splitlines())] == ["True"] * summary[
        "games"
    ]
    assert answer("compare whole 'a b'")["partial"] == ["a b"] if room else refusal("compare whole 'a b'")
    with pytest.warns(UserWarning, match="partial"):
        assert len(sim.load("a b").games()) == summary["games"]

    assert "report" not in answer("resume 'a b' --no-report")
    assert_same_rows("whole", "a b")


def test_a_disk_that_is_full_from_the_start_leaves_the_folder_usable(disk):
    disk.fill_after(-1)
    assert "resume" not in evenhand(f"{SWEEP} --out a", status=1).stderr
    disk.free()
    evenhand(f"{SWEEP} --out a")


def test_extending_equals_a_longer_run():
    evenhand(f"{SWEEP} --out whole")
    evenhand(f"{SWEEP} --games 300 --out a")
    assert "can only raise" in refusal("resume a --games 299")
    assert "--games 1000" in answer("resume a --games 1e3 --no-report")["command"]
    assert_same_rows("whole", "a")
    before = contents("a")
    evenhand("resume a --no-report")
    assert contents("a") == before


PRECISE = "run pig --sweep head_start=[0,0],[80,0] --precision 0.02 --seed 2 --no-report"


def test_precision_plays_each_variant_as_long_as_it_needs():
    even, _, lopsided = variants = answer(f"{PRECISE} --out a")["variants"]
    for share in (seat["win_share"] for variant in variants for seat in variant["seats"]):
        assert (share["high"] - share["low"]) / 2 <= 0.02
    # A fair coin needs 1.96² × 0.25 / 0.02² = 2,401 games.
    assert lopsided["games"] == 1000 and 2350 < even["games"] < 2700


@pytest.mark.parametrize("room", [2, extended(24), extended(30)])
def test_precision_resumed(disk, room):
    evenhand(f"{PRECISE} --out whole")
    disk.fill_after(room)
    evenhand(f"{PRECISE} --out a", status=1)
    disk.free()
    evenhand("resume a --no-report")
    assert_same_rows("whole", "a")


@pytest.mark.parametrize("cap", [60, 1500])
def test_precision_that_ran_out_of_games_says_so_and_extends_to_the_same_rows(cap):
    evenhand(f"{PRECISE} --games 9000 --out whole")
    assert "ran out of games" in evenhand(f"{PRECISE} --games {cap} --out a").stdout
    evenhand("resume a --games 9000 --no-report")
    assert_same_rows("whole", "a")


def test_a_duel_is_not_extended_past_its_limit():
    evenhand("duel pig random hold --no-report --out a")
    assert "at most" in refusal("resume a --games 1e9")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda data: data["game"].update(rules_version=0), "The rules of pig are at version"),
        (lambda data: data["variants"][1]["agents"][0].update(version=0), "agent 'hold' are at version"),
        (lambda data: data["variants"][0]["rules"].update(goal=50), "differ from the stored ones"),
    ],
)
def test_other_rules_are_refused_though_the_run_still_opens(change, cause):
    evenhand(f"{SWEEP} --out a")
    forge("a", change)
    before = contents("a")
    assert cause in refusal("resume a --games 2000")
    assert contents("a") == before and sim.load("a").summary()["games"] == 3000


@pytest.mark.parametrize("name", ["race.py", "dice.py", "bold.py", "echo.py", "die.csv", "skills.csv"])
def test_a_changed_file_is_refused(name):
    write_own_files()
    evenhand(f"{OWN_RUN} --no-jit --out a")
    with Path("mine", name).open("a") as file:
        file.write("\n")
    assert f"{name} has changed" in refusal("resume a --games 90 --no-jit")
    assert manifest("a")["games"] == 60


def test_a_moved_run_resumes_from_the_originals_or_with_trust_from_its_copies():
    write_own_files()
    evenhand(f"{OWN_RUN} --no-jit --games 120 --out whole")
    evenhand(f"{OWN_RUN} --no-jit --out a")
    shutil.move("a", "moved")
    evenhand("resume moved --games 90 --no-jit --no-report")
    shutil.rmtree("mine")
    assert "--trust-code" in refusal("resume moved --games 120 --no-jit")
    assert "--trust-code" in refusal("replay moved")
    evenhand("resume moved --games 120 --no-jit --no-report --trust-code")
    assert_same_rows("whole", "moved")
    edit(next(Path("moved").rglob("die.csv")), "5", "6")
    assert "die.csv has changed" in refusal("resume moved --games 150 --no-jit --trust-code")
