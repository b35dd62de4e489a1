import gzip
import io
import zipfile

NEWSML = """<?xml version="1.0" encoding="iso-8859-1" ?>
<newsitem itemid="77" id="root" date="1996-08-20" xml:lang="en">
<title>FRANCE: Baker wins.</title>
<headline>Baker wins.</headline>
<dateline>PARIS 1996-08-20</dateline>
<text>
<p>René won a prize.</p>
<p>&quot;I baked,&quot; he said.</p>
</text>
<copyright>(c) Nobody 1996</copyright>
<metadata><codes class="bip:topics:1.0"><code code="GCAT"></code></codes></metadata>
</newsitem>
""".encode("latin-1")
SGML = """<DOC id="XYZ_ENG_19940701.0001" type="story" >
<HEADLINE>
Baker wins
</HEADLINE>
<DATELINE>
PARIS
</DATELINE>
<TEXT>
<P>
Smith &AMP; Co won
a prize.
</P>
<P>
It grew &amp; grew.
</P>
</TEXT>
</DOC>
<DOC id="XYZ_ENG_19940701.0002" type="other" >
<TEXT>
Oslo 3 < Rome 9
</TEXT>
</DOC>
"""
ARTICLES = [
    ("XYZ_ENG_19940701.0001", "Smith & Co won\na prize.\n\nIt grew & grew."),
    ("XYZ_ENG_19940701.0002", "Oslo 3 < Rome 9"),
]


def test_an_rcv1_zip_with_one_broken_item(read):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("77newsML.xml", NEWSML)
        archive.writestr("76newsML.xml", NEWSML[:200])
        archive.writestr("__MACOSX/77newsML.xml", b"\0")
    broken, item = read("19960820.zip", data.getvalue(), whole=True)
    assert "19960820.zip/76newsML.xml:5: broken XML" in str(broken)
    assert (item.id, item.headline) == ("77", "Baker wins.")
    assert item.text == 'René won a prize.\n\n"I baked," he said.'


def test_other_xml_is_not_taken_for_news(read):
    assert "<TEI> is not an RCV1 <newsitem>" in read("a.xml", "<TEI><text>Hi.</text></TEI>")[0]


def test_gigaword_is_known_by_its_first_tag(read):
    assert read("xyz_eng_199407.gz", gzip.compress(SGML.encode())) == ARTICLES
    assert [item.kind for item in read("xyz_eng_199407", SGML, whole=True)] == ["story", "other"]


def test_a_gigaword_document_that_is_cut_off_is_listed(read):
    cut = '<DOC id="cut" type="story" >\n<TEXT>\n'
    unclosed = "<DOC> is never closed"
    assert read("a", cut + SGML + cut) == [f"1: {unclosed}", *ARTICLES, f"25: {unclosed}"]


ANNOTATED = """<FILE id="xyz_eng_199407">
<DOC id="XYZ_ENG_19940701.0001" type="story" >
<HEADLINE>
( (S (NP (NNP Baker)) (VP (VBZ wins))))
</HEADLINE>
<TEXT>
<P>
( (S (NP (NNP Smith) (CC &amp;) (NNP Co) (PRN (-LRB- -LRB-) (NNP UK) (-RRB- -RRB-))) (VP (VBD won) \
(NP ($ $) (CD 5))) (. .)))
( (S (`` ``) (S (NP (PRP We)) (VP (VBD did) (RB n't) (VP (VB cheat)))) (, ,) ('' '') \
(NP (NP (NNP Ann) (POS 's)) (NN son)) (VP (VBD said)) (. .)))
</P>
<P>
( (S (NP (PRP It)) (VP (VBD grew)) (. .)))
</P>
</TEXT>
<sentences>
  <sentence id="1">
    <tokens><token id="1"><word>Smith</word></token></tokens>
    <parse>(ROOT (S (NP (NNP Smith))))</parse>
  </sentence>
</sentences>
</DOC>
</FILE>
"""


def test_annotated_gigaword_gives_the_words_of_its_trees(read):
    (item,) = read("xyz_eng_199407.xml.gz", gzip.compress(ANNOTATED.encode()), whole=True)
    assert (item.id, item.kind, item.headline) == ("XYZ_ENG_19940701.0001", "story", "Baker wins")
    assert item.text == "Smith & Co (UK) won $5. \"We didn't cheat,\" Ann's son said.\n\nIt grew."


def test_a_paragraph_in_brackets_is_no_tree(read):
    text = "((Reporting by A. Smith)) (New York) (more)"
    assert read("a", f'<DOC id="a">\n<TEXT>\n{text}\n</TEXT>\n</DOC>\n') == [("a", text)]
