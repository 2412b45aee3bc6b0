"""Replacing a file that a reader holds open, as Windows does it."""

import errno
import os
from pathlib import Path
from types import SimpleNamespace

import pytest

from sim.runs import writing


def hold_open(monkeypatch, platform, refusals):
    replace, attempts = os.replace, []

    def refuse_at_first(draft, path):
        attempts.append(path)
        if len(attempts) <= refusals:
            raise PermissionError(errno.EACCES, "Access is denied")
        replace(draft, path)

    Path("run.json").write_bytes(b"old")
    monkeypatch.setattr(os, "replace", refuse_at_first)
    monkeypatch.setattr(writing, "sys", SimpleNamespace(platform=platform))
    return attempts


def test_windows_waits_for_a_reader_to_finish(monkeypatch):
    hold_open(monkeypatch, "win32", refusals=3)
    writing.write_whole(Path("run.json"), b"new")
    assert Path("run.json").read_bytes() == b"new"


def test_a_reader_that_stays_is_named_as_the_cause_and_the_old_file_is_kept(monkeypatch):
    hold_open(monkeypatch, "win32", refusals=1000)
    monkeypatch.setattr(writing, "READER_WAIT_SECONDS", 0.1)
    with pytest.raises(PermissionError, match=r"has the file open, close it.*run\.json"):
        writing.write_whole(Path("run.json"), b"new")
    assert [path.read_bytes() for path in Path().iterdir()] == [b"old"]


def test_other_systems_do_not_wait_for_a_permission_that_will_not_come(monkeypatch):
    attempts = hold_open(monkeypatch, "linux", refusals=1)
    with pytest.raises(PermissionError):
        writing.write_whole(Path("run.json"), b"new")
    assert len(attempts) == 1
