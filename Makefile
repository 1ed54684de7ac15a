PYTHON ?= python3
BIN := .venv/bin
EU := examples/wikidata_eu

.PHONY: demo test lint reference bench bench-large

demo: .venv/installed
	mkdir -p out
	$(BIN)/fcakg discover $(EU)/eu.ttl --html out/eu.html
	$(BIN)/fcakg cluster $(EU)/eu.ttl --depth 2 --objects $(EU)/members.txt --values --svg out/eu.svg --owl out/eu.owl

test: .venv/installed-dev
	$(BIN)/pytest -q -n auto --dist loadfile

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

reference: .venv/installed-dev
	$(BIN)/python -m tests.reference

# DATA=folder names the data sets; without them, generated data stands in.
BENCH = mkdir -p out && $(if $(DATA),FCAKG_DATA="$(DATA)") $(BIN)/pytest -q bench

bench: .venv/installed-bench
	$(BENCH) -m "not large" --benchmark-json out/bench.json

bench-large: .venv/installed-bench
	$(BENCH) -m large --benchmark-json out/bench-large.json

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@
