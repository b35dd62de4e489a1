"""Classes of nouns, titles and modifiers. Nouns are lemmas in lower case."""

from narrative_spacy.english import word_set

MALE, FEMALE, NEUTER = 1, 2, 4
ANY_GENDER = MALE | FEMALE | NEUTER
"""Genders are bits, so that `&` gives what two mentions can both be."""


MALE_NOUNS = word_set("""
    mr mister sir master monsieur herr signor senor don lord king prince emperor duke earl baron
    count marquis viscount knight squire sultan tsar czar rajah raja shah caliph pharaoh pope abbot
    monk friar man gentleman boy lad guy fellow chap father dad daddy papa pa stepfather godfather
    grandfather grandpa granddad son stepson grandson brother stepbrother uncle nephew husband
    bridegroom groom boyfriend fiance widower bachelor sire wizard signore marquess
""")
FEMALE_NOUNS = word_set("""
    mrs ms miss madam madame mme mademoiselle mlle frau signora senora dame lady queen princess
    empress duchess baroness countess marchioness sultana tsarina rani abbess nun woman girl lass
    maid maiden damsel gal mother mom mommy mum mummy mama mamma ma ma'am stepmother godmother
    grandmother grandma granny daughter stepdaughter granddaughter sister stepsister aunt auntie
    niece wife bride girlfriend fiancee widow spinster mistress witch hag crone heroine goddess
    actress waitress hostess governess shepherdess enchantress sorceress ogress giantess stewardess
    seamstress landlady housewife mermaid housemaid milkmaid gentlewoman businesswoman spokeswoman
    chairwoman policewoman saleswoman washerwoman hen mare lioness tigress vixen ewe doe signorina
    fraulein viscountess marquise missus
""")
USUALLY_MALE = word_set("""
    waiter actor steward host hero shepherd giant ogre sorcerer enchanter god captain colonel major
    general lieutenant admiral bishop sergeant corporal reverend parson farmer constable
""")
FEMALE_ENDINGS = ("woman", "ess", "maid", "wife", "girl")
MALE_ENDINGS = ("man", "boy", "lord", "master")
"""A noun for a person that has one of these endings is likely to have that gender."""
MISLEADING_ENDINGS = word_set("""
    witness eyewitness homeless burgess human german roman norman ottoman brahman shaman freshman
    ombudsman tomboy webmaster
""")
"""Nouns for people whose ending does not give their gender."""
NOUN_GENDERS = dict.fromkeys(MALE_NOUNS, MALE) | dict.fromkeys(FEMALE_NOUNS, FEMALE)
TITLES = word_set("""
    mr mister mrs ms miss sir master madam madame mme mademoiselle mlle monsieur herr frau signor
    signora don dame lord lady king queen prince princess emperor empress duke duchess earl baron
    baroness count countess marquis sultan tsar czar pope father mother brother sister uncle aunt
    auntie cousin grandma grandpa granny widow dr doctor professor prof rev reverend saint st
    captain capt colonel col major general gen lieutenant lt sergeant sgt admiral inspector
    detective officer agent judge justice president senator sen governor gov mayor minister
    secretary chairman chancellor bishop squire coach signore signorina senor senora fraulein
    marchioness marquess marquise viscount viscountess missus farmer nurse constable commander
    corporal superintendent parson deacon pastor rabbi sheriff friar grandmother grandfather messrs
    mistress
""")
"""Words before a name that are no part of it."""
SHORT_TITLES = {
    short: title
    for title, *shorts in map(
        str.split,
        "mr mister mester mistah; master maister massa marse; mrs missus;"
        " madame mme madam; mademoiselle mlle; monsieur m; dr doctor; "
        "professor prof; reverend rev; saint st; captain capt cap'n cap’n; colonel col; "
        "general gen; lieutenant lt; sergeant sgt; senator sen; governor gov; aunt auntie".split(
            ";"
        ),
    )
    for short in shorts
}
"""Other spellings of a title."""
MAIDEN_TITLES = word_set("miss mademoiselle signorina fraulein")
WIFE_TITLES = word_set("""
    mrs madame frau signora senora lady countess baroness duchess marchioness marquise widow
""")
"""These may stand before a husband's name: "Mrs. John Holt"."""
RANK_TITLES = word_set("captain colonel major general lieutenant admiral sergeant sir lord")
"""Whoever has one of these is not often also "Mr."."""
RIVAL_TITLES = {
    "mr": RANK_TITLES | {"dr", "squire"},
    "mrs": word_set("lady aunt"),
}
"""A narrator who often uses a title and one of its rivals with one surname means two people."""
GIVEN_NAME_TITLES = word_set("sir dame")
"""A single word after one of these is a first name."""
KIN_TITLES = word_set("aunt uncle cousin")
"""A single word after one of these is as often a first name as a surname."""
SURNAME_TITLES = word_set("mr mrs ms dr professor madame") | (RANK_TITLES - {"sir"})
"""A single word after one of these is a surname."""
HEAD_OF_FAMILY_TITLES = WIFE_TITLES | RANK_TITLES | {"mr", "dr"}
NOT_NAMES = word_set("i. p.s. p.s ps pps n.b. n.b hallo halloa hello hullo hah ha")
"""Capitalised words that taggers take for names."""
NAME_FILLERS = word_set("""
    the old young little poor dear dearest darling good naughty o oh ah - 's ’s .
""")
GENERATIONS = {"jr": "jr", "jnr": "jr", "junior": "jr", "sr": "sr", "snr": "sr", "senior": "sr"}
"""Words after a name that tell a son from his father, with their standard spellings."""
ELIDED_PARTICLES = ("d'", "d’", "l'", "l’", "al-", "el-")
"""Particles that are written as one word with a surname."""
NAME_CONNECTORS = word_set("of for and on in the &")
"""Words in lower case inside the name of a body: "Ministry of Trade and Industry"."""
NOT_ACRONYMS = word_set("am pm ad bc md mp ps ok")
"""Abbreviations that match a name's initials only by chance."""
DIMINUTIVE_ENDINGS = ("ey", "ie", "y")
NAME_PARTICLES = word_set("de la le du des del della di da van von der den ten bin ibn al el &")
COLLECTIVES = word_set("""
    family couple pair crowd group team crew army police party band gang class company government
    committee council jury court staff audience public mob troop flock herd
""")
"""Singular nouns that "they" can stand for."""
BIRTH_ORDER = word_set("eldest elder oldest youngest younger")
"""Adjectives that stand alone for a person."""
GROWN_TITLES = word_set("mr dr doctor professor herr monsieur captain colonel")
"""Titles of adults. "Mrs." is left out, since her name is too often linked to her daughter's."""
CHILDREN = word_set("child baby infant girl boy lad lass youth maiden")
INFANTS = word_set("baby child infant")
"""Nouns for people who can also be "it"."""
ELDERS = word_set("mother father stepmother stepfather grandmother grandfather widow crone hag")
GENERAL_NOUNS = word_set("""
    man woman boy girl lad lass youth maiden child lady gentleman fellow stranger creature beast
    animal monster bird company
""")
"""Nouns that often stand for someone who was introduced by another."""
SYNONYMS = {
    word: group.split()[0]
    for group in (
        "mother mom mommy mum mummy mama mamma",
        "father dad daddy papa",
        "grandmother grandma grandmamma granny",
        "grandfather grandpa granddad",
        "aunt auntie",
        "child kid",
        "cat kitten kitty",
        "dog puppy pup",
        "bicycle bike",
        "phone telephone cellphone smartphone",
        "television tv",
        "photograph photo",
        "fisherman fisher",
        "hunter huntsman",
    )
    for word in group.split()
}
STYLES = {"ladyship": "lady", "lordship": "lord", "majesty": "king", "highness": "prince"}
"""The title behind a style such as "his lordship"."""
FEMALE_STYLES = {"majesty": "queen", "highness": "princess"}
"""The same after "her", where it differs."""
FIRMS = word_set("""
    inc corp co ltd plc ag company corporation group bank industries holdings airways airlines
    systems motors llc
""")
"""Words that end the name of a company."""
PLURALS = word_set("people folk police cattle these those both others many")
CONTRASTS = (
    word_set("first second third fourth fifth sixth seventh"),
    word_set("eldest oldest second middle youngest"),
    word_set("elder older younger"),
    word_set("old young new"),
    word_set("big little"),
    word_set("large small"),
    word_set("tall short"),
    word_set("left right"),
    word_set("rich poor"),
    word_set("good bad wicked"),
    word_set("true false"),
    word_set("white black grey gray brown red blue green yellow"),
    word_set("golden silver copper iron"),
)
"""Modifiers that tell two of a kind apart: "the eldest son", "the youngest son"."""
EFFORTS = word_set("attempt difficulty effort fun hurry luck order time trouble")
"""Nouns that are not the subject of the clause after them, as in "had fun doing it"."""
ADVERBIAL_NOUNS = word_set(
    "day evening hour instant minute moment morning night place reason time way week while year"
)
"""Nouns that are not the object of their relative clause, as in "the day he left"."""
SHORT_MONTHS = word_set("jan feb mar apr jun jul aug sep sept oct nov dec")
TIMES = word_set("day evening morning night time today tonight week year yesterday")
LETTERS = word_set("letter telegram memorandum note report email")
WRITINGS = LETTERS | word_set("""
    journal diary notebook narrative log statement testimony confession memoir memoirs account story
    manuscript told written narrated
""")
"""Words by which a heading names its section's writer: "Ann's Diary", "Told by Ann"."""
CLOSINGS = word_set("""
    yours your sincerely faithfully truly affectionate affectionately loving obedient humble servant
    friend regards love signed etc &c ever
""")
"""Words that lead up to a letter's signature."""
FIRM_NOUNS = word_set("""
    company firm corporation airline carrier bank insurer retailer manufacturer maker automaker
    conglomerate utility publisher
""")
"""What news calls a firm after it has been named."""
