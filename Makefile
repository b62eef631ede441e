PYTHON ?= python3
BIN := .venv/bin
RUNTIME := all,langchain,llamaindex
PYTEST = OMP_NUM_THREADS=1 $(1)/pytest -n 2 --dist loadfile $(TESTS)

.PHONY: demo test test-large test-oldest test-wheel lint

demo: .venv/.installed
	$(BIN)/congruo resolve examples/baeckerei.txt examples/lighthouse.txt

test: .venv/.installed-dev
	$(call PYTEST,$(BIN))

# Elsewhere the large models are tested only if their encoders are in the cache. This fetches them.
test-large: export FETCH_LARGE = 1
test-large: TESTS = tests/coref/test_resolver.py tests/coref/scorers/test_accuracy.py
test-large: test-wheel test

# The oldest versions that pyproject.toml allows. The test tools come second, so they are current.
test-oldest: .venv/.installed-dev
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python build/oldest
	$(BIN)/uv pip install --quiet --python build/oldest --resolution lowest-direct --editable ".[$(RUNTIME)]"
	$(BIN)/uv pip install --quiet --python build/oldest --editable ".[test]"
	$(call PYTEST,build/oldest/bin)

# What a user gets: the wheel with the extra `all` alone, and each model run outside the checkout.
test-wheel: .venv/.installed-dev
	$(BIN)/python .ci/check_wheel.py

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$(RUNTIME),dev]"
	touch $@ .venv/.installed
