from narrative_spacy.defaults import BUNDLED


def test_the_notice_names_every_bundled_file(root):
    notice = (root / "NOTICE").read_text("utf-8")
    assert [path.name for path in BUNDLED.iterdir() if path.name not in notice] == []
    assert "WordNet 3.0 Copyright 2006 by Princeton University" in notice
