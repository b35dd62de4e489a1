"""How the whole text uses each noun and name, which tells a character from a passing phrase.

"The girl" and "the maiden" are likelier to be one person if no sentence has both, and if the first
is not heard again once the second has come.
"""

from bisect import bisect_right
from collections import Counter, defaultdict

from narrative_spacy.coref.mentions import NAME, NOUN, SHE, Mention
from narrative_spacy.coref.network import FEW, MANY, NEVER
from narrative_spacy.parsing.tree import Tree

_CROWD = 5
"""The most people before it in its sentence that a mention meets."""


class Census:
    def __init__(self, tree: Tree, mentions: list[Mention]) -> None:
        self.uses: dict[str, list[int]] = defaultdict(list)
        self.introductions: dict[str, int] = {}
        """Uses with "a" or "another"."""
        self._meetings: Counter[tuple[str, str]] = Counter()
        people = names = 0
        met: list[Mention] = []
        for mention in mentions:
            if mention.kind != NOUN and mention.kind != NAME:
                continue
            key = mention.key
            self.uses[key].append(mention.head)
            if mention.determiner in ("a", "another"):
                self.introductions[key] = self.introductions.get(key, 0) + 1
            if mention.animate and not mention.plural:
                people, names = people + 1, names + (mention.kind == NAME)
                if met and tree.sentence[met[-1].head] != tree.sentence[mention.head]:
                    met = []
                for other in met[-_CROWD:]:
                    self._meetings[key, other.key] += 1
                met.append(mention)
        self.naming = 5 * names // (people + 1)
        """From 0 in a tale of kings and millers to 4 where everyone goes by a name."""
        third_persons = sum(mention.kind <= SHE for mention in mentions)
        past, present = tree.tag.count("VBD"), tree.tag.count("VBZ") + tree.tag.count("VBP")
        self.genre = min(25 * third_persons // (len(mentions) + 1), 3)
        self.genre += 4 * (3 * past // (past + present + 1))
        """By its share of "he" and "she" and of the past tense, from 0 in a manual to 11."""

    def rivalry(self, one: str, other: str) -> int:
        """How often two words for people share a sentence, beside how common the rarer one is."""
        met = self._meetings[one, other] + self._meetings[other, one]
        uses = min(len(self.uses.get(one, ())), len(self.uses.get(other, ())))
        share = 0 if not met else 1 if 10 * met < uses else 2 if 3 * met < uses else 3
        return share + 4 * min(FEW[uses] // 2, 3) + 16 * (one == other)

    def next_use(self, key: str, word: int) -> int:
        """The distance from `word` to the next use of `key`, on the scale `MANY`."""
        uses = self.uses.get(key, ())
        place = bisect_right(uses, word)
        return MANY[uses[place] - word] if place < len(uses) else NEVER
