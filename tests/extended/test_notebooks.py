import json

import pytest

from scripts.build_notebooks import NOTEBOOKS, execute

pytestmark = pytest.mark.extended


def charts(notebook):
    outputs = [output for cell in notebook["cells"] for output in cell.get("outputs", ())]
    return sum("image/png" in output.get("data", ()) for output in outputs)


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_it_runs_at_a_small_size_and_is_committed_with_its_charts(path):
    committed = json.loads(path.read_text(encoding="utf-8"))
    assert charts(execute(path, scale=0.001)) == charts(committed) > 0


def test_a_chart_shows_itself_without_pyplot_and_a_mistake_has_no_traceback(tmp_path):
    import nbformat
    from nbclient import NotebookClient

    sources = [
        "import sim; next(iter(sim.run('pig', games=200, seed=1, report=False).figures().values()))",
        "sim.run('pug')",
    ]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source) for source in sources])
    NotebookClient(notebook, allow_errors=True, resources={"metadata": {"path": tmp_path}}).execute()
    assert charts(notebook) == 1
    (message,) = notebook.cells[1].outputs[-1].traceback
    assert message.startswith("InputError: Unknown game 'pug'. Did you mean 'pig'?")
