PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo serve test lint

demo: .venv/.installed
	$(BIN)/asdscreen demo

serve: .venv/.installed
	$(BIN)/asdscreen serve

test: .venv/.installed
	$(BIN)/pytest --numprocesses auto --maxprocesses 4

lint: .venv/.installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/.installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[test]'
	touch $@

.venv/.installed-lint: .venv/.installed
	$(BIN)/pip install --quiet --editable '.[lint]'
	touch $@
