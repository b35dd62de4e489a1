"""Whether the text states that an event happened, as LitBank defines it (Sims et al. 2019).

Grammar rules some events out: those that are negated or have a modal, and those in a condition, a
question, a stated habit ("every day"), an intention ("refused to") or a supposition ("dreamed
that"). A logistic regression judges the rest from the verb, its auxiliaries, its arguments, the
clauses that hold it and the words around it. A second one adds how likely the neighbouring events
are, which tells a scene from a passage of habits in the same tense.

A text with many pronouns for its names and numbers is judged by weights that learned from fiction
alone. Any other text, and every very short one, is judged by weights that learned from news too.
"""
