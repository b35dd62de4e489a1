"""Words that keep a clause from stating a single fact, and those that let it."""

from narrative_spacy.english import word_set

CONDITIONALS = word_set("if unless whether lest supposing")
# "asked him to stay", "refused to speak": what follows need not have happened.
NON_IMPLICATIVES = word_set("""
    advise afford agree aim appear arrange ask attempt beg beseech bid challenge command consent
    decide decline demand desire determine direct encourage endeavor endeavour entreat expect fail
    forbid forget hesitate hope implore instruct intend invite like long love mean need neglect
    offer order plan plot prefer prepare pretend promise propose recommend refuse remind request
    require resolve seek strive struggle swear teach tell tempt threaten try urge use vow wait want
    warn wish
""")
# "managed to escape": what follows happened if this did.
IMPLICATIVES = word_set("""
    begin chance commence compel condescend continue contrive deign force happen hasten help keep
    manage proceed start venture
""")
# "dreamed that she flew": the clause is only in someone's mind, or is disowned.
NON_FACTIVES = word_set("""
    assume believe deny doubt dream expect fancy fear guess hope imagine pray predict pretend
    suppose suspect think wish
""")
# "going to leave", "has to leave": what follows lies ahead. These are forms, not lemmas.
PROSPECTIVES = word_set("going gon ought about have has")
HABITUAL_ADVERBS = word_set("""
    always commonly frequently generally invariably normally occasionally often rarely regularly
    seldom sometimes usually whenever
""")
# "prevented his marrying her", "thought of leaving": the gerund need not have happened.
NON_IMPLICATIVES_OF_GERUNDS = word_set("""
    avoid consider despair dread dream forbear forbid hinder insist intend plan prevent propose
    recommend refrain risk suggest think
""")
