"""Words that matter to the steps of a routine. Verbs and nouns are lemmas."""

from narrative_spacy.english import word_set

# Verbs of having, thinking, wanting and perceiving, and those like "begin" that introduce another.
NO_STEP_VERBS = word_set("""
    be have do use keep live own become happen seem appear mean
    say think know feel believe suppose realize realise wonder remember forget figure guess
    understand expect consider imagine learn see hear notice
    want need like love hate wish hope prefer plan intend decide determine
    try attempt manage begin start continue proceed finish end tend let allow
""")
# These only pass on what someone said, unless they have an object: "announce a merger".
REPORTING_VERBS = word_set("""
    state add note report announce claim allege confirm indicate suggest comment remark explain
    refer answer quote cite tell speak reply respond describe mention argue insist stress
    emphasize declare
""")
REQUESTING_VERBS = word_set("ask call urge warn")
# These name an action only together with a particle or a noun: "get on", "take a seat".
LIGHT_VERBS = word_set("get take put go make turn set give pull look bring")
# Prepositions of direction, each with the particle that means the same.
PARTICLE_OF_PREPOSITION = {
    **{word: word for word in "in on out off to at up down for through".split()},
    **{"into": "in", "inside": "in", "onto": "on", "upon": "on", "towards": "to", "toward": "to"},
    **{"out_of": "out", "from": "out", "off_of": "off"},
}
OPPOSITE_PARTICLES = (("in", "out"), ("on", "off"), ("up", "down"))
# Nouns that say when or how much, and stand for no participant.
VAGUE_NOUNS = word_set("""
    second minute hour day week weekend month year morning afternoon evening night today time while
    moment instant way thing stuff bit lot couple kind sort amount rest part end side one case fact
""")
