"""The extent of a noun phrase."""

from narrative_spacy.parsing.tree import Tree

PREMODIFIERS = frozenset({"det", "predet", "poss", "amod", "compound", "nummod", "nmod"})


def phrase_start(tree: Tree, head: int) -> int:
    """The first word of the phrase that ends in `head`: "the old king", "Mr. Holt", "she"."""
    start = head
    for child in tree.children[head]:
        if child < head and tree.dep[child] in PREMODIFIERS:
            start = child
            while tree.children[start] and tree.children[start][0] < start:
                start = tree.children[start][0]
            break
    return start
