"""Which events and chains count, in training and in tests."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace

import numpy as np

from narrative_spacy.corpus.chains import Chains
from narrative_spacy.corpus.confident import are_confident
from narrative_spacy.corpus.ragged import owners, run_starts
from narrative_spacy.corpus.schema import Event, EventKey
from narrative_spacy.errors import NarrativeError
from narrative_spacy.model.settings import ALL_ROLES, Selection, Settings
from narrative_spacy.model.vocabulary import UNKNOWN, Vocabulary

LONG_CHAIN = 5
DROPPED_BY_NOVEL = 10
_EXTRACTED_ROLES = re.compile(r"nsubj|dobj|dative|prep_\w+")


def training_chains(chains: Chains, settings: Settings) -> tuple[Chains, Vocabulary]:
    """The chains that the settings keep for training, as ids, and their vocabulary."""
    if chains.tested is not None:
        raise NarrativeError("a file of cloze tests is for evaluation; train on a chain file")
    _check_fields(chains, settings)
    roles_present = {dep for _, dep, *_ in chains.types}
    chains = _at_least_two(_keyed(_confident(chains, settings.min_confidence), settings))
    if not len(chains):
        sure = f" and a confidence of {settings.min_confidence}" if settings.min_confidence else ""
        raise NarrativeError(
            f"no training chain has two events with the roles {', '.join(settings.roles)}{sure}"
        )
    for role in settings.roles:
        if role not in (*roles_present, *ALL_ROLES) and not _EXTRACTED_ROLES.fullmatch(role):
            raise NarrativeError(f"no training event has the role {role!r}; check --roles")
    dropped = []
    if settings.protocol == "novel":
        dropped = _vocabulary(chains).events[:DROPPED_BY_NOVEL]
    chains = _under_protocol(_select(chains, settings.selection), settings, dropped)
    if settings.min_count > 1:
        common = np.bincount(chains.events) >= settings.min_count
        chains = _at_least_two(chains.keep_events(common[chains.events]))
    if not len(chains):
        raise NarrativeError(
            f"no training chain is left under protocol {settings.protocol!r}, selection "
            f"{settings.selection!r} and min_count {settings.min_count}; relax one, or add text"
        )
    vocabulary = _vocabulary(chains, dropped)
    events = vocabulary.encode(chains.types)[chains.events]
    return replace(chains, types=vocabulary.events, events=events), vocabulary


def _check_fields(chains: Chains, settings: Settings) -> None:
    """Refuse a setting that needs a field which some of the events lack."""
    for setting, name in (("negation", "negated"), ("realis", "realis"), ("narration", "quoted")):
        if getattr(settings, setting) and any(
            getattr(Event(*kind), name) is None for kind in chains.types
        ):
            raise NarrativeError(
                f"the setting {setting} needs each event's `{name}`, which these chains lack; "
                "extract them from their texts again"
            )


def check_roles(roles: Iterable[str], vocabulary: Vocabulary) -> None:
    """Refuse a role that is neither in the vocabulary nor one that extraction can give."""
    for role in roles:
        if not _EXTRACTED_ROLES.fullmatch(role) and role not in vocabulary.deps:
            known = ", ".join(list(dict.fromkeys(vocabulary.deps.tolist()))[:5])
            raise NarrativeError(f"no event has the role {role!r}; use one such as {known}")


def held_out_chains(
    chains: Chains, settings: Settings, vocabulary: Vocabulary, selection: Selection = "all"
) -> Chains:
    """The chains to test on, as ids in `vocabulary`.

    Each event outside it gets a negative id, which indexes its name from the end of `types`.
    """
    chains = _select(_at_least_two(_keyed(chains, settings)), selection)
    chains = _under_protocol(chains, settings, vocabulary.dropped)
    ids = vocabulary.encode(chains.types)
    unknown = np.flatnonzero(ids == UNKNOWN)
    ids[unknown] = np.arange(-len(unknown), 0)
    types = [*vocabulary.events, *(chains.types[kind] for kind in unknown.tolist())]
    return replace(chains, types=types, events=ids[chains.events])


def _confident(chains: Chains, min_confidence: float) -> Chains:
    """The chains without their less sure events. Tests keep all, so that models can be compared."""
    if min_confidence:
        chains = chains.keep_events(are_confident(chains.confidences_or_blanks(), min_confidence))
    return replace(chains, confidences=None)


def _keyed(chains: Chains, settings: Settings) -> Chains:
    """The chains with each event reduced to its `Settings.key`, less the events that have none."""
    index: dict[EventKey, int] = {}
    keys = (settings.key(*kind) for kind in chains.types)
    ids = [index.setdefault(key, len(index)) if key else UNKNOWN for key in keys]
    events = np.array(ids, np.int32)[chains.events]
    return replace(chains, types=list(index), events=events).keep_events(events != UNKNOWN)


def _at_least_two(chains: Chains) -> Chains:
    enough = chains.lengths >= 2
    return chains if enough.all() else chains.take(enough)


def _select(chains: Chains, selection: Selection) -> Chains:
    """Jans et al., section 3.1. Of a document's equally long chains, the first is the longest."""
    if selection == "long":
        return chains.take(chains.lengths >= LONG_CHAIN)
    if selection == "longest":
        order = np.lexsort((-chains.lengths, chains.documents))
        return chains.take(order[run_starts(chains.documents[order])])
    return chains


def _under_protocol(chains: Chains, settings: Settings, dropped: Collection[EventKey]) -> Chains:
    """Under `novel`, the chains without repeats and `dropped` events. Under `all`, as given."""
    if settings.protocol == "all":
        return chains
    pairs = owners(chains.offsets) * len(chains.types) + chains.events
    first = np.zeros(len(pairs), bool)
    first[np.unique(pairs, return_index=True)[1]] = True
    wanted = np.array([kind not in dropped for kind in chains.types], bool)
    return _at_least_two(chains.keep_events(first & wanted[chains.events]))


def _vocabulary(chains: Chains, dropped: Collection[EventKey] = ()) -> Vocabulary:
    """The events of `chains`, by falling count and then alphabetically."""
    counts = np.bincount(chains.events, minlength=len(chains.types)).tolist()
    ranked = sorted((-count, kind) for count, kind in zip(counts, chains.types, strict=True))
    ranked = [(count, kind) for count, kind in ranked if count]
    return Vocabulary(
        [kind for _, kind in ranked], -np.array([count for count, _ in ranked]), dropped
    )
