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
        """(anaphor, antecedent) head words. "Tom and Ann" is given as "Tom"."""
        for passage, first_new in passages(doc, tree):
            rules = Rules(passage)
            # As in training, the rules have run already and the working notes need no clearing.
            _Annotator(rules, self).annotate(passage, used_in_training=True)
            for chain in passage.coref_chains:
                heads = [mention.root_index for mention in chain]
                links = [(later, earlier) for earlier, later in pairwise(heads)]
                if len(chain[0]) == 1 and rules.is_potential_anaphor(passage[heads[0]]):
                    # "When she woke, Ann ..." points forward.
                    nouns = (h for h in heads[1:2] if not rules.is_potential_anaphor(passage[h]))
                    links += [(heads[0], noun) for noun in nouns]
                for anaphor, antecedent in links:
                    if anaphor >= first_new:
                        yield passage.offset + anaphor, passage.offset + antecedent


class _Annotator(Annotator):
    """coreferee's chain builder for one passage, with our scorer in place of its own."""

    def __init__(self, rules: Rules, linker: Linker) -> None:
        self.rules_analyzer = rules
        self.tendencies_analyzer = self
        self.thinc_ensemble = linker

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
