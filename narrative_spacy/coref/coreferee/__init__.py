"""Pronoun resolution by coreferee, with its waste removed and its weights kept as arrays."""
