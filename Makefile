PYTHON ?= python3.15
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet
KAGGLE_INSTALL := $(BIN)/python -m pip --python .venv/kaggle install --quiet
SUDO := $(if $(filter 0,$(shell id -u)),,sudo)
FUZZ_SECONDS ?= 60
EXT_SOURCES := $(shell find ext -name "*.pyx" -o -name "*.pxd" -o -name "*.pxi")
CHECKED = PYTHONPATH=build/checked/lib PYTHONMALLOC=malloc ASAN_OPTIONS=detect_leaks=0 \
  LD_PRELOAD="$$($(CC) -print-file-name=libasan.so) $$($(CC) -print-file-name=libstdc++.so)"

.PHONY: play core kaggle test lint bench sanitize chromium firefox

play: core
	$(BIN)/lamplighter play

core: build/.core

# A Python like Kaggle's, on which `lamplighter bundle` plays its trial game.
kaggle: .venv/.kaggle

test: core kaggle .venv/.test node_modules/.installed chromium firefox
	$(BIN)/pytest -n auto

lint: core .venv/.test node_modules/.installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	PATH="$(BIN):$$PATH" cython-lint $(EXT_SOURCES)
	$(BIN)/mypy
	$(BIN)/lint-imports
	node_modules/.bin/tsc
	node_modules/.bin/biome check --error-on-warnings

# EPISODES is a folder of recorded games, with ladder.tsv and ladder/. KIT is a starter-kit bot.
# ONNX_PYTHON is an interpreter with onnx and onnxruntime.
bench: core .venv/.test node_modules/.installed chromium
	$(BIN)/python -m tests.benchmarks.commands
	$(BIN)/python -m tests.benchmarks.calls
	$(BIN)/python -m tests.benchmarks.planner
	$(BIN)/python -m tests.benchmarks.environment
	$(BIN)/python -m tests.benchmarks.hosts
	$(BIN)/python -m tests.benchmarks.arena
	$(BIN)/python -m tests.benchmarks.arena_overhead
	$(BIN)/python -m tests.benchmarks.search
	$(if $(ONNX_PYTHON),$(BIN)/python -m tests.benchmarks.inference "$(ONNX_PYTHON)")
	$(if $(KIT),$(BIN)/python -m tests.benchmarks.arena "$(KIT)")
	$(if $(EPISODES),$(BIN)/python -m tests.benchmarks.engine "$(EPISODES)")
	$(if $(EPISODES),$(BIN)/python -m tests.benchmarks.replays "$(EPISODES)/ladder")
	$(if $(EPISODES),$(BIN)/python -m tests.benchmarks.exporting "$(EPISODES)/ladder")

# In a copy of the package, so that the usual build stays as it is.
sanitize: core .venv/.test node_modules/.installed
	LAMPLIGHTER_BOUNDS_CHECKS=1 CFLAGS="-fsanitize=address,undefined -fno-sanitize-recover=all" \
	  $(BIN)/python setup.py --quiet build --build-base build/checked --build-lib build/checked/lib
	$(CHECKED) $(BIN)/pytest -n auto --capture=sys tests/core tests/policy
	$(CHECKED) $(BIN)/python -m tests.core.fuzz $(FUZZ_SECONDS)

# The viewer's tests drive the Chromium on PATH: Debian's where there is one, else Playwright's.
chromium: .venv/.test
	@command -v chromium >/dev/null \
	  || { $(SUDO) apt-get update -qq && $(SUDO) apt-get install -qq -y --no-install-recommends chromium >/dev/null; } \
	  || $(BIN)/playwright install chromium

firefox:
	@command -v firefox >/dev/null \
	  || { $(SUDO) apt-get update -qq && $(SUDO) apt-get install -qq -y --no-install-recommends firefox-esr >/dev/null; }

# --clear replaces an environment that an older Python made.
.venv/.python-3.15:
	$(PYTHON) -m venv --clear .venv
	touch $@

.venv/.play: .venv/.python-3.15 pyproject.toml
	$(INSTALL) --group build
	$(INSTALL) --no-build-isolation --editable .
	touch $@

.venv/.test: .venv/.play
	$(INSTALL) --group test --group lint --no-build-isolation --editable ".[cluster,env,export,render,train,tune]"
	$(INSTALL) --no-deps kaggle-environments
	touch $@

# uv takes an installed CPython 3.11, and downloads one if there is none.
.venv/.kaggle: .venv/.play
	$(INSTALL) uv
	$(BIN)/uv venv --quiet --clear --no-project --python 3.11 .venv/kaggle
	$(KAGGLE_INSTALL) --group kaggle
	$(KAGGLE_INSTALL) --no-deps kaggle-environments
	touch $@

# The official `lux-ai-2021` command, which the tests play on, and the checkers for the page.
node_modules/.installed: package.json package-lock.json
	npm ci --silent --ignore-scripts --no-audit --no-fund
	touch $@

build/.core: .venv/.play setup.py $(EXT_SOURCES)
	$(BIN)/python setup.py --quiet build_ext --inplace
	touch $@
