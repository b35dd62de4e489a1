"""A mention in its own sentence, as features that the network reads."""

from dataclasses import dataclass
from typing import NamedTuple

from narrative_spacy.coref.dialogue.quotes import Quotation
from narrative_spacy.coref.dialogue.turns import Dialogue, Turn
from narrative_spacy.coref.lexicon import lexicon
from narrative_spacy.coref.mentions import GROUP, NAME, Mention
from narrative_spacy.english.dependencies import SUBJECTS
from narrative_spacy.english.nouns import COLLECTIVES
from narrative_spacy.english.pronouns import REFLEXIVES, RELATIVE_PRONOUNS
from narrative_spacy.parsing.tree import Tree


def _numbered(names: str) -> dict[str, int]:
    return {
        name: number for number, group in enumerate(names.split(), 1) for name in group.split("/")
    }


_DEPS = _numbered(
    "nsubj nsubjpass dobj pobj poss attr dative appos conj ROOT advcl ccomp relcl xcomp acl prep "
    "npadvmod agent pcomp oprd/acomp"
)
_TAGS = _numbered(
    "NN/NNS NNP/NNPS PRP PRP$ DT JJ/JJR/JJS RB IN TO CC VBD VBZ/VBP VB VBG VBN MD WDT/WP/WRB , . : "
    "``/'' POS RP CD"
)
_DETERMINERS = _numbered("the a/another this every own")
_PREPOSITIONS = _numbered("of to in with for on/upon at by from into about like/as than")
_TRAILERS = _numbered("prep relcl acl appos conj")
_CLAUSES = frozenset({"ccomp", "xcomp", "csubj"})
_PREDICATES = frozenset({"acomp", "attr"})
_PREPOSITIONAL = frozenset({"prep", "agent", "dative"})
_OTHER_ROLE = {"nsubj": "dobj", "dobj": "nsubj", "dative": "nsubj"}
_LINKING_VERBS = frozenset({"be", "become", "make", "look", "prove", "remain", "say"})
_AFTERMATH = 40


class UseFeatures(NamedTuple):
    """How a mention is used in its sentence."""

    kind_and_reflexive: int
    dep: int
    governor_dep: int
    governor_tag: int
    preposition: int
    frame: int  # what else its verb has: an adjective, a predicate noun, a clause, an object
    tag_before: int
    tag_after: int
    mentions_and_subjects_before: int
    part_in_dialogue: int  # quoted, the speaker in a tag, a vocative


class NounFeatures(NamedTuple):
    """What a noun or a name says of its entity."""

    kind: int
    category: int
    determiner: int
    trailer: int  # the phrase or clause that follows it
    modifiers: int
    shape: int  # capitalised, titled, collective, outside the lexicon


@dataclass(slots=True, eq=False)
class Profile:
    mention: Mention
    head: int
    sentence: int
    quote: Quotation | None
    turn: Turn | None
    """The turn that it is spoken in, whose speaker it names, or that has just ended."""
    speaks: bool
    """It is the speaker in a tag."""
    dep: str
    reflexive: bool
    governor: int
    """The word that it depends on, past any preposition."""
    governor_row: int
    predicate_row: int
    """ "cold" in "it was cold"; the noun in "his hat"."""
    calls: bool
    """It is a vocative."""
    coargument: int
    """The other of its verb's subject and object, which is someone else, or -1."""
    binder: int
    """For a reflexive, the word that it stands for, or -1."""
    use_features: bytes
    noun_features: bytes


class Profiler:
    def __init__(self, tree: Tree, dialogue: Dialogue) -> None:
        self.tree, self.quote_of = tree, dialogue.quote_of
        self.rows = lexicon().rows
        self.turn_of = {m: turn for turn in dialogue.turns for m in turn.mentions}
        self.tagged = {turn.tag.speaker: turn for turn in dialogue.turns if turn.tag}
        self.vocatives = {turn.vocative for turn in dialogue.turns}
        self.turn: Turn | None = None
        self.sentence = self.subjects = self.place = -1

    def __call__(self, mention: Mention) -> Profile:
        """Call it on each mention in turn."""
        tree, word = self.tree, mention.head
        deps, heads, lower = tree.dep, tree.head, tree.lower
        if tree.sentence[word] != self.sentence:
            self.sentence, self.subjects, self.place = tree.sentence[word], 0, 0
        dep, governor = deps[word], heads[word]
        preposition = 0
        if dep == "pobj" and deps[governor] in _PREPOSITIONAL:
            preposition = _PREPOSITIONS.get(lower[governor], 20)
            governor = heads[governor]
        predicate, frame = governor, 0
        if dep in SUBJECTS or dep == "dobj":
            for child in tree.children[governor]:
                if deps[child] in _PREDICATES:
                    predicate = child
                    frame |= 1 if deps[child] == "acomp" else 2
                    if tree.dependents(child, _CLAUSES):
                        frame |= 4
                elif child > governor and deps[child] in _CLAUSES:
                    frame |= 4
                elif deps[child] == "dobj" and child != word:
                    frame |= 8
        children = tree.children[word]
        trailer = 0
        for child in children:
            if child > word and deps[child] in _TRAILERS:
                trailer = 6 if lower[child] == "of" else _TRAILERS[deps[child]]
                break
        start = min(children[0], word) if children else word
        reflexive = mention.kind < NAME and lower[word] in REFLEXIVES
        quote = self.quote_of[word]
        tagged = self.tagged.get(mention)
        turn = tagged or self.turn_of.get(mention)
        if turn:
            self.turn = turn
        elif self.turn and word - self.turn.end < _AFTERMATH:
            turn = self.turn
        noun_features = bytes(
            NounFeatures(
                kind=mention.kind,
                category=mention.category,
                determiner=_DETERMINERS.get(mention.determiner, 0),
                trailer=trailer,
                modifiers=min(len(mention.modifiers), 2) + 3 * ("other" in mention.modifiers),
                shape=(
                    (tree.text[word][0].isupper() and mention.kind >= NAME)
                    + 2 * bool(mention.title)
                    + 4 * (mention.key in COLLECTIVES)
                    + 8 * (not mention.row)
                ),
            )
        )
        use_features = bytes(
            UseFeatures(
                kind_and_reflexive=mention.kind + 16 * reflexive,
                dep=_DEPS.get(dep, 0),
                governor_dep=_DEPS.get(deps[governor], 0),
                governor_tag=_TAGS.get(tree.tag[governor], 0),
                preposition=preposition,
                frame=frame,
                tag_before=_TAGS.get(tree.tag[start - 1], 0) if start else 0,
                tag_after=_TAGS.get(tree.tag[word + 1], 0) if word + 1 < len(deps) else 0,
                mentions_and_subjects_before=min(self.place, 4) + 5 * min(self.subjects, 2),
                part_in_dialogue=(quote is not None)
                + 2 * (tagged is not None)
                + 4 * (mention in self.vocatives),
            )
        )
        self.place += 1
        self.subjects += dep in SUBJECTS
        return Profile(
            mention,
            word,
            self.sentence,
            quote,
            turn,
            tagged is not None,
            dep,
            reflexive,
            governor,
            self.rows.get(tree.lemma[governor], 0),
            self.rows.get(tree.lemma[predicate], 0),
            mention in self.vocatives,
            -1 if reflexive or mention.kind == GROUP else self._coargument(word),
            self._binder(word) if reflexive else -1,
            use_features,
            noun_features,
        )

    def _coargument(self, word: int) -> int:
        tree = self.tree
        verb, wanted = tree.head[word], _OTHER_ROLE.get(tree.dep[word])
        if wanted and tree.pos[verb] == "VERB" and tree.lemma[verb] not in _LINKING_VERBS:
            for child in tree.children[verb]:
                if tree.dep[child] == wanted and tree.lower[child] not in REFLEXIVES:
                    return self._relativised(child)
        return -1

    def _relativised(self, word: int) -> int:
        """The noun that a "who" stands for, and any other word itself."""
        tree, verb = self.tree, self.tree.head[word]
        is_relative = tree.lower[word] in RELATIVE_PRONOUNS and tree.dep[verb] == "relcl"
        return tree.head[verb] if is_relative else word

    def _binder(self, reflexive: int) -> int:
        """Its clause's subject, or whoever controls the clause: "told Ann to hide herself"."""
        tree, word = self.tree, reflexive
        while tree.head[word] != word:
            below, word = word, tree.head[word]
            controls = tree.dependents(word, ("dobj",)) if tree.dep[below] == "xcomp" else []
            for binder in controls + tree.dependents(word, SUBJECTS):
                if binder < reflexive:
                    return -1 if tree.dependents(binder, ("conj",)) else self._relativised(binder)
            if tree.dep[word] in ("acl", "relcl"):
                return tree.head[word]
        return -1
