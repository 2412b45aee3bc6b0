"""The cache of compiled code is kept to a size, and loses first what has gone unused for longest."""

import os

import pytest

from sim.engine import cache_files
from sim.engine.linker import digest


@pytest.mark.parametrize("suffix", ["", ".kernel"])
def test_a_full_cache_drops_only_its_own_stalest_files(tmp_path, monkeypatch, suffix):
    used, stalest, stale, recent, new = (tmp_path / f"{digest(number)}{suffix}" for number in range(5))
    for day, path in enumerate([used, stalest, stale, recent], 1):
        cache_files.save(path, "code")
        os.utime(path, (day * 86_400, day * 86_400))
    strangers = tmp_path / "notes.txt"
    strangers.write_text("mine")
    os.utime(strangers, (0, 0))
    assert cache_files.load(used) == "code"

    monkeypatch.setattr(cache_files, "MAX_FOLDER_BYTES", 2 * used.stat().st_size)
    # A process prunes once, so this stands for the next one.
    cache_files._prune_once.cache_clear()
    cache_files.save(new, "code")
    assert set(tmp_path.iterdir()) == {used, recent, new, strangers}
