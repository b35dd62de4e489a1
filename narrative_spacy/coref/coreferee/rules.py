"""coreferee's English rules, answering each question about a word once."""

from functools import cache

from coreferee.lang.en.language_specific_rules import LanguageSpecificRulesAnalyzer
from coreferee.rules import RulesAnalyzerFactory
from spacy.lang.en import English

from narrative_spacy.coref.coreferee.passage import Passage
from narrative_spacy.coref.lexicon import ANIMAL, PERSON, is_animate, lexicon
from narrative_spacy.coref.words import FEMALE_NOUNS, MALE_NOUNS

# These depend on the parse alone, and coreferee asks them again for every pair of words.
_REMEMBERED = (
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


class Rules(LanguageSpecificRulesAnalyzer):
    """The rules, applied to one passage: each pronoun in it gets its possible antecedents."""

    def __init__(self, passage: Passage) -> None:
        super().__init__()
        self.__dict__.update(_stock_lists())
        self.__dict__.update({name: cache(getattr(self, name)) for name in _REMEMBERED})
        self.learn_who_is_alive(passage)
        self.initialize(passage)

    def learn_who_is_alive(self, passage: Passage) -> None:
        """Go by a noun's usual sense: coreferee's lists make "world" a person and "queen" a bee."""
        self.__dict__.update(_living_lists())
        for word in passage:
            # "the King" and "the White Cat" are those nouns, not unknown names.
            capitalised = word.pos_ == "PROPN" and is_animate(word.lemma_.lower())
            if capitalised and any(child.dep_ in ("det", "poss") for child in word.children):
                word.lemma_ = word.lemma_.lower()


@cache
def _stock_lists() -> dict[str, frozenset[str]]:
    """coreferee's lists of names, people and animals as sets: it searches them from end to end."""
    stock = vars(RulesAnalyzerFactory.get_rules_analyzer(English()))
    return {name: frozenset(words) for name, words in stock.items() if isinstance(words, list)}


@cache
def _living_lists() -> dict[str, frozenset[str]]:
    known, stock = lexicon(), _stock_lists()
    nouns = [(word, known.category[row]) for word, row in known.rows.items() if word.islower()]
    return {
        "exclusively_person_words": frozenset(word for word, kind in nouns if kind == PERSON),
        "animal_words": frozenset(word for word, kind in nouns if kind == ANIMAL),
        "exclusively_male_words": stock["exclusively_male_words"] | MALE_NOUNS,
        "exclusively_female_words": stock["exclusively_female_words"] | FEMALE_NOUNS,
    }
