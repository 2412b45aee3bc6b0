"""Of two commands that want one output, one is refused, and nothing of the other's is lost."""

from pathlib import Path

import pytest

import sim
from sim.api import results, training
from sim.report import export
from sim.runs import folders
from tests.helpers import evenhand, refusal


def meanwhile(monkeypatch, module, name, line):
    """Run a second command just as the first calls a function. Returns what the second will have said."""
    original, said = getattr(module, name), []

    def interrupted(*arguments):
        monkeypatch.setattr(module, name, original)
        said.append(refusal(line))
        return original(*arguments)

    monkeypatch.setattr(module, name, interrupted)
    return said


def test_the_second_of_two_trainings_is_refused_before_it_starts(monkeypatch):
    line = "train pig --games 200 --out player.npz --seed"
    said = meanwhile(monkeypatch, training, "study_training", f"{line} 2")
    evenhand(f"{line} 1")
    assert "Another command is writing player.npz" in said[0]
    assert [path.name for path in Path().iterdir()] == ["player.npz"]


def test_a_training_leaves_a_page_of_its_name_alone():
    Path("player.html").write_text("My notes.")
    assert "player.html already exists" in refusal("train pig --games 200 --report")
    assert [path.read_text() for path in Path().iterdir()] == ["My notes."]


@pytest.mark.parametrize(
    ("module", "name", "line"),
    [
        (export, "write_summary", "export a --out taken"),
        (results, "page_of_run", "report a --out taken"),
        (results, "replay_stored", "replay a --game 0 --out taken"),
    ],
)
def test_a_file_that_is_being_written_is_taken(monkeypatch, no_charts, module, name, line):
    evenhand("run pig --games 20 --out a --no-report")
    said = meanwhile(monkeypatch, module, name, "export a --out taken")
    evenhand(line)
    assert "Another command is writing taken" in said[0]
    assert sorted(path.name for path in Path().iterdir()) == ["a", "taken"]


def test_a_run_and_a_study_cannot_both_claim_a_folder(monkeypatch):
    # Both have found it free.
    monkeypatch.setattr(folders, "require_free", lambda out: None)
    folders.claim_folder("out", "pig", "games")
    with pytest.raises(sim.InputError, match="Another process"):
        folders.claim_folder("out", "pig", "runs")
    assert [path.name for path in Path("out").iterdir()] == ["games"]
