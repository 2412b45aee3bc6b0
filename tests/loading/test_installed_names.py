"""Evenhand takes no module name that belongs to its users or to other packages."""

from tests.helpers import start_python

SCRIPT = """
import agents, sim
print(agents.OWNER, len(sim.run("pig", agents="hold,habit", games=5, jit=False, report=False).games()))
"""


def test_a_script_with_its_own_agents_module_runs_pig(tmp_path):
    (tmp_path / "agents.py").write_text("OWNER = 'mine'")
    output, errors = start_python(SCRIPT, cwd=tmp_path).communicate()
    assert output.split() == ["mine", "5"], errors


def test_no_package_called_agents_is_installed(tmp_path):
    _, errors = start_python("import agents", cwd=tmp_path).communicate()
    assert "No module named 'agents'" in errors
