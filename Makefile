# Set a variable on the command line: make evaluate CORPUS=my-stories/
PYTHON ?= python3
VENV ?= .venv
CORPUS ?= data/tellings/train.jsonl
OUT ?= data
PARSER ?= en_core_web_md
COREF ?= auto
PROTOCOL ?= all
TEXT ?= data/samples/restaurant.txt
TALES ?= data/samples/stories.jsonl
STORIES ?= data/samples/stories.jsonl
# The version that CI runs. Install your platform's own build first, and pass TORCH=torch to keep it.
TORCH ?= torch==2.13.0
export CORPUS OUT PARSER COREF PROTOCOL TEXT BOOKS TALES STORIES

BIN := $(VENV)/bin
CLI := $(BIN)/narrative-spacy
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check
PROJECT := $(BIN)/python -m spacy project
absolute = $(if $(filter /%,$(firstword $($1))),,$$PWD/)$$$1

.PHONY: help setup setup-trf setup-ray demo test lint docs extract chains model split train evaluate scripts tables reproduce benchmark

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "  %-11s %s\n", $$1, $$2}' Makefile

$(VENV)/.default: pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	$(INSTALL) --editable '.[dev]'
	sh pipelines/get-parser.sh $(BIN)/python en_core_web_md
	touch $@

$(VENV)/.trf: $(VENV)/.default
	$(INSTALL) '$(TORCH)' --editable '.[trf]'
	sh pipelines/get-parser.sh $(BIN)/python en_core_web_trf
	touch $@

$(VENV)/.ray: $(VENV)/.default
	$(INSTALL) --editable '.[ray]'
	touch $@

$(VENV)/.docs: $(VENV)/.default
	$(INSTALL) --editable '.[docs]'
	touch $@

setup: $(VENV)/.default ## Build .venv with the default pipeline
setup-trf: $(VENV)/.trf ## Add PyTorch and en_core_web_trf
setup-ray: $(VENV)/.ray ## Add Ray

demo: setup ## Print the characters, chains and predictions of TEXT
	@$(CLI) predict "$$TEXT" --parser "$$PARSER" --coref "$$COREF"

test: setup ## Run the tests
	$(BIN)/python -m pytest -q

lint: setup ## Run ruff and mypy
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

docs: $(VENV)/.docs ## Build the manual in site/, and fail on any warning
	$(BIN)/python -m mkdocs build --strict

extract: setup ## CORPUS (a file, folder or glob) to shards in OUT/chains
	$(CLI) extract "$$CORPUS" -o "$$OUT/chains" --parser "$$PARSER" --coref "$$COREF" $(OPTIONS)

# A step that finds no chains or no model makes them first, and leaves those that are there.
chains: setup
	@test -e "$$OUT/chains" || $(MAKE) --no-print-directory -o setup extract

model: setup
	@test -e "$$OUT/model" || $(MAKE) --no-print-directory -o setup train

split: chains ## OUT/chains to train, dev and test chains in OUT/split
	$(CLI) split "$$OUT/chains" -o "$$OUT/split"

train: split ## OUT/chains to a model in OUT/model, under PROTOCOL
	$(CLI) train "$$OUT/split/train" -o "$$OUT/model" --protocol "$$PROTOCOL"

# With a CORPUS on the command line, a step first does the steps before it.
ifeq ($(origin CORPUS),command line)
chains: extract
model: train
endif

# A model has one protocol, so to name one is to train.
ifneq ($(origin PROTOCOL),file)
model: train
endif

# Only some shells expand the ~ of OUT=~/chains.
$(foreach name,CORPUS OUT TEXT BOOKS,$(if $(filter ~/%,$($(name))),\
  $(eval override $(name) := $$(patsubst ~/%,$$(HOME)/%,$$($(name))))))

evaluate: model ## The cloze test of OUT/model on the test chains
	$(CLI) evaluate "$$OUT/model" "$$OUT/split/test"

scripts: chains ## The scripts of OUT/chains, with their passages in OUT/scripts.html
	$(CLI) scripts "$$OUT/chains" --html "$$OUT/scripts.html"

tables: chains ## The events, characters, mentions and quotes of OUT/chains, as OUT/NAME.csv
	for name in events characters mentions quotes; do \
	  $(CLI) export "$$OUT/chains" --table $$name -o "$$OUT/$$name.csv" || exit; done

reproduce: setup ## The papers' tables in OUT/lang/report, from Lang's books (fetched, or in BOOKS)
	$(if $(BOOKS),,$(PROJECT) assets pipelines)
	$(PROJECT) run reproduce pipelines --vars.out "$(call absolute,OUT)" \
	  --vars.parser "$$PARSER" --vars.coref "$$COREF" $(if $(BOOKS),--vars.books "$(call absolute,BOOKS)")

benchmark: setup ## Time every interface, on TALES and STORIES (JSON Lines with a text field)
	$(BIN)/python -m benchmarks.interfaces "$$TALES" "$$STORIES"
