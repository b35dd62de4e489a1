"""`write_report`: both papers' experiments on chain files, as JSON and as a page."""

import json
from collections.abc import Collection
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import Any

from narrative_spacy.corpus.chain_files import Paths, chain_files, input_of
from narrative_spacy.corpus.shard_folder import extractions_of
from narrative_spacy.errors import NarrativeError
from narrative_spacy.outputs.edits import file_digest
from narrative_spacy.outputs.files import check_file, output_file
from narrative_spacy.outputs.kinds import PAGE, REPORT

FORMAT = 1
EXPERIMENTS = ("jans", "belyy", "learned")
SAMPLE = 100_000  # the most tests that a model gets
HTML, JSON = "report.html", "report.json"


def write_report(
    chains: Paths,
    output: str | Path,
    *,
    dev: Paths = (),
    test: Paths = (),
    only: Collection[str] = EXPERIMENTS,
    title: str = "Script induction results",
    corpus: str | None = None,
    sample: int = SAMPLE,
    seed: int = 0,
) -> tuple[dict[str, Any], bool]:
    """Write report.html and report.json in `output`. Return the JSON, and whether it is new.

    The keywords are the options of `narrative-spacy grid`. A report that the same code made from
    the same chains and options is kept.
    """
    output = Path(output)
    files = {"train": chain_files(chains), "dev": chain_files(dev), "test": chain_files(test)}
    _check_arguments(files, only, output)
    made_from = {
        "corpus": corpus or ", ".join(dict.fromkeys(map(_short_name, files["train"]))),
        "extractions": extractions_of(file for paths in files.values() for file in paths),
        "version": metadata.version("narrative-spacy"),
        "chains": {name: file_digest(paths) for name, paths in files.items()},
        "code": file_digest(sorted(Path(__file__).parents[1].rglob("*.py"))),
        "options": {"only": sorted(set(only)), "title": title, "sample": sample, "seed": seed},
    }
    if existing := _existing_report(output, made_from):
        return existing, False

    check_file(output / JSON, REPORT)
    check_file(output / HTML, PAGE)

    from narrative_spacy.reproduce.plots import report_page

    results = _run_experiments(files, only=only, sample=sample, seed=seed)
    report = {"format": FORMAT, "title": title, "made_from": made_from, **results}
    with output_file(output / JSON, REPORT) as data, output_file(output / HTML, PAGE) as page:
        page.write_text(report_page(report), encoding="utf-8")
        data.write_text(json.dumps(report, indent=1, allow_nan=False) + "\n")
    return report, True


def _existing_report(output: Path, made_from: dict[str, Any]) -> dict[str, Any] | None:
    """The report in `output`, if it is whole and has the same code, chains and options."""
    with suppress(FileNotFoundError, ValueError, LookupError, TypeError):
        report = json.loads((output / JSON).read_bytes())
        if report["made_from"] == made_from and (output / HTML).is_file():
            return report
    return None


def _short_name(file: Path) -> str:
    """The last two parts of the input's path, such as "lang/chains", to keep the rest private."""
    source = input_of(file).absolute()
    return f"{source.parent.name}/{source.name}"


def _check_arguments(files: dict[str, list[Path]], only: Collection[str], output: Path) -> None:
    if not set(only) <= set(EXPERIMENTS) or set(only) <= {"learned"}:
        raise NarrativeError(
            f"only must name jans or belyy, and may add learned, not {', '.join(only)!r}"
        )
    if output.is_file():
        raise NarrativeError(f"{output}: is a file; name a folder for {HTML} and {JSON}")
    parts: dict[Path, str] = {}
    for part, paths in files.items():
        for path in paths:
            if (other := parts.setdefault(path.resolve(), part)) != part:
                raise NarrativeError(f"{path}: is in both the {other} and the {part} chains")


def _run_experiments(
    files: dict[str, list[Path]], *, only: Collection[str], sample: int, seed: int
) -> dict[str, Any]:
    """The JSON-safe results of the studies in `only`, with the `learned` ranker if it is named.

    A study for which the corpus is too small is listed under `skipped`, with the reason.
    """
    from narrative_spacy.reproduce import belyy, findings, jans
    from narrative_spacy.reproduce.parts import read_parts

    runs, learned = {"jans": jans.run, "belyy": belyy.run}, "learned" in only
    parts = read_parts(files, words=learned, sample=sample, seed=seed)
    studies, skipped = {}, {}
    for name in filter(only.__contains__, runs):
        try:
            studies[name] = runs[name](parts, learned=learned)
        except NarrativeError as error:
            skipped[name] = str(error)
    if not studies:
        raise NarrativeError(f"{files['train'][0]}: {next(iter(skipped.values()))}")
    return {
        "corpus": parts.sizes(),
        "training_documents_left_out": parts.left_out,
        **studies,
        "skipped": skipped,
        "out_of_reach": list(findings.OUT_OF_REACH),
    }
