import errno
from pathlib import Path

import pytest

from sim.runs import planning


@pytest.fixture
def small_parts(monkeypatch):
    monkeypatch.setattr(planning, "MAX_PART_ROWS", 128)


@pytest.fixture
def disk(monkeypatch):
    """`disk.fill_after(n)`: n more parts fit, and then nothing. A failed write leaves half its bytes."""
    write_bytes = Path.write_bytes

    class Disk:
        room = None

        def fill_after(self, parts):
            self.room = parts

        def free(self):
            self.room = None

    def write(path, content):
        if found.room is not None:
            found.room -= "part-" in path.name
            if found.room < 0:
                write_bytes(path, content[: len(content) // 2])
                raise OSError(errno.ENOSPC, "No space left on device")
        return write_bytes(path, content)

    found = Disk()
    monkeypatch.setattr(Path, "write_bytes", write)
    return found
