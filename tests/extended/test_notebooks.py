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
