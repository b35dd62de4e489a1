"""Verbs and prepositions that tell the resolver something about the mention beside them."""

from narrative_spacy.english import word_set

EQUATING_VERBS = word_set("be become make look prove remain say")
"""Verbs whose subject and object can be one entity."""
NAMING_VERBS = word_set("name call christen")
PLACE_PREPOSITIONS = word_set("in at into near through within")
"""A name that often follows these is a place."""
PREPOSITION_CLASSES = "of to in with for on/upon at by from into about like/as than"
"""The prepositions that the resolver's network tells apart. Stored weights depend on the order."""
