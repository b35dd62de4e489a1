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
from narrative_spacy.evaluation.cloze import evaluate

ROOT = Path(__file__).parent.parent
PYTHON = sys.executable
CLI = [PYTHON, "-m", "narrative_spacy"]
MAKE = ["make", "-C", ROOT]
SENTENCE = "Ida bought a ticket and boarded the train."


def run(*command: object) -> str:
    return subprocess.run(
        list(map(str, command)), check=True, capture_output=True, text=True
    ).stdout


def wait(*command: object, repeats: int = 1) -> float:
    return seconds(partial(run, *command), repeats)


def inside(setup: str, code: str) -> float:
    """The time of `code` in a new process, best of three."""
    timed = f"import time; {setup}; t = time.perf_counter(); {code}; print(time.perf_counter() - t)"
    return min(float(run(PYTHON, "-c", timed)) for _ in range(3))


def start_up(folder: Path) -> None:
    (folder / "text.txt").write_text(SENTENCE)
    load = f"spacy.load({defaults.PARSER!r})"
    row("`--help`", wait(*CLI, "--help", repeats=3), "s")
    ours = wait(*CLI, "predict", folder / "text.txt", repeats=3)
    theirs = wait(PYTHON, "-c", f"import spacy; {load}", repeats=3)
    row("`predict` on a sentence", ours, "s", "importing spaCy, loading the parser", theirs)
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
    narrative_spacy.render(nlp("A dog barked."))
    texts = {
        "a sentence": SENTENCE,
        "a tale": one_text(tales, 3000),
        "a novel": one_text(tales, 100_000),
    }
    for size, text in texts.items():
        path.write_text(text, "utf-8")
        by_command = wait(*CLI, "predict", path), wait(*MAKE, "demo", f"TEXT={path}")
        line(f"predict, {size}", seconds(partial(nlp, text)), *by_command, None)
        page = wait(*CLI, "predict", path, "--html", folder / "page.html")
        line(
            f"predict and render, {size}",
            seconds(lambda t=text: narrative_spacy.render(nlp(t))),
            page,
            None,
            None,
        )


def whole_corpus(folder: Path, stories: list[str]) -> None:
    corpus, out = folder / "stories.jsonl", folder / "python"
    numbered = enumerate(sample(stories, 250_000))  # so that repeated texts are no reprints
    srsly.write_jsonl(corpus, ({"text": f"{text}\n\n{number}"} for number, text in numbered))
    chains, parts, model = "{0}/chains", "{0}/split", "{0}/model"
    steps: dict[str, tuple[Callable[[], object], list[object]]] = {
        "extract": (
            partial(narrative_spacy.extract, corpus, out / "chains"),
            [corpus, "-o", chains],
        ),
        "split": (partial(split_chains, out / "chains", out / "split"), [chains, "-o", parts]),
        "train": (
            lambda: ScriptModel.train(read_chains(out / "split/train", words=True)).save(
                out / "model"
            ),
            [f"{parts}/train", "-o", model],
        ),
        "evaluate": (
            lambda: evaluate(
                ScriptModel.load(out / "model"), read_chains(out / "split/test", words=True)
            ),
            [model, f"{parts}/test"],
        ),
        "export": (
            partial(export_chains, out / "chains", out / "c.txt"),
            [chains, "-o", "{0}/c.txt"],
        ),
        "rules": (lambda: ScriptModel.load(defaults.BUNDLED_MODEL).rules, []),
        "scripts": (
            lambda: narrative_spacy.induce_scripts(ScriptModel.load(defaults.BUNDLED_MODEL)),
            [],
        ),
    }
    project = [PYTHON, "-m", "spacy", "project", "run"]
    settings = [ROOT / "pipelines", "--vars.corpus", corpus, "--vars.out", folder / "project"]
    for name, (function, arguments) in steps.items():
        times = [
            seconds(function),
            wait(*CLI, name, *(str(a).format(folder / "cli") for a in arguments)),
        ]
        if name in ("extract", "split", "train", "evaluate"):
            source = [f"CORPUS={corpus}"] if name == "extract" else []
            times += [
                wait(*MAKE, name, f"OUT={folder / 'make'}", *source),
                wait(*project, name, *settings),
            ]
        line(
            f"{name}, {'a corpus' if arguments else 'the bundled model'}", *[*times, None, None][:4]
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tales", type=Path, help="long texts, as JSON Lines")
    parser.add_argument("stories", type=Path, help="short texts, likewise")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        print("| Start-up | Ours | Peer | Theirs | Ratio |\n|---|---|---|---|---|")
        start_up(Path(name))
        print("\n| Seconds | Python | CLI | make | spacy project |\n|---|---|---|---|---|")
        one_document(Path(name), read_texts(options.tales))
        whole_corpus(Path(name), read_texts(options.stories))


if __name__ == "__main__":
    main()
