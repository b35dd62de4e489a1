"""One extraction from start to end: plan it or take it up, run what is missing, sum up."""

import json
import logging
import shutil
from collections.abc import Generator, Iterable
from contextlib import closing
from dataclasses import asdict, dataclass
from hashlib import sha256
from os import PathLike
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from tqdm import tqdm

from narrative_spacy.coref.cast.cast_table import Cast, describe_unused
from narrative_spacy.corpus.chain_tables import FORMAT_VERSION
from narrative_spacy.corpus.shard_folder import ShardFolder, read_json, write_durably, write_json
from narrative_spacy.errors import NarrativeError
from narrative_spacy.jobs.growth import EarlierShards
from narrative_spacy.jobs.identity import difference, input_identity
from narrative_spacy.jobs.plan import Job, make_plan, read_skipped, skipped_line
from narrative_spacy.jobs.shards import read_aliases, read_report
from narrative_spacy.jobs.worker import Pipeline
from narrative_spacy.outputs.text import counted, printable
from narrative_spacy.texts.documents import ReadOptions
from narrative_spacy.texts.formats import READERS
from narrative_spacy.texts.inputs import InputFile, find_inputs

logger = logging.getLogger(__name__)

FOLDER_FORMAT = 2  # in which each shard has a ledger of its documents


class Engine(Protocol):
    def run(
        self, pipeline: Pipeline, jobs: list[Job], folder: ShardFolder
    ) -> Generator[tuple[Job, bytes], None, None]:
        """Yield each job with its shard, in any order. Only the caller writes shards."""


@dataclass(frozen=True)
class Summary:
    """What a finished folder holds, whichever runs filled it."""

    documents: int
    """Extracted, with or without events."""
    words: int
    chains: int
    events: int
    shards: int
    failed: int
    """The lines of _failures.jsonl."""
    dropped: dict[str, int]
    """The lines of _dropped.jsonl, by cause."""


def run_extraction(
    inputs: Iterable[str | PathLike[str]],
    output: Path,
    pipeline: Pipeline,
    engine: Engine,
    options: ReadOptions,
    overwrite: bool = False,
    cast: Cast | None = None,
) -> Summary:
    if options.format not in (None, *READERS):
        raise NarrativeError(f"format must be one of {', '.join(READERS)}, not {options.format!r}")
    files = find_inputs(inputs, output)
    folder = ShardFolder(output)
    with folder.locked():
        manifest = _take_up(files, folder, pipeline, engine, options, overwrite, cast or [])
        jobs = [Job(**job) for job in manifest["jobs"]]
        for job in jobs:
            if folder.ready(job.number).exists():
                folder.ready(job.number).replace(folder.shard(job.number))
        missing = [job for job in jobs if not folder.shard(job.number).exists()]
        if missing:
            _run(missing, jobs, folder, pipeline, engine)
        if not folder.summary.exists():
            write_json(folder.summary, asdict(_sum_up(jobs, folder, manifest["dropped"])))
        folder.tidy()
        if cast:
            _report_unused(cast, folder)
        return Summary(**read_json(folder.summary, "shards"))


def _take_up(
    files: list[InputFile],
    folder: ShardFolder,
    pipeline: Pipeline,
    engine: Engine,
    options: ReadOptions,
    overwrite: bool,
    cast: Cast,
) -> dict[str, Any]:
    """The manifest of this extraction, once every job without a shard is pending."""
    settings = {"shard format": FORMAT_VERSION} | pipeline.identity | asdict(options)
    settings["folder format"] = FOLDER_FORMAT
    settings["use of a cast"] = bool(cast)
    identity: dict[str, Any] = {
        "settings": settings,
        "inputs": [input_identity(file) for file in files],
    }
    identity["cast"] = sha256(json.dumps(cast).encode()).hexdigest()[:32]
    old = read_json(folder.manifest, "settings") if folder.manifest.exists() else {}
    change = difference(old["settings"], settings) if old else f"{folder.manifest.name} is missing"
    foreign = bool(change and (folder.reusable() if old else folder.shards()))
    if foreign and not overwrite:
        raise NarrativeError(
            f"{folder.path}: holds another extraction ({change}); "
            "choose a new folder, or replace it with --overwrite"
        )
    same = not change and all(old[part] == identity[part] for part in ("inputs", "cast"))
    if same:
        done, total = len(folder.shards()), len(old["jobs"])
        if 0 < done < total:
            logger.info("resuming: %d of %d shards are missing", total - done, total)
        if _can_resume(folder, total):
            return old
    if folder.summary.exists():
        folder.tidy()  # what a run left that was killed at its very end
    earlier = EarlierShards([] if foreign else folder.reusable(), settings)
    with folder.draft() as draft:
        plan = make_plan(files, options, cast, draft, earlier)
        if not (same or overwrite):
            _refuse_loss(earlier.gone(np.concatenate(plan.ledgers)), folder)
        if plan.known and not same:
            new = counted(sum(job.documents for job in plan.jobs) - plan.known, "document")
            logger.info("parsing %s, and keeping the chains of %s", new, f"{plan.known:,}")
        # Old shards go only once the new pipeline has made one, so that a typo loses nothing.
        trial = [job for job in plan.jobs if draft.job(job.number).exists()][:1]
        is_replacing = trial and not same and folder.shards()
        made = list(engine.run(pipeline, trial, draft)) if is_replacing else []
        folder.adopt(draft, keep=not foreign)
    manifest = identity | {
        "jobs": [asdict(job) for job in plan.jobs],
        "dropped": dict(plan.dropped),
    }
    write_json(folder.manifest, manifest)
    for job, shard in made:
        write_durably(folder.shard(job.number), shard)
    return manifest


def _refuse_loss(gone: list[str], folder: ShardFolder) -> None:
    if gone:
        raise NarrativeError(
            f"{folder.path}: holds the chains of {counted(len(gone), 'document')} no longer among "
            f"the inputs, such as {gone[0]}; name all the inputs, or drop those chains with "
            "--overwrite"
        )


def _report_unused(cast: Cast, folder: ShardFolder) -> None:
    met = {tuple(row) for rows in read_aliases(folder.shards()).values() for row in rows}
    if unused := [row for row in cast if row not in met]:
        logger.warning("%s", printable(describe_unused(unused)))


def _can_resume(folder: ShardFolder, jobs: int) -> bool:
    """False where a user has removed shards or pending jobs, so that the inputs are read again."""
    if folder.summary.exists():
        return len(folder.shards()) == jobs
    return folder.unread.exists() and all(
        any(file(number).exists() for file in (folder.shard, folder.job, folder.ready))
        for number in range(jobs)
    )


def _run(
    missing: list[Job], jobs: list[Job], folder: ShardFolder, pipeline: Pipeline, engine: Engine
) -> None:
    for log in folder.pending.glob("*.crashes"):  # a run that was stopped is no document's fault
        shutil.rmtree(log, ignore_errors=True)
    if len(jobs) > 1 and (failure := next(read_skipped(folder.unread), None)):
        logger.warning(
            "going on without input that cannot be read, such as %s", printable(str(failure))
        )
    total = sum(job.words for job in jobs)
    done = total - sum(job.words for job in missing)
    # The largest first, so that no worker is left alone with a long job at the end.
    ordered = sorted(missing, key=lambda job: -job.characters)
    with (
        tqdm(
            total=total, initial=done, unit=" words", unit_scale=True, smoothing=0, disable=None
        ) as bar,
        closing(engine.run(pipeline, ordered, folder)) as results,
    ):
        for job, shard in results:
            write_durably(folder.shard(job.number), shard)
            folder.job(job.number).unlink(missing_ok=True)
            bar.update(job.words)


def _sum_up(jobs: list[Job], folder: ShardFolder, dropped: dict[str, int]) -> Summary:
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
