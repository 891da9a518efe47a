PYTHON ?= python3
BIN = .venv/bin

.PHONY: site serve test lint benchmark

site: .venv/installed
	$(BIN)/shadows build
	@echo "Here, that is: make serve"

serve: .venv/installed
	$(BIN)/shadows serve

test: .venv/installed-dev $(if $(shell command -v npm),node_modules)
	$(BIN)/shadows fetch
	$(BIN)/pytest --numprocesses=auto --maxprocesses=4

lint: .venv/installed-dev node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent check

benchmark: .venv/installed-dev
	$(BIN)/python benchmarks/run.py

node_modules: package.json
	npm install --silent --no-package-lock --no-audit --no-fund
	touch $@

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet -e .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet "torch==2.13.0; sys_platform == 'linux' and python_version < '3.15'" -e ".[dev]"
	touch $@ .venv/installed
