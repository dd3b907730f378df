# Each target makes what it needs: a virtual environment in .venv, and the compiled core.

PYTHON ?= python3
BIN := .venv/bin
export PATH := $(CURDIR)/$(BIN):$(CURDIR)/.venv/node/bin:$(PATH)
CORE := $(sort $(shell find src/waygrid/_core -name '*.pyx' -o -name '*.pxd'))
STUBBED := $(subst /,.,$(patsubst src/%.pyx,%,$(filter %.pyx,$(CORE))))
LIBRARY_TESTS := $(addprefix tests/,core crowd inputs map model navigation planning)

# pip leaves the core to `.venv/.built`, and leaves bytecode to Python, which makes and keeps it
# for only the modules that it imports.
INSTALL := WAYGRID_SKIP_CORE=1 $(BIN)/python -m pip install --quiet --disable-pip-version-check \
	--no-compile -c constraints.txt
unexport PYTHONDONTWRITEBYTECODE

# The number of processes that run tests. Each takes one file at a time, in the order of the paths.
WORKERS ?= auto
SIDE_BY_SIDE := --numprocesses $(WORKERS) --maxprocesses 8 --dist loadfile --no-loadscope-reorder

# The tests that lean on the dependencies, for `check-lowest`.
LOWEST := .venv/lowest
LOWEST_TESTS := $(addprefix tests/,formats gis inputs cli/test_cli.py cli/test_cli_files.py \
	map/test_georeferenced.py map/test_saving.py model/test_stored_pickles.py test_playground.py)

# A folder of Moving AI maps, each with its .map.scen, for `bench` and `check-maps`.
MAPS ?=
# Of the rows of a voxel map's .3dscen, `check-maps` checks one in this many.
EVERY ?= 1

.PHONY: run play picture docs test test-quick pytest lint lint-python lint-style lint-types \
	lint-stubs lint-page node browsers check-maps check-formats check-lowest check-package \
	check-vectors sanitize bench clean

# The steps of one goal run side by side. Several goals, as in `make clean test`, run in turn.
ifeq ($(word 2,$(MAKECMDGOALS)),)
MAKEFLAGS += --jobs=4
else
.NOTPARALLEL:
endif

run: .venv/.built .venv/.installed
	@$(BIN)/waygrid compare meadow --to 6,4

play: .venv/.built .venv/.installed
	@$(BIN)/waygrid play

picture: .venv/.dev .venv/.built
	$(BIN)/python -m scripts.chromium
	$(BIN)/python -m scripts.draw_tutorial
	$(BIN)/python -m scripts.draw_sweeps
	$(BIN)/python -m scripts.draw_hierarchy
	$(BIN)/python -m scripts.draw_crowd
	$(BIN)/python -m scripts.draw_armies
	$(BIN)/python -m scripts.draw_examples
	$(BIN)/python -m scripts.take_picture

docs: .venv/.dev .venv/.built
	$(BIN)/mkdocs build

test: lint

test pytest: .venv/.dev .venv/.built browsers
	$(BIN)/pytest $(SIDE_BY_SIDE)

# For use while working. It tests the library alone, on fewer random maps.
test-quick: lint-python .venv/.built
	WAYGRID_TESTS=glance $(BIN)/pytest --quiet $(SIDE_BY_SIDE) -m "not slow and not cluster" \
		$(LIBRARY_TESTS)

lint: lint-python lint-stubs lint-page

lint-python: lint-style lint-types

lint-style: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	@echo cython-lint && $(BIN)/cython-lint $(CORE) $(wildcard tests/core/*.pyx)
	$(BIN)/lint-imports --no-cache --no-logo

lint-types: .venv/.dev
	$(BIN)/mypy

lint-stubs: .venv/.dev .venv/.built
	@echo stubtest && $(BIN)/stubtest --ignore-unused-allowlist \
		--allowlist scripts/stubtest_allowlist.txt $(STUBBED)

lint-page: node_modules/.installed
	node_modules/.bin/biome ci --error-on-warnings
	node_modules/.bin/tsc

check-maps: .venv/.built .venv/.installed
	scripts/check_maps.sh $(BIN)/waygrid "$(MAPS)" $(EVERY)

check-formats: .venv/.dev .venv/.built
	$(BIN)/python -m scripts.check_formats "$(MAPS)"

# The core uses no dependency's C API, so the one that is compiled already serves here too.
# Old releases call what their own dependencies have since deprecated.
check-lowest: $(LOWEST)/.installed .venv/.built
	PYTHONPATH=$(CURDIR)/src WAYGRID_TESTS=glance $(LOWEST)/bin/python -m pytest --quiet \
		$(SIDE_BY_SIDE) -m "not slow" -p no:cacheprovider -W ignore::DeprecationWarning $(LOWEST_TESTS)

check-package: .venv/.dev
	scripts/check_package.sh $(BIN)/python

check-vectors: .venv/.built
	scripts/check_vectors.sh src/waygrid/_core/sweep/block.*.so

sanitize: .venv/.dev .venv/.built
	scripts/sanitize.sh $(CURDIR)/$(BIN)/python $(SIDE_BY_SIDE)

bench: .venv/.bench .venv/.built
	@$(BIN)/python -m scripts.chromium
	@$(BIN)/python -m scripts.grass
	$(BIN)/python -m benchmarks $(if $(MAPS),"$(MAPS)") $(ARGS)

clean:
	rm -rf .venv node_modules build dist src/*.egg-info
	find src -name '*.so' -delete

$(BIN)/python:
	@echo "Setting up .venv and compiling waygrid. This takes a minute or two, once."
	@$(PYTHON) -m venv .venv

.venv/.build-tools: constraints.txt | $(BIN)/python
	@$(INSTALL) Cython setuptools
	@touch $@

.venv/.built: .venv/.build-tools setup.py $(CORE)
	@$(BIN)/python setup.py --quiet build_ext --inplace
	@touch $@

.venv/.installed: .venv/.build-tools pyproject.toml
	@$(INSTALL) --no-build-isolation --editable .
	@touch $@

.venv/.dev: .venv/.installed
	@echo "Installing the tools for development."
	@$(INSTALL) --no-build-isolation --editable ".[dev]"
	@touch $@

$(LOWEST)/.installed: pyproject.toml constraints.txt scripts/lower_bounds.py | .venv/.build-tools
	$(PYTHON) -m venv --clear --without-pip $(LOWEST)
	$(BIN)/python -m scripts.lower_bounds >$(LOWEST)/requirements.txt
	grep -E '^(hypothesis|playwright|pytest|pytest-xdist)==' constraints.txt >>$(LOWEST)/requirements.txt
	$(BIN)/python -m pip --python $(LOWEST)/bin/python install --quiet --disable-pip-version-check \
		--only-binary :all: --no-compile -r $(LOWEST)/requirements.txt scipy
	@touch $@

# Some of the peers are built from source, each with build tools of its own.
.venv/.bench: .venv/.installed
	$(INSTALL) --editable ".[bench]"
	@touch $@

node_modules/.installed: package.json | node
	npm install --no-package-lock --no-audit --no-fund --silent
	@touch $@

node: .venv/.dev
	@$(BIN)/python -m scripts.node

# Node.js and each browser may come from apt, which installs one thing at a time.
browsers: node_modules/.installed
	@$(BIN)/python -m scripts.chromium
	@$(BIN)/python -m scripts.firefox
