"""The words in the headings of books. A plain string is a choice within a regular expression."""

from narrative_spacy.english import word_set

DIVISIONS = word_set("chapter chap book part volume vol stave section letter canto")
"""The parts of a book that have a number."""
ABBREVIATED_DIVISIONS = {"chap": "chapter", "vol": "volume"}
UNNUMBERED_DIVISIONS = "prologue|epilogue|conclusion|postscript"
ENTRY_NOUNS = (
    "journal|diary|letters?|telegram|memorandum|note|notebook|report|narrative|log|statement"
    "|testimony|confession|memoirs?|cutting|extracts?|account|story|manuscript|e-?mail"
)
"""What a character writes, in a heading such as "Dr. Seward's Diary"."""
BEFORE_SIGNATURE = "yours|sincerely|faithfully|affectionate(?:ly)?|signed"
"""After a line with one of these, a name in capitals is a signature and no heading."""
TALE_LABELS = r"adventure|legend|story|tale|fable|no\."
"""What stands before the number of a tale in a collection."""
FRONT_AND_BACK_MATTER = (
    "preface|introduction|foreword|dedication|contents|index|appendix|glossary|bibliography"
    r"|(?:foot)?notes?(?: and \w+| (?:to|on) the (?:tales|stories|text))?"
    "|(?:list of )?illustrations|table of contents"
)
CREDIT_OPENINGS = "From|By|Translated|Adapted|End of"
"""How the line that names a tale's source begins."""
