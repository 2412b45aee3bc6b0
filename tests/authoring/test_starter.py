import pytest

from sim.authoring.conformance import check_game
from sim.authoring.scripts.starter import write_starter
from sim.errors import InputError


@pytest.mark.extended
def test_the_starter_passes_every_check(tmp_path):
    path = write_starter("my_game.py", tmp_path)
    assert path == tmp_path / "my_game.py"
    findings = check_game(str(path), games=20)
    assert [finding for finding in findings if finding.warning or not finding.passed] == []
    assert any(finding.name.startswith("builder") for finding in findings)


def test_a_file_is_never_overwritten(tmp_path):
    (tmp_path / "mine.py").write_text("precious")
    with pytest.raises(InputError, match="already exists"):
        write_starter("mine", tmp_path)
    assert (tmp_path / "mine.py").read_text() == "precious"


@pytest.mark.parametrize(
    "name", ["", "../up", "a/b", 'a"b', "1st", "random", "numpy", "NUL", "pig", "a" * 61]
)
def test_unsafe_names_are_refused(tmp_path, name):
    with pytest.raises(InputError, match="my_"):
        write_starter(name, tmp_path / "games")
    assert list(tmp_path.iterdir()) == []
