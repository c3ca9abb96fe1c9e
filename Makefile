PYTHON ?= python3
BIN := .venv/bin
DATA ?= $(wildcard ../shared/data)
BACKLOGS ?= $(if $(DATA),$(DATA)/backlogs)
BENCH ?= sites scaling simulation reading commands streams searching startup client designs interfaces openspec code_speed

.PHONY: setup demo run test lint docs bench eval train lock

setup: .venv/installed
	$(BIN)/python -m compileall -q shared services prompts
	$(BIN)/devloop setup

.venv/installed: requirements.lock pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	test -x $(BIN)/uv || sed -n '/^uv==/,/# via/p' requirements.lock | $(BIN)/python -m pip install -q --disable-pip-version-check --require-hashes -r /dev/stdin
	$(BIN)/uv pip install -q --python $(BIN)/python --compile-bytecode --require-hashes -r requirements.lock
	$(BIN)/uv pip install -q --python $(BIN)/python --no-deps --no-build-isolation -e .
	touch $@

demo: setup
	sh examples/demo.sh $(BIN)/devloop demo

run: setup
	$(BIN)/devloop up

test: setup
	$(BIN)/pytest -q -n 3 --dist loadfile $(TESTS)

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: setup
	$(BIN)/python -m docs.reference.generate

bench: setup
	set -e; for part in $(BENCH); do $(BIN)/python -m bench.$$part; done
	$(if $(BACKLOGS),$(BIN)/python -m bench.stories $(BACKLOGS))

eval: setup
	$(BIN)/python -m bench.quality $(if $(DATA),--data $(DATA)) $(EVAL)
	$(BIN)/python -m bench.sorting
	$(BIN)/python -m bench.remarks

train: .venv/installed
	$(BIN)/uv pip install -q --python $(BIN)/python 'scikit-learn>=1.5,<2'
	$(BIN)/python -m training.train
	$(BIN)/python -m training.intents

lock: .venv/installed
	$(BIN)/uv pip compile -q pyproject.toml --extra dev --universal --python-version 3.11 --generate-hashes --no-header -o requirements.lock
