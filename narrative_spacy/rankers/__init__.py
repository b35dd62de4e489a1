"""Rankers score every candidate for a gap in a chain."""
