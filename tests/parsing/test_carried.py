from narrative_spacy.parsing import carried
from narrative_spacy.parsing.repairs import tree_of
from tests.extraction.parses import parse

SENTENCE = "I/PRP/nsubj/1 sing/VBP/ROOT/1"


def test_a_tree_is_kept_until_its_parse_changes():
    doc = parse(SENTENCE)
    tree = tree_of(doc)
    tree_of(parse(SENTENCE))
    assert tree_of(doc) is tree
    doc[0].dep_ = "dobj"
    assert tree_of(doc).dep == ["dobj", "ROOT"]


def test_old_trees_make_way(monkeypatch):
    monkeypatch.setattr(carried, "MOST_TOKENS", 10)
    docs = [parse(SENTENCE) for _ in range(9)]
    trees = list(map(tree_of, docs))
    assert tree_of(docs[-2]) is trees[-2] and tree_of(docs[0]) is not trees[0]


def test_a_doc_that_was_retokenized_after_parsing_is_tidied_again(nlp):
    doc = nlp.get_pipe("narrative_parser")(nlp.make_doc("Ida left New York."))
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[2:4])
    assert tree_of(doc).text == ["Ida", "left", "New York", "."]
