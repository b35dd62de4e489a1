"""The features of all three networks stay within their declared ranges."""

from hypothesis import given
from hypothesis import strategies as st

from narrative_spacy.coref.builtin.feature_ranker import FeatureRanker
from narrative_spacy.coref.builtin.resolver import read
from narrative_spacy.coref.rules import Draft
from narrative_spacy.coref.weights import FEATURES, bundled_weights
from tests.coref.passages import parsed

SENTENCES = [
    "Mrs. Holt kissed her daughter.",
    "Ida Holt thanked her mother and her aunt.",
    "The old king told the cook to hide himself.",
    "The child dropped a cup, and it broke.",
    "She wept.",
    "He took his hat and left them.",
    "The girl said that she was cold.",
    "“Are you ill, Ida?” asked Tom.",
    "“I saw him,” she said.",
    "“We must go, sir.”",
    "I waited for the soldiers.",
    "\n\n",
]


def check_every_choice(tree):
    """Return the networks that were asked."""
    asked = set()

    def chooser(network):
        def choose(options, *about):
            asked.add(network)
            FEATURES[network].check(options)
            return getattr(bundled_weights(), network).choose(options)

        return choose

    ranker = FeatureRanker(draft := Draft(tree), chooser("antecedents"))
    read(draft, ranker, chooser("speakers"))
    draft.close(chooser("fragments"))
    return asked


def test_in_a_long_text(nlp):
    asked = check_every_choice(parsed(nlp, " ".join(SENTENCES * 40)))
    assert asked == {"antecedents", "speakers", "fragments"}


@given(st.lists(st.sampled_from(SENTENCES), max_size=25))
def test_in_any_order_of_sentences(nlp, sentences):
    check_every_choice(parsed(nlp, " ".join(sentences)))
