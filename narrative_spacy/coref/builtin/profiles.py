"""A mention's place in its sentence and in the dialogue, with the features that describe it."""

from dataclasses import dataclass
from typing import Annotated, NamedTuple

from narrative_spacy.coref.dialogue.quotes import Quotation
from narrative_spacy.coref.dialogue.turns import Dialogue, Turn
from narrative_spacy.coref.lexicon import TIME, lexicon
from narrative_spacy.coref.mentions import FIRST, GROUP, KINDS, NAME, YOU, Mention
from narrative_spacy.coref.network import Packed
from narrative_spacy.english.dependencies import SUBJECTS
from narrative_spacy.english.mention_contexts import EQUATING_VERBS, PREPOSITION_CLASSES
from narrative_spacy.english.nouns import COLLECTIVES
from narrative_spacy.english.pronouns import REFLEXIVES, RELATIVE_PRONOUNS
from narrative_spacy.parsing.tree import Tree


def _numbered(classes: str) -> dict[str, int]:
    """Number the classes from 1, so that "a b/c" gives {"a": 1, "b": 2, "c": 2}."""
    return {
        name: number for number, names in enumerate(classes.split(), 1) for name in names.split("/")
    }


# Stored weights depend on these numbers. Any other label is 0.
_DEPS = _numbered(
    "nsubj nsubjpass dobj pobj poss attr dative appos conj ROOT advcl ccomp relcl xcomp acl prep "
    "npadvmod agent pcomp oprd/acomp"
)
_TAGS = _numbered(
    "NN/NNS NNP/NNPS PRP PRP$ DT JJ/JJR/JJS RB IN TO CC VBD VBZ/VBP VB VBG VBN MD WDT/WP/WRB , . : "
    "``/'' POS RP CD"
)
_DETERMINERS = _numbered("the a/another this every own")
_PREPOSITIONS, _OTHER_PREPOSITION = _numbered(PREPOSITION_CLASSES), 20
_POSTMODIFIERS, _OF_PHRASE = _numbered("prep relcl acl appos conj"), 6

_CORE = SUBJECTS | {"dobj"}
_CLAUSES = frozenset({"ccomp", "xcomp", "csubj"})
_PREPOSITIONAL = frozenset({"prep", "agent", "dative"})
_COARGUMENT_DEP = {"nsubj": "dobj", "dobj": "nsubj", "dative": "nsubj"}
_AFTER_TURN = 40
"""Words of narration after a turn within which a mention is still related to that turn."""

_KIND_AND_REFLEXIVE = Packed(kind=16, is_reflexive=2)
_FRAME = Packed(has_adjective=2, has_predicate_noun=2, has_clause=2, has_object=2)
_BEFORE = Packed(mentions=5, subjects=3)
_PART_IN_DIALOGUE = Packed(is_quoted=2, is_speaker=2, is_vocative=2)
_MODIFIERS = Packed(count=3, has_other=2)
_SHAPE = Packed(is_capitalised=2, has_title=2, is_collective=2, is_unknown_word=2)
_Dep = Annotated[int, max(_DEPS.values()) + 1]
_Tag = Annotated[int, max(_TAGS.values()) + 1]


class UseFeatures(NamedTuple):
    """How a mention is used in its sentence."""

    kind_and_reflexive: Annotated[int, _KIND_AND_REFLEXIVE]
    dep: _Dep
    governor_dep: _Dep
    governor_tag: _Tag
    preposition: Annotated[int, _OTHER_PREPOSITION + 1]
    frame: Annotated[int, _FRAME]  # the other complements of its verb
    tag_before: _Tag
    tag_after: _Tag
    mentions_and_subjects_before: Annotated[int, _BEFORE]
    part_in_dialogue: Annotated[int, _PART_IN_DIALOGUE]


class NounFeatures(NamedTuple):
    """What a noun or a name says of its entity."""

    kind: Annotated[int, KINDS]
    category: Annotated[int, TIME + 1]
    determiner: Annotated[int, max(_DETERMINERS.values()) + 1]
    trailer: Annotated[int, _OF_PHRASE + 1]  # the first phrase or clause after the noun
    modifiers: Annotated[int, _MODIFIERS]
    shape: Annotated[int, _SHAPE]


@dataclass(slots=True, eq=False)
class Profile:
    """What is known of a mention before any mention is resolved."""

    mention: Mention
    head: int
    sentence: int
    quote: Quotation | None
    turn: Turn | None
    """The turn that it is spoken in, whose speaker it names, or that has just ended."""
    is_speaker: bool
    """It is the speaker in a speech tag."""
    is_vocative: bool
    dep: str
    is_core: bool
    """It is a subject or a direct object."""
    is_reflexive: bool
    governor: int
    """The word that it depends on, past any preposition."""
    governor_row: int
    predicate_row: int
    """The lexicon's row for "cold" in "it was cold", and otherwise for the governor."""
    coargument: int
    """The other of its verb's subject and object, which must be another entity, or -1."""
    binder: int
    """For a reflexive, the word that it stands for, or -1."""
    use_features: bytes
    noun_features: bytes


def make_profiles(dialogue: Dialogue) -> dict[Mention, Profile]:
    """The profile of each mention, except for "I" and "you", which the dialogue's rules link."""
    profiler, profiles = _Profiler(dialogue), {}
    for mention in dialogue.entities.mentions:
        before, turn = profiler.count_in_sentence(mention.head), profiler.turn(mention)
        if mention.kind != FIRST and mention.kind != YOU:
            profiles[mention] = profiler.profile(mention, before, turn)
    return profiles


class _Profiler:
    """It keeps counts as it goes, so it must be given the mentions in text order."""

    def __init__(self, dialogue: Dialogue) -> None:
        self.tree, self.quote_of = dialogue.tree, dialogue.quote_of
        self.rows = lexicon().rows
        self.turn_of = {mention: turn for turn in dialogue.turns for mention in turn.mentions}
        self.speakers = {turn.tag.speaker: turn for turn in dialogue.turns if turn.tag}
        self.turn_of |= self.speakers
        self.vocatives = {turn.vocative for turn in dialogue.turns}
        self.latest_turn: Turn | None = None
        self.sentence = self.mentions_before = self.subjects_before = -1

    def profile(self, mention: Mention, before: int, turn: Turn | None) -> Profile:
        tree, word = self.tree, mention.head
        dep, governor, preposition = tree.dep[word], tree.head[word], 0
        if dep == "pobj" and tree.dep[governor] in _PREPOSITIONAL:
            preposition = _PREPOSITIONS.get(tree.lower[governor], _OTHER_PREPOSITION)
            governor = tree.head[governor]
        is_core = dep in _CORE
        predicate, frame = _predicate_and_frame(tree, word) if is_core else (governor, 0)
        is_reflexive = mention.kind < NAME and tree.lower[word] in REFLEXIVES
        quote = self.quote_of[word]
        is_speaker, is_vocative = mention in self.speakers, mention in self.vocatives
        children = tree.children[word]
        start = min(children[0], word) if children else word
        use = UseFeatures(
            kind_and_reflexive=_KIND_AND_REFLEXIVE[mention.kind, is_reflexive],
            dep=_DEPS.get(dep, 0),
            governor_dep=_DEPS.get(tree.dep[governor], 0),
            governor_tag=_TAGS.get(tree.tag[governor], 0),
            preposition=preposition,
            frame=frame,
            tag_before=_TAGS.get(tree.tag[start - 1], 0) if start else 0,
            tag_after=_TAGS.get(tree.tag[word + 1], 0) if word + 1 < len(tree.tag) else 0,
            mentions_and_subjects_before=before,
            part_in_dialogue=_PART_IN_DIALOGUE[quote is not None, is_speaker, is_vocative],
        )
        return Profile(
            mention,
            word,
            self.sentence,
            quote,
            turn,
            is_speaker,
            is_vocative,
            dep,
            is_core,
            is_reflexive,
            governor,
            self.rows.get(tree.lemma[governor], 0),
            self.rows.get(tree.lemma[predicate], 0),
            coargument(tree, mention),
            _binder(tree, word) if is_reflexive else -1,
            bytes(use),
            bytes(_noun_features(tree, mention)),
        )

    def count_in_sentence(self, word: int) -> int:
        """Count the mention at `word`, and return the `_BEFORE` value of those before it."""
        if self.tree.sentence[word] != self.sentence:
            self.sentence = self.tree.sentence[word]
            self.mentions_before = self.subjects_before = 0
        value = _BEFORE[min(self.mentions_before, 4), min(self.subjects_before, 2)]
        self.mentions_before += 1
        self.subjects_before += self.tree.dep[word] in SUBJECTS
        return value

    def turn(self, mention: Mention) -> Turn | None:
        """The value of `Profile.turn`."""
        if turn := self.turn_of.get(mention):
            self.latest_turn = turn
        elif self.latest_turn and mention.head - self.latest_turn.end < _AFTER_TURN:
            return self.latest_turn
        return turn


def _noun_features(tree: Tree, mention: Mention) -> NounFeatures:
    word, trailer = mention.head, 0
    for child in tree.children[word]:
        if child > word and tree.dep[child] in _POSTMODIFIERS:
            trailer = _OF_PHRASE if tree.lower[child] == "of" else _POSTMODIFIERS[tree.dep[child]]
            break
    modifiers = _MODIFIERS[min(len(mention.modifiers), 2), "other" in mention.modifiers]
    is_capitalised = mention.kind >= NAME and tree.text[word][0].isupper()
    shape = _SHAPE[is_capitalised, bool(mention.title), mention.key in COLLECTIVES, not mention.row]
    determiner = _DETERMINERS.get(mention.determiner, 0)
    return NounFeatures(mention.kind, mention.category, determiner, trailer, modifiers, shape)


def _predicate_and_frame(tree: Tree, argument: int) -> tuple[int, int]:
    """The adjective or noun that an argument's verb predicates, or the verb; and its `_FRAME`."""
    predicate = verb = tree.head[argument]
    has_adjective = has_noun = has_clause = has_object = False
    for child in tree.children[verb]:
        dep = tree.dep[child]
        if dep == "acomp" or dep == "attr":
            predicate = child
            has_adjective |= dep == "acomp"
            has_noun |= dep == "attr"
            has_clause |= bool(tree.dependents(child, _CLAUSES))
        elif child > verb and dep in _CLAUSES:
            has_clause = True
        elif dep == "dobj" and child != argument:
            has_object = True
    return predicate, _FRAME[has_adjective, has_noun, has_clause, has_object]


def coargument(tree: Tree, mention: Mention) -> int:
    """The other of its verb's subject and object, or -1. A reflexive or a group has none."""
    word = mention.head
    if mention.kind == GROUP or tree.lower[word] in REFLEXIVES:
        return -1
    verb, wanted = tree.head[word], _COARGUMENT_DEP.get(tree.dep[word])
    if wanted and tree.pos[verb] == "VERB" and tree.lemma[verb] not in EQUATING_VERBS:
        for child in tree.children[verb]:
            if tree.dep[child] == wanted and tree.lower[child] not in REFLEXIVES:
                return _past_relative_pronoun(tree, child)
    return -1


def _past_relative_pronoun(tree: Tree, word: int) -> int:
    """The noun that `word` stands for if it is a relative pronoun, and otherwise `word`."""
    verb = tree.head[word]
    is_relative = tree.lower[word] in RELATIVE_PRONOUNS and tree.dep[verb] == "relcl"
    return tree.head[verb] if is_relative else word


def _binder(tree: Tree, reflexive: int) -> int:
    """The subject of a reflexive's clause, or the "Ann" of "told Ann to hide herself", or -1."""
    word = reflexive
    while tree.head[word] != word:
        below, word = word, tree.head[word]
        controllers = tree.dependents(word, ("dobj",)) if tree.dep[below] == "xcomp" else []
        for binder in controllers + tree.dependents(word, SUBJECTS):
            if binder < reflexive:
                is_coordinated = tree.dependents(binder, ("conj",))
                return -1 if is_coordinated else _past_relative_pronoun(tree, binder)
        if tree.dep[word] in ("acl", "relcl"):
            return tree.head[word]
    return -1
