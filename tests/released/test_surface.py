"""What was released stays. Never delete or edit a line of surface.txt to make these pass."""

import hashlib

import pytest

from tests.helpers import ROOT
from tests.released import surface

LISTINGS = {
    ("command",): surface.command_line,
    ("name", "call"): surface.python_names,
    ("game",): surface.catalogue,
    ("json", "columns"): surface.outputs,
}


@pytest.mark.parametrize("kinds", LISTINGS, ids="-".join)
def test_nothing_public_has_gone_or_changed(kinds):
    pinned = {line for line in surface.pinned() if line.startswith(kinds)}
    assert pinned
    assert sorted(pinned - set(LISTINGS[kinds]())) == []


def test_nothing_public_has_gained_a_required_argument():
    pinned = surface.pinned()
    owners = {" ".join(line.split()[:2]) for line in pinned}
    lines = [*surface.command_line(), *surface.python_names()]
    required = {line for line in lines if line.endswith(": required")}
    assert [line for line in required - pinned if " ".join(line.split()[:2]) in owners] == []


def test_the_format_1_fixtures_are_as_released():
    folder, digest = ROOT / "tests" / "fixtures" / "format-1", hashlib.sha256()
    for name in sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()):
        digest.update(name.encode() + (folder / name).read_bytes())
    assert digest.hexdigest() == "ffdc884ea60ad2700304b58164bfa1098f20215ef0790d7e57ae90da6eef3bd3"
