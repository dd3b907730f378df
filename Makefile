# Each target makes what it needs: a virtual environment in .venv, and the compiled core.

PYTHON ?= python3
BIN := .venv/bin
export PATH := $(CURDIR)/$(BIN):$(CURDIR)/.venv/node/bin:$(PATH)
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt
CORE := $(wildcard src/waygrid/_core/*/*.pyx src/waygrid/_core/*/*.pxd)
STUBBED := $(subst /,.,$(patsubst src/%.pyx,%,$(filter %.pyx,$(CORE))))
LIBRARY_TESTS := $(addprefix tests/,core inputs map model navigation planning)

# The tests that lean on the dependencies, for `check-lowest`. It leaves out the slowest.
LOWEST := .venv/lowest
LOWEST_TESTS := $(addprefix tests/,formats gis inputs cli/test_cli.py cli/test_cli_files.py \
	map/test_georeferenced.py map/test_saving.py model/test_stored_pickles.py test_playground.py)

# A folder of Moving AI maps, each with its .map.scen, for `bench` and `check-maps`.
MAPS ?=

.PHONY: run play picture docs test test-quick lint lint-python pytest node chromium firefox grass check-maps check-formats check-lowest check-package check-vectors sanitize bench clean
.NOTPARALLEL:

run: .venv/.built
	@$(BIN)/waygrid compare meadow --to 6,4

play: .venv/.built
	@$(BIN)/waygrid play

picture: .venv/.dev .venv/.built chromium
	$(BIN)/python -m scripts.draw_tutorial
	$(BIN)/python -m scripts.draw_sweeps
	$(BIN)/python -m scripts.draw_crowd
	$(BIN)/python -m scripts.draw_examples
	$(BIN)/python -m scripts.take_picture

docs: .venv/.dev .venv/.built
	$(BIN)/mkdocs build

test: lint pytest

# For use while working. It leaves out files, pictures, programs, clusters and the largest maps.
test-quick: lint-python
	WAYGRID_TESTS=glance $(BIN)/pytest --quiet $(LIBRARY_TESTS) \
		-k "not cluster and not killed and not with_structure and not wide_waves"

lint: lint-python node_modules/.installed
	$(BIN)/stubtest --ignore-unused-allowlist --allowlist scripts/stubtest_allowlist.txt $(STUBBED)
	node_modules/.bin/biome ci --error-on-warnings
	node_modules/.bin/tsc

lint-python: .venv/.dev .venv/.built
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/cython-lint $(CORE) tests/core/harness.pyx
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo

pytest: .venv/.dev .venv/.built node_modules/.installed chromium firefox
	$(BIN)/pytest

check-maps: .venv/.built
	scripts/check_maps.sh $(BIN)/waygrid "$(MAPS)"

check-formats: .venv/.dev .venv/.built
	$(BIN)/python -m scripts.check_formats "$(MAPS)"

# The core uses no dependency's C API, so the one that is compiled already serves here too.
# Old releases call what their own dependencies have since deprecated.
check-lowest: $(LOWEST)/.installed .venv/.built
	PYTHONPATH=$(CURDIR)/src WAYGRID_TESTS=glance $(LOWEST)/bin/python -m pytest --quiet \
		-p no:cacheprovider -W ignore::DeprecationWarning $(LOWEST_TESTS) \
		--ignore tests/gis/test_on_disk.py -k "not (cap_on_memory or never_end or leaves_nothing or death)"

check-package: .venv/.dev
	scripts/check_package.sh $(BIN)/python

check-vectors: .venv/.built
	scripts/check_vectors.sh src/waygrid/_core/sweep/block.*.so

sanitize: .venv/.dev
	scripts/sanitize.sh $(CURDIR)/$(BIN)/python

bench: .venv/.bench .venv/.built chromium grass
	$(BIN)/python -m benchmarks $(if $(MAPS),"$(MAPS)") $(ARGS)

clean:
	rm -rf .venv node_modules build dist src/*.egg-info src/waygrid/_core/*.so src/waygrid/_core/*/*.so

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Setting up .venv and compiling waygrid. This takes a few minutes, once."
	@$(INSTALL) Cython setuptools
	@$(INSTALL) --no-build-isolation --editable .
	@touch $@

.venv/.built: .venv/.installed setup.py $(CORE)
	@$(BIN)/python setup.py --quiet build_ext --inplace
	@touch $@

.venv/.dev: .venv/.installed
	$(INSTALL) --no-build-isolation --editable ".[dev]"
	@touch $@

$(LOWEST)/.installed: pyproject.toml constraints.txt scripts/lower_bounds.py | $(BIN)/python
	$(PYTHON) -m venv --clear --without-pip $(LOWEST)
	$(BIN)/python -m scripts.lower_bounds >$(LOWEST)/requirements.txt
	grep -E '^(hypothesis|playwright|pytest)==' constraints.txt >>$(LOWEST)/requirements.txt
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

chromium:
	@$(BIN)/python -m scripts.chromium

firefox:
	@$(BIN)/python -m scripts.firefox

grass:
	@$(BIN)/python -m scripts.grass
