"""Typed gaps in a pipeline that has spaCy's own parser in place of `narrative_parser`.

That parser reads ___ as punctuation, and so cannot tell who has a role in the gap. Such a text is
parsed once more by the same components, as `narrative_parser` would have parsed it.
"""

from typing import Any

from spacy.attrs import LEMMA, TAG
from spacy.language import Language
from spacy.tokens import Doc

from narrative_spacy.parsing.dictionary import Dictionary
from narrative_spacy.parsing.repairs import tree_of
from narrative_spacy.parsing.tidied import (
    DEPENDENCY_PARSERS,
    SYNTAX_FACTORIES,
    Tables,
    by_length,
    parse_tidied,
    run_components,
)
from narrative_spacy.parsing.tidy import GAP
from narrative_spacy.parsing.tree import Tree

_BATCH_WORDS = 2000


def tree_with_gaps(nlp: Language, doc: Doc, reader: str) -> Tree:
    """`tree_of(doc)`, after `nlp` has parsed `doc` again if it has a gap that was not parsed."""
    tree = tree_of(doc, reader)
    if not has_unparsed_gap(tree) or _has_merged_descriptions(tree):
        return tree
    factories = nlp.pipe_factories
    if not any(factories[name] in DEPENDENCY_PARSERS for name in nlp.pipe_names):
        return tree
    others = [name for name in nlp.pipe_names if factories[name] not in SYNTAX_FACTORIES]

    def annotate(pieces: list[Doc]) -> Tables:
        batches = by_length(pieces, _BATCH_WORDS)
        return [table for batch in batches for table in run_components(nlp, batch, others)]

    before: Any = doc.to_array([TAG, LEMMA])
    parse_tidied([doc], nlp, Dictionary(nlp), annotate, entities=False)
    # A component of the user's may have changed lemmas. They stay wherever the tag is the same.
    for token, (tag, lemma) in zip(doc, before.tolist(), strict=True):
        if token.tag == tag and token.text != "_":
            token.lemma = lemma
    return tree_of(doc, reader)


def has_unparsed_gap(tree: Tree) -> bool:
    """Whether the parser saw the underscores of a gap. A line of underscores alone is no gap."""
    return any(
        (tree.lemma[gap] != GAP or tree.pos[gap] == "PUNCT") and not _is_paragraph(tree, gap)
        for gap in tree.gaps
    )


def _has_merged_descriptions(tree: Tree) -> bool:
    """Whether a token is a phrase such as "the old king". No parser can read one, unlike a name."""
    return any(" " in word and word.split()[-1].islower() for word in tree.text)


def _is_paragraph(tree: Tree, word: int) -> bool:
    return tree.paragraph[max(word - 1, 0) : word + 2].count(tree.paragraph[word]) == 1
