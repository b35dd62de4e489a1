"""The entities of a text: clusters from any resolver, and a singleton for every other head."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass, field

from spacy.tokens import Span

from narrative_spacy.coref.lexicon import is_animate, name_gender
from narrative_spacy.english.dependencies import NOMINAL
from narrative_spacy.english.pronouns import EMPTY_PRONOUNS
from narrative_spacy.extraction.events import conjuncts
from narrative_spacy.parsing.tree import Tree, phrase_start


@dataclass(eq=False, slots=True)
class Participant:
    """An entity of any resolver, as its mentions. `coref.entities.Entity` is our resolvers' own."""

    heads: list[int] = field(default_factory=list)
    """The head word of each mention."""
    mentions: list[tuple[int, int]] = field(default_factory=list)
    """Token ranges."""
    coordination: int | None = None
    """The first noun of a mention such as "Hans and Greta"."""


class Participants:
    """Finds the entity of a head word."""

    def __init__(self, tree: Tree, clusters: Iterable[Iterable[Span]]) -> None:
        self.tree = tree
        self._of: dict[int, Participant] = {}
        self.clustered: list[Participant] = []
        owners = []
        for spans in clusters:
            self.clustered.append(entity := Participant())
            for span in sorted(spans, key=lambda span: span.start):
                start, end = (bisect_left(tree.index, edge) for edge in (span.start, span.end))
                if start == end:
                    continue
                head, *others = _heads(tree, start, end)
                joined = conjuncts(tree, head) if end > head + 1 else []
                if len(joined) > 1 and joined[1] < end:
                    entity.coordination = head
                    continue
                entity.heads.append(head)
                entity.mentions.append((span.start, span.end))
                owners += [(end - start, word, entity) for word in (head, *others)]
        # Where mentions share a head, the shortest owns it.
        for _, head, entity in sorted(owners, key=lambda owner: -owner[0]):
            self._of[head] = entity

    def known(self, head: int) -> Participant | None:
        """The entity of `head`, if it is in a cluster or `at` has already made one for it."""
        return self._of.get(head)

    def at(self, head: int) -> Participant | None:
        """The entity of `head`. Outside any cluster it is a new one, or None for "nothing"."""
        if head in self._of:
            return self._of[head]
        tree = self.tree
        for other in tree.dependents(head, ("appos",)):  # "his brother Tom"
            if other in self._of and tree.pos[other] == "PROPN" and not _is_called(tree, other):
                return self._of[other]
        if tree.lower[head] in EMPTY_PRONOUNS and tree.pos[head] != "ADJ":
            return None
        extent = tree.index[phrase_start(tree, head)], tree.end[head]
        entity = self._of[head] = Participant([head], [extent])
        return entity


def _is_called(tree: Tree, name: int) -> bool:
    """Whether a first name that follows a thing is a vocative: "I lost my bag, Tom."."""
    is_set_off = tree.text[name - 1] == "," and not is_animate(tree.lemma[tree.head[name]])
    return is_set_off and bool(name_gender(tree.lower[name]))


def _heads(tree: Tree, start: int, end: int) -> list[int]:
    """A mention's head, and then the other words of its name that the parser took for heads."""
    if end == start + 1:
        return [start]
    outward = [
        word
        for word in range(start, end)
        if not start <= tree.head[word] < end or tree.head[word] == word
    ]
    if len(outward) > 1 and all(tree.text[word][0].isupper() for word in outward):
        return outward[::-1]
    return [next((word for word in outward if tree.pos[word] in NOMINAL), outward[-1])]
