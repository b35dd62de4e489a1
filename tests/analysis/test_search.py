import json
import tempfile
import tracemalloc
from itertools import combinations, pairwise
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from narrative_spacy import NarrativeError, extract, read_events, search
from narrative_spacy.cli.app import app
from tests.analysis.stories import write_corpus

STORIES = {
    "thief": "Tom steal purse, Tom run, Tom hide Tom, guard catch Tom",
    "other": "Ida steal ring, guard catch Tom",
    "backward": "guard catch Uma, Uma steal key",
    "honest": "Raj !steal, guard arrest Raj",
    "forbidden": "king forbid Ida, Ida ?open door, Ida weep, Ida ?open door, Ida open door",
    "curious": "Eva !lift lid, Eva lift pot, Eva lift lid, Eva !sing, Eva sing, Eva !go, Eva go",
    "warned": 'Ann "!peep, Ann peep',
    "obedient": "king forbid Uma, Uma ?open door, Uma give+up",
}


@pytest.fixture(scope="module")
def chains(tmp_path_factory):
    return write_corpus(tmp_path_factory.mktemp("search"), STORIES)


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("steal > catch/dobj", "thief:Tom"),
        ("STEAL->nsubj>Catch / DOBJ", "thief:Tom"),
        ("steal >3 catch/dobj", "thief:Tom"),  # hiding himself is one verb
        ("steal >2 catch/dobj", ""),
        ("hide > hide", ""),
        ("not steal > (catch|arrest)/dobj", "honest:Raj"),
        ("steal|not steal > catch/dobj|arrest/dobj", "thief:Tom honest:Raj"),
        ("steal/nsubj:(ring|key)", "other:Ida backward:Uma"),
        ("open > give up", "obedient:Uma"),
        ("open > give in", ""),
        ("forbid/dobj >1 * >1 weep", "forbidden:Ida"),
        ("forbid/dobj >1 X > real X", "forbidden:Ida"),
        ("quoted not X > real X", "warned:Ann"),
        ("not X:X > real X:X", "curious:Eva"),
        ("not X/nsubj > real X/nsubj", "curious:Eva curious:Eva warned:Ann"),
        ("forbid/dobj > real open", "forbidden:Ida"),
    ],
)
def test_patterns(chains, pattern, expected):
    assert [f"{h.doc_id}:{h.character}" for h in search(chains, pattern)] == expected.split()


def test_a_hit_has_its_offsets_and_its_passage(chains):
    [hit] = search(read_events(chains), "steal > catch/dobj")
    assert hit.events == (("steal", "nsubj"), ("catch", "dobj")) and hit.starts == (9, 66)
    assert hit.passage == "Then Tom steal purse. … Then guard catch Tom."
    assert search(chains, "steal > catch/dobj", within=2) == []


def test_an_extraction_given_twice_counts_once(chains, tmp_path):
    assert len(search([chains, write_corpus(tmp_path, STORIES)], "steal > catch/dobj")) == 1


def naive_hits(stories, terms, limits):
    """(story, place of each verb) for each hit, by trying every choice of verbs."""
    first_seen = [verb for verbs in stories for verb in verbs].index
    hits = []
    for number, verbs in enumerate(stories):
        nearest = {}  # by first event and value of X
        for places in combinations(range(len(verbs)), len(terms)):
            told = [(term, verbs[place]) for term, place in zip(terms, places, strict=True)]
            values = tuple({first_seen(verb) for term, verb in told if term == "X"})
            gaps = zip(pairwise(places), limits, strict=False)
            is_near = all(b - a <= (limit or len(verbs)) for (a, b), limit in gaps)
            if is_near and len(values) < 2 and all(t in "*X" or verb in t for t, verb in told):
                nearest.setdefault((-places[0], values), places)
        by_end = {places[-1]: places for _, places in sorted(nearest.items(), reverse=True)}
        hits += [(number, *by_end[end]) for end in sorted(by_end)]
    return hits


@settings(max_examples=150)
@given(
    st.lists(st.text("abc", min_size=5, max_size=13), min_size=1, max_size=3),
    st.lists(st.sampled_from(["a", "a|c", "*", "*", "X", "X"]), min_size=1, max_size=6),
    st.lists(st.sampled_from(["", "", 1, 2, 3]), min_size=5, max_size=5),
)
def test_hits_are_those_of_trying_every_choice(stories, terms, limits):
    texts = {str(n): ", ".join(f"P{n} {v}" for v in verbs) for n, verbs in enumerate(stories)}
    steps = [f" >{limit} {term}" for limit, term in zip(limits, terms[1:], strict=False)]
    with tempfile.TemporaryDirectory() as folder:
        hits = search(write_corpus(Path(folder), texts), terms[0] + "".join(steps))
    found = [(int(h.doc_id), *(start // len("Then P0 a. ") for start in h.starts)) for h in hits]
    assert found == naive_hits(stories, terms, limits)


@pytest.mark.parametrize(
    ("pattern", "count"),
    [("X > * > * > * > X", 1000), ("* > X > X > *", 998), ("X > " + "* > " * 18 + "X", 1000)],
)
def test_memory_does_not_grow_with_a_chains_length_times_its_verbs(tmp_path, pattern, count):
    story = ", ".join(f"Ida v{number % 1000}" for number in range(2000))
    events = read_events(write_corpus(tmp_path, {"long": story}))
    tracemalloc.start()
    hits = search(events, pattern)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert len(hits) == count and peak < 10_000_000


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("", "an event is missing"),
        ("steal > > run", "an event is missing"),
        ("(steal|rob > run", "cannot read"),
        ("steal >0 run", "at least 1"),
        ("X|run > X", "X cannot have another verb"),
        ("X:X > X", "after every X"),
        (" > ".join("a" * 21), "at most 20 events"),
    ],
)
def test_a_bad_pattern_is_refused_before_the_reading(pattern, message):
    with pytest.raises(NarrativeError, match=message):
        search("no-such-folder", pattern)


def test_words_that_the_chains_lack_are_named(tmp_path, caplog):
    search(write_corpus(tmp_path, STORIES, realis=False), "stole > real catch/object")
    assert all(part in caplog.text for part in ("verb 'stole'", "role 'object'", "lack realis"))


def test_a_chain_file_without_offsets(tmp_path):
    (tmp_path / "c.txt").write_text("<DOCNAME>d\nsteal->nsubj run->nsubj catch->dobj\n")
    [hit] = search(tmp_path / "c.txt", "steal >2 catch/dobj")
    assert (hit.doc_id, hit.starts, hit.passage) == ("d", (), None)


def test_the_command(tmp_path):
    command = ["search", str(write_corpus(tmp_path, STORIES)), "steal > catch/dobj"]
    line = "thief\tTom\tsteal/nsubj@9 > catch/dobj@66"
    passage = "Then Tom steal purse. … Then guard catch Tom."
    assert CliRunner().invoke(app, command).stdout == f"{line}\t{passage}\n"
    moved = (tmp_path / "stories.jsonl").rename(tmp_path / "moved.jsonl")
    done = CliRunner().invoke(app, command)
    assert done.stdout == f"{line}\n" and "--texts" in done.stderr
    [hit] = json.loads(CliRunner().invoke(app, [*command, "--json", "--texts", str(moved)]).stdout)
    assert (hit["starts"], hit["passage"]) == ([9, 66], passage)


@pytest.mark.parametrize(
    ("old", "new"), [("purse", "horse"), ("Then Tom steal", "Then  Tom steal")]
)
def test_a_changed_document_gives_no_passage_and_others_keep_theirs(tmp_path, old, new):
    chains, source = write_corpus(tmp_path, STORIES), tmp_path / "stories.jsonl"
    source.write_text(source.read_text().replace(old, new))
    passages = [hit.passage for hit in search(chains, "steal/nsubj")]
    assert passages == [None, "Then Ida steal ring.", "Then Uma steal key."]


def test_passages_are_read_as_extract_read_them_and_from_anywhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("tales.csv").write_text("body\nA thief stole a hen. The farmer caught him.\n")
    extract("tales.csv", "chains", text_field="body", workers=1)
    monkeypatch.chdir(tmp_path.parent)
    [hit] = search(tmp_path / "chains", "steal > catch/dobj")
    assert hit.passage == "A thief stole a hen. The farmer caught him."


def test_shards_of_format_1(root):
    folder = next(root.glob("tests/data/format-1/**/chains-000000.parquet")).parent
    hits = search(folder, "*/nsubj > real */nsubj")
    assert hits and all(hit.starts[0] < hit.starts[1] for hit in hits)
