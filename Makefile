PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --no-cache-dir --disable-pip-version-check
NODE := PATH="$(CURDIR)/.tools/node/bin:$$PATH" node
# Each worker takes the next test in line, so the slow ones, which stand first, begin first.
PYTEST := $(BIN)/pytest --dist load --maxschedchunk 1
NEEDED := 3.11
NEW_ENOUGH := import sys; assert sys.version_info >= tuple(map(int, "$(NEEDED)".split(".")))

# The tests start hundreds of processes, and each would compile the source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run share page test soak bench wine quick lint format constraints environment

run: .venv/installed
	$(BIN)/four-colors serve $(ARGS)

share: .venv/installed
	$(BIN)/four-colors serve --share $(ARGS)

# `make page run` shows an edit of the page.
page: .venv/installed-dev
	$(BIN)/python -m tools.prepare_tests lint
	$(NODE) tools/build_page.mjs

# Many tests mostly wait, so it takes five workers to keep two cores busy.
test: .venv/installed-dev
	$(BIN)/python -m tools.prepare_tests
	$(PYTEST) -n 5 $(ARGS)

soak: .venv/installed-dev
	$(BIN)/python -m tools.prepare_tests
	$(PYTEST) -n 3 -m soak $(ARGS)
	$(PYTEST) -n 3 --redis valkey-server tests/server/store tests/server/admin/backup tests/tools/test_programs.py

bench: .venv/installed-dev .tools/rlcard
	$(BIN)/python -m tools.prepare_tests
	$(BIN)/python -m tools.bench $(ARGS)

# `game` measures beside it. It uses the NumPy that the tests install.
.tools/rlcard: | .venv/installed-dev
	$(PIP) --no-deps --target $@ rlcard==1.2.0 termcolor

wine: .venv/installed-dev
	$(BIN)/python -m tools.wine $(ARGS)

quick: .venv/installed-dev
	$(BIN)/pytest -q -n 2 -m "not slow and not soak" tests/engine tests/protocol tests/server/game/table tests/server/game/club tests/server/game/roster $(ARGS)

lint: .venv/installed-dev
	$(BIN)/python -m tools.prepare_tests lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(NODE) node_modules/.bin/biome ci --error-on-warnings
	$(NODE) node_modules/.bin/tsc -p web_client
	$(NODE) tools/build_page.mjs --check

format: .venv/installed-dev
	$(BIN)/python -m tools.prepare_tests lint
	$(BIN)/python -m tools.wire_types
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .
	$(NODE) node_modules/.bin/biome check --write
	$(NODE) tools/build_page.mjs

# Pins the newest versions that pyproject.toml allows.
constraints: | environment
	$(BIN)/python -m venv --clear .tools/newest
	.tools/newest/bin/pip install --quiet --no-cache-dir --upgrade setuptools --editable '.[dev,train]'
	echo '# What the checks run with. `make constraints` writes this file.' > constraints.txt
	.tools/newest/bin/pip freeze --all --exclude pip --exclude-editable >> constraints.txt
	rm -r .tools/newest

# A .venv that is missing, half made or too old is made afresh.
ifneq ($(shell $(BIN)/python -c '$(NEW_ENOUGH); import pip; print("yes")' 2>/dev/null),yes)
.PHONY: .venv/installed .venv/installed-dev
environment:
	$(if $(shell $(PYTHON) -c '$(NEW_ENOUGH); print("yes")' 2>/dev/null),,$(error $(TOO_OLD)))
	$(PYTHON) -m venv --clear .venv
endif
TOO_OLD = Four Colors needs Python $(NEEDED) or newer, and $(PYTHON) is not. Name one: make $(MAKECMDGOALS) PYTHON=python$(NEEDED)

.venv/installed: pyproject.toml | environment
	$(PIP) --editable .
	@echo > $@

# The build backends come first (setuptools is for http-ece), because
# pip does not apply constraints to an isolated build.
.venv/installed-dev: pyproject.toml constraints.txt | environment
	$(PIP) --constraint constraints.txt hatchling editables setuptools
	$(PIP) --constraint constraints.txt --no-build-isolation --editable '.[dev]'
	@echo > $@; echo > .venv/installed
