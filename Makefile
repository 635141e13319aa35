PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --editable
TESTED := --constraint constraints.txt

.PHONY: run test lint bench

run: .venv/.site
	@$(BIN)/stegoweb

test: .venv/.test
	$(BIN)/pytest --numprocesses 2 --dist loadfile $(ARGS)

lint: .venv/.test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.bench
	$(BIN)/python -m benchmarks $(ARGS)

$(BIN)/pip:
	$(PYTHON) -m venv .venv

# Training and GPUs need PyTorch, which some systems lack. Take the tested release, or else any, or do without.
.venv/.site: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing into .venv. The first time takes a few minutes."
	@{ $(INSTALL) ".[train]" $(TESTED) || $(INSTALL) ".[train]"; } 2>.venv/train.log \
		|| { $(INSTALL) . && echo "Installed without training and GPU support. .venv/train.log says why."; }
	@touch $@

.venv/.test: EXTRAS = [test]
.venv/.bench: EXTRAS = [test,bench]
.venv/.test .venv/.bench: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing into .venv. The first time takes a few minutes."
	$(INSTALL) ".$(EXTRAS)" $(TESTED)
	@touch $@ .venv/.site
