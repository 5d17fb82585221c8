PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --no-cache-dir --disable-pip-version-check
NODE := PATH="$$PATH:$(CURDIR)/.tools/node/bin" node node_modules/.bin

.PHONY: run test quick lint format

run: .venv/installed
	$(BIN)/four-colors serve $(ARGS)

test: .venv/installed-dev
	$(BIN)/python -m tools.prepare_tests
	$(BIN)/pytest -n 3 --dist worksteal $(ARGS)

quick: .venv/installed-dev
	$(BIN)/pytest -q -n 2 -m "not slow" tests/engine tests/protocol tests/server/table tests/server/club tests/server/people $(ARGS)

lint: .venv/installed-dev
	$(BIN)/python -m tools.prepare_tests lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(NODE)/biome ci --error-on-warnings
	$(NODE)/tsc -p web_client

format: .venv/installed-dev
	$(BIN)/python -m tools.prepare_tests lint
	$(BIN)/python -m tools.wire_types
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .
	$(NODE)/biome check --write

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(PIP) --editable .
	@echo > $@

.venv/installed-dev: pyproject.toml | $(BIN)/pip
	$(PIP) --editable '.[dev]'
	@echo > $@; echo > .venv/installed
