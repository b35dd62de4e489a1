"""Every feature through every interface, as a user waits for it.

python -m benchmarks.interfaces TALES.jsonl STORIES.jsonl
"""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import srsly

import narrative_spacy
from benchmarks.corpora import one_text, read_texts, sample
from benchmarks.report import row, seconds
from narrative_spacy import ScriptModel, defaults
from narrative_spacy.corpus.chain_export import export_chains
from narrative_spacy.corpus.chain_files import read_chains
from narrative_spacy.corpus.chain_split import split_chains
from narrative_spacy.corpus.chains import Chains
from narrative_spacy.evaluation.cloze import evaluate

ROOT = Path(__file__).parent.parent
PYTHON = sys.executable
CLI = [PYTHON, "-m", "narrative_spacy"]
MAKE = ["make", "-C", ROOT, "--assume-old=setup", f"BIN={Path(PYTHON).parent}"]
TARGETS = ("extract", "split", "train", "evaluate", "scripts")
"""The steps that the Makefile and the spaCy project also have."""
SENTENCE = "Ida bought a ticket and boarded the train."
GAP_SENTENCE = "Ida ___ a ticket and boarded the train."
PATTERN = "go > (buy|get)"
CORPUS_TOKENS = 150_000


def run(*command: object) -> str:
    return subprocess.run(
        list(map(str, command)), check=True, capture_output=True, text=True
    ).stdout


def wait(*command: object, repeats: int = 1) -> float:
    return seconds(partial(run, *command), repeats)


def inside(setup: str, code: str) -> float:
    """The time of `code` in a new process, best of two."""
    timed = f"import time; {setup}; t = time.perf_counter(); {code}; print(time.perf_counter() - t)"
    return min(float(run(PYTHON, "-c", timed)) for _ in range(2))


def start_up() -> None:
    load = f"spacy.load({defaults.PARSER!r})"
    row("`--help`", wait(*CLI, "--help", repeats=3), "s")
    row("Importing spaCy and loading its parser", wait(PYTHON, "-c", f"import spacy; {load}"), "s")
    ours = inside("import spacy", "import narrative_spacy.components.factories")
    theirs = inside("import spacy, coreferee", "spacy.blank('en')") - ours
    row("Our share of `spacy.blank`", ours, "s", "the rest of that call", theirs)
    imports = (
        "import narrative_spacy.rankers.learned.ranker; from narrative_spacy import ScriptModel"
    )
    ours = inside(imports, f"ScriptModel.load({str(defaults.BUNDLED_MODEL)!r}).ranker()")
    row("Opening the bundled model", ours, "s", "loading the parser", inside("import spacy", load))


def line(what: str, *times: float | None) -> None:
    print(f"| {what} |", *(f"{time:.3g} |" if time else "|" for time in times), flush=True)


def one_document(folder: Path, tales: list[str]) -> None:
    nlp, path = narrative_spacy.load(), folder / "text.txt"
    narrative_spacy.render(nlp("A dog ___ at the door."))

    def predict(text: str) -> object:
        return [cloze.candidates for cloze in nlp(text)._.cloze_predictions]

    texts = {
        "a sentence": SENTENCE,
        "a sentence with a typed gap": GAP_SENTENCE,
        "a tale": one_text(tales, 3000),
        "a novel": one_text(tales, 100_000),
    }
    for size, text in texts.items():
        path.write_text(text, "utf-8")
        by_command = wait(*CLI, "predict", path), wait(*MAKE, "demo", f"TEXT={path}")
        line(f"predict, {size}", seconds(partial(predict, text)), *by_command, None)
    for size in ("a tale", "a novel"):
        path.write_text(text := texts[size], "utf-8")
        page = wait(*CLI, "predict", path, "--html", folder / "page.html")
        in_python = seconds(lambda text=text: narrative_spacy.render(nlp(text)))
        line(f"predict and render, {size}", in_python, page, None, None)
    line("cast, a novel", None, wait(*CLI, "cast", path, "-o", folder / "cast.csv"), None, None)


def whole_corpus(folder: Path, stories: list[str]) -> None:
    corpus, out = folder / "stories.jsonl", folder / "python"
    numbered = enumerate(sample(stories, CORPUS_TOKENS))  # so that repeated texts are no reprints
    srsly.write_jsonl(corpus, ({"text": f"{text}\n\n{number}"} for number, text in numbered))
    shards, chains, parts, model = out / "chains", "{0}/chains", "{0}/split", "{0}/model"

    def part(name: str) -> Chains:
        return read_chains(out / "split" / name, words=True)

    def bundled() -> ScriptModel:
        return ScriptModel.load(defaults.BUNDLED_MODEL)

    steps: list[tuple[str, Callable[[], object], list[object]]] = [
        (
            "extract",
            partial(narrative_spacy.extract, corpus, shards),
            ["extract", corpus, "-o", chains],
        ),
        ("split", partial(split_chains, shards, out / "split"), ["split", chains, "-o", parts]),
        (
            "train",
            lambda: ScriptModel.train(part("train")).save(out / "model"),
            ["train", f"{parts}/train", "-o", model],
        ),
        (
            "evaluate",
            lambda: evaluate(ScriptModel.load(out / "model"), part("test")),
            ["evaluate", model, f"{parts}/test"],
        ),
        ("scripts", partial(narrative_spacy.induce_scripts, shards), ["scripts", chains]),
        ("search", partial(narrative_spacy.search, shards, PATTERN), ["search", chains, PATTERN]),
        (
            "export",
            partial(export_chains, shards, out / "c.txt"),
            ["export", chains, "-o", "{0}/c.txt"],
        ),
        (
            "the table of events",
            partial(narrative_spacy.table, shards, "events"),
            ["export", chains, "--table", "events", "-o", "{0}/events.csv"],
        ),
        ("rules of the bundled model", lambda: bundled().rules, ["rules"]),
        (
            "scripts of the bundled model",
            lambda: narrative_spacy.induce_scripts(bundled()),
            ["scripts"],
        ),
    ]
    project = [PYTHON, "-m", "spacy", "project", "run"]
    settings = [ROOT / "pipelines", "--vars.corpus", corpus, "--vars.out", folder / "project"]
    for name, function, arguments in steps:
        times = [seconds(function), wait(*CLI, *(str(a).format(folder / "cli") for a in arguments))]
        if name in TARGETS:
            source = [f"CORPUS={corpus}"] if name == "extract" else []
            times += [
                wait(*MAKE, name, f"OUT={folder / 'make'}", *source),
                wait(*project, name, *settings),
            ]
        line(name, *[*times, None, None][:4])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tales", type=Path, help="long texts, as JSON Lines")
    parser.add_argument("stories", type=Path, help="short texts, likewise")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        print("| Start-up | Ours | Peer | Theirs | Ratio |\n|---|---|---|---|---|")
        start_up()
        print("\n| Seconds | Python | CLI | make | spacy project |\n|---|---|---|---|---|")
        one_document(Path(name), read_texts(options.tales))
        whole_corpus(Path(name), read_texts(options.stories))


if __name__ == "__main__":
    main()
