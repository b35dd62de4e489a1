"""Deciding whether a folder's extraction is resumed, extended or replaced, and preparing it."""

import json
import logging
from collections.abc import Generator
from dataclasses import asdict, dataclass
from hashlib import sha256
from importlib import metadata
from typing import Any, Protocol

import numpy as np

from narrative_spacy.coref.cast.cast_table import Cast
from narrative_spacy.corpus.chain_tables import FORMAT_VERSION
from narrative_spacy.corpus.document_keys import LEDGER
from narrative_spacy.corpus.shard_folder import ShardFolder, read_json, write_durably, write_json
from narrative_spacy.errors import NarrativeError
from narrative_spacy.jobs.growth import EarlierShards
from narrative_spacy.jobs.identity import describe_change, input_identity
from narrative_spacy.jobs.missing import missing_documents
from narrative_spacy.jobs.plan import Job, Plan, make_plan
from narrative_spacy.jobs.shards import read_precision
from narrative_spacy.jobs.worker import Pipeline
from narrative_spacy.outputs.text import counted
from narrative_spacy.texts import given_records
from narrative_spacy.texts.documents import ReadOptions
from narrative_spacy.texts.inputs import InputFile

logger = logging.getLogger(__name__)

FOLDER_FORMAT = 3
"""The version of a folder's bookkeeping: its manifest, its jobs and the notes in its shards."""
Manifest = dict[str, Any]


class Engine(Protocol):
    def run(
        self, pipeline: Pipeline, jobs: list[Job], folder: ShardFolder
    ) -> Generator[tuple[Job, bytes], None, None]:
        """Yield each job with its shard, in any order. Only the caller writes shards."""


@dataclass(frozen=True)
class ExtractRequest:
    """What one call of `extract` asks for. `overwrite` and `prune` are its options."""

    files: list[InputFile]
    folder: ShardFolder
    pipeline: Pipeline
    engine: Engine
    options: ReadOptions
    cast: Cast
    overwrite: bool
    prune: bool

    def settings(self) -> dict[str, Any]:
        """Return the settings that must stay the same for all the shards of a folder."""
        formats = {"shard format": FORMAT_VERSION, "folder format": FOLDER_FORMAT}
        reading = asdict(self.options) | {"use of a cast": bool(self.cast)}
        return self.pipeline.identity | formats | reading


class MixedPrecision(NarrativeError):
    """A new shard was parsed in another precision than the folder's other shards."""

    def __init__(self, folder: ShardFolder, old: str, new: str) -> None:
        super().__init__(
            f"{folder.path}: holds chains that were parsed in {old}, but this run parses in {new}; "
            f"go on with --precision {old}, or replace them all with --overwrite"
        )


def prepare(request: ExtractRequest) -> Manifest:
    """Return the manifest, once each job has either its shard or its file in `pending`."""
    folder = request.folder
    wanted: Manifest = {
        "settings": request.settings(),
        "inputs": [input_identity(file) for file in request.files],
        "cast": sha256(json.dumps(request.cast).encode()).hexdigest(),
    }
    old = read_json(folder.manifest, "settings") if folder.manifest.exists() else {}
    if conflict := _conflict(request, old):
        if not request.overwrite:
            raise NarrativeError(
                f"{folder.path}: holds another extraction ({conflict}); "
                "choose a new folder, or replace it with --overwrite"
            )
        return _plan_again(request, wanted, reuse=False)
    if all(old.get(part) == value for part, value in wanted.items()):
        done, total = len(folder.shards()), len(old["jobs"])
        if 0 < done < total:
            logger.info("resuming: %d of %d shards are missing", total - done, total)
        if _can_resume(request, total):
            return old
    try:
        return _plan_again(request, wanted, reuse=True)
    except MixedPrecision:
        if not request.overwrite:
            raise
    return _plan_again(request, wanted, reuse=False)


def _conflict(request: ExtractRequest, old: Manifest) -> str | None:
    """Return why the folder's shards cannot be reused, or None if they can or there are none."""
    shards, precision = request.folder.reusable(), request.pipeline.precision
    if not shards:
        return None
    if not old:
        return f"{request.folder.manifest.name} is missing"
    if change := describe_change(old["settings"], request.settings()):
        return change
    if precision != "auto" and (before := read_precision(shards[0])) != precision:
        return f"precision was {before!r} and is now {precision!r}"
    return None


def _can_resume(request: ExtractRequest, jobs: int) -> bool:
    """Return whether the folder is finished, or its pending jobs can be run as they are."""
    folder = request.folder
    if folder.summary.exists():
        return len(folder.shards()) == jobs
    if request.overwrite:  # a new plan's trial job shows whether the precision has changed
        return False
    return folder.unread.exists() and all(
        any(file(number).exists() for file in (folder.shard, folder.job, folder.ready))
        for number in range(jobs)
    )


def _plan_again(request: ExtractRequest, wanted: Manifest, *, reuse: bool) -> Manifest:
    """Read the inputs and replace the folder's plan. With `reuse`, parsed documents are kept."""
    folder = request.folder
    if folder.summary.exists():
        folder.tidy()  # in case the last run was killed just after it wrote the summary
    earlier = EarlierShards(folder.reusable() if reuse else [])
    settings = json.dumps(wanted["settings"], sort_keys=True)
    with folder.draft() as draft:
        plan = make_plan(request.files, request.options, request.cast, settings, draft, earlier)
        if not request.overwrite:
            _check_missing(request, earlier, plan)
        trial = _run_trial(request, plan, draft, earlier.precision)
        if plan.known:
            new = counted(len(plan.ledger) - plan.known, "document")
            logger.info("parsing %s, and keeping the chains of %s", new, f"{plan.known:,}")
        folder.adopt(draft, wanted["settings"], keep=reuse)
    manifest = wanted | {"jobs": [asdict(job) for job in plan.jobs], "dropped": dict(plan.dropped)}
    # Reports cite the exact releases. Unlike the settings, they may differ from run to run.
    manifest["releases"] = {name: metadata.version(name) for name in ("narrative-spacy", "spacy")}
    write_json(folder.manifest, manifest)
    for job, shard in trial:
        write_durably(folder.shard(job.number), shard)
    return manifest


def _check_missing(request: ExtractRequest, earlier: EarlierShards, plan: Plan) -> None:
    """Refuse a plan that drops the chains of documents, unless `prune` allows it."""
    folder, before = request.folder, earlier.ledger
    # An interrupted run leaves the shards of several plans. Only the latest plan counts.
    if folder.ledger.exists():
        before = np.frombuffer(folder.ledger.read_bytes(), LEDGER)
    from_files = all(file.source != given_records.SOURCE for file in request.files)
    missing = missing_documents(before, plan.ledger, from_files=from_files)
    if not (names := earlier.describe(missing)):
        return
    documents = counted(len(names), "document")
    if len(missing) == len(before):
        advice = "for another corpus, choose a new folder, or replace this one with --overwrite"
    elif request.prune:
        logger.info("dropping the chains of %s", documents)
        return
    else:
        advice = "name all the inputs, or drop those chains with --prune"
    raise NarrativeError(
        f"{folder.path}: holds the chains of {documents} no longer among the inputs, "
        f"such as {names[0]}; {advice}"
    )


def _run_trial(
    request: ExtractRequest, plan: Plan, draft: ShardFolder, precision: str | None
) -> list[tuple[Job, bytes]]:
    """Run the first job before any existing shard is touched, and return it with its shard.

    A pipeline that cannot load, or that runs in another `precision`, then changes nothing. The
    list is empty if there is nothing to parse or no shard to protect.
    """
    jobs = [job for job in plan.jobs if draft.job(job.number).exists()][:1]
    if not (jobs and request.folder.reusable()):
        return []
    [(job, shard)] = request.engine.run(request.pipeline, jobs, draft)
    if precision and (used := read_precision(shard)) != precision:
        raise MixedPrecision(request.folder, precision, used)
    return [(job, shard)]
