"""Parses written by hand: each word is text/TAG/dep/head, and text=lemma where they differ."""

import spacy
from spacy.tokens import Doc

VOCAB = spacy.blank("en").vocab

POS = {
    "NNP": "PROPN",
    "NN": "NOUN",
    "PRP": "PRON",
    "WDT": "PRON",
    "WP": "PRON",
    "EX": "PRON",
    "VB": "VERB",
    "IN": "ADP",
    "RP": "ADP",
    "DT": "DET",
    "JJ": "ADJ",
    "RB": "ADV",
    "TO": "PART",
    "CC": "CCONJ",
}


def parse(*sentences):
    """Heads are counted within each sentence."""
    rows = []
    for sentence in sentences:
        offset = len(rows)
        for word in sentence.split():
            text, tag, dep, head = word.split("/")
            text, _, lemma = text.partition("=")
            pos = next((pos for start, pos in POS.items() if tag.startswith(start)), "PUNCT")
            pos = "AUX" if dep.startswith("aux") and tag != "TO" else pos
            rows.append((text, lemma or text, tag, pos, dep, offset + int(head)))
    names = ("words", "lemmas", "tags", "pos", "deps", "heads")
    return Doc(VOCAB, **dict(zip(names, map(list, zip(*rows, strict=True)), strict=True)))
