"""Refuse a parse in Universal Dependencies, in which the rules would miss most events."""

from collections.abc import Iterable

from narrative_spacy.errors import NarrativeError

_ONLY_UNIVERSAL = frozenset({"obj", "iobj", "obl", "cop", "flat", "fixed"})
"""A label with a subtype, such as nsubj:pass, is also from Universal Dependencies."""


def check_labels(labels: Iterable[str], source: str) -> None:
    """Raise if any of the dependency `labels` is universal. The message names `source`."""
    if found := sorted(label for label in labels if label in _ONLY_UNIVERSAL or ":" in label):
        raise NarrativeError(
            f"{source}: the parse has Universal Dependencies labels, such as {found[0]!r}; "
            "use a parser with the labels of spaCy's English pipelines, such as en_core_web_md"
        )
