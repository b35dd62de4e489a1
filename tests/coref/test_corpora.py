import pytest

from narrative_spacy import NarrativeError
from narrative_spacy.coref.training.corpora import read_folder

PART = """#begin document (nw/xyz/00/xyz_0001); part 00{0}
nw/xyz/00/xyz_0001   {0}   0     Her  PRP$  (TOP(S(NP*   -   -   -   -   *   (ARG0*   (0|(1)
nw/xyz/00/xyz_0001   {0}   1     son    NN          *)   -   -   -   -   *       *)       0)
nw/xyz/00/xyz_0001   {0}   2    left   VBD     (VP*)  leave 01   -   -   *     (V*)        -
nw/xyz/00/xyz_0001   {0}   3      /.     .         *))   -   -   -   -   *        *        -

#end document
"""


def conllu(*rows):
    """Each row is "number word misc"."""
    cells = [row.split() if row[0].isdigit() else None for row in rows]
    lines = [
        "\t".join([*row[:2], *"_" * 7, *(row[2:] or "_")]) if row else comment
        for row, comment in zip(cells, rows, strict=True)
    ]
    return "\n".join(lines) + "\n\n"


def read(folder, name, text):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(text)
    return read_folder(folder)


@pytest.mark.parametrize("name", ["nw/xyz/00/xyz_0001.v4_gold_conll", "a.gold_conll", "a.conll"])
def test_each_part_of_conll_2012_is_a_document(tmp_path, name):
    first, second = read(tmp_path, name, PART.format(0) + PART.format(1))
    assert first == second
    assert (first.words, first.things_marked) == (["Her", "son", "left", "."], True)
    assert first.spans == [(0, 0, "1"), (0, 1, "0")]


def test_each_newdoc_is_a_document(tmp_path):
    text = conllu("# newdoc id = a", "1 She Entity=(1-person)", "2 left")
    assert [d.spans for d in read(tmp_path, "a.conllu", text * 2)] == [[(0, 0, "1")]] * 2


def test_a_multiword_token_has_no_space_inside(tmp_path):
    rows = ["1-2 Ann's", "1 Ann Entity=(e1)", "2 's", "3-4 can't SpaceAfter=No", "3 ca", "4 n't"]
    (document,) = read(tmp_path, "a.conllu", conllu(*rows, "5 ."))
    assert document.spaces == [False, True, False, False, True]
    assert document.sent_starts == [True, False, False, False, False]


def test_empty_nodes_are_no_words(tmp_path):
    rows = ["0.1 _ Entity=(e1)", "1 Buy", "1.1 _ Entity=(e2-x", "2 two", "2.1 pies Entity=e2)"]
    (document,) = read(tmp_path, "a.conllu", conllu(*rows, "3 ."))
    assert (document.words, document.spans) == (["Buy", "two", "."], [(1, 1, "e2")])
    assert document.sent_starts == [True, False, False]


@pytest.mark.parametrize(("head", "span"), [(2, (0, 1)), (4, (3, 4))])
def test_a_discontinuous_mention_is_the_part_with_its_head(tmp_path, head, span):
    text = conllu(
        "# global.Entity = eid-etype-head-other",
        f"1 A Entity=(d1.e1[1/2]-person-{head}",
        "2 man Entity=d1.e1[1/2])",
        "3 came",
        f"4 from Entity=(d1.e1[2/2]-person-{head}",
        "5 Rome Entity=(d1.e2-place-1)d1.e1[2/2])",
    )
    (document,) = read(tmp_path, "a.conllu", text)
    assert document.spans == [(4, 4, "d1.e2"), (*span, "d1.e1")]


def test_a_mention_that_never_closes_is_an_error(tmp_path):
    with pytest.raises(NarrativeError, match=r"a\.conllu: .* entity e1 is never closed"):
        read(tmp_path, "a.conllu", conllu("1 She Entity=(e1-person(e2-person)"))
