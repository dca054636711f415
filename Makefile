# Everything is installed into .venv, and nothing outside it.
PYTHON ?= python3
ARGS ?= count 8x8
BIN := .venv/bin

.PHONY: run test lint benchmark

run: .venv/product
	@$(BIN)/tilework $(ARGS)

# The tests start hundreds of processes. Where Python is told to write no bytecode, each one
# would compile the sources again.
test: .venv/tools
	$(BIN)/python -m compileall -q src
	$(BIN)/pytest -n 3 --dist worksteal

lint: .venv/tools
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

benchmark: .venv/tools
	$(BIN)/python benchmarks/run.py $(PARTS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/product: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install -q -c constraints.txt -e .
	@touch $@

.venv/tools: pyproject.toml constraints.txt requirements-dev.txt | $(BIN)/python
	$(BIN)/pip install -q -c constraints.txt -r requirements-dev.txt -e '.[cluster]'
	@touch $@ .venv/product
