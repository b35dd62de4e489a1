"""Which forms of name occur together, as evidence for and against their being one person's.

Two names of one person are used in the same scenes, but seldom in the same sentence.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations, groupby

from narrative_spacy.coref.cast.name_forms import Form
from narrative_spacy.coref.dialogue.turns import ONLY_A_TAG, Dialogue
from narrative_spacy.coref.dialogue.vocatives import is_vocative
from narrative_spacy.coref.mentions import Mention, clause_of
from narrative_spacy.parsing.tree import Tree

_NAMES_PER_SENTENCE = 6
_NARRATION_WEIGHT, _ONE_CLAUSE_WEIGHT, _ADDRESS_WEIGHT, _REPLY_WEIGHT = 3, 3, 3, 2
"""Factors on a co-occurrence, which counts 1 in speech, where one person has many names."""
_LEAST_COOCCURRENCES, _COOCCURRENCES_PER_MENTION = 8, 0.1
"""Two names are two people's if their co-occurrences reach both of these."""
_PREDICATES = frozenset({"appos", "oprd", "attr"})
_SCENE = 1000
"""The text is cut into scenes of this many words."""


def is_narrated(dialogue: Dialogue, name: Mention) -> bool:
    """Whether the narration speaks of a name's bearer, and not to them."""
    return dialogue.quote_of[name.head] is None and not is_vocative(dialogue.tree, name, -1)


def count_cooccurrences(dialogue: Dialogue, form_of: dict[Mention, Form]) -> None:
    """Fill in each form's `cooccurrences`."""
    for one, two, weight in (*_in_sentences(dialogue, form_of), *_in_turns(dialogue)):
        if weight and one in form_of and two in form_of:
            form_of[one].cooccurrences[form_of[two]] += weight
            form_of[two].cooccurrences[form_of[one]] += weight


def _in_sentences(
    dialogue: Dialogue, names: Iterable[Mention]
) -> Iterator[tuple[Mention, Mention, int]]:
    """Each two names in one sentence, with their weight."""
    tree = dialogue.tree
    places = groupby(names, lambda name: (tree.sentence[name.head], dialogue.quote_of[name.head]))
    for (_, quote), together in places:
        for one, two in combinations([*together][:_NAMES_PER_SENTENCE], 2):
            yield one, two, _syntactic_weight(tree, one, two) * (1 if quote else _NARRATION_WEIGHT)


def _in_turns(dialogue: Dialogue) -> Iterator[tuple[Mention, Mention, int]]:
    """Each tagged speaker, with those whom they call, speak of or answer, and the weight."""
    for turn in dialogue.turns:
        if not turn.tag:
            continue
        speaker, previous = turn.tag.speaker, turn.previous
        for mention in turn.mentions:
            if mention is turn.vocative:
                yield speaker, mention, _ADDRESS_WEIGHT
            elif mention.proper and dialogue.tree.dep[mention.head] in ("nsubj", "poss"):
                yield speaker, mention, 1
        if previous and previous.tag and turn.gap <= ONLY_A_TAG:
            yield speaker, previous.tag.speaker, _REPLY_WEIGHT


def _syntactic_weight(tree: Tree, one: Mention, two: Mention) -> int:
    """How strongly the syntax says that two names in one sentence are two people, from 0."""
    deps = {tree.dep[one.head], tree.dep[two.head]}
    if not deps.isdisjoint(_PREDICATES):
        return 0
    are_subject_and_object = deps in ({"nsubj", "dobj"}, {"nsubj", "pobj"})
    in_one_clause = are_subject_and_object and clause_of(tree, one) == clause_of(tree, two)
    are_coordinated = tree.dep[two.head] == "conj" and tree.head[two.head] == one.head
    return _ONE_CLAUSE_WEIGHT if in_one_clause or are_coordinated else 1


def rivalry(one: list[Form], other: list[Form]) -> float:
    """How often two names occur together. From 1 upward they are two people's."""
    count = sum(a.cooccurrences[b] for a in one for b in other)
    uses = min(sum(len(form.mentions) for form in forms) for forms in (one, other))
    return count / max(_LEAST_COOCCURRENCES, _COOCCURRENCES_PER_MENTION * uses)


def scene_overlap(one: list[Form], other: list[Form]) -> float:
    """The Bhattacharyya coefficient of two names' distributions over scenes, from 0 to 1."""
    own, theirs = (
        Counter(mention.head // _SCENE for form in forms for mention in form.mentions)
        for forms in (one, other)
    )
    shared = sum(math.sqrt(count * theirs[scene]) for scene, count in own.items())
    return shared / math.sqrt(own.total() * theirs.total())
