"""One extraction from start to end: prepare the folder, run its jobs and write the summary."""

import logging
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from tqdm import tqdm

from narrative_spacy.coref.cast.cast_table import Cast, unused_warnings
from narrative_spacy.corpus.given import kind_and_items
from narrative_spacy.corpus.shard_folder import ShardFolder, read_json, write_durably, write_json
from narrative_spacy.jobs.plan import Job, read_skipped, skipped_line
from narrative_spacy.jobs.prepare import Engine, ExtractRequest, MixedPrecision, prepare
from narrative_spacy.jobs.shards import read_aliases, read_precision, read_report
from narrative_spacy.jobs.worker import Pipeline
from narrative_spacy.outputs.text import printable
from narrative_spacy.texts.documents import ReadOptions
from narrative_spacy.texts.formats import check_format
from narrative_spacy.texts.given_records import records_file, rows_if_table
from narrative_spacy.texts.inputs import InputFile, find_inputs

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Summary:
    """The totals of a finished folder, over all the runs that filled it."""

    documents: int
    """The documents that were parsed, including those without events."""
    words: int
    chains: int
    events: int
    shards: int
    failed: int
    """The number of lines in _failures.jsonl."""
    dropped: dict[str, int]
    """The number of lines in _dropped.jsonl, by cause."""


def run_extraction(
    inputs: Any,
    output: Path,
    pipeline: Pipeline,
    engine: Engine,
    options: ReadOptions,
    overwrite: bool = False,
    cast: Cast | None = None,
    prune: bool = False,
) -> Summary:
    """Bring the folder `output` up to date with `inputs`, and return its totals."""
    check_format(options.format)
    folder = ShardFolder(output)
    with _input_files(inputs, output, options) as files, folder.locked():
        request = ExtractRequest(
            files, folder, pipeline, engine, options, cast or [], overwrite, prune
        )
        manifest = prepare(request)
        jobs = [Job(**job) for job in manifest["jobs"]]
        for job in jobs:
            if folder.ready(job.number).exists():
                folder.ready(job.number).replace(folder.shard(job.number))
        if missing := [job for job in jobs if not folder.shard(job.number).exists()]:
            _run_jobs(request, missing, jobs)
        if not folder.summary.exists():
            write_json(folder.summary, asdict(_sum_up(jobs, folder, manifest["dropped"])))
        folder.tidy()
        if cast:
            _warn_of_unused_aliases(cast, folder)
        return Summary(**read_json(folder.summary, "shards"))


@contextmanager
def _input_files(inputs: Any, output: Path, options: ReadOptions) -> Iterator[list[InputFile]]:
    """The files that `inputs` name, or a temporary one if they are records."""
    kind, items = kind_and_items(rows_if_table(inputs))
    if kind == "paths":
        yield find_inputs(items, output)
    else:
        with records_file(items, options) as file:
            yield [file]


def _run_jobs(request: ExtractRequest, missing: list[Job], jobs: list[Job]) -> None:
    """Write the shards of the `missing` jobs. The progress bar counts all `jobs`."""
    folder = request.folder
    # An interrupted run leaves crash marks on documents that did not cause it.
    for log in folder.pending.glob("*.crashes"):
        shutil.rmtree(log, ignore_errors=True)
    if len(jobs) > 1 and (failure := next(read_skipped(folder.unread), None)):
        logger.warning(
            "going on without input that cannot be read, such as %s", printable(str(failure))
        )
    total = sum(job.words for job in jobs)
    done = total - sum(job.words for job in missing)
    precision = next(map(read_precision, folder.reusable()), None)
    # The largest first, so that no worker is left alone with a long job at the end.
    ordered = sorted(missing, key=lambda job: -job.characters)
    with (
        tqdm(
            total=total, initial=done, unit=" words", unit_scale=True, smoothing=0, disable=None
        ) as bar,
        closing(request.engine.run(request.pipeline, ordered, folder)) as results,
    ):
        for job, shard in results:
            used = read_precision(shard)
            if precision and used != precision:
                raise MixedPrecision(folder, precision, used)
            precision = used
            write_durably(folder.shard(job.number), shard)
            folder.job(job.number).unlink(missing_ok=True)
            bar.update(job.words)


def _warn_of_unused_aliases(cast: Cast, folder: ShardFolder) -> None:
    found = {tuple(row) for rows in read_aliases(folder.shards()).values() for row in rows}
    for warning in unused_warnings([row for row in cast if row not in found]):
        logger.warning("%s", printable(str(warning)))


def _sum_up(jobs: list[Job], folder: ShardFolder, dropped: dict[str, int]) -> Summary:
    """Write the list of failures, and return the folder's totals."""
    reports = [read_report(folder.shard(job.number)) for job in jobs]
    unparsed = [failure for report in reports for failure in report.failures]
    failures = [*read_skipped(folder.unread), *unparsed]
    write_durably(folder.failures, "".join(map(skipped_line, failures)).encode())
    return Summary(
        documents=sum(job.documents for job in jobs) - len(unparsed),
        words=sum(job.words for job in jobs),
        chains=sum(report.chains for report in reports),
        events=sum(report.events for report in reports),
        shards=len(jobs),
        failed=len(failures),
        dropped=dropped,
    )
