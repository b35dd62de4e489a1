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
    bridegroom groom boyfriend fiance widower bachelor sire wizard
""")
FEMALE_NOUNS = word_set("""
    mrs ms miss madam madame mme mademoiselle mlle frau signora senora dame lady queen princess
    empress duchess baroness countess marchioness sultana tsarina rani abbess nun woman girl lass
    maid maiden damsel gal mother mom mommy mum mummy mama mamma ma ma'am stepmother godmother
    grandmother grandma granny daughter stepdaughter granddaughter sister stepsister aunt auntie
    niece wife bride girlfriend fiancee widow spinster mistress witch hag crone heroine goddess
    actress waitress hostess governess shepherdess enchantress sorceress ogress giantess stewardess
    seamstress landlady housewife mermaid housemaid milkmaid gentlewoman businesswoman spokeswoman
    chairwoman policewoman saleswoman washerwoman hen mare lioness tigress vixen ewe doe
""")
USUALLY_MALE = word_set("""
    waiter actor steward host hero shepherd giant ogre sorcerer enchanter god captain colonel major
    general lieutenant admiral bishop
""")
NOUN_GENDERS = dict.fromkeys(MALE_NOUNS, MALE) | dict.fromkeys(FEMALE_NOUNS, FEMALE)
TITLES = word_set("""
    mr mister mrs ms miss sir master madam madame mme mademoiselle mlle monsieur herr frau signor
    signora don dame lord lady king queen prince princess emperor empress duke duchess earl baron
    baroness count countess marquis sultan tsar czar pope father mother brother sister uncle aunt
    auntie cousin grandma grandpa granny widow dr doctor professor prof rev reverend saint st
    captain capt colonel col major general gen lieutenant lt sergeant sgt admiral inspector
    detective officer agent judge justice president senator sen governor gov mayor minister
    secretary chairman chancellor bishop squire coach
""")
"""Words before a name that are no part of it."""
NAME_FILLERS = word_set("the old young little poor dear good - 's ’s . jr sr")
COLLECTIVES = word_set("""
    family couple pair crowd group team crew army police party band gang class company government
    committee council jury court staff audience public mob troop flock herd
""")
"""Singular nouns that "they" can stand for."""
BIRTH_ORDER = word_set("eldest elder oldest youngest younger")
"""Adjectives that stand alone for a person."""
GROWN_TITLES = word_set("mr dr doctor professor herr monsieur captain colonel")
"""Not Mrs, who is too easily taken for her daughter by their surname."""
CHILDREN = word_set("child baby infant girl boy lad lass youth maiden")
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
FIRMS = word_set("inc corp co ltd plc ag company corporation group bank industries holdings")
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
# "had fun doing it", "in order to do it": the subject does it, not the noun.
EFFORTS = word_set("attempt difficulty effort fun hurry luck order time trouble")
# "the day he left": not the object of the clause.
ADVERBIAL_NOUNS = word_set(
    "day evening hour instant minute moment morning night place reason time way week while year"
)


TIMES = word_set("day evening morning night time today tonight week year yesterday")
