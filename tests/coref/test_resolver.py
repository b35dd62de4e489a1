"""Each case carries its answer: a number after a mention's head is its cluster."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from narrative_spacy.coref.cast.aliases import link_epithets
from narrative_spacy.coref.entities import Entities
from narrative_spacy.coref.mentions import HE, SHE, find_mentions
from narrative_spacy.english.nouns import FEMALE, MALE
from tests.coref.passages import FILLER, completed, numbered, parsed, resolved

SHARED = [
    "I1 lost my1 hat, and the wind laughed at me1.",
    "We1 sailed at dawn. A gale caught us1.",
    '"You1 cheated me2," said the miller2. "I1 paid you2," the farmer1 replied.',
    "“Will you1 marry me2?” asked Tom2. “I1 love you2,” said Ann1.",
    "The king1 said to the cook2, ‘You2 burned my1 soup.’ The cook2 wept.",
    "The king1 said to the cook2, 'You2 burned my1 soup.' The cook2 wept.",
    'I1 met Anna2. "You1 dropped your1 hat," she2 said.',
    "“I1 sailed,” said Ida1. “I1 sank.\n\n“Then I1 swam.”\n\n“I2 doubt you1,” said Tom2.",
    "Ida1 said, “I1 will go.\n\nThe door closed. I stayed.",
    "Dr. Anna Weiss1 arrived. The bell rang. Weiss1 operated. Dr. Weiss1 left.",
    "John Smith1 sang. Mary Smith2 danced. John1 bowed. Mary2 smiled.",
    "Mr. Gray1 coughed. Mrs. Gray2 laughed. Mr. Gray1 frowned. Mrs. Gray2 left.",
    "The first soldier1 fired. The second soldier fled. The first soldier1 reloaded.",
    "My brother1 is a doctor1. He1 moved to York.",
    "The miller1 kissed his1 wife2. The wife2 scolded her2 husband1.",
    f"The queen1 met Ida Brandt2. {FILLER}The queen1 rose. Ida2 sat.",
]
LEARNED = [
    "Her1 mom2 called. Later her1 mother2 wrote.",
    "Zorblat1 found a coin2. He1 spent it2. Xiuying3 lost a key. She3 wept.",
    "The farmer1 bought a cow2. He1 milked her2. She2 kicked him1.",
    "The soldiers1 attacked the castle2. They1 burned it2.",
    "Lucy1 baked a pie2. Her1 brother3 ate it2. She1 scolded him3.",
    "Nina1 sat down. A waiter greeted her1. She1 ordered soup. The cook smiled.",
    "Eva1 wrote a letter2. It seemed that nobody cared. She1 burned it2.",
    "Mia1 bought a coat. It began to snow. She1 shivered.",
    "The dogs barked. Hans and Greta fled. They1 hid and they1 waited.",
    "The children found some apples. Tom married Mary. They moved to Leeds.",
    "A man entered. Another man left.",
    "A thief1 stole a hen. It was dark. The farmer caught the thief1.",
    "Bob1's doctor2 frowned. He2 was tall and he2 was old. Bob1 left.",
    "The duke1 hired Tom, who betrayed him1.",
    "The king told the cook1 to hide himself1.",
    "The little girl1 wept. The old woman smiled. The little girl1 slept.",
    "Acme Steel Corp1 said it1 will close a plant. Acme1 gave no date.",
]


@pytest.mark.parametrize("case", SHARED + LEARNED, ids=lambda case: case[:40])
def test_builtin(nlp, case):
    tree = parsed(nlp, re.sub(r"\d", "", case))
    assert numbered(tree, resolved(tree)) == "".join(case.split())


@pytest.mark.parametrize("case", SHARED, ids=lambda case: case[:40])
def test_shared_rules_alone(nlp, case):
    tree = parsed(nlp, re.sub(r"\d", "", case))
    assert numbered(tree, completed(tree, [])) == "".join(case.split())


def test_another_resolvers_link_is_kept_unless_it_disagrees(nlp):
    tree = parsed(nlp, "The king dropped a cup. It broke. She laughed.")
    king, cup, it, she = (tree.text.index(word) for word in ("king", "cup", "It", "She"))
    assert completed(tree, [(it, cup), (she, king)]) == [[cup, it]]


def test_a_they_is_not_linked_to_one_member_of_a_pair(nlp):
    tree = parsed(nlp, "Hans and Greta fled. They hid and they waited.")
    hans, first, second = (tree.text.index(word) for word in ("Hans", "They", "they"))
    assert completed(tree, [(first, hans), (second, first)]) == [[first, second]]


def test_an_early_slip_does_not_fix_a_characters_gender(nlp):
    tree = parsed(nlp, "Varnell waited. She was late. " + "Varnell raised his hat. " * 4)
    varnell = min(resolved(tree))
    assert [tree.text[word] for word in varnell] == ["Varnell"] + ["Varnell", "his"] * 4


@pytest.mark.parametrize(
    "text, one, other",
    [
        ("Miss Ida Holt sang. " + "Miss Holt waved to Miss Ida. " * 3, -2, -6),
        ("Sara Crewe slept. Captain Crewe sailed.", 1, 5),
        ('Heidi ran. "Go to your grandfather, Heidi," said Tom.', 0, 7),
    ],
)
def test_two_characters_are_not_fused(nlp, text, one, other):
    tree = parsed(nlp, text)
    heads = {one % len(tree), other % len(tree)}
    assert heads <= {mention.head for mention in find_mentions(tree)}
    assert not any(heads <= set(cluster) for cluster in resolved(tree))


WORDS = (
    "Tom Ida Mr. Mrs. Holt the a king girl wolf ring he she it they I you we his her him them and "
    "said saw was named to , . ? “ ” ‘ ’ ' \" \n\n"
).split(" ")


@given(st.lists(st.sampled_from(WORDS), max_size=60))
def test_clusters_are_disjoint_and_of_one_gender(nlp, words):
    tree = parsed(nlp, " ".join(words))
    genders = {m.head: {HE: MALE, SHE: FEMALE}.get(m.kind) for m in find_mentions(tree)}
    for clusters in (resolved(tree), completed(tree, [])):
        heads = [head for cluster in clusters for head in cluster]
        assert len(heads) == len(set(heads))
        for cluster in clusters:
            assert not {MALE, FEMALE} <= {genders[head] for head in cluster}


@pytest.mark.parametrize(
    ("noun", "uses", "joined"), [("Lion", 8, True), ("Lion", 3, False), ("lion", 8, False)]
)
def test_an_established_epithet_is_one_character(nlp, noun, uses, joined):
    tree = parsed(nlp, f"Then the {noun} roared. " * 2 * uses)
    entities = Entities(find_mentions(tree))
    for half in (entities.mentions[:uses], entities.mentions[uses:]):
        for mention in half:
            entities.link(half[0], mention)
    link_epithets(tree, entities)
    assert len(entities.clusters()) == (1 if joined else 2)


@pytest.mark.xfail(strict=True, reason="the small encoder prefers a thing that was already 'it'")
def test_it_moves_on_to_a_newer_thing(nlp):
    test_builtin(
        nlp, "Zorblat1 found a coin2. He1 spent it2. Xiuying3 lost a key4. She3 found it4."
    )
