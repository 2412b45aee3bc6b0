"""The pages on limits and on the run format keep up with the code."""

from importlib import import_module

from pydantic import BaseModel

from sim.experiments import purpose
from sim.runs import manifest
from tests.helpers import ROOT

LIMITS = {
    "experiments.experiment": "MAX_GAMES MAX_VARIANTS MAX_NAME MAX_SEED",
    "runs.compute": "MAX_WORKERS",
    "runs.planning": "MAX_PART_ROWS MAX_PART_BYTES",
    "inputs.files": "MAX_FILE_BYTES",
    "inputs.tables": "MAX_ROWS",
    "inputs.card_lists": "MAX_CARD_CELLS",
    "inputs.workbooks.survey": "MAX_UNPACKED_BYTES MAX_CELLS MAX_CHARACTERS MAX_SHEETS",
    "inputs.workbooks.opening": "MAX_SECONDS",
    "inputs.workbooks.unpacking": "MAX_MEMORY_BYTES",
    "inputs.table_lines": "MAX_COLUMNS",
    "inputs.table_header": "MAX_TITLE_ROWS",
    "inputs.toml_files": "MAX_TOML_CHARACTERS",
    "inputs.syntax": "MAX_TEXT MAX_NESTING",
    "model.game": "MAX_SEATS MAX_ACTIONS MAX_LENGTH",
    "engine.layout": "MAX_RECORD_BYTES",
    "studies.tournament": "MAX_CONTESTANTS",
    "studies.duel": "MAX_DEALS",
}


def test_the_limits_are_those_of_the_code():
    words = {word.rstrip(",;") for word in (ROOT / "docs/limits.md").read_text(encoding="utf-8").split()}
    for module, names in LIMITS.items():
        for name in names.split():
            assert f"{getattr(import_module(f'sim.{module}'), name):,}" in words, name


def test_every_key_of_run_json_is_described():
    page = (ROOT / "docs/run-format.md").read_text(encoding="utf-8")
    records = [
        kind
        for kind in BaseModel.__subclasses__()
        if kind.__module__ in (manifest.__name__, purpose.__name__)
    ]
    assert manifest.Manifest in records
    assert [key for kind in records for key in kind.model_fields if f"`{key}`" not in page] == []
