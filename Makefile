PYTHON_VERSION := $(shell cat .python-version)
PYTHON ?= python$(PYTHON_VERSION)
CORES ?= 8
DATA ?= ../shared/data
export PATH := $(CURDIR)/.venv/bin:$(PATH)
BIN := .venv/bin
INSTALL ?= $(BIN)/pip install
INSTALLED := .venv/.installed
SNAKEMAKE := $(BIN)/snakemake --cores $(CORES) all
# The tests run more threads than there are cores, so an idle one must not spin.
SLEEPING_THREADS := OMP_WAIT_POLICY=PASSIVE OPENBLAS_THREAD_TIMEOUT=4

.PHONY: run plates cub starter test lint bench

run: $(INSTALLED)
	$(SNAKEMAKE)

plates cub: $(INSTALLED)
	$(SNAKEMAKE) --configfile workflow/configs/$@.yaml --config data="$(DATA)"

starter: $(INSTALLED)
	$(BIN)/snakemake --cores $(CORES) starter --configfile workflow/configs/starter.yaml --config data="$(DATA)"
	cp results/starter/starter/* src/zice/starter/

# Three workers keep two cores busy, since many tests wait for a server, a browser or a queue.
test: $(INSTALLED)
	$(BIN)/python -m compileall -q src
	$(SLEEPING_THREADS) $(BIN)/pytest -n 3 --dist loadfile --no-loadscope-reorder $(if $(wildcard ../shared/data),,-m "not real_data")

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy src
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint

bench: $(INSTALLED)
	$(BIN)/python -m benchmarks --data "$(DATA)" $(CASES)

$(INSTALLED): .python-version pyproject.toml envs/constraints.txt
	test -x $(BIN)/python$(PYTHON_VERSION) || $(PYTHON) -m venv --clear .venv
	$(INSTALL) --quiet --constraint envs/constraints.txt --editable ".[dev]"
	touch $@
