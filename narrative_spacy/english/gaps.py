"""The words that show what a typed ___ stands for, and those that the parser sees in its place."""

from narrative_spacy.english import word_set

ONE_OBJECT_PLACEHOLDER = "watch", "watched"
TWO_OBJECT_PLACEHOLDER = "send", "sent"
"""Each is a base form and a past tense."""
NAME_PLACEHOLDER = "Smith"

ARTICLES = word_set("a an the some")
NOUN_PHRASE_OPENERS = ARTICLES | word_set("my your his her our their")
OBJECT_PRONOUNS = word_set("me you him her us them")
BEFORE_BASE_FORM = word_set(
    "to will would can could shall should may might must do does did 'll 'd please"
)
BEFORE_NOUN = word_set(
    "the a an my your our their its of in at on from with mr. mrs. ms. dr. mr mrs miss"
)
ADVERBS_BEFORE_VERB = word_set("not never also then soon just always still now first even")

BEFORE_TITLE_AS_NOUN = word_set("the a an this that my your his her our their old young")
"""After one of these, a title is a whole noun phrase: "the Colonel ___ him"."""
TITLES_USED_ALONE = word_set("""
    father mother brother sister uncle aunt auntie cousin grandma grandpa granny master coach don
""")
"""These are a whole subject as often as they precede a name: "Mother ___ the door"."""
