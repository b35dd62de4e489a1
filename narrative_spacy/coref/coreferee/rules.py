"""coreferee's English rules, answering each question about a word once."""

from functools import cache

from coreferee.lang.en.language_specific_rules import LanguageSpecificRulesAnalyzer
from coreferee.rules import RulesAnalyzerFactory
from spacy.lang.en import English

from narrative_spacy.coref.coreferee.passage import Passage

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


@cache
def _word_lists() -> dict[str, frozenset[str]]:
    """coreferee's lists of names, people and animals as sets: it searches them from end to end."""
    stock = vars(RulesAnalyzerFactory.get_rules_analyzer(English()))
    return {name: frozenset(words) for name, words in stock.items() if isinstance(words, list)}


class Rules(LanguageSpecificRulesAnalyzer):
    """The rules, applied to one passage: each pronoun in it gets its possible antecedents."""

    def __init__(self, passage: Passage) -> None:
        super().__init__()
        vars(self).update(_word_lists())
        vars(self).update({name: cache(getattr(self, name)) for name in _REMEMBERED})
        self.initialize(passage)
