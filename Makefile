PYTHON ?= python3
BIN := .venv/bin

.PHONY: browser check demo install lint lock model-tests other-tests test

demo: .venv/plain
	$(BIN)/graphmem demo

test: install browser
	$(BIN)/pytest -n 2 --dist loadfile

# In two halves, so that only one process loads the models.
check: install
	$(MAKE) --jobs 2 --output-sync --no-print-directory model-tests lint other-tests

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

model-tests: install
	$(BIN)/pytest -q -m "not server" tests/extraction tests/inference

other-tests: install
	$(BIN)/pytest -q -m "not server" --ignore tests/extraction --ignore tests/inference

# The graph view is tested in Chromium. Root on Debian gets it installed, and anyone else is told how.
browser:
	@command -v chromium >/dev/null \
	|| { [ "$$(id -u)" = 0 ] && apt-get update -qq && apt-get install -y -qq --no-install-recommends chromium; } \
	|| { echo "The tests need chromium on PATH. On Debian: sudo apt-get install chromium" >&2; exit 1; }

install: .venv/synced

# Versions only, with no addresses, so that anyone's mirrors apply. UPGRADE=--upgrade moves the pins on.
lock: | $(BIN)/uv
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --all-extras --group dev --no-annotate \
	--custom-compile-command "make lock" $(UPGRADE) pyproject.toml --output-file requirements.lock

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint requirements.lock uv

# What `pip install .` gives, at the locked versions.
.venv/plain: pyproject.toml requirements.lock | $(BIN)/uv
	$(BIN)/uv pip install --python $(BIN)/python --constraint requirements.lock --editable .
	touch $@

# Without bytecode, importing torch takes 20 s.
.venv/synced: pyproject.toml requirements.lock | $(BIN)/uv
	$(BIN)/uv pip install --compile-bytecode --python $(BIN)/python --requirement requirements.lock --editable .
	touch $@ .venv/plain
