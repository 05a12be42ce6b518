# Each target sets up all that it needs in .venv. It takes Python 3.11 or later: `make test PYTHON=...` picks one.

IS_RECENT := -c 'import sys; sys.exit(sys.version_info < (3, 11))'
PYTHON ?= $(shell for python in python3 python3.14 python3.13 python3.12 python3.11 python; do \
	$$python $(IS_RECENT) 2>/dev/null && echo $$python && break; done)

BIN := .venv/bin
PROJECTS := $(sort $(patsubst authoring/%/,%,$(dir $(wildcard authoring/*/*.ak))))
DEVICE_PACKAGES := libportaudio2 pulseaudio pulseaudio-utils libasound2-plugins

.PHONY: demo banks test lint bench device-packages browser
.NOTPARALLEL:

demo: banks
	$(BIN)/akpy demo boy

banks: .venv/core.stamp
	for project in $(PROJECTS); do $(BIN)/akpy build authoring/$$project -o banks/$$project || exit; done

test: export AKPY_CACHE_DIR := $(CURDIR)/.venv/akpy-cache
test: lint device-packages browser
	$(BIN)/python -c 'from akpy.mixer.native import load_library; load_library()'
	$(BIN)/pytest -q -n auto --maxprocesses 8 --dist worksteal -m 'not device'
	$(BIN)/pytest -q -m device

lint: .venv/dev.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

bench: .venv/dev.stamp browser
	@test -d .openal/lib || { command -v micromamba >/dev/null && \
		micromamba create -y -q -p "$(CURDIR)/.openal" --override-channels -c conda-forge openal-soft=1.25; } || \
		echo "To compare with OpenAL Soft, put micromamba on the PATH (see mamba.readthedocs.io) and run this again."
	$(BIN)/python -m benchmarks

device-packages: .venv/dev.stamp
	@$(BIN)/python -m tests.device.sink || { [ "$$(id -u)" = 0 ] && command -v apt-get >/dev/null && \
		apt-get update -qq && \
		DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $(DEVICE_PACKAGES); } || \
		echo "They will be skipped. On Debian or Ubuntu: sudo apt install $(DEVICE_PACKAGES)"

browser: .venv/dev.stamp
	@$(BIN)/python -m benchmarks.browser || { [ "$$(id -u)" = 0 ] && command -v apt-get >/dev/null && \
		apt-get update -qq && \
		DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium; } || \
		echo "They will be skipped. On Debian: sudo apt install chromium"

$(BIN)/pip:
	@test -n "$(PYTHON)" || { echo "akpy needs Python 3.11 or later, and none is on the PATH."; exit 1; }
	$(PYTHON) -m venv .venv

.venv/core.stamp: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install -q --disable-pip-version-check -e .
	touch $@

.venv/dev.stamp: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install -q --disable-pip-version-check -e '.[dev]'
	touch $@ .venv/core.stamp
