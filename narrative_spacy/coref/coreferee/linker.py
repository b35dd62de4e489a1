"""coreferee's links between the words of a parsed text."""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from coreferee.annotation import Annotator
from coreferee.lang.en.language_specific_rules import LanguageSpecificRulesAnalyzer
from coreferee.rules import RulesAnalyzerFactory
from spacy.lang.en import English
from spacy.tokens import Doc

from narrative_spacy.coref.coreferee.network import candidates_in, pair_features, probabilities
from narrative_spacy.coref.coreferee.passage import Passage, passages
from narrative_spacy.coref.coreferee.weights import CorefereeWeights
from narrative_spacy.coref.lexicon import ANIMAL, PERSON, is_animate, lexicon
from narrative_spacy.english.nouns import FEMALE_NOUNS, MALE_NOUNS
from narrative_spacy.errors import NarrativeError
from narrative_spacy.parsing.installed import read_vectors
from narrative_spacy.parsing.tree import Tree

# These depend on the parse alone, and coreferee asks them again for every pair of words.
_CACHED_METHODS = (
    "get_propn_subtree",
    "has_morph",
    "is_independent_noun",
    "is_involved_in_non_or_conjunction",
    "is_potential_anaphor",
    "is_potential_coreferring_noun_pair",
    "is_potentially_introducing_noun",
    "is_potentially_referring_back_noun",
    "is_reflexive_anaphor",
)


class PassageRules(LanguageSpecificRulesAnalyzer):
    """The rules, applied to one passage: each pronoun in it gets its possible antecedents."""

    def __init__(self, passage: Passage) -> None:
        super().__init__()
        self.__dict__.update(_stock_lists())
        self.__dict__.update({name: cache(getattr(self, name)) for name in _CACHED_METHODS})
        self.correct_animacy(passage)
        self.initialize(passage)

    def correct_animacy(self, passage: Passage) -> None:
        """Take people and animals from our lexicon, which has each noun's usual sense.

        coreferee's own lists have every sense, so "world" is a person and "queen" an animal.
        """
        self.__dict__.update(_animacy_lists())
        for word in passage:
            # "the King" and "the White Cat" are those nouns, not unknown names.
            capitalised = word.pos_ == "PROPN" and is_animate(word.lemma_.lower())
            if capitalised and any(child.dep_ in ("det", "poss") for child in word.children):
                word.lemma_ = word.lemma_.lower()


@cache
def _stock_lists() -> dict[str, frozenset[str]]:
    """coreferee's lists of names, people and animals as sets, for faster membership tests."""
    stock = vars(RulesAnalyzerFactory.get_rules_analyzer(English()))
    return {name: frozenset(words) for name, words in stock.items() if isinstance(words, list)}


@cache
def _animacy_lists() -> dict[str, frozenset[str]]:
    known, stock = lexicon(), _stock_lists()
    nouns = [(word, known.category[row]) for word, row in known.rows.items() if word.islower()]
    return {
        "exclusively_person_words": frozenset(word for word, kind in nouns if kind == PERSON),
        "animal_words": frozenset(word for word, kind in nouns if kind == ANIMAL),
        "exclusively_male_words": stock["exclusively_male_words"] | MALE_NOUNS,
        "exclusively_female_words": stock["exclusively_female_words"] | FEMALE_NOUNS,
    }


class Linker:
    """Finds the antecedent of each pronoun with coreferee's rules and these `weights`."""

    def __init__(self, weights: CorefereeWeights) -> None:
        self.weights = weights
        try:
            self.vectors = read_vectors(weights.vectors) if weights.vectors else None
        except NarrativeError as error:
            raise NarrativeError(
                f"these coreferee weights need word vectors, but {error}"
            ) from None

    def to_bytes(self) -> bytes:
        return self.weights.to_bytes()

    def links(self, doc: Doc, tree: Tree) -> Iterator[tuple[int, int]]:
        """(pronoun, antecedent) as words of `tree`. "Tom and Ann" is given as "Tom"."""
        for passage, first_new in passages(doc, tree):
            rules = PassageRules(passage)
            # As in training, the rules have run already and their attributes need no clearing.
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

    def __init__(self, rules: PassageRules, linker: Linker) -> None:
        self.rules_analyzer = rules
        self.tendencies_analyzer = self
        self.thinc_ensemble = linker

    def temp_annotate_any_coreferring_noun_link(self, *arguments: object) -> None:
        """Does nothing: `coref.rules.complete` links nouns instead, at any distance."""

    def score(self, passage: Passage, linker: Linker) -> None:
        """Put each pronoun's candidates in order: the certain ones first, then the likely."""
        if not (pronouns := candidates_in(passage)):
            return
        pairs = pair_features(passage, linker.weights.features, linker.vectors)
        scores = iter(probabilities(linker.weights.arrays, pairs).tolist())
        for _, candidates in pronouns:
            rank = {id(one): (one.temp_is_uncertain, -next(scores)) for one in candidates}
            candidates.sort(key=lambda one: rank[id(one)])
