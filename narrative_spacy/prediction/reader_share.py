"""The reader's share of a prediction, by how like its training text a corpus and a text are.

The reader learned from fiction and general news. On other text, such as financial newswire, it is
confidently wrong where a model of that text is right. A prediction is therefore a mixture: the
reader's share comes from the words and the chain together, and the rest from the chain alone.
"""

from collections import Counter
from collections.abc import Iterable
from math import exp, log, tanh

import numpy as np

from narrative_spacy.corpus.schema import Event
from narrative_spacy.prediction.joining import event_lemmas
from narrative_spacy.prediction.reader.reader import GapReader
from narrative_spacy.prediction.script_model import ScriptModel

NEXT_DISTANCES = (0.1, 0.8)  # the share of next events falls from 1 to 0 over this range
# The share of a typed gap is 1 up to this distance, and beyond it decays at this rate.
GAP_DISTANCE, GAP_DECAY = 0.4, 2.5
TINY_MODEL = 30  # beside a model of this many events, the reader has at least half of a typed gap
# The prior log odds that a text is like the model's corpus are this, minus the distance.
IN_DOMAIN_LOG_ODDS = 3


class ReaderShares:
    """The reader's shares, from 0 to 1, beside one model.

    Let p be the frequencies of subjects' verbs in the model's corpus, and q the reader's priors.

    distance: the mean of ln(p / q) over the corpus, in nats, with each event left out of p in
        turn. It is about 0.2 for fairy tales, 0.7 for Wikinews and 1.3 for Reuters.
    of_next_events: the share of what happens next.
    """

    def __init__(self, model: ScriptModel, reader: GapReader) -> None:
        vocabulary = model.vocabulary
        roles = set(vocabulary.deps.tolist())
        self._roles = {"nsubj"} if "nsubj" in roles else roles
        self._dropped = {verb for verb, dep in vocabulary.dropped if dep in self._roles}
        by_verb: Counter[str] = Counter()
        lemmas = event_lemmas(model, reader)
        for event in np.flatnonzero(np.isin(vocabulary.deps, [*self._roles])).tolist():
            by_verb[lemmas[event]] += int(vocabulary.counts[event])
        counts, verbs, total = np.array([*by_verb.values()]), len(by_verb), by_verb.total()
        q = reader.priors_of(by_verb) / (1 - reader.priors_of(self._dropped).sum())

        # p is (count + verbs * q) / (total + verbs), which is Witten-Bell smoothing towards q.
        log_ratios = np.log((counts / q + verbs) / (total + verbs))
        self._log_ratios = dict(zip(by_verb, log_ratios.tolist(), strict=True))
        self._unseen_log_ratio = log(verbs / (total + verbs))
        left_out = np.log(((counts - 1) / q + verbs) / (total - 1 + verbs))
        self.distance = float(counts @ left_out / total)

        self.of_next_events = float(np.interp(self.distance, NEXT_DISTANCES, (1, 0)))
        decayed = exp(-GAP_DECAY * max(self.distance - GAP_DISTANCE, 0))
        self._of_typed_gaps = max(decayed, TINY_MODEL / (TINY_MODEL + total))

    def of_typed_gaps(self, events: Iterable[Event]) -> float:
        """The share of the gaps in a text with these events.

        It rises to 1 with the probability that the events' verbs come from q and not from p.
        A model of newswire thus leads in a news item, and leaves a tale to the reader.
        """
        log_odds = IN_DOMAIN_LOG_ODDS - self.distance
        log_odds += sum(
            self._log_ratios.get(event.verb, self._unseen_log_ratio)
            for event in events
            if event.dep in self._roles and event.verb not in self._dropped
        )
        in_domain = (1 + tanh(log_odds / 2)) / 2  # the logistic function, without overflow
        return 1 - in_domain * (1 - self._of_typed_gaps)
