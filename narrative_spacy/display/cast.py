"""Which of a document's chains a view shows in full, and the text for their events."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby, starmap

from spacy.tokens import Doc

from narrative_spacy.components import views
from narrative_spacy.corpus import stored
from narrative_spacy.english.event_wording import BLANK, event_wording
from narrative_spacy.model.queries import Candidate, Evidence

# The number of chains that are shown in full, unless more have a typed gap.
MAIN_CHAINS = 7
# A run of fewer events than this is never folded.
LEAST_FOLDED = 4

Step = views.DocEvent | views.Cloze


@dataclass(frozen=True, slots=True)
class ChainEntry:
    """A chain with its predictions."""

    number: int
    """Its index in `doc._.event_chains`."""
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

    def foldable_runs(self, reach: int) -> list[tuple[bool, list[Step]]]:
        """The timeline as (is_folded, steps) runs. Steps over `reach` from any gap are folded.

        In a chain without a gap, the steps within `reach` of its end stay unfolded.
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


def main_and_minor_chains(
    doc: Doc, *, everything: bool = False
) -> tuple[list[ChainEntry], list[ChainEntry]]:
    """The chains to show in full, and the rest, each with the most active first.

    Shown in full are those with a typed gap and then, up to MAIN_CHAINS in all, those that act or
    have several events, people before things. Most chains of a long text are things with one event.
    """
    clozes = defaultdict(list)
    for cloze in views.cloze_predictions(doc) if stored.has(doc, "predictions") else ():
        clozes[_first_mention(cloze.chain)].append(cloze)
    chains = enumerate(views.event_chains(doc))
    entries = [ChainEntry(number, chain, clozes[_first_mention(chain)]) for number, chain in chains]
    entries.sort(key=_prominence, reverse=True)
    count = len(entries) if everything else _main_count(entries)
    return entries[:count], entries[count:]


def _main_count(entries: list[ChainEntry]) -> int:
    with_gaps = sum(bool(entry.gaps) for entry in entries)
    active = sum(bool(entry.gaps) or _activity(entry) > 1 for entry in entries)
    return max(with_gaps, min(active or len(entries), MAIN_CHAINS))


def _first_mention(chain: views.Chain) -> tuple[int, int]:
    """The tokens of the first mention, which identify a chain in its document."""
    return chain.mentions[0].start, chain.mentions[0].end


def _prominence(entry: ChainEntry) -> tuple[bool, bool, bool, int]:
    """A sort key that is highest for a typed gap, then for active people, then for things."""
    activity = _activity(entry)
    return bool(entry.gaps), activity > 1, bool(entry.chain.person), activity


def _activity(entry: ChainEntry) -> int:
    """The number of events. Those as the subject count twice, since things are mostly objects."""
    events = entry.chain.events
    return len(events) + sum(event.dep == "nsubj" for event in events)


def wording(step: Step | Candidate, chain: views.Chain) -> str:
    """An event, a prediction or a typed gap of `chain` in plain words: "is greeted", "is ___"."""
    gender = chain.gender or (None if chain.person else "it")
    if isinstance(step, views.Cloze):
        return event_wording(BLANK, step.dep or "nsubj", gender=gender)
    if isinstance(step, Candidate):
        return event_wording(step.verb, step.dep, object=step.object, gender=gender)
    return event_wording(
        step.verb, step.dep, particle=step.particle, negated=step.negated, gender=gender
    )


def score(candidate: Candidate) -> str:
    """The score as text, with more decimals if it is small, as probabilities are."""
    return f"{candidate.score:.{4 if abs(candidate.score) < 1 else 2}f}"


def antecedent(evidence: Evidence) -> str:
    """The evidence's events, "orders + is served", or "the words" if it is the reader's."""
    return " + ".join(starmap(event_wording, evidence.events)) or "the words"
