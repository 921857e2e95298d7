# make run ARGS="--port 8000"        make test ARGS="tests/text -x"        make install PYTHON=python3.12
PYTHON ?= python3
VENV ?= .venv
WORKERS ?= 2

BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip --disable-pip-version-check install --no-compile
# pip would compile on one core, the libraries' own tests too. A file that does not compile is no fault of the install.
COMPILE := $(BIN)/python -W ignore -m compileall -qq -j 0 -x 'site-packages/.*/tests/' $(VENV)/lib || true
CPU_TORCH := $(shell grep '^torch==' requirements.txt)+cpu

# "cpu" on Linux without an NVIDIA driver, where torch's usual build brings gigabytes of CUDA libraries for nothing.
TORCH ?= $(shell [ "$$(uname)" = Linux ] && ! nvidia-smi -L >/dev/null 2>&1 && echo cpu || echo default)

ifneq ($(wildcard ../shared/data),)
export MWP_DATA_DIR ?= $(abspath ../shared/data)
endif

.PHONY: gpu-check install run test lint

install: $(VENV)/.tools-installed

run: $(VENV)/.app-installed
	$(BIN)/python app.py $(ARGS)

# One thread a worker: torch would otherwise have each of them claim every core.
test: install
	OMP_NUM_THREADS=1 $(BIN)/python -m pytest --numprocesses $(WORKERS) --dist loadfile --no-loadscope-reorder $(ARGS)

# Uses the checkout's environment if there is one, and installs nothing: a borrowed GPU often has no network.
gpu-check:
	$(or $(wildcard $(BIN)/python),$(PYTHON)) -m train check $(ARGS)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: pass PYTHON=python3.11 to make.")'
	$(PYTHON) -m venv $(VENV) || { rm -f $@; exit 1; }

$(VENV)/.app-installed: requirements.txt pyproject.toml | $(BIN)/python
ifeq ($(TORCH),cpu)
	@echo "Installing $(CPU_TORCH)"
	@$(INSTALL) --no-deps $(CPU_TORCH) 2>/dev/null \
		|| $(INSTALL) --no-deps --retries 1 --index-url https://download.pytorch.org/whl/cpu $(CPU_TORCH) \
		|| echo "The CPU build of torch is out of reach: taking the usual one."
endif
	$(INSTALL) --requirement requirements.txt --editable .
	@$(COMPILE)
	@touch $@

$(VENV)/.tools-installed: requirements-dev.txt $(VENV)/.app-installed
	$(INSTALL) --requirement requirements-dev.txt
	@$(COMPILE)
	@touch $@
