"""Both papers' experiments on any chains, and which of their findings hold there."""

from narrative_spacy.reproduce.report import write_report

__all__ = ["write_report"]
