"""Closed word lists: pronouns, titles, gendered nouns and verbs of speaking."""

from narrative_spacy.coref.lexicon import FEMALE, MALE


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


PRONOUNS = {
    form: family
    for family, forms in {
        "i": "i me my mine myself",
        "we": "we us our ours ourselves",
        "you": "you your yours yourself yourselves thou thee thy thine thyself ye",
        "he": "he him his himself",
        "she": "she her hers herself",
        "it": "it its itself",
        "they": "they them their theirs themselves 'em ’em",
    }.items()
    for form in forms.split()
}
STAND_INS = _words(
    """this that these those one both each all some another other others none many neither either
    someone somebody anyone anybody everyone everybody nobody something everything anything"""
)
"""Words that head a noun phrase without being nouns or personal pronouns."""

MALE_NOUNS = _words(
    """mr mister sir master monsieur herr signor senor don lord king prince emperor duke earl baron
    count marquis viscount knight squire sultan tsar czar rajah raja shah caliph pharaoh pope abbot
    monk friar man gentleman boy lad guy fellow chap father dad daddy papa pa stepfather godfather
    grandfather grandpa granddad son stepson grandson brother stepbrother uncle nephew husband
    bridegroom groom boyfriend fiance widower bachelor sire wizard"""
)
FEMALE_NOUNS = _words(
    """mrs ms miss madam madame mme mademoiselle mlle frau signora senora dame lady queen princess
    empress duchess baroness countess marchioness sultana tsarina rani abbess nun woman girl lass
    maid maiden damsel gal mother mom mommy mum mummy mama mamma ma ma'am stepmother godmother
    grandmother grandma granny daughter stepdaughter granddaughter sister stepsister aunt auntie
    niece wife bride girlfriend fiancee widow spinster mistress witch hag crone heroine goddess
    actress waitress hostess governess shepherdess enchantress sorceress ogress giantess stewardess
    seamstress landlady housewife mermaid housemaid milkmaid gentlewoman businesswoman spokeswoman
    chairwoman policewoman saleswoman washerwoman hen mare lioness tigress vixen ewe doe"""
)
USUALLY_MALE = _words(
    """waiter actor steward host hero shepherd giant ogre sorcerer enchanter god captain colonel
    major general lieutenant admiral bishop"""
)
NOUN_GENDERS = dict.fromkeys(MALE_NOUNS, MALE) | dict.fromkeys(FEMALE_NOUNS, FEMALE)
TITLES = _words(
    """mr mister mrs ms miss sir master madam madame mme mademoiselle mlle monsieur herr frau signor
    signora don dame lord lady king queen prince princess emperor empress duke duchess earl baron
    baroness count countess marquis sultan tsar czar pope father mother brother sister uncle aunt
    auntie cousin grandma grandpa granny widow dr doctor professor prof rev reverend saint st
    captain capt colonel col major general gen lieutenant lt sergeant sgt admiral inspector
    detective officer agent judge justice president senator sen governor gov mayor minister
    secretary chairman chancellor bishop squire coach"""
)
"""Words before a name that are no part of it."""
NAME_FILLERS = _words("the old young little poor dear good - 's ’s . jr sr")
COLLECTIVES = _words(
    """family couple pair crowd group team crew army police party band gang class company
    government committee council jury court staff audience public mob troop flock herd"""
)
"""Singular nouns that "they" can stand for."""
BIRTH_ORDER = _words("eldest elder oldest youngest younger")
"""Adjectives that stand alone for a person."""
GROWN_TITLES = _words("mr dr doctor professor herr monsieur captain colonel")
"""Not Mrs, who is too easily taken for her daughter by their surname."""
CHILDREN = _words("child baby infant girl boy lad lass youth maiden")
ELDERS = _words("mother father stepmother stepfather grandmother grandfather widow crone hag")
GENERAL_NOUNS = _words(
    """man woman boy girl lad lass youth maiden child lady gentleman fellow stranger creature beast
    animal monster bird company"""
)
"""Nouns that often stand for someone who was introduced by another."""
WEATHER_VERBS = _words("rain snow drizzle hail sleet thunder")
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
FIRMS = _words("inc corp co ltd plc ag company corporation group bank industries holdings")
"""Words that end the name of a company."""
PLURALS = _words("people folk police cattle these those both others many")

SPEECH_VERBS = _words(
    """say ask answer reply cry exclaim shout whisper murmur mutter call add continue remark observe
    think tell inquire enquire demand return respond repeat begin declare explain scream shriek
    roar growl sigh sob laugh snap retort rejoin resume interrupt suggest protest insist urge plead
    beg yell gasp groan moan stammer sing speak announce agree admit confess warn order command
    write state note argue recall pursue interpose persist echo grumble wonder reflect croak
    squeak hiss quoth promise assure ejaculate conclude comment complain thunder muse breathe"""
)
DETERMINERS = {
    word: kind
    for kind, words in {
        "the": "the",
        "another": "another",
        "a": "a an some any several many",
        "this": "this that these those such",
        "every": "every each all no both either neither what which",
    }.items()
    for word in words.split()
}
CONTRASTS = (
    _words("first second third fourth fifth sixth seventh"),
    _words("eldest oldest second middle youngest"),
    _words("elder older younger"),
    _words("old young new"),
    _words("big little"),
    _words("large small"),
    _words("tall short"),
    _words("left right"),
    _words("rich poor"),
    _words("good bad wicked"),
    _words("true false"),
    _words("white black grey gray brown red blue green yellow"),
    _words("golden silver copper iron"),
)
"""Modifiers that tell two of a kind apart: "the eldest son", "the youngest son"."""
