"""What released commits stored still opens whole. tests/fixtures/README.md says how each was made."""

import hashlib
import io
import json
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import sim
from tests.helpers import answer, contents, evenhand, manifest, refusal, rows
from tests.released.archives import FIXTURES, unpack

pytestmark = pytest.mark.usefixtures("no_charts")

# Wording may change, and so may where things lie.
NOT_KEPT = {"headline", "sentence", "text", "command", "folder", "report", "checksum"}


def read_json(path):
    return json.loads(Path(path).read_text(encoding="utf-8"))


def figures(value, path=""):
    """Each value that is no list or object, by its path."""
    if not isinstance(value, dict | list):
        return {path: value}
    items = value.items() if isinstance(value, dict) else enumerate(value)
    inner = (figures(item, f"{path}/{key}") for key, item in items if key not in NOT_KEPT)
    return {place: figure for own in inner for place, figure in own.items()}


def assert_holds_all(today, stored):
    before, now = figures(stored), figures(today)
    assert before
    assert {place: now.get(place, "is gone") for place in before} == pytest.approx(before)


def assert_prints_table(line, stored, but=()):
    before = pd.read_csv(stored).drop(columns=list(but))
    pd.testing.assert_frame_equal(pd.read_csv(io.StringIO(evenhand(line).stdout))[before.columns], before)


def test_the_fixtures_are_as_released():
    folder, digest = FIXTURES / "format-1", hashlib.sha256()
    for name in sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()):
        digest.update(name.encode() + (folder / name).read_bytes())
    assert digest.hexdigest() == "ffdc884ea60ad2700304b58164bfa1098f20215ef0790d7e57ae90da6eef3bd3"
    archives = {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in FIXTURES.glob("*.xz")}
    assert archives == {
        "4d0323c.tar.xz": "c5e68b4f69058e6f4ed4e3d6ae5aa80cf796b8026ad90a5d9e58d7f927021e4d",
        "76461c8.tar.xz": "8306d31ee60874fc3bc2628fdaf95484981a31759a08c208acbabecf57c40a7f",
    }


def test_a_scripts_run_opens_with_its_events():
    unpack("76461c8")
    assert_holds_all(answer("report run"), read_json("printed/run.json"))
    assert "80 games" in Path("run/report.html").read_text(encoding="utf-8")
    assert_prints_table("export run", "printed/run.csv")
    assert_prints_table("export run --games", "printed/games.csv")
    events = sim.load("run").events().to_csv(index=False)
    assert events.splitlines() == Path("printed/events.csv").read_text(encoding="utf-8").splitlines()
    assert len(answer("compare run learned")["variants"]) == 3


def test_a_scripts_run_is_extended_and_stays_whole():
    unpack("76461c8")
    games, events = rows("run"), sim.load("run").events()
    run = sim.resume("run", games=50, trust_code=True, jit=False, report=False)
    assert (run.summary()["games"], manifest("run")["format_version"]) == (100, 2)
    assert rows("run").query("game < 40").reset_index(drop=True).equals(games)
    assert sim.load("run").events().equals(events)
    assert "matches the stored row" in evenhand("replay run --game 7 --trust-code --no-jit").stdout


@pytest.mark.parametrize("folder", ["cards", "balance/cards"])
def test_a_card_study_opens(folder):
    unpack("76461c8")
    assert_holds_all(answer(f"report {folder}"), read_json(f"{folder}/cards.json"))
    assert "Crown" in Path(folder, "report.html").read_text(encoding="utf-8")
    assert len(sim.load(folder).cards()) == 6


def test_card_studies_are_exported_and_compared():
    unpack("76461c8")
    assert_prints_table("export cards", "printed/cards.csv", but=["remark"])
    today, before = answer("compare cards cards-edited"), read_json("printed/compare-cards.json")
    assert today["edits"] == before["edits"] != []
    changes = {change["subject"]: change for change in today["changes"]}
    for change in before["changes"]:
        # An outcome is judged afresh, and that commit called some cards fixed on too little evidence.
        assert_holds_all(changes[change["subject"]], {side: change[side] for side in ("before", "after")})


def test_a_finished_card_study_is_resumed_without_being_measured_again():
    unpack("76461c8")
    stored = read_json("cards/cards.json")
    assert_holds_all(answer("resume cards --trust-code --no-jit"), stored)
    assert read_json("cards/cards.json") == stored


@pytest.mark.parametrize("commit", ["4d0323c", "76461c8"])
def test_a_balance_study_is_compared_and_each_of_its_runs_opens(commit):
    unpack(commit)
    stored = read_json("balance/findings.json")
    changes = {change["subject"]: change["before"] for change in answer("compare balance balance")["changes"]}
    # The worst finding of each question comes first, and stands for it.
    findings = [own for own in stored["findings"] if own["question"] not in ("players", "change")]
    worst = {finding["question"]: finding for finding in reversed(findings)}
    assert {name: (own["verdict"], own["text"]) for name, own in changes.items()} == {
        name: (own["verdict"], own.get("headline", own["sentence"])) for name, own in worst.items()
    }
    summaries = {folder.name: sim.load(folder).summary() for folder in Path("balance/runs").iterdir()}
    assert {name: summary["games"] for name, summary in summaries.items()} == stored["runs"]
    usual = next(table for table in stored["tables"] if table["play"] == "usual")
    assert_holds_all(summaries["seats-usual"]["variants"][0]["seats"], usual["seats"])


@pytest.mark.extended
@pytest.mark.parametrize("unplayed", [[], ["ladder", "set-up", "changes"]], ids=["finished", "cut short"])
def test_a_balance_study_is_resumed(unplayed):
    unpack("76461c8")
    stored = read_json("balance/findings.json")
    Path("balance/findings.json").unlink()
    for name in unplayed:
        shutil.rmtree(Path("balance/runs", name))
    kept = {folder.name: rows(folder) for folder in Path("balance/runs").iterdir()}
    today = answer("resume balance --trust-code")
    assert all(rows(Path("balance/runs", name)).equals(games) for name, games in kept.items())
    assert set(unplayed) <= today["runs"].keys()
    assert keys_by_question(today) >= keys_by_question(stored)
    assert_holds_all(today["tables"], stored["tables"])
    if not unplayed:
        # Nothing is played again. The set-up has no estimate now, and so no retest.
        assert {folder.name for folder in Path("balance/runs").iterdir()} == kept.keys()
        assert today["runs"] | {"ledger-2-set-up": 10_000} == stored["runs"]
        assert_holds_all(today["changes"], stored["changes"])


def keys_by_question(study):
    """Without those that come and go with the games. Too few of them give the set-up no estimate."""
    findings = [finding for finding in study["findings"] if finding["question"] != "set_up"]
    return {(own["question"], key) for own in findings for key in own if key not in ("to_settle", "ledger")}


@pytest.mark.parametrize(("has_card_checksums", "games"), [(True, 100), (False, 10)])
def test_a_learned_player_makes_the_same_choices(has_card_checksums, games):
    unpack("76461c8")
    if not has_card_checksums:
        drop_from_player("player.npz", "card_checksums")
    line = f"run stall.py --agents player.npz,random --games {games} --seed 2 --out again"
    assert answer(f"{line} --threads 1 --no-jit --no-report")["player_notes"] == []
    assert rows("again").equals(rows("learned").head(games))
    assert sim.load("again").events().equals(sim.load("learned").events().query("game < @games"))


def drop_from_player(path, key):
    with zipfile.ZipFile(path) as archive:
        arrays = {Path(name).stem: np.load(io.BytesIO(archive.read(name))) for name in archive.namelist()}
    about = json.loads(arrays["about"].tobytes())
    del about[key]
    np.savez(path, **arrays | {"about": np.frombuffer(json.dumps(about).encode(), np.uint8)})


def test_a_search_that_was_not_recorded_says_so_even_after_it_is_extended():
    unpack("4d0323c")
    confirmed = read_json("printed/tuned.json")["confirmed"]
    today = {variant["name"]: variant for variant in sim.load("tuned").summary()["variants"]}
    for variant in confirmed:
        assert_holds_all(today[variant["name"]]["seats"], variant["seats"])
    winner = Path("tuned/winner.toml").read_bytes()
    for line in ("report tuned", "resume tuned --games 210 --no-report", "report tuned"):
        assert "did not store the search's limits" in " ".join(evenhand(line).stdout.split())
    assert manifest("tuned")["format_version"] == 2 and Path("tuned/winner.toml").read_bytes() == winner


@pytest.mark.parametrize("commit", ["4d0323c", "76461c8"])
def test_reading_changes_no_file(commit):
    unpack(commit)
    before = contents(".")
    for path in [*Path().glob("*/games"), *Path().glob("*/cards.json")]:
        sim.load(path.parent).summary()
    answer("compare balance balance")
    assert contents(".") == before


@pytest.mark.parametrize(
    ("file", "line"),
    [
        ("run/run.json", "report run"),
        ("cards/cards.json", "report cards"),
        ("cards/study.json", "resume cards"),
    ],
)
def test_the_checksum_is_that_of_what_was_stored(file, line):
    unpack("76461c8")
    Path(file).write_text(json.dumps(read_json(file) | {"seed": 5}), encoding="utf-8")
    assert "was edited" in refusal(line)
