"""Words that matter to the steps of a routine. Verbs and nouns are lemmas."""

from narrative_spacy.english import word_set

# Having, thinking, wanting and perceiving, and verbs that only lean on the next one.
NO_STEP_VERBS = word_set("""
    be have do use keep live own become happen seem appear mean
    say think know feel believe suppose realize realise wonder remember forget figure guess
    understand expect consider imagine learn see hear notice
    want need like love hate wish hope prefer plan intend decide determine
    try attempt manage begin start continue proceed finish end tend let allow
""")
# "Waited for it to cool", "used a towel to dry off": in a routine, what follows does happen.
BROUGHT_ABOUT = word_set("use wait")
# These name an act only together with a particle or a noun: "get on", "take a seat".
LIGHT_VERBS = word_set("get take put go come make turn set give pull look bring")
# The light verbs for which the subject's noun is enough: "the bus came", but not "the water got".
NEED_NO_OBJECT = word_set("come")
# Prepositions that say where an act leads, by the particle that says the same.
PARTICLE_OF_PREPOSITION = {
    **{word: word for word in "in on out off to at up down for through".split()},
    **{"into": "in", "inside": "in", "onto": "on", "upon": "on", "towards": "to", "toward": "to"},
    **{"out_of": "out", "from": "out", "off_of": "off"},
}
OPPOSITES = {"on": "off", "off": "on", "in": "out", "out": "in", "up": "down", "down": "up"}
# Nouns that say when or how much, and stand for no participant.
VAGUE_NOUNS = word_set("""
    second minute hour day week weekend month year morning afternoon evening night today time while
    moment instant way thing stuff bit lot couple kind sort amount rest part end side one case fact
""")
