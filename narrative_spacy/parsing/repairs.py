"""`tree_of`, with rules that correct wrong lemmas and the parser's common ungrammatical parses.

The repairs cover a contracted "has" that was read as a passive, a subject that was read as a
modifier, the speaker after a quotation, a past tense that was read as a participle, two subjects or
objects on one verb, and irregular lemmas.
"""

from typing import Any

from spacy.tokens import Doc

from narrative_spacy.english.dependencies import (
    AUXILIARIES,
    FINITE,
    NOMINAL,
    PREMODIFIERS,
    SUBJECTS,
)
from narrative_spacy.english.inflection import lemma_by_spelling
from narrative_spacy.english.nouns import TIMES
from narrative_spacy.english.quotation import BREAKS, QUOTATION_MARKS
from narrative_spacy.english.verbs import (
    INTRANSITIVE,
    LEMMAS,
    OBJECT_CONTROL,
    PAST_TENSE_LEMMAS,
    PERCEPTION_VERBS,
    SPEECH_VERBS,
    STATE_PARTICIPLES,
)
from narrative_spacy.parsing.carried import carried_by, take_words
from narrative_spacy.parsing.numeral_one import numeral_ones
from narrative_spacy.parsing.tree import ATTRIBUTES, Tree, phrase_start

_ANY_SUBJECT = SUBJECTS | {"csubj", "csubjpass", "expl"}
_MISTAKEN_SUBJECTS = frozenset({"compound", "npadvmod", "nmod", "amod", "dep", "appos", "advmod"})
_SPEAKERS = SUBJECTS | {"dobj"}
QUOTE_ENDS = frozenset(QUOTATION_MARKS)
"""Any mark that can close a quotation: “ closes „, and both « and » close the other."""


def tree_of(doc: Doc, reader: str = "this component") -> Tree:
    """The repaired parse of `doc`, which its callers share and must not change.

    `reader` is named in the error for a `Doc` without a parse that the rules can read.
    """
    table: Any = doc.to_array(ATTRIBUTES).reshape(-1, len(ATTRIBUTES))
    parse, carried = table.tobytes(), carried_by(doc)
    if carried.tree is None or carried.tree[0] != parse:
        tree = Tree.read(doc, table, take_words(doc), reader)
        _repair(tree)
        carried.tree = parse, tree
    return carried.tree[1]


def follows_speech(tree: Tree, verb: int) -> bool:
    """Whether `verb` stands where "said" does in '"No," said Ida'."""
    closes = verb > 1 and tree.text[verb - 1] in QUOTE_ENDS and tree.pos[verb - 2] == "PUNCT"
    return closes and tree.text[verb].islower()


def _repair(tree: Tree) -> None:
    """Change `tree` in place. Each word stays in its sentence."""
    for numeral in numeral_ones(tree):
        _read_as_numeral(tree, numeral)
    for word, pos in enumerate(tree.pos):
        if pos == "VERB":
            _repair_clause(tree, word)
        elif pos == "PROPN" and _is_misread_vocative(tree, word):
            tree.dep[word] = "npadvmod"
        elif tree.lower[word] in ("'s", "’s") and tree.lower[word - 1] == "let" and word:
            tree.lower[word] = "us"
        elif pos == "AUX" and tree.lemma[word] in ("have", "do") and _takes_object(tree, word):
            tree.pos[word] = "VERB"
        elif pos == "ADJ" and tree.dep[word] == "conj":
            _repair_joined_verb(tree, word)


def _is_misread_vocative(tree: Tree, name: int) -> bool:
    """Whether the name in "Come and see, Tom." or "Make haste, Tom!" was read as an object."""
    dep, head = tree.dep[name], tree.head[name]
    if dep not in ("dobj", "appos") or name + 1 == len(tree) or tree.text[name + 1] not in BREAKS:
        return False
    if tree.text[phrase_start(tree, name) - 1] != "," or tree.dependents(name, ("conj", "det")):
        return False
    if dep == "dobj":
        return head == phrase_start(tree, name) - 2
    verb = tree.head[head]
    is_order = tree.tag[verb] == "VB" and not tree.dependents(verb, (*SUBJECTS, "aux"))
    return tree.dep[head] == "dobj" and (is_order or tree.text[name + 1] in ("!", "?"))


def _takes_object(tree: Tree, word: int) -> bool:
    return tree.dep[word] not in AUXILIARIES and bool(tree.dependents(word, ("dobj",)))


def _read_as_numeral(tree: Tree, numeral: int) -> None:
    """Retag the "I" of "Charles I ruled", and give its role in the clause to the word before it."""
    tree.pos[numeral], tree.tag[numeral] = "NUM", "CD"
    noun, head = numeral - 1, tree.head[numeral]
    if noun < 0 or tree.sentence[noun] != tree.sentence[numeral]:
        return
    has_own_role = tree.dep[noun] in ("pobj", "dobj") and not _governs(tree, numeral, noun)
    if not has_own_role and not _governs(tree, noun, numeral):
        _attach(tree, noun, noun if head == numeral else head, tree.dep[numeral])
    for child in list(tree.children[numeral]):
        _attach(tree, child, noun, tree.dep[child])
    _attach(tree, numeral, noun, "nummod")


def _repair_clause(tree: Tree, verb: int) -> None:
    lemma = tree.lemma[verb] = _corrected_lemma(tree, verb)
    if lemma in PERCEPTION_VERBS:
        _repair_perceived_clause(tree, verb)
    if tree.dep[verb] == "acl":
        _repair_main_verb(tree, verb)
    if tree.dependents(verb, ("auxpass",)) and _is_active(tree, verb):
        for word in tree.dependents(verb, ("auxpass", "nsubjpass")):
            tree.dep[word] = tree.dep[word].removesuffix("pass")
    _repair_subjects(tree, verb)
    if lemma in SPEECH_VERBS and follows_speech(tree, verb):
        _attach_speaker(tree, verb)
    objects = tree.dependents(verb, ("dobj",))
    if len(objects) == 2 and objects[0] == verb + 1 and _is_recipient(tree, verb + 1):
        tree.dep[objects[0]] = "dative"


def _corrected_lemma(tree: Tree, verb: int) -> str:
    form = tree.lower[verb]
    if form in PAST_TENSE_LEMMAS and tree.tag[verb] in ("VBD", "VBN"):
        return PAST_TENSE_LEMMAS[form]
    lemma = LEMMAS.get(form, tree.lemma[verb])
    return f"{tree.lower[verb - 2]}-{lemma}" if _ends_compound(tree, verb) else lemma


def _ends_compound(tree: Tree, verb: int) -> bool:
    """True for the "drove" of "test-drove"."""
    if verb < 2 or tree.text[verb - 1] != "-" or any(tree.spaced[verb - 2 : verb]):
        return False
    is_modifier = tree.head[verb - 2] == verb and tree.dep[verb - 2] not in SUBJECTS
    return is_modifier and tree.text[verb - 2].isalpha() and bool(tree.dependents(verb, ("dobj",)))


def _repair_joined_verb(tree: Tree, word: int) -> None:
    """Make a verb of "ubered" in "paid and ubered home", where it was tagged as an adjective."""
    form, head = tree.lower[word], tree.head[word]
    if tree.tag[head] != "VBD" or tree.pos[head] != "VERB" or tree.lower[word - 1] != "and":
        return
    if tree.pos[word - 2] == "ADJ" or form in STATE_PARTICIPLES:  # "looked grey and bloated"
        return
    if form.endswith("ed") and (lemma := lemma_by_spelling(form)):
        tree.pos[word], tree.tag[word], tree.lemma[word] = "VERB", "VBD", lemma


def _is_active(tree: Tree, verb: int) -> bool:
    """Whether a verb that was parsed as a passive is active, as in "she's won the prize"."""
    if tree.tag[verb] == "VBG":  # "he's been looking"
        return True
    auxiliaries = tree.dependents(verb, AUXILIARIES)
    if [tree.lower[word].replace("’", "'") for word in auxiliaries] not in (["'s"], ["'d"]):
        return False
    if tree.dependents(verb, ("agent",)):
        return False
    lemma = tree.lemma[verb]
    is_intransitive = lemma in INTRANSITIVE and lemma not in OBJECT_CONTROL
    # In "the prize she's won", the object is the noun that the clause modifies.
    modifies_object = tree.dep[verb] == "relcl" and tree.tag[auxiliaries[0] - 1] == "PRP"
    has_complement = bool(tree.dependents(verb, ("dobj", "ccomp", "acomp")))
    return is_intransitive or modifies_object or has_complement


def _repair_subjects(tree: Tree, verb: int) -> None:
    subjects = tree.dependents(verb, _ANY_SUBJECT)
    if not subjects:
        _relabel_modifier_as_subject(tree, verb)
    elif len(subjects) > 1 or tree.pos[subjects[0]] not in NOMINAL or tree.tag[verb - 1] == "''":
        _relabel_extra_subjects(tree, verb, subjects)


def _repair_main_verb(tree: Tree, verb: int) -> None:
    """Make a clause of "The teacher called Mary." where it was parsed like "a girl called Mary"."""
    noun = tree.head[verb]
    if noun != verb - 1 or not tree.lower[verb].endswith("ed") or tree.dependents(verb, ("agent",)):
        return
    clause = tree.head[noun]
    if tree.dep[noun] == "conj" and tree.tag[clause] == "VBD":  # "he gazed, and tears spouted"
        _attach(tree, verb, clause, "conj")
    elif clause == noun and any(tree.text[word] == "." for word in tree.children[noun]):
        _attach(tree, verb, verb, "ROOT")
    else:
        return
    _attach(tree, noun, verb, "nsubj")
    tree.tag[verb] = "VBD"


def _repair_perceived_clause(tree: Tree, verb: int) -> None:
    """Make a clause of "Oscar mending nets" after "watched", where it was parsed as a compound."""
    participle = verb + 1
    while tree.pos[participle : participle + 1] == ["PROPN"]:
        participle += 1
    name = participle - 1
    if name == verb or participle == len(tree) or tree.dep[name] not in _MISTAKEN_SUBJECTS:
        return
    lemma, phrase = lemma_by_spelling(tree.lower[participle]), tree.head[name]
    if not lemma or not tree.lower[participle].endswith("ing"):
        return
    if phrase < participle or tree.head[phrase] != verb:
        return
    if tree.lower[participle] in TIMES or _governs(tree, participle, verb):
        return
    tree.pos[participle], tree.tag[participle], tree.lemma[participle] = "VERB", "VBG", lemma
    _attach(tree, participle, verb, "ccomp")
    for word in tree.dependents(phrase, _MISTAKEN_SUBJECTS):
        if word < name:
            _attach(tree, word, name, "compound")
    _attach(tree, name, participle, "nsubj")
    if phrase != participle:
        _attach(tree, phrase, participle, "dobj")


def _is_recipient(tree: Tree, word: int) -> bool:
    """Whether `word` is a pronoun before a noun phrase, like "her" in "ordered her a dress"."""
    return tree.tag[word] == "PRP" and tree.pos[word + 1] in ("DET", "ADJ", "NUM", "PRON")


def _attach(tree: Tree, word: int, head: int, dep: str) -> None:
    """Give `word` a new `head` and label."""
    if tree.head[word] != word:
        siblings = tree.children[tree.head[word]]
        tree.children[tree.head[word]] = [each for each in siblings if each != word]
    if head != word:
        tree.children[head] = sorted([*tree.children[head], word])
    tree.head[word], tree.dep[word] = head, dep


def _relabel_modifier_as_subject(tree: Tree, verb: int) -> None:
    """Make "wolf" the subject in "The wolf then knocked", where it was parsed as a modifier."""
    noun = verb - 1
    while noun > 0 and tree.tag[noun] == "RB":
        noun -= 1
    if noun < 0 or tree.dep[verb] != "ROOT" or tree.head[noun] != verb:
        return
    can_act = tree.pos[noun] in NOMINAL and tree.lemma[noun] not in TIMES
    if can_act and tree.dep[noun] in _MISTAKEN_SUBJECTS and tree.tag[verb] in (*FINITE, "VBN"):
        tree.dep[noun] = "nsubj"
        for word in tree.dependents(verb, PREMODIFIERS):
            if word < noun:
                _attach(tree, word, noun, tree.dep[word])


def _attach_speaker(tree: Tree, verb: int) -> None:
    """Make "cook" the subject in '"No," said the cook', where it got another head or label."""
    if tree.tag[verb] != "VBD" or tree.dependents(verb, _SPEAKERS) or verb + 1 == len(tree):
        return
    noun = verb + 1
    while tree.dep[noun] in PREMODIFIERS and tree.head[noun] > noun:
        noun = tree.head[noun]
    is_noun = tree.pos[noun] in (*NOMINAL, "NUM") or tree.text[noun].istitle()
    if is_noun and tree.sentence[noun] == tree.sentence[verb] and not _governs(tree, noun, verb):
        _attach(tree, noun, verb, "nsubj")
        if tree.pos[noun] not in (*NOMINAL, "NUM"):
            tree.pos[noun], tree.tag[noun] = "PROPN", "NNP"


def _governs(tree: Tree, head: int, word: int) -> bool:
    """Whether `head` is `word` or one of its ancestors."""
    while word != head and tree.head[word] != word:
        word = tree.head[word]
    return word == head


def _relabel_extra_subjects(tree: Tree, verb: int, subjects: list[int]) -> None:
    """Relabel all subjects before `verb` but the last, and any in the speech that it reports."""
    before = [word for word in subjects if word < verb and tree.dep[word] in SUBJECTS]
    quoted = follows_speech(tree, verb)
    for word in before:
        if quoted:  # '"Run!" shouted the captain'
            tree.dep[word] = "ccomp"
        elif word != before[-1] and tree.pos[before[-1]] in NOMINAL:
            # "the ring which the maid found"
            fronted = tree.tag[word] in ("WDT", "WP") and not tree.dependents(verb, ("dobj",))
            tree.dep[word] = "dobj" if fronted else "dep"
