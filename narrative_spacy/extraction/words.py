"""The word lists behind the event rules. Verbs are lemmas."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# "ordered the hunter to kill": the object does what follows.
OBJECT_CONTROL = _words("""
    advise allow appoint ask assign authorize beg beseech bid call cause challenge charge choose
    command compel convince dare direct dispatch enable encourage entreat forbid force help hire
    implore induce inspire instruct invite lead motivate oblige order permit persuade pray press
    pressure prompt push recommend remind request require send summon teach tell tempt train urge
    warn
""")
# "saw the wolf run": the wolf is seen, and runs.
PERCEPTION = _words("behold catch find hear notice observe perceive see spot watch")
# "promised the king to return": the subject does what follows, despite the object.
SUBJECT_CONTROL = _words("offer promise spend swear take threaten use vow waste")
# "thanked him for coming": the object does what follows.
OBJECT_GERUND = {
    "for": _words("""
        admire arrest blame criticize fine fire forgive ground praise punish reproach reward scold
        sue suspend tease thank
    """),
    "from": _words("ban bar discourage dissuade hinder keep prevent prohibit save stop"),
    "into": _words("bully coax force fool pressure talk trick"),
    "of": _words("accuse convict suspect"),
    "with": _words("charge"),
}
# "had fun doing it", "in order to do it": the subject does it, not the noun.
EFFORTS = _words("attempt difficulty effort fun hurry luck order time trouble")
# The copula, and what is left of an auxiliary when "didn't" is typed with a space or no apostrophe.
NEVER_EVENTS = _words(
    "be aren couldn d didn doesn hadn hasn isn ll m re s shouldn ve wasn weren wouldn"
)
# "had to go", "used to go", "was going to go": auxiliaries in all but the parse.
SEMI_AUXILIARIES = _words("have has had having used going gon got ought")

# Mostly without an object, so in "turned and saw him" they take no share in the next verb's.
INTRANSITIVE = _words("""
    advance agree answer appear apologize approach argue arise arrive ask awake awaken bark beg bend
    blush bow breathe call cheat cheer chuckle climb come complain comply consent continue cough
    crash crawl creep cry dance decide die disappear dismount dive dream dress drink drive eat enter
    escape fail faint fall fight finish flee fly follow forget frown gasp get giggle go graduate
    grin groan grow growl hasten hesitate hide howl hunt hurry jump kneel knock land laugh lean leap
    leave lie listen live look lose move nod obey panic pass pause persevere play practice pray
    proceed quit reach recover refuse relax relent remain reply rest retire return ride rise roar
    run rush sail scream shiver shop shout shower shrug shudder sigh sing sink sit sleep slip smile
    sneeze sob speak spring stand stare start stay step stoop stop stretch struggle study stumble
    succeed swear sweat swerve swim talk think travel tremble trip try turn understand vanish wait
    wake walk wander watch wave weep whisper whistle win wonder work write yawn yell
""")
NEVER_PASSIVE = _words("arrive become come die fall go")
SPEECH = _words("""
    add answer ask begin bellow call continue cry declare demand exclaim explain gasp groan growl
    inquire laugh moan murmur mutter observe plead protest quoth remark repeat reply retort return
    roar say scream shout shriek sigh sob stammer think whisper yell
""")
# With these, "it" stands for nothing.
WEATHER = _words("drizzle hail rain sleet snow thunder")
RAISING = _words("appear chance happen seem")

RELATIVE_PRONOUNS = _words("that which who whom")
# "the day he left": not the object of the clause.
ADVERBIAL_NOUNS = _words(
    "day evening hour instant minute moment morning night place reason time way week while year"
)
QUANTIFIERS = _words("all both each")
NEGATIVE_PRONOUNS = _words("neither nobody none noone")
# These name no entity, unless the resolver has linked them to one.
EMPTY_PRONOUNS = NEGATIVE_PRONOUNS | _words("""
    all another any anything each either enough everything more much nothing other some something
    that there these this those what whatever which who whoever whom
""")

THEY = _words("they them their theirs themselves")
WE = _words("we us our ours ourselves")
FIRST_PERSON = _words("i me my mine myself")
THIRD_PERSON = _words("he him his himself she her hers herself")
NOMINATIVE = {
    form: forms[0]
    for forms in map(
        str.split,
        (
            "I i me my mine myself",
            "we us our ours ourselves",
            "you your yours yourself yourselves",
            "he him his himself",
            "she her hers herself",
            "it its itself",
            "they them their theirs themselves",
        ),
    )
    for form in forms
}
