import json

import pytest

from narrative_spacy.coref.mentions import find_mentions
from narrative_spacy.coref.training.datasets import parse_labelled, read_labels, text_digest
from narrative_spacy.errors import NarrativeError

TEXT = "Ann met Beth. “I am late,” she said."
GAP = "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\n"
GAP += f"1\t{TEXT}\tshe\t27\tAnn\t0\tFALSE\tBeth\t8\tTRUE\n"


def written(path, record):
    path.write_text(json.dumps(record) + "\n")
    return path


def labelled(documents):
    [gold] = parse_labelled(documents, "en_core_web_md")
    found = gold.entities(find_mentions(gold.tree))
    return gold, {gold.tree.text[mention.head]: entity for mention, entity in found.items()}


def test_a_gap_passage_links_its_pronoun_to_one_name(tmp_path):
    (tmp_path / "gap.tsv").write_text(GAP, "utf-8")
    _, who = labelled(read_labels(tmp_path / "gap.tsv"))
    assert who["she"] == who["Beth"] != who["Ann"]


def test_labels_without_a_text_find_it_by_its_digest(tmp_path):
    record = {"id": "x", "digest": text_digest(TEXT), "mentions": [[0, 3, 7], [27, 30, 7]]}
    labels = written(tmp_path / "labels.jsonl", record)
    gold, who = labelled(read_labels(labels, [written(tmp_path / "texts.jsonl", {"text": TEXT})]))
    assert (gold.coverage, who) == ("everything", {"Ann": "7", "she": "7"})
    with pytest.raises(NarrativeError, match="the text of x is in none of the --texts files"):
        read_labels(labels)


def test_a_novel_has_its_names_and_speakers(tmp_path):
    quote = {"spans": [[15, 25]], "speaker": "B", "addressees": ["A"]}
    record = {"text": TEXT, "mentions": [], "cast": {"A": ["Ann"]}, "quotes": [quote]}
    gold, who = labelled(read_labels(written(tmp_path / "novel.jsonl", record)))
    assert (gold.coverage, who) == ("some", {"Ann": "A"})
    assert {gold.tree.text[word]: part for word, part in gold.parts.items()} == {"I": ("B", ["A"])}
