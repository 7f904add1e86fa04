PYTHON ?= python3
BIN := .venv/bin

.PHONY: map install test test-slow lint docs benchmark sites outline requirements

# START reaches the command through the environment, so that & and quotes in a URL are safe.
map: export SITE := $(value START)
map: .venv/installed
ifdef START
	@$(BIN)/sitemapper map "$$SITE"
else
	@$(BIN)/python examples/map_example.py
endif

install: .venv/installed

# Without bytecode, each worker rewrites the assertions and each launch compiles what was edited.
test test-slow: export PYTHONDONTWRITEBYTECODE :=
test: .venv/installed-dev
	$(BIN)/pytest -n auto --dist worksteal -ra -m "not slow"

test-slow: .venv/installed-dev
	$(BIN)/pytest -n auto --dist worksteal -ra -m slow

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/installed-dev
	$(BIN)/python -m tests.support.make_docs

benchmark: .venv/installed-dev
	$(BIN)/python -m benchmarks $(ARGS)

# The real sites that the slow tests map. They need Debian's package lists.
sites:
	benchmarks/generators/pelican.sh
	benchmarks/manuals/latex2html.sh
	benchmarks/manuals/doxygen.sh

# Builds and crawls the corpus, fits the outline's weights again, and scores them.
outline: .venv/installed-dev
	$(BIN)/pip install --quiet -e '.[fit]'
	$(BIN)/python -m benchmarks.outline $(or $(ARGS),crawl fit score)

PIN := $(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-annotate \
	--custom-compile-command "make requirements" pyproject.toml
requirements: .venv/installed-dev
	$(PIN) -o requirements.txt
	$(PIN) --extra dev --constraint requirements.txt -o requirements-dev.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Sitemapper needs Python 3.11 or later")'
	@$(PYTHON) -m venv .venv

.venv/installed: requirements.txt pyproject.toml | $(BIN)/python
	@echo "Setting up .venv" >&2
	@$(BIN)/pip install --quiet -r requirements.txt -e . >&2
	@$(BIN)/python -m compileall -q sitemapper
	@touch $@

.venv/installed-dev: requirements-dev.txt .venv/installed
	@$(BIN)/pip install --quiet -r requirements-dev.txt >&2
	@touch $@
