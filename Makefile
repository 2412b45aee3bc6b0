# Each target sets up .venv first: with uv if it is there, and with pip if not.
PYTHON ?= python3
BIN := .venv/bin
UV := $(shell command -v uv)
INSTALL := $(if $(UV),$(UV) pip install --quiet --compile-bytecode --python $(BIN)/python,$(BIN)/python -m pip install --quiet)

.PHONY: run test lint test-extended docs notebooks results benchmarks

# The published study's best player, since the game's own agents never find its fault.
run: .venv/has-evenhand
	$(BIN)/evenhand run crystallized --agents results/published/crystallized/players/learned.npz --games 20_000

# Many tests start a process, each of which would compile the source anew where Python may not keep bytecode.
test: .venv/has-dev
	$(BIN)/python -m compileall -q sim
	$(BIN)/pytest -n auto --dist loadfile

lint: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The slowest tests, the docs' examples, the notebooks, the wheel, and the pages in Chromium.
test-extended: .venv/has-dev .venv/has-pages
	$(BIN)/pytest -n auto -m extended

docs: .venv/has-evenhand
	$(BIN)/python scripts/parameter_tables.py

notebooks: .venv/has-pages
	$(BIN)/python scripts/build_notebooks.py

results: .venv/has-evenhand
	$(BIN)/python scripts/publish_results.py

benchmarks: .venv/has-dev .venv/has-peers .venv/has-pages
	$(BIN)/python -m benchmarks
	$(BIN)/python -m benchmarks.learning
	$(BIN)/python -m benchmarks.playtests

$(BIN)/python:
	$(PYTHON) -c "import sys; sys.exit(sys.version_info < (3, 11) and 'Evenhand needs Python 3.11 or later: make PYTHON=python3.12')"
	$(PYTHON) -m venv .venv
	$(if $(UV),,$(BIN)/python -m pip install --quiet "pip>=25.1")

.venv/has-evenhand: pyproject.toml | $(BIN)/python
	$(INSTALL) --editable .
	touch $@

.venv/has-%: .venv/has-evenhand
	$(INSTALL) --group $*
	touch $@
