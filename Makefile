PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint pins

demo: .venv/.demo
	@$(BIN)/ask-okf ask --store .venv/no-store "What is the savings limit for the Lantern Grant?"

test: .venv/.dev
	PATH="$(CURDIR)/$(BIN):$$PATH" $(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

pins: .venv/.pip
	$(BIN)/pip install --quiet uv
	echo '# Versions for development and CI. `make pins` rewrites this file.' > constraints.new
	$(BIN)/uv pip compile pyproject.toml --all-extras --group dev --group benchmarks --universal \
		--python-version 3.11 --no-header --no-annotate >> constraints.new
	mv constraints.new constraints.txt

.venv/.pip:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet "pip>=25.1"
	touch $@

.venv/.demo: pyproject.toml constraints.txt .venv/.pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	touch $@

.venv/.dev: pyproject.toml constraints.txt .venv/.pip
	$(BIN)/pip install --quiet --constraint constraints.txt --group dev --editable ".[semantic,cluster,s3,redis,studies]"
	touch $@ .venv/.demo
