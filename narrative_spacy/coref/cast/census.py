"""Counts of how the whole text uses each noun and name, for the networks' features.

"The girl" and "the maiden" are likelier to be one person if no sentence has both, and if the first
is not used again once the second has appeared.
"""

from bisect import bisect_right
from collections import Counter, defaultdict

from narrative_spacy.coref.mentions import INDEFINITE, NAME, NOUN, SHE, Mention
from narrative_spacy.coref.network import FEW, MANY, NEVER, Packed
from narrative_spacy.parsing.tree import Tree

NAMING_LEVELS = 5
GENRE = Packed(share_of_he_and_she=4, share_of_past_tense=3)
RIVALRY = Packed(share_in_one_sentence=4, uses_of_rarer_word=4, is_same_word=2)

_EARLIER_IN_SENTENCE = 5
"""The most earlier people in its sentence with whom a mention is counted."""
_HE_AND_SHE_STEPS = 25
"""The share of "he" and "she" among all mentions is counted in steps of one in this many."""


class Census:
    """Where a text uses each noun and name, and which words for people share sentences."""

    def __init__(self, tree: Tree, mentions: list[Mention]) -> None:
        nouns = [mention for mention in mentions if mention.kind in (NOUN, NAME)]
        self.uses: dict[str, list[int]] = defaultdict(list)
        """The words at which each noun or name is used."""
        for noun in nouns:
            self.uses[noun.key].append(noun.head)
        self.introductions = Counter(noun.key for noun in nouns if noun.determiner in INDEFINITE)
        people = [noun for noun in nouns if noun.animate and not noun.plural]
        self._together = _shared_sentences(tree, people)
        self.naming = NAMING_LEVELS * sum(noun.kind == NAME for noun in people) // (len(people) + 1)
        """The share of names among the nouns for people, as a level from 0."""
        he_and_she = sum(mention.kind <= SHE for mention in mentions)
        past, present = tree.tag.count("VBD"), tree.tag.count("VBZ") + tree.tag.count("VBP")
        self.genre = GENRE[
            min(_HE_AND_SHE_STEPS * he_and_she // (len(mentions) + 1), 3),
            3 * past // (past + present + 1),
        ]

    def rivalry(self, one: str, other: str) -> int:
        """The `RIVALRY` of two words for people.

        They share a sentence never, in under a tenth of the rarer one's uses, in under a third, or
        more often.
        """
        together = self._together.get((one, other), 0) + self._together.get((other, one), 0)
        uses = min(len(self.uses.get(one, ())), len(self.uses.get(other, ())))
        share = together and 1 + (10 * together >= uses) + (3 * together >= uses)
        return RIVALRY[share, min(FEW[uses] // 2, 3), one == other]

    def next_use(self, key: str, word: int) -> int:
        """The distance from `word` to the next use of `key` as a bucket of `MANY`, or `NEVER`."""
        uses = self.uses.get(key, ())
        place = bisect_right(uses, word)
        return MANY[uses[place] - word] if place < len(uses) else NEVER


def _shared_sentences(tree: Tree, people: list[Mention]) -> Counter[tuple[str, str]]:
    """How often each word for a person follows each other one in the same sentence."""
    counts: Counter[tuple[str, str]] = Counter()
    earlier: list[Mention] = []
    for mention in people:
        if earlier and tree.sentence[earlier[-1].head] != tree.sentence[mention.head]:
            earlier = []
        for other in earlier[-_EARLIER_IN_SENTENCE:]:
            counts[mention.key, other.key] += 1
        earlier.append(mention)
    return counts
