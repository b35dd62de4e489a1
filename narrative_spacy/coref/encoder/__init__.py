"""Encoders, which read the words and say how likely each earlier mention is as an antecedent."""
