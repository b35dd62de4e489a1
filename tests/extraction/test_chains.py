from hypothesis import given, settings
from hypothesis import strategies as st

from narrative_spacy.extraction.chains import story
from narrative_spacy.extraction.events import predicates
from narrative_spacy.parsing.repairs import tree_of
from tests.extraction.parses import parse

PAIR = "Hans/NNP/nsubj/3 and/CC/cc/0 Greta/NNP/conj/0 flee/VBP/ROOT/3"
MEETING = "Tom/NNP/nsubj/1 meet/VBZ/ROOT/1 Mary/NNP/dobj/1"
THEY_HIDE = "They/PRP/nsubj/1 hide/VBP/ROOT/1"


def chains(*found):
    return story(*found, {"quotes": [], "sections": [], "characters": []})["chains"]


def extract(doc, *clusters):
    tree = tree_of(doc)
    spans = [[doc[start:end] for start, end in cluster] for cluster in clusters]
    return chains(tree, list(predicates(tree)), spans)


def verbs(doc, *clusters):
    return [(c["name"], *(e["verb"] for e in c["events"])) for c in extract(doc, *clusters)]


def test_they_gives_its_events_to_joined_nouns():
    assert verbs(parse(PAIR, THEY_HIDE)) == [("Hans", "flee", "hide"), ("Greta", "flee", "hide")]


def test_an_outside_resolver_may_link_they_to_the_whole_phrase():
    found = verbs(parse(PAIR, THEY_HIDE), [(0, 3), (4, 5)])
    assert found == [("Hans", "flee", "hide"), ("Greta", "flee", "hide")]


def test_they_gives_its_events_to_two_people():
    assert verbs(parse(MEETING, THEY_HIDE)) == [("Tom", "meet", "hide"), ("Mary", "meet", "hide")]


def test_a_person_and_a_thing_are_no_group():
    doc = parse("Tom/NNP/nsubj/1 buy/VBZ/ROOT/1 bread/NN/dobj/1", THEY_HIDE)
    assert verbs(doc) == [("Tom", "buy"), ("bread", "buy"), ("they", "hide")]


def test_a_subject_is_not_one_of_its_own_object():
    doc = parse(MEETING, "Tom/NNP/nsubj/1 see/VBZ/ROOT/1 them/PRP/dobj/1")
    found = verbs(doc, [(0, 1), (3, 4)])
    assert found == [("Tom", "meet", "see"), ("Mary", "meet"), ("they", "see")]


def test_we_needs_the_speaker_among_its_members():
    we_hide = "We/PRP/nsubj/1 hide/VBP/ROOT/1"
    assert verbs(parse(PAIR, we_hide))[-1] == ("we", "hide")
    with_me = parse(PAIR.replace("Greta/NNP", "I/PRP"), we_hide)
    assert verbs(with_me) == [("Hans", "flee", "hide"), ("I", "flee", "hide")]


def test_a_name_is_preferred_and_an_article_is_dropped():
    doc = parse(
        "The/DT/det/2 old/JJ/amod/2 cook/NN/nsubj/3 stir/VBZ/ROOT/3 the/DT/det/5 soup/NN/dobj/3",
        "Mr./NNP/compound/1 Holt/NNP/nsubj/2 taste/VBZ/ROOT/2 it/PRP/dobj/2",
    )
    cook, soup = extract(doc, [(0, 3), (6, 8)], [(4, 6), (9, 10)])
    assert (cook["name"], soup["name"]) == ("Mr. Holt", "soup")
    assert [event["object"] for event in cook["events"]] == ["soup", "soup"]
    assert [event["object"] for event in soup["events"]] == [None, None]


def test_nobody_has_no_chain():
    doc = parse("Nobody/PRP/nsubj/1 see/VBZ/ROOT/1 Tom/NNP/dobj/1")
    [tom] = extract(doc)
    assert tom["name"] == "Tom"
    assert tom["events"][0]["negated"]


WORDS = 'they we I it who that and said have to by for the king Tom order see , " not'.split()
WORDS += "baking without neither true relieved think do aim first ?".split()
TAGS = "NN NNP PRP WDT VB VBD VBN VBG TO IN DT JJ CC ''".split()
DEPS = """nsubj nsubjpass dobj dative prep pobj pcomp agent conj cc xcomp ccomp advcl acl relcl
aux auxpass neg prt det compound appos acomp expl dep""".split()


@st.composite
def any_parse(draw):
    order = draw(st.permutations(range(draw(st.integers(1, 12)))))
    rows = {}
    for placed, word in enumerate(order):
        head = draw(st.sampled_from(order[:placed])) if placed else word
        dep = draw(st.sampled_from(DEPS)) if placed else "ROOT"
        rows[word] = f"{draw(st.sampled_from(WORDS))}/{draw(st.sampled_from(TAGS))}/{dep}/{head}"
    return " ".join(rows[word] for word in sorted(rows))


@settings(max_examples=400)
@given(st.lists(any_parse(), min_size=1, max_size=2))
def test_any_parse_gives_ordered_chains(sentences):
    doc = parse(*sentences)
    found = extract(doc)
    firsts = [chain["mentions"][0] for chain in found]
    assert firsts == sorted(firsts)
    for chain in found:
        events = [(event["token"], event["dep"]) for event in chain["events"]]
        assert events
        assert len(set(events)) == len(events)
        assert [token for token, _ in events] == sorted(token for token, _ in events)
        assert all(doc[token].pos_ == "VERB" for token, _ in events)
