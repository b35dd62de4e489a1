"""Why a model does not know an event, for the messages of `ScriptModel.predict`."""

import logging
from collections.abc import Sequence
from difflib import get_close_matches

from narrative_spacy.corpus.schema import Event
from narrative_spacy.english.inflection import regular_forms
from narrative_spacy.errors import NarrativeError
from narrative_spacy.model.settings import Settings
from narrative_spacy.model.vocabulary import Vocabulary
from narrative_spacy.outputs.text import printable

logger = logging.getLogger(__name__)

MIN_SIMILARITY = 0.8  # of a misspelt verb to the one that is suggested, by difflib's ratio


def check_context(events: Sequence[Event], settings: Settings, vocabulary: Vocabulary) -> None:
    """Refuse a context that has events but no known one, and warn of verbs that are not lemmas."""
    unknown = [event for event in events if settings.key(*event) not in vocabulary]
    if not unknown:
        return
    if len(unknown) == len(events):
        cause = _cause(events[0], settings, vocabulary)
        raise NarrativeError(printable(f"the model knows no event of this chain: {cause}"))
    for event in dict.fromkeys(unknown):
        if settings.key(*event) and (lemma := _regular_lemma(event.verb, vocabulary)):
            logger.warning("passed over the unknown verb %r; did you mean %r?", event.verb, lemma)


def _cause(event: Event, settings: Settings, vocabulary: Vocabulary) -> str:
    key, name = settings.key(*event), f"{event.verb}/{event.dep}"
    if event.dep not in vocabulary.deps:
        return f"it has no event with the role {event.dep!r}, such as {name}"
    if key is None:
        return f"its setting `realis` or `narration` leaves out {name}"
    if key in vocabulary.dropped:
        return f"the protocol `novel` leaves out {name}, as one of the commonest"
    if (verb := _intended_verb(key[0], vocabulary)) is None:
        return f'it lacks {name}; narrative_spacy.table(model, "events") lists its events'
    similar = [vocabulary[number] for number in vocabulary.by_verb[verb]]
    suggestion = (verb, event.dep) if (verb, event.dep) in similar else similar[0]
    return f"it lacks {name}; did you mean {suggestion!r}?"


def _intended_verb(typed: str, vocabulary: Vocabulary) -> str | None:
    """The model's verb that `typed` is, is a form of, or is spelt most like."""
    from narrative_spacy.prediction.reader.reader import bundled_reader  # it imports spaCy

    listed_lemma = bundled_reader().lemmas.get(typed.lower())
    for verb in (typed, listed_lemma, _regular_lemma(typed, vocabulary)):
        if verb in vocabulary.by_verb:
            return verb
    return next(iter(get_close_matches(typed, vocabulary.by_verb, 1, MIN_SIMILARITY)), None)


def _regular_lemma(typed: str, vocabulary: Vocabulary) -> str | None:
    """The model's verb of which an unknown one is a regular form, in any letter case."""
    if typed in vocabulary.by_verb:
        return None
    form = typed.lower()
    stems = (form[:end] + last for end in range(len(form), 0, -1) for last in ("e", "", "y"))
    known = (stem for stem in stems if stem in vocabulary.by_verb)
    return next((verb for verb in known if form in regular_forms(verb)), None)
