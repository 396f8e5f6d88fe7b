PYTHON ?= python3
BIN := .venv/bin
SHARED ?= ../shared

.PHONY: demo serve test lint wheels benchmark

demo: .venv/.installed
	$(BIN)/asdscreen demo

serve: .venv/.installed
	$(BIN)/asdscreen serve

# The workers already fill the cores.
test: .venv/.installed-test
	OPENBLAS_NUM_THREADS=1 OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4

lint: .venv/.installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

wheels: .venv/.installed-lint
	.ci/wheels $(BIN)/uv

benchmark: .venv/.installed-test .venv-peers/.installed
	$(BIN)/python benchmarks/speed.py .venv-peers $(SHARED)/data
	$(BIN)/python benchmarks/score_speed.py
	$(BIN)/python benchmarks/predict_speed.py
	$(BIN)/python benchmarks/item_speed.py $(SHARED)/data
	$(BIN)/python benchmarks/totals_speed.py $(RSCRIPT)
	$(BIN)/python benchmarks/cry_speed.py .venv-peers/bin/python $(SHARED)/audio/formats/cry_16k_s16.wav
	$(BIN)/python benchmarks/cry_study_speed.py $(SHARED)/audio/donateacry
	$(BIN)/python benchmarks/web_speed.py $(SHARED)/data/Autism-Child-Data.arff $(SHARED)/data/polish-qchat.sav

# WEKA's jars come inside its Python wrapper, whose own dependencies are not needed.
.venv-peers/.installed:
	$(PYTHON) -m venv .venv-peers
	.venv-peers/bin/pip install --quiet opensmile pandas scikit-learn
	.venv-peers/bin/pip install --quiet --no-deps python-weka-wrapper3==0.3.3
	touch $@

.venv/.installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/.installed-%: .venv/.installed
	$(BIN)/pip install --quiet --editable '.[$*]'
	touch $@
