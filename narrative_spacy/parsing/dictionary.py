"""The English words that a pipeline's lemmatizer knows."""

from collections.abc import Mapping
from functools import cached_property

from spacy.lang.en.stop_words import STOP_WORDS
from spacy.language import Language
from spacy.lookups import Lookups


class Dictionary:
    """The stop words, and the words in the tables of a pipeline's lemmatizer with their endings."""

    def __init__(self, pipeline: Language) -> None:
        lemmatizer = dict(pipeline.pipeline).get("lemmatizer")
        self._lookups = getattr(lemmatizer, "lookups", Lookups())

    @cached_property
    def _forms(self) -> tuple[set[str], list[tuple[str, str]]]:
        """The known words, and each inflected ending with the ending of its base form."""
        words, endings = set(STOP_WORDS), [("", "")]
        for pos in ("noun", "verb", "adj", "adv"):
            for table in ("lemma_index", "lemma_exc"):
                words.update(self._lookups.get_table(table, {}).get(pos, ()))
            endings += self._lookups.get_table("lemma_rules", {}).get(pos, ())
        return words, endings

    @cached_property
    def verbs(self) -> frozenset[str]:
        """The lemmas of verbs."""
        return frozenset(self._lookups.get_table("lemma_index", {}).get("verb", ()))

    @cached_property
    def _irregular_verbs(self) -> Mapping[str, list[str]]:
        return self._lookups.get_table("lemma_exc", {}).get("verb", {})

    def __contains__(self, word: object) -> bool:
        words, endings = self._forms
        return isinstance(word, str) and any(
            word.endswith(ending) and word.removesuffix(ending) + base in words
            for ending, base in endings
        )

    def verb_lemma(self, form: str) -> str | None:
        """The verb of which `form` can be a form, or None."""
        if form in self.verbs:
            return form
        if form in self._irregular_verbs:
            return self._irregular_verbs[form][0]
        for ending, base in self._lookups.get_table("lemma_rules", {}).get("verb", ()):
            if form.endswith(ending) and (lemma := form.removesuffix(ending) + base) in self.verbs:
                return lemma
        return None
