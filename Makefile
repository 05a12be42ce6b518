# Each target sets up all that it needs in .venv. It takes Python 3.11 or later: `make test PYTHON=...` picks one.

IS_RECENT := -c 'import sys; sys.exit(sys.version_info < (3, 11))'
PYTHON ?= $(shell for python in python3 python3.14 python3.13 python3.12 python3.11 python; do \
	$$python $(IS_RECENT) 2>/dev/null && echo $$python && break; done)

BIN := .venv/bin
PROJECTS := $(sort $(patsubst authoring/%/,%,$(dir $(wildcard authoring/*/*.ak))))
DEVICE_PACKAGES := libportaudio2 pulseaudio pulseaudio-utils libasound2-plugins
BROWSERS := chromium chromium-browser google-chrome chrome

install = { [ "$$(id -u)" = 0 ] && command -v apt-get >/dev/null && apt-get update -qq && \
	DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $(1); }

# The tests start Python hundreds of times, and without byte code each start takes twice as long.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo banks test lint bench mixer system-packages device-packages browser

# Two goals on one command line must not both run pip.
ifeq ($(MAKELEVEL),0)
.NOTPARALLEL:
endif

demo: banks
	$(BIN)/akpy demo boy

banks: .venv/core.stamp
	for project in $(PROJECTS); do $(BIN)/akpy build authoring/$$project -o banks/$$project || exit; done

test: export AKPY_CACHE_DIR := $(CURDIR)/.venv/akpy-cache
test: export OPENBLAS_NUM_THREADS := 1
test:
	@$(MAKE) --no-print-directory -j3 system-packages mixer lint
	$(BIN)/pytest -q -n auto --maxprocesses 8 --dist worksteal -m 'not device'
	$(BIN)/pytest -q -n auto --maxprocesses 2 --dist worksteal -m device

lint: .venv/dev.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/akpy fmt --check authoring
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

bench: .venv/dev.stamp browser
	@test -d .openal/lib || { command -v micromamba >/dev/null && \
		micromamba create -y -q -p "$(CURDIR)/.openal" --override-channels -c conda-forge openal-soft=1.25; } || \
		echo "To compare with OpenAL Soft, put micromamba on the PATH (see mamba.readthedocs.io) and run this again."
	$(BIN)/python -m benchmarks

mixer: .venv/dev.stamp
	$(BIN)/python -c 'from akpy.mixer.native import load_library; load_library()'

# One after the other, as apt allows.
system-packages:
	@$(MAKE) -s device-packages
	@$(MAKE) -s browser

device-packages:
	@{ command -v pulseaudio && ! command -v dpkg || dpkg -s $(DEVICE_PACKAGES); } >/dev/null 2>&1 || \
		$(call install,$(DEVICE_PACKAGES)) || \
		echo "The device tests are skipped without PulseAudio. On Debian or Ubuntu: sudo apt install $(DEVICE_PACKAGES)"

browser:
	@for name in $(BROWSERS); do command -v $$name >/dev/null && exit; done; $(call install,chromium) || \
		echo "The studio's browser tests and benchmark are skipped without Chromium. On Debian: sudo apt install chromium"

# The pip that comes with Python 3.11 takes twice as long to install as a recent one.
$(BIN)/pip:
	@test -n "$(PYTHON)" || { echo "akpy needs Python 3.11 or later, and none is on the PATH."; exit 1; }
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -q --upgrade pip

.venv/core.stamp: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install -q --disable-pip-version-check -e .
	touch $@

.venv/dev.stamp: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install -q --disable-pip-version-check --no-compile -e '.[dev]'
	touch $@ .venv/core.stamp
