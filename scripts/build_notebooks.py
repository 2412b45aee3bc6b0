"""Runs the notebooks at full size and saves their outputs: `make notebooks`, or name some."""

import os
import re
import sys
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parents[1] / "notebooks"
NOTEBOOKS = sorted(FOLDER.glob("*.ipynb"))
_SCRATCH_FOLDER = re.compile(r"(?:/[\w.-]+)*/evenhand-notebook-\w+/")


def execute(path: Path, scale: float = 1.0) -> Any:
    """The notebook with fresh outputs, having played `scale` times its usual games."""
    import nbformat
    from nbclient import NotebookClient

    notebook = nbformat.read(path, as_version=4)
    client = NotebookClient(
        notebook, timeout=None, record_timing=False, resources={"metadata": {"path": FOLDER}}
    )
    client.execute(env={**os.environ, "EVENHAND_NOTEBOOK_SCALE": str(scale)})
    for cell in notebook.cells:
        if cell.cell_type == "code":
            # A progress bar leaves an empty output.
            cell.outputs = [own for own in cell.outputs if own.get("data") != {"text/plain": ""}]
    # A result names its folder, which here was a scratch one on the machine that built the notebook.
    return nbformat.reads(_SCRATCH_FOLDER.sub("results/", nbformat.writes(notebook)), as_version=4)


if __name__ == "__main__":
    import nbformat

    for path in [Path(name) for name in sys.argv[1:]] or NOTEBOOKS:
        print(path.name)
        nbformat.write(execute(path), path)
