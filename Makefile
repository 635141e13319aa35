PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench

run: .venv/.site .venv/.kernels
	@$(BIN)/stegoweb

test: .venv/.test .venv/.kernels
	$(BIN)/pytest $(ARGS)

lint: .venv/.test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.bench .venv/.kernels
	$(BIN)/python -m benchmarks $(ARGS)

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.test: EXTRAS = [test]
.venv/.bench: EXTRAS = [test,bench]
.venv/.site .venv/.test .venv/.bench: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing into .venv. The first time takes a few minutes."
	$(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable ".$(EXTRAS)"
	@touch $@ .venv/.site

# numba's cache misses a change in a function that a kernel calls from another file.
.venv/.kernels: $(shell find stego -name '*.py') | $(BIN)/pip
	@find stego -name '*.nb[ic]' -delete
	@touch $@
