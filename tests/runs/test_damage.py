"""A damaged or hostile run folder gives a clear message: never a smaller sample, and never its code."""

import errno
import json
import os
import shutil
from pathlib import Path

import pytest

import sim
from tests.helpers import (
    OWN_RUN,
    answer,
    assert_same_rows,
    edit,
    evenhand,
    forge,
    manifest,
    parts,
    refusal,
    start_python,
    write_own_files,
)

pytestmark = pytest.mark.usefixtures("no_charts")

READERS = ("report a", "export a", "export a --games", "compare whole a", "replay a")


@pytest.fixture
def _run(small_parts):
    evenhand("run pig --games 500 --seed 1 --no-report --out whole")
    shutil.copytree("whole", "a")


def flip_a_byte(part):
    content = bytearray(part.read_bytes())
    content[40] ^= 1
    part.write_bytes(content)


def take_from_another_run(part):
    evenhand("run pig --games 500 --seed 2 --no-report --out other")
    shutil.copy(Path("other/games") / part.name, part)


DAMAGES = {
    "truncated": lambda part: part.write_bytes(part.read_bytes()[:-100]),
    "empty": lambda part: part.write_bytes(b""),
    "flipped": flip_a_byte,
    "foreign": take_from_another_run,
    "neighbour": lambda part: shutil.copy(parts("a")[0], part),
    "missing": Path.unlink,
    "all missing": lambda part: shutil.rmtree(part.parent),
}


def as_if_killed(data):
    data["status"] = "partial"
    for part in data["parts"]:
        part["sha256"] = None


@pytest.mark.usefixtures("_run")
@pytest.mark.parametrize(
    ("damage", "was_killed"),
    [(name, killed) for name in DAMAGES for killed in (False, True) if not (killed and "missing" in name)],
)
def test_a_damaged_part_is_named_and_played_again(damage, was_killed):
    if was_killed:
        forge("a", as_if_killed)
    DAMAGES[damage](parts("a")[1])
    for line in READERS:
        message = refusal(line)
        assert "damaged" in message and "part-00000" in message and "evenhand resume a" in message
    evenhand("resume a --no-report")
    assert_same_rows("whole", "a")


@pytest.mark.usefixtures("_run")
def test_a_stray_part_is_refused_since_pandas_would_count_it():
    shutil.copy(parts("a")[0], "a/games/part-000000 (copy).parquet")
    for line in (*READERS, "resume a"):
        assert "(copy).parquet is not part of this run" in refusal(line)


@pytest.mark.usefixtures("_run")
@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda: edit("a/run.json", '"goal": 100', '"goal": 50'), "was edited"),
        (lambda: edit("a/run.json", '"format_version": 2', '"format_version": 3'), "Upgrade"),
        (lambda: edit("a/run.json", '"parts": [', '"parts": '), "is damaged"),
        (lambda: Path("a/run.json").write_text("[]"), "is damaged"),
        (lambda: Path("a/run.json").write_text("[" * 100_000), "is damaged"),
        (lambda: Path("a/run.json").write_bytes(b"\xff\0\1"), "is damaged"),
        (lambda: Path("a/run.json").unlink(), "not a run folder"),
        (lambda: forge("a", lambda data: data.pop("seed")), "damaged at seed"),
        (lambda: forge("a", lambda data: data["parts"][0].update(name="../x.parquet")), "damaged at parts"),
        (lambda: forge("a", lambda data: data["columns"][0].update(name='x"; --')), "damaged at columns"),
        (lambda: forge("a", lambda data: data["parts"][0].update(segments=[[7, 0, 9]])), "is damaged"),
        (lambda: forge("a", lambda data: data["parts"].append(data["parts"][0])), "is damaged"),
    ],
)
def test_a_damaged_run_json(damage, cause):
    damage()
    for line in (*READERS, "resume a"):
        assert cause in refusal(line)


@pytest.mark.usefixtures("_run")
def test_run_json_may_be_laid_out_anew():
    text = json.dumps(manifest("a"), indent=4, sort_keys=True)
    Path("a/run.json").write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert sim.load("a").summary()["games"] == 500


@pytest.mark.usefixtures("_run")
def test_a_read_only_folder_is_still_read(monkeypatch):
    def is_locked(path):
        return Path(path).resolve().is_relative_to(Path("a").resolve())

    def write_unless_locked(path, content):
        if is_locked(path):
            raise PermissionError(errno.EACCES, "Permission denied")
        return write_bytes(path, content)

    write_bytes = Path.write_bytes
    monkeypatch.setattr(os, "access", lambda path, mode, **more: not (mode & os.W_OK and is_locked(path)))
    monkeypatch.setattr(Path, "write_bytes", write_unless_locked)
    assert "Cannot write in" in refusal("run pig --out a/inner")
    assert "Cannot write in a" in refusal("resume a --games 600")
    for line in ("report a", "replay a"):
        assert "with --out" in evenhand(line, status=1).stderr
    assert answer("report a --out elsewhere.html")["games"] == 500
    assert evenhand("export a").stdout.count("\n") == 2


def test_games_are_played_without_a_cache_that_can_be_written():
    Path("file").touch()
    line = "run tic_tac_toe --games 100 --seed 1 --no-report --out"
    environment = os.environ | {"EVENHAND_CACHE": str(Path("file/cache").absolute())}
    process = start_python("from sim.cli.main import main; main()", *line.split(), "a", env=environment)
    _, errors = process.communicate()
    assert process.returncode == 0, errors
    evenhand(f"{line} b")
    assert_same_rows("a", "b")


TRAP = "open('sprung', 'w').close()\n"


def test_reading_a_run_never_runs_its_code():
    write_own_files()
    for name in ("race.py", "bold.py"):
        edit(f"mine/{name}", "from sim.kit", TRAP + "from sim.kit")
    evenhand(f"{OWN_RUN} --no-jit --out a")
    Path("sprung").unlink()
    # Any load would now be a fresh one, in this process too.
    Path("mine").rename("gone")
    for line in ("report a", "export a", "export a --games", "compare a a --out page.html"):
        evenhand(line)
    assert len(sim.load("a").games()) == 60
    refusal("replay a")
    refusal("resume a")
    assert not Path("sprung").exists()
    sim.load("a").replay(0, trust_code=True)
    assert Path("sprung").exists()


@pytest.mark.usefixtures("_run")
@pytest.mark.parametrize(
    "change",
    [
        lambda data, trap: data["game"].update(name=trap),
        lambda data, trap: data["variants"][0]["agents"][0].update(name=trap),
        lambda data, trap: data["variants"][0]["agents"][0].update(name="flat_mc", options={"rollout": trap}),
    ],
)
def test_names_in_a_forged_run_cannot_point_at_code(change):
    trap = Path("a/trap.py").absolute()
    trap.write_text(TRAP)
    forge("a", lambda data: change(data, trap.as_posix()))
    evenhand("report a")
    assert "no record of" in refusal("replay a") and "no record of" in refusal("resume a")
    assert not Path("sprung").exists()
