PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint format

run: .venv/installed
	$(BIN)/four-colors serve $(ARGS)

test: .venv/installed-dev
	$(BIN)/python tools/prepare_tests.py
	$(BIN)/pytest -n 2 $(ARGS)

lint: .venv/installed-train node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	npx biome ci --error-on-warnings
	npx tsc -p web_client

format: .venv/installed-dev node_modules
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .
	npx biome check --write

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@ .venv/installed

# Only so that mypy can check the trainer.
.venv/installed-train: .venv/installed-dev
	$(BIN)/pip install --quiet --editable '.[train]'
	touch $@

node_modules: package-lock.json
	npm ci --no-audit --no-fund
	touch $@
