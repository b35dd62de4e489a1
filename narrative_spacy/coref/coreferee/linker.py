"""coreferee's links between the words of a parsed text."""

from collections.abc import Iterator
from itertools import pairwise

from coreferee.annotation import Annotator
from spacy.tokens import Doc
from spacy.vectors import Vectors

from narrative_spacy.coref.coreferee.network import probabilities
from narrative_spacy.coref.coreferee.pairs import candidates_in, describe
from narrative_spacy.coref.coreferee.passage import Passage, passages
from narrative_spacy.coref.coreferee.rules import Rules
from narrative_spacy.coref.coreferee.weights import Weights
from narrative_spacy.errors import NarrativeError
from narrative_spacy.parsing.locate import pipeline_folder
from narrative_spacy.parsing.tree import Tree


class Linker:
    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self.vectors = _load_vectors(weights.vectors) if weights.vectors else None

    def links(self, doc: Doc, tree: Tree) -> Iterator[tuple[int, int]]:
        """(pronoun, antecedent) as words of `tree`. "Tom and Ann" is given as "Tom"."""
        for passage, first_new in passages(doc, tree):
            rules = Rules(passage)
            # As in training, the rules have run already and the working notes need no clearing.
            _Annotator(rules, self).annotate(passage, used_in_training=True)
            for chain in passage.coref_chains:
                heads = [mention.root_index for mention in chain]
                nouns = [
                    mention.root_index
                    for mention in chain
                    if len(mention) > 1 or not rules.is_potential_anaphor(passage[mention[0]])
                ]
                # A pronoun that opens its chain points forward: "When she woke, Ann ...".
                for antecedent, head in [*zip(nouns, heads[:1], strict=False), *pairwise(heads)]:
                    if head >= first_new and head not in nouns:
                        yield passage.offset + head, passage.offset + antecedent


class _Annotator(Annotator):
    """coreferee's chain builder for one passage, with our scorer in place of its own."""

    def __init__(self, rules: Rules, linker: Linker) -> None:
        self.rules_analyzer = rules
        self.tendencies_analyzer = self
        self.thinc_ensemble = linker

    def temp_annotate_any_coreferring_noun_link(self, *arguments: object) -> None:
        """The shared rules link nouns, and at any distance."""

    def score(self, passage: Passage, linker: Linker) -> None:
        """Put each pronoun's candidates in order: the certain ones first, then the likely."""
        if not (pronouns := candidates_in(passage)):
            return
        pairs = describe(passage, linker.weights.features, linker.vectors)
        scores = iter(probabilities(linker.weights.arrays, pairs).tolist())
        for _, candidates in pronouns:
            rank = {id(one): (one.temp_is_uncertain, -next(scores)) for one in candidates}
            candidates.sort(key=lambda one: rank[id(one)])


def _load_vectors(pipeline: str) -> Vectors:
    try:
        folder = pipeline_folder(pipeline)
    except NarrativeError as error:
        raise NarrativeError(f"these coreferee weights need word vectors, but {error}") from None
    return Vectors().from_disk(folder / "vocab", exclude=["strings"])
