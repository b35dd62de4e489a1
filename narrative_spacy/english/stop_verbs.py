"""The verbs that predictions, searches and lists of rules leave out by default, as lemmas."""

from narrative_spacy.english import word_set

# Light verbs, verbs of speech, perception and thought, and verbs that introduce another verb.
# They are likely after any event, so they say little about a script.
STOP_VERBS = word_set("""
    be have do go come get make take give put let keep use
    say tell ask answer reply add exclaim remark see look hear notice
    know think feel seem mean believe suppose realize realise wonder
    want need like wish hope try decide manage begin start continue end become happen
""")
