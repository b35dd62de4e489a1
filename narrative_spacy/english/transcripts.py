"""The words that tell a speaker's label from other words before a colon."""

from narrative_spacy.english import word_set

FIELDS = word_set("""
    from to cc bcc subject re fw fwd date sent received attachment attachments reply-to importance
    dear hi hello hey thanks regards ps p.s pps nb n.b encl phone tel fax email e-mail address
    website url link links name title source sources image photo picture caption credit credits
    video audio category categories tags keywords location place venue time duration status type
    note notes warning caution tip tips hint important update updated edit correction disclaimer
    example examples definition theorem proof exercise problem solution hypothesis reason cause
    summary abstract introduction background context overview objective goal aim purpose method
    methods result results discussion conclusion conclusions outcome verdict moral lesson analysis
    ingredients directions instructions equipment materials serves yield prep total cost
    step part chapter book volume section article act scene episode figure fig table page item
    option rule case phase stage level round day week year no number version appendix letter
    pro pros con cons myth fact claim reality before after input output error info debug
    agenda action decision present absent apologies attendees topic description comment comments
    monday tuesday wednesday thursday friday saturday sunday today yesterday tomorrow tonight
    morning afternoon evening night breakfast lunch dinner later january february march july
    september october november december first second third fourth fifth one two three four five
    next last finally also again and but or so then now yes what why how when where who
    i you he she it we they this that these here there please see remember say query viz
    breaking exclusive related read watch listen translation meaning quote rating review
    int ext cut fade dissolve smash super insert intercut montage continued end enter exit exeunt
""")
"""A label that starts with one of these is a field, a heading or a part of a sentence."""
NEVER_END_LABEL = word_set("""
    to in out on said says asked asks replied wrote writes added answered continued cried image
    photo note
""")
"""A label does not end in one of these: "CUT TO:", "TOM SAID:"."""
LOWER_CASE_IN_LABELS = word_set("the of de la le du da di van von der den bin al el and &")
QUESTION_LABELS, ANSWER_LABELS = word_set("q question"), word_set("a answer")
ROLES = (
    QUESTION_LABELS
    | ANSWER_LABELS
    | word_set("""
        speaker voice audience all both everyone many crowd chair court press rep unknown
        unidentified participant respondent interviewer interviewee moderator host guest caller
        user assistant agent operator narrator me
    """)
)
"""Labels that give a speaker's role and no name, besides the lexicon's nouns for people."""
