"""Shards and their source file, from stories written as clauses, so that no parser is needed."""

import json

import pyarrow as pa
import pyarrow.parquet as pq

from narrative_spacy.corpus.document_keys import fingerprint

FLAGS = {"!": "negated", "?": "unreal", '"': "quoted"}


def write_corpus(folder, stories, *, realis=True):
    """`stories` maps ids to clauses with commas between, such as "Ida get+on, Ida !pay fare".

    A clause is a subject, a verb, perhaps an object, and obliques such as "to:stop". Before the
    verb, ! denies it, ? makes it irrealis, " quotes it, and "want>" names its governor. After it,
    "~paid" gives its form. A subject "-" is none, and "post_office" is a compound.
    """
    rows, lines = [], []
    for number, (doc_id, story) in enumerate(stories.items()):
        text, own, chains = "", [], {}
        for clause in story.split(","):
            subject, verb, *rest = clause.split()
            flags = {FLAGS[mark] for mark in verb if mark in FLAGS}
            governor, _, verb = verb.lstrip("".join(FLAGS)).rpartition(">")
            verb, _, form = verb.partition("~")
            verb, _, particle = verb.partition("+")
            roles = {} if subject == "-" else {"nsubj": subject}
            for word in rest:
                preposition, _, noun = word.rpartition(":")
                roles[f"prep_{preposition}" if preposition else "dobj"] = noun.replace("_", " ")
            text += f"Then {subject} "
            for dep, name in roles.items():
                chain = chains.setdefault(name, len(chains))
                row = {"chain": chain, "position": len(own), "character": name, "dep": dep}
                row |= {"verb": verb, "form": form or verb, "particle": particle or None}
                row |= {"start": len(text), "end": len(text) + len(verb)}
                row |= {"negated": "negated" in flags}
                row |= {"object": None if dep == "dobj" else roles.get("dobj")}
                if realis:
                    row |= {"realis": flags.isdisjoint({"negated", "unreal"})}
                    row |= {"quoted": "quoted" in flags, "governor": governor or None}
                own.append(row)
            text += " ".join(filter(None, [verb, particle, *rest])).replace(":", " ") + ". "
        shared = {"document": number, "doc_id": doc_id, "fingerprint": fingerprint(text)}
        rows += [shared | {"source": str(folder / "stories.jsonl")} | row for row in own]
        lines.append(json.dumps({"id": doc_id, "text": text}) + "\n")
    (folder / "chains").mkdir(parents=True)
    (folder / "stories.jsonl").write_text("".join(lines))
    pq.write_table(pa.Table.from_pylist(rows), folder / "chains/chains-000000.parquet")
    return folder / "chains"


ROUTINES = {
    "bus": [
        ["HERO walk to:stop"],
        ["bus arrive"],
        ["HERO board bus", "HERO get on:bus"],
        ["HERO pay fare"],
        ["HERO get off:bus"],
    ],
    "meal": [
        ["HERO read menu"],
        ["HERO order soup"],
        ["waiter bring soup"],
        ["HERO eat soup"],
        ["HERO pay bill"],
        ["HERO tip waiter"],
    ],
    "siege": [
        ["general order attack"],
        ["soldier climb wall"],
        ["soldier burn gate"],
        ["general capture town"],
    ],
}


def tell(routine, rng, hero=None):
    """One telling, with a chance event and perhaps a step left out."""
    steps = [rng.choice(step) for step in ROUTINES[routine] if rng.random() < 0.92]
    steps.insert(rng.randint(0, len(steps)), f"HERO v{rng.randrange(10**6)}")
    return ", ".join(steps).replace("HERO", hero or rng.choice(["Ida", "Tom", "Uma", "Raj"]))
