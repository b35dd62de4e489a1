"""Classes of verbs as lemmas, and the nouns and adverbs that the rules for verbs consult."""

from narrative_spacy.english import word_set

WEATHER_VERBS = word_set("rain snow drizzle hail sleet thunder")

SPEECH_VERBS = word_set("""
    say ask answer reply cry exclaim shout whisper murmur mutter call add continue remark observe
    think tell inquire enquire demand return respond repeat begin declare explain scream shriek roar
    growl sigh sob laugh snap retort rejoin resume interrupt suggest protest insist urge plead beg
    yell gasp groan moan stammer sing speak announce agree admit confess warn order command write
    state note argue recall pursue interpose persist echo grumble wonder reflect croak squeak hiss
    quoth promise assure ejaculate conclude comment complain thunder muse breathe bellow
""")


# "ordered the hunter to kill": the object does what follows.
OBJECT_CONTROL = word_set("""
    advise allow appoint ask assign authorize beg beseech bid call cause challenge charge choose
    command compel convince dare direct dispatch enable encourage entreat forbid force help hire
    implore induce inspire instruct invite lead motivate oblige order permit persuade pray press
    pressure prompt push recommend remind request require send summon teach tell tempt train urge
    warn
""")
# "saw the wolf run": the wolf is seen, and runs.
PERCEPTION_VERBS = word_set("behold catch find hear notice observe perceive see spot watch")
# "would like him to stay": the object does what follows, if it can act.
WISHES = word_set("expect like prefer want wish")
# "made him laugh", "considered him mad": the next clause's subject is also their object.
SMALL_CLAUSE_VERBS = word_set("""
    consider declare deem get hold judge keep leave like make name need proclaim pronounce render
    set want
""")
# "made her a quilt": the first of two nouns is for whom it is done.
BENEFACTIVES = word_set("find get leave make")
# "was given a fine": the subject of the passive is the recipient.
GIVING_VERBS = word_set("""
    accord allocate allot allow assign award deal deny feed give grant hand issue lend loan offer
    owe pay prescribe promise refuse sell send serve show teach tell
""")
# "told that she had left": before a clause these name who is addressed, unless they are passive.
ADDRESSING_VERBS = word_set("assure inform instruct notify persuade remind tell")
# "promised the king to return": the subject does what follows, despite the object.
SUBJECT_CONTROL = word_set("offer promise spend swear take threaten use vow waste")
# "thanked him for coming": the object does what follows.
OBJECT_GERUND = {
    "for": word_set("""
        admire arrest blame criticize fine fire forgive ground praise punish reproach reward scold
        sue suspend tease thank
    """),
    "from": word_set("ban bar discourage dissuade hinder keep prevent prohibit save stop"),
    "into": word_set("bully coax force fool pressure talk trick"),
    "of": word_set("accuse convict suspect"),
    "with": word_set("charge"),
}
# The copula, and what is left of an auxiliary when "didn't" is typed with a space or no apostrophe.
NEVER_EVENTS = word_set(
    "be aren couldn d didn doesn hadn hasn isn ll m re s shouldn ve wasn weren wouldn"
)
# "had to go", "used to go", "was going to go": auxiliaries in all but the parse.
SEMI_AUXILIARIES = word_set("have has had having used going gon got ought")

# These mostly have no object, so in "turned and saw him" they do not share the next verb's.
INTRANSITIVE = word_set("""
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
# "Output increased": these are active with no object, although they often have one.
CHANGE_VERBS = word_set("""
    accelerate begin burn change close collapse contract decline decrease double drop ease end
    expand explode gain improve increase melt narrow occur open plunge resign resume settle slow
    soar spread surge trade weaken widen worsen
""")
PASTS_THAT_ARE_PARTICIPLES = word_set("""
    bought brought built caught cut fed found held hit hurt kept made paid put sent set shot shut
    sold struck taught told
""")
NEVER_PASSIVE = word_set("arrive become come die fall go")
# What follows these is a measure, a pastime or a late subject: "fell ten feet", "went fishing".
NEVER_TRANSITIVE = word_set("appear arrive come die fall go rise")
# "Tom's offer to pay", "a bid by Acme to join": nouns whose owner does what follows.
CONTROL_NOUNS = word_set("""
    ability agreement attempt bid commitment decision desire determination effort endeavour failure
    inability intention move offer plan pledge promise proposal refusal reluctance resolution
    resolve threat unwillingness willingness wish
""")
# "His aim was to win": the noun's owner wins, and not the noun.
AIMS = CONTROL_NOUNS | word_set("""
    aim ambition business dream duty goal hope idea impulse job object objective policy purpose
    strategy task thought
""")
# "had the pleasure of meeting her", "spent a day in packing": the subject does what follows.
SUPPORT_VERBS = word_set("expend feel find get give have lose make spend take waste")
# "the news he had left": the clause is the noun's content, and the noun is not its object.
CONTENT_NOUNS = word_set("""
    belief chance conviction doubt evidence fact fear feeling hope impression indication notion
    possibility proof rumor rumour sign speculation suspicion
""")
# "the first to leave": these do what follows.
ORDINALS = word_set("first second third last next only latest earliest youngest oldest")
# "co-founded", "re-elected": the hyphen does not end a word.
HYPHENATED_PREFIXES = word_set("co counter cross de e mis out over pre re self sub un under")
# "Place tubs by the door": these open orders more often than they open a noun phrase.
ORDER_VERBS = word_set("""
    add adjust apply arrange attach bake beat blend boil bring brush check chill choose chop clean
    click close coat combine cook cover cut dice dip discard dissolve divide drain drizzle dry fill
    flip fold fry garnish grate grease grill heat insert install knead label line marinate mash
    measure melt microwave mince mix open pack peel place position pour preheat prepare press
    purchase reduce refrigerate remove repeat rinse roast roll rub saute scoop scrub season select
    serve set sift simmer slice soak spoon spray spread sprinkle squeeze stir store strain tap
    toast toss transfer trim use wash whip whisk wipe wrap
""")
# Participles that name a state unless they have an agent: "she was relieved".
STATE_PARTICIPLES = word_set("""
    accustomed acquainted addicted aged agitated alarmed amazed amused animated annoyed appalled
    ashamed astonished astounded baffled based bewildered bored bound bummed charmed complicated
    composed concerned confused contented convinced crowded dazed delighted depressed destined
    determined devastated devoted disappointed discouraged disgusted dismayed disposed distressed
    elated embarrassed enchanted engaged enraged entitled exasperated excited exhausted fascinated
    fatigued flattered frightened frustrated gratified grieved horrified impressed inclined
    intrigued interested involved irritated located mistaken mortified obliged obsessed offended
    overjoyed overwhelmed perplexed pleased prepared provoked puzzled related relaxed relieved
    resolved satisfied scared seated shocked situated startled stressed stuck stunned supposed
    surprised surprized terrified thrilled tired troubled upset vexed wearied worried
""")
# "and in stepped a man": the subject may follow the verb.
DIRECTIONAL_PARTICLES = word_set("along away back down in off out up")
# "she was very pleased": the participle is an adjective.
DEGREE_ADVERBS = word_set("very too rather extremely somewhat")
# Participles that serve as prepositions, and those that do so only before a clause.
PARTICIPIAL_PREPOSITIONS = word_set("""
    according barring concerning depending excepting excluding including notwithstanding owing
    pending regarding respecting
""")
PARTICIPIAL_CONJUNCTIONS = word_set("assuming considering granted provided providing supposing")
FILLERS = frozenset({("you", "know"), ("you", "see"), ("i", "mean"), ("i", "say")})
# "It seemed that he left": the "it" stands for nothing.
RAISING_VERBS = word_set("appear chance happen seem")


def _by_form(table: str) -> dict[str, str]:
    """The lemma of each form, from entries such as "begin began begun; bid bade"."""
    return {form: lemma for lemma, *forms in map(str.split, table.split(";")) for form in forms}


# Forms that are no common verb's lemma: irregular ones that the tagger takes for a base form, old
# ones, and those that the suffix rules cut wrongly.
LEMMAS = _by_form("""
    abide abode; babysit babysat babysitting; begin began begun; behold beheld; beseech besought;
    betake betook; bethink bethought; bid bade; bite bit bitten; choose chose; dive dove;
    do did dost doth; drink drank drunk; dwell dwelt; feel felt; fling fling; forbid forbad forbade;
    foresee foresaw; foretell foretold; forget forgot; forgive forgave; get got;
    have hast hath; lean leant; leap leapt; meet met; misunderstand misunderstood;
    overhear overheard; partake partook;
    party partied; prep prepped prepping; reconnect reconnected reconnecting; retake retook;
    reenter reentered reentering; rewrite rewrote; ride ridden; ring rang rung; say quoth saith;
    sing singing; sink sank sunk; sit sat sate; slay slew; sled sled; smell smelt; smite smote;
    sneak snuck; speak spake; spill spilt; spring springing; sting sting; stink stank stunk;
    strike stricken; strive strove; swim swam swum; swing swinging; text texted texting;
    thrive throve; tread trod; unwind unwound; weave wove
""")
# Verbs of their own, unless the tag says that they are in the past.
PAST_TENSE_LEMMAS = _by_form(
    "bear bore; bind bound; fall fell; find found; grind ground; lie lay; see saw; wind wound"
)
