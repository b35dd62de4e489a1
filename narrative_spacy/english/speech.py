"""The words that show who speaks, and to whom."""

from narrative_spacy.english import word_set
from narrative_spacy.english.nouns import SHORT_TITLES

NEVER_OPENS_TAG = word_set("i you and but as who")
"""Where there are no marks, a clause that opens with one of these is still part of the speech."""
ENDS_TAG = word_set("and but when then so")
"""After a quotation, the search for its speech tag stops at one of these."""
TITLES_IN_TAGS = word_set("mr mrs dr").union(SHORT_TITLES) - word_set("madam mister doctor")
"""A full stop after one of these does not end the tag."""
TAKES_HEARER = word_set("ask tell answer beg warn assure order urge address interrupt")
"""Verbs of speaking whose object is the hearer."""
UTTERANCES = word_set("voice answer reply response retort cry word statement")
"""In a tag such as "came his mother's voice", the owner of one of these is the speaker."""

BEFORE_VOCATIVE = word_set("o oh dear hello hi hey")
ENDEARMENTS = word_set("my dear dearest poor good little old darling")
EXCLAIMED_NAMES = word_set("god lord heaven")
"""These stand apart as vocatives do, but are not the hearer."""

REPLY_OPENERS = word_set("yes no oh well why nay aye ay ah certainly indeed very all what")
CONTINUATION_OPENERS = word_set("and but besides for")

WRITINGS_ABOUT = word_set("story account")
"""In "The Story of Ann", unlike "The Diary of Ann", she is the subject and not the writer."""

GENERIC_CUES = word_set("if when whenever once can ca could")
"""A "you" whose verb has one of these is more often people in general."""
REPORTING_FORMS = word_set("says said asked asks goes like")
"""In talk, the words after one of these and a comma are often quoted without marks."""
