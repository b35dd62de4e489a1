"""Pronoun resolution by coreferee, with repeated work cached and weights stored as arrays."""
