import os
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest

import narrative_spacy
from narrative_spacy import NarrativeError, defaults
from narrative_spacy.corpus.chain_files import read_chains
from narrative_spacy.corpus.shard_folder import extractions_of
from narrative_spacy.jobs import identity
from narrative_spacy.jobs.identity import pipeline_identity
from narrative_spacy.jobs.run import run_extraction
from narrative_spacy.texts.documents import ReadOptions

DATA = Path(__file__).parents[1] / "data"


def test_a_comment_or_repacked_bundled_weights_refuse_no_folder(corpus, unbroken, tmp_path):
    package = Path(narrative_spacy.__file__).parent
    copy = shutil.copytree(package, tmp_path / "narrative_spacy")
    for path in [*copy.glob("extraction/*.py"), *copy.glob("bundled/*.*")]:
        with path.open("ab") as stream:
            stream.write(b"# a comment\n")
    out = shutil.copytree(unbroken, tmp_path / "out")
    command = [sys.executable, "-m", "narrative_spacy", "extract", corpus, "-o", out]
    env = os.environ | {"PYTHONPATH": str(tmp_path)}
    done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
    assert "30 documents" in done.stdout, done.stderr


def test_a_new_release_or_a_patch_of_spacy_changes_nothing(monkeypatch):
    before, spacy = pipeline_identity(defaults.PARSER, "builtin"), metadata.version("spacy")
    versions = {"narrative-spacy": "9.0.0", "spacy": spacy + "9"}
    monkeypatch.setattr(metadata, "version", versions.get)
    assert pipeline_identity(defaults.PARSER, "builtin") == before


def test_the_exact_releases_are_recorded_for_reports(unbroken):
    [settings] = extractions_of(unbroken.glob("*.parquet"))
    for name in ("narrative-spacy", "spacy"):
        assert settings[name] == metadata.version(name)


def test_a_new_extraction_version_refuses_the_folder(corpus, unbroken, monkeypatch):
    monkeypatch.setattr(identity, "EXTRACTION_VERSION", identity.EXTRACTION_VERSION + 1)
    with pytest.raises(NarrativeError, match="made by another release, whose chains differ"):
        narrative_spacy.extract(corpus, unbroken)


@pytest.mark.parametrize(
    ("file", "counts"), [("weights", True), ("parser/model", True), ("parser/.DS_Store", False)]
)
def test_a_users_own_parser_and_weights_count(tmp_path, file, counts):
    (tmp_path / "parser").mkdir()
    for name in ("parser/config.cfg", "parser/model", "weights"):
        (tmp_path / name).write_text("old")
    arguments = str(tmp_path / "parser"), "builtin", str(tmp_path / "weights")
    before = pipeline_identity(*arguments)
    (tmp_path / file).write_text("new")
    assert (pipeline_identity(*arguments) != before) == counts


@pytest.mark.parametrize("release", [1, 2])
def test_a_folder_of_an_earlier_release_is_named_and_replaced_only_on_request(
    pipeline, engine, tmp_path, release
):
    out = shutil.copytree(DATA / f"format-{release}/shards", tmp_path / "out")
    chains = read_chains(out).to_lists()
    (tmp_path / "a.txt").write_text("Nina sang.")
    arguments = [tmp_path / "a.txt"], out, pipeline, engine, ReadOptions()
    with pytest.raises(
        NarrativeError, match=rf"made by narrative-spacy 0\.{release}\.0.*overwrite"
    ):
        run_extraction(*arguments)
    assert read_chains(out).to_lists() == chains
    run_extraction(*arguments, overwrite=True)
    assert read_chains(out).to_lists() == [[("sing", "nsubj")]]
