"""Which of a document's chains a view shows in full, and how it words them."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby

from spacy.tokens import Doc

from narrative_spacy.components import stored, views
from narrative_spacy.model.queries import Candidate, Evidence

LEADS = 7
LEAST_FOLDED = 4

Step = views.DocEvent | views.Cloze


@dataclass(frozen=True, slots=True)
class Part:
    """A chain with its predictions."""

    number: int
    """In `doc._.event_chains`."""
    chain: views.Chain
    clozes: list[views.Cloze]

    @property
    def gaps(self) -> list[views.Cloze]:
        """The predictions for a typed `___`."""
        return [cloze for cloze in self.clozes if cloze.token is not None]

    @property
    def timeline(self) -> list[Step]:
        """The events, with each gap in its place."""
        steps: list[Step] = list(self.chain.events)
        for cloze in reversed(self.clozes):
            steps.insert(cloze.position, cloze)
        return steps

    def stretches(self, reach: int) -> list[tuple[bool, list[Step]]]:
        """The timeline in runs, each with whether it is long and far enough from a gap to fold.

        Without a gap, the end of the chain stays in view.
        """
        steps = self.timeline
        gaps = [place for place, step in enumerate(steps) if isinstance(step, views.Cloze)]
        near = {at for gap in gaps or [len(steps)] for at in range(gap - reach, gap + reach + 1)}
        runs = groupby(enumerate(steps), lambda item: item[0] not in near)
        found = [(far, [step for _, step in run]) for far, run in runs]
        return [(far and len(run) >= LEAST_FOLDED, run) for far, run in found]

    def question(self, cloze: views.Cloze) -> str:
        """What a prediction answers: "next", "gap", or "gap 2" in a chain with several."""
        if cloze.token is None:
            return "next"
        tokens = [gap.token for gap in self.gaps]
        return f"gap {tokens.index(cloze.token) + 1}" if len(tokens) > 1 else "gap"


def cast(doc: Doc, *, everything: bool = False) -> tuple[list[Part], list[Part]]:
    """The chains to show in full, and the rest, each with the most active first.

    Shown in full are those with a typed gap, then up to LEADS in all of those that act or have
    several events, people before things. Most chains of a long text are things with one event.
    """
    clozes = defaultdict(list)
    for cloze in views.cloze_predictions(doc) if stored.has(doc, "predictions") else ():
        clozes[_identity(cloze.chain)].append(cloze)
    chains = enumerate(views.event_chains(doc))
    parts = [Part(number, chain, clozes[_identity(chain)]) for number, chain in chains]
    parts.sort(key=_prominence, reverse=True)
    gapped = sum(bool(part.gaps) for part in parts)
    active = sum(any(_prominence(part)[:2]) for part in parts)
    shown = len(parts) if everything else max(gapped, min(active or len(parts), LEADS))
    return parts[:shown], parts[shown:]


def _identity(chain: views.Chain) -> tuple[int, int]:
    return chain.mentions[0].start, chain.mentions[0].end


def _prominence(part: Part) -> tuple[bool, bool, bool, int]:
    """Characters act, where things are acted on, so an event as the subject counts twice."""
    events = part.chain.events
    activity = len(events) + sum(event.dep == "nsubj" for event in events)
    return bool(part.gaps), activity > 1, bool(part.chain.person), activity


def verb_phrase(event: views.DocEvent) -> str:
    """Such as "not give up"."""
    return " ".join(filter(None, ["not" if event.negated else None, event.verb, event.particle]))


def score(candidate: Candidate) -> str:
    """One ranker gives small probabilities and the others sums of logarithms."""
    return f"{candidate.score:.{4 if abs(candidate.score) < 1 else 2}f}"


def antecedent(evidence: Evidence) -> str:
    """Such as "order/nsubj + eat/nsubj". The words around a typed gap are no event."""
    return " + ".join(map("/".join, evidence.events)) or "the words"
