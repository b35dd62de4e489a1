"""The teacher's soft labels: for each markable, the probabilities of its likeliest entities.

Which of an entity's mentions the teacher prefers says little, so only their sum is kept.
"""

from collections import defaultdict
from heapq import nlargest
from pathlib import Path

import numpy as np

from narrative_spacy.coref.encoder.antecedents import Antecedents, Encoder
from narrative_spacy.coref.encoder.markables import Markable
from narrative_spacy.coref.rules import Draft
from narrative_spacy.outputs.files import new_file

from .texts import read_trees

ENTITIES_KEPT = 4
LABEL = np.dtype(
    [
        ("entity", np.int32),
        ("new", np.float32),
        ("candidates", np.int32, (ENTITIES_KEPT,)),
        ("probabilities", np.float32, (ENTITIES_KEPT,)),
    ]
)
"""A markable's likeliest entity, its probability of being new, and those of its candidate entities.

An entity is the number in its text of its first markable. The remaining probability is that of an
entity beyond reach.
"""


def soft_labels(antecedents: Antecedents) -> np.ndarray:
    """The `LABEL` of each markable of one text, in reading order."""
    entity_of: dict[Markable, int] = {}
    labels = []
    for number, (markable, found) in enumerate(antecedents.items()):
        summed: dict[int, float] = defaultdict(float)
        for antecedent, probability in found.antecedents.items():
            summed[entity_of[antecedent]] += probability
        best = nlargest(ENTITIES_KEPT, summed.items(), key=lambda pair: pair[1])
        best += [(-1, 0)] * (ENTITIES_KEPT - len(best))
        is_linked = best[0][1] > found.new + found.earlier
        entity_of[markable] = best[0][0] if is_linked else number
        labels.append((entity_of[markable], found.new, *zip(*best, strict=True)))
    return np.array(labels, LABEL)


def label_part(part: Path, teacher: Encoder) -> None:
    """Write the labels of all markables in a file of trees, beside it."""
    dialogues = [Draft(tree).dialogue for tree in read_trees(part)]
    labels = np.concatenate(list(map(soft_labels, teacher.antecedents(dialogues))))
    with new_file(part.with_suffix(".labels")) as file:
        labels.tofile(file)
