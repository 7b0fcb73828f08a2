PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint install

demo: install
	$(BIN)/graphmem demo

test: install
	$(BIN)/pytest

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: .venv/synced

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv

# --inexact keeps uv itself, which is not a dependency of the project.
.venv/synced: pyproject.toml | $(BIN)/uv
	$(BIN)/uv sync --inexact --all-extras --all-groups --python $(BIN)/python
	touch $@
