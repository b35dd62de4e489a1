from collections import Counter

import pytest

from narrative_spacy.english.inflection import regular_forms
from pipelines.scripts.reader.attested_forms import attested_forms


@pytest.mark.parametrize(
    "forms",
    [
        "walk walked walking walks",
        "bake baked baking bakes",
        "stop stopped stopping stops",
        "quip quipped quipping quips",
        "carry carried carrying carries",
        "play played playing plays",
        "tie tied tying ties",
        "agree agreed agreeing agrees",
        "wash washed washing washes",
        "echo echoed echoing echoes",
        "mix mixed mixing mixes",
        "visit visited visiting visits",
    ],
)
def test_regular_forms(forms):
    verb, past, progressive, third = forms.split()
    assert regular_forms(verb) == [verb, past, progressive, past, verb, third]


def test_attested_forms_overrule_regular_ones_despite_wrong_tags():
    eat = {("ate", "VBD"): 9, ("eaten", "VBN"): 3, ("eat", "VBN"): 4, ("eat", "VBZ"): 1}
    assert attested_forms("eat", Counter(eat)) == "eat ate eating eaten eat eats".split()
    put = {("put", "VBD"): 9, ("putting", "VBG"): 2}
    assert attested_forms("put", Counter(put)) == "put put putting put put puts".split()
