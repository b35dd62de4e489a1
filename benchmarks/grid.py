"""Jans et al.'s 27 combinations against the extraction that feeds them.

python -m benchmarks.grid BOOKS
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import typer

from benchmarks.report import row, seconds
from narrative_spacy import extract
from narrative_spacy.reproduce.report import write_report
from narrative_spacy.texts.tales import write_tales


def main(books: Path) -> None:
    with TemporaryDirectory() as folder:
        tales, chains = Path(folder, "tales.jsonl"), Path(folder, "chains")
        write_tales([books], tales)
        extraction = seconds(lambda: extract(tales, chains))
        report, _ = write_report(chains, folder, only=["jans"])
    row("The 27 combinations", report["jans"]["seconds"], "s", "extraction", extraction)


if __name__ == "__main__":
    typer.run(main)
