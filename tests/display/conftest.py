import pytest
import spacy

from narrative_spacy.corpus import stored
from tests.display.browser import Browser


@pytest.fixture(scope="session")
def make_doc():
    """A Doc from words and chains of (name, mentions, events, clozes), without a model.

    An event is (token, dep), and a cloze is (position, token, dep).
    """
    vocab = spacy.blank("en").vocab

    def make(words, *chains):
        doc = spacy.tokens.Doc(vocab, words=words, spaces=[not w.isspace() for w in words])
        blanks = dict.fromkeys(["particle", "subject", "object", "oblique"]) | {"negated": False}
        rows = [["pay", "nsubj", -1.5, [[[["order", "nsubj"], ["eat", "nsubj"]], 0.25]]]]
        data, clozes = [], []
        for number, (name, mentions, events, gaps) in enumerate(chains):
            events = [
                {"token": token, "dep": dep, "verb": words[token], "form": words[token], **blanks}
                for token, dep in events
            ]
            data.append({"name": name, "mentions": mentions, "events": events, "gaps": []})
            clozes += [
                {"chain": number, "position": at, "token": token, "dep": dep, "candidates": rows}
                for at, token, dep in gaps
            ]
        stored.write(doc, "chains", data)
        if clozes:
            surprise = [[1.0] * len(chain["events"]) for chain in data]
            stored.write(doc, "predictions", {"clozes": clozes, "surprise": surprise})
        return doc

    return make


@pytest.fixture(scope="package")
def browser(tmp_path_factory):
    opened = Browser(tmp_path_factory.mktemp("browser"))
    yield opened
    opened.close()


@pytest.fixture
def meal(make_doc):
    return make_doc(
        "Nina order her soup . She ___ and eat".split(),
        ("soup", [(2, 4)], [(1, "dobj")], [(1, None, None)]),
        ("Nina", [(0, 1), (2, 3), (5, 6)], [(1, "nsubj"), (8, "nsubj")], [(1, 6, "nsubj")]),
    )


@pytest.fixture
def crowd(make_doc):
    """Thirty chains, of which chain n has n + 1 events."""
    chains = [
        (f"p{n}", [(n, n + 1)], [(30 + k, "dobj") for k in range(n + 1)], [(n + 1, None, None)])
        for n in range(30)
    ]
    return make_doc([f"p{n}" for n in range(30)] + [f"v{n}" for n in range(30)], *chains)
