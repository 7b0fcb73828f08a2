PYTHON ?= python3
BIN := .venv/bin

.PHONY: browser demo test lint install

demo: install
	$(BIN)/graphmem demo

test: install browser
	$(BIN)/pytest -n 2 --dist loadfile

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The graph view is tested in Chromium. Root on Debian gets it installed, and anyone else is told how.
browser:
	@command -v chromium >/dev/null \
	|| { [ "$$(id -u)" = 0 ] && apt-get update -qq && apt-get install -y -qq --no-install-recommends chromium; } \
	|| { echo "The tests need chromium on PATH. On Debian: sudo apt-get install chromium" >&2; exit 1; }

install: .venv/synced

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv

# --inexact keeps uv itself, which is not a dependency of the project. Without bytecode, importing torch takes 20 s.
.venv/synced: pyproject.toml | $(BIN)/uv
	$(BIN)/uv sync --compile-bytecode --inexact --all-extras --all-groups --python $(BIN)/python
	touch $@
