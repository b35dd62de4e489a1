"""Scripts from a model's counts, which give the verbs of one participant and no arguments."""

from collections.abc import Sequence

from scipy.sparse import csr_array

from narrative_spacy.analysis.rules import event_ids
from narrative_spacy.analysis.scripts.event_groups import best_groups, link_strengths
from narrative_spacy.analysis.scripts.ordering import in_order
from narrative_spacy.analysis.scripts.phrases import SOMEONE, preposition, sentence
from narrative_spacy.analysis.scripts.script import Script, ScriptRole, Step
from narrative_spacy.corpus.schema import EventKey
from narrative_spacy.english.stop_verbs import STOP_VERBS
from narrative_spacy.errors import NarrativeError
from narrative_spacy.model.vocabulary import Vocabulary
from narrative_spacy.prediction.script_model import ScriptModel

PARTICIPANT = "X"


def scripts_from_model(
    model: ScriptModel, about: Sequence[str], top: int, size: int
) -> list[Script]:
    """The `top` scripts that hold every event in `about`, each with at most `size` steps."""
    vocabulary = model.vocabulary
    wanted = [event_ids(name, vocabulary) for name in about]
    try:
        counts = model.statistics.pairs(model.settings)
    except NarrativeError as error:
        raise NarrativeError("scripts need ordered counts: train with the ranker bigram") from error
    light = set(vocabulary.ids_of_verbs(STOP_VERBS))
    links = link_strengths(counts, vocabulary, light.difference(*wanted))
    groups = best_groups(links, vocabulary, about=wanted, size=size, top=top)
    return [_script(members, score, counts, vocabulary) for members, score in groups]


def _script(members: list[int], score: float, counts: csr_array, vocabulary: Vocabulary) -> Script:
    steps = [_step(vocabulary[member]) for member in members]
    ordered, edges = in_order(steps, counts[members][:, members].toarray())
    name = ", ".join(step.event[0] for step in steps[:3])
    return Script(name, score, (ScriptRole(PARTICIPANT),), ordered, edges)


def _step(event: EventKey) -> Step:
    verb, dep = event
    if dep == "nsubj":
        label = sentence(PARTICIPANT, verb)
    else:
        label = sentence(SOMEONE, verb, preposition(dep), PARTICIPANT)
    return Step(label, event, None, ((dep, PARTICIPANT),))
