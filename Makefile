PYTHON ?= python3
BIN = .venv/bin

.PHONY: demo test lint generated benchmark

demo: .venv/ready
	$(BIN)/sheets-sync demo

test: .venv/ready
	$(BIN)/pytest -n auto $(if $(SHEETS_SYNC_ALL_TESTS),,-m 'not slow')

lint: .venv/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo

# The references in docs/ and the workbooks in templates/
generated: .venv/ready
	$(BIN)/python -m docs.generate

benchmark: .venv/ready
	$(BIN)/python -m benchmarks.run $(PARTS)

.venv/ready: pyproject.toml $(wildcard sheets_sync/locale/*/LC_MESSAGES/*.po)
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
