"""What released commits stored, as tests/fixtures/README.md lists it."""

import tarfile

from tests.helpers import ROOT

FIXTURES = ROOT / "tests" / "fixtures"


def unpack(commit, folder="."):
    with tarfile.open(FIXTURES / f"{commit}.tar.xz") as archive:
        archive.extractall(folder, filter="data")
