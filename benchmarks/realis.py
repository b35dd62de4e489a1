"""The accuracy of `event.realis` on labelled texts.

python -m benchmarks.realis pipelines/labels/realis/news-held-out.jsonl --texts wikinews.jsonl.gz

A realis verb that joins no chain is a miss.
"""

import argparse
from pathlib import Path

import narrative_spacy
from narrative_spacy import defaults
from narrative_spacy.extraction.realis.labels import read_marked_texts


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("labels", type=Path)
    arguments.add_argument("--texts", type=Path, action="append", default=[])
    arguments.add_argument("--parser", default=defaults.PARSER)
    options = arguments.parse_args()
    nlp = narrative_spacy.load(parser=options.parser, model=None)
    claimed = right = wanted = 0
    for doc, events in read_marked_texts(options.labels, options.texts, nlp):
        chains = nlp(doc)._.event_chains
        verbs = {(e.start, e.end) for chain in chains for e in chain.events if e.realis}
        starts = [doc[token].idx for token in events]
        claimed, wanted = claimed + len(verbs), wanted + len(events)
        right += sum(any(start <= at < end for at in starts) for start, end in verbs)
    f1 = 2 * right / (claimed + wanted)
    print(f"precision {right / claimed:.1%}, recall {right / wanted:.1%}, F1 {f1:.1%}")


if __name__ == "__main__":
    main()
