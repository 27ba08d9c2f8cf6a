PYTHON ?= python3
BIN = .venv/bin
PYTEST = $(BIN)/pytest -n auto --dist loadgroup

.PHONY: demo quick test verify test-windows student-copies lint bench fairness

demo: .venv/installed
	$(BIN)/autograder demo

quick: .venv/installed-dev
	$(PYTEST) -m "not slow and not audit"

test: .venv/installed-dev
	$(PYTEST) -m "not audit"

verify: .venv/installed-dev
	$(PYTEST) -m audit

test-windows: student-copies
	bash tests/student/wine.sh $(BIN)/python dist/copies

# For each assignment, the students' folder and one student's solution.
student-copies: .venv/installed
	rm -rf dist/copies
	set -e; for name in knn pca limits; do \
	  $(BIN)/autograder release $$name --term test --seed 20270101 --out dist/copies/$$name; \
	  $(BIN)/autograder solution dist/copies/$$name dist/copies/$$name/ann; \
	done

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	PYTHONPATH=. $(BIN)/lint-imports

bench: .venv/installed-dev .venv-otter/installed
	$(BIN)/python -m benchmarks.speed --otter-python .venv-otter/bin/python
	$(BIN)/python -m benchmarks.review

fairness: .venv/installed-dev
	$(BIN)/python -m benchmarks.fairness seeds
	$(BIN)/python -m benchmarks.fairness machines $(if $(OTHER_PYTHON),--python $(OTHER_PYTHON))

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@ .venv/installed

# Otter starts twice as slowly beside nbgrader, so it gets an environment of its own.
.venv-otter/installed:
	$(PYTHON) -m venv .venv-otter
	.venv-otter/bin/python -m pip install --quiet otter-grader==7.0.0 ipykernel numpy
	touch $@
