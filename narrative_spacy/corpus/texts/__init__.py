"""Readers that turn input files into documents."""
