import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from narrative_spacy.prediction.reader import scenes as module
from narrative_spacy.prediction.reader.scenes import DENIED, NOBODY, SceneMark, Stories

HEAD = 999


def stories(sentences, paragraphs, marks):
    """Each word's id is its place."""
    heads = np.full(3, HEAD)
    return Stories(np.arange(len(sentences)), sentences, paragraphs, heads, np.array(marks).T)


def naive_scene(sentences, paragraphs, mentions, cut):
    last = max(place for place in mentions if place < cut)
    places = [
        place
        for place in range(min(cut, last + module.WORDS_AFTER))
        if paragraphs[place] <= paragraphs[last]
        and sentences[place] <= sentences[last] + module.SENTENCES_AFTER
    ][-module.SCENE_WORDS :]
    first = min(set(mentions) & set(places))
    return [place for place in places if paragraphs[place] >= paragraphs[first]]


@settings(max_examples=60)
@given(st.lists(st.tuples(st.integers(0, 30), st.integers(-9, 2)), min_size=1, max_size=150))
def test_scenes_equal_their_naive_twin(words):
    breaks, owners = np.array([*words, (9, 0)]).T
    sentences, paragraphs = np.cumsum(breaks < 5), np.cumsum(breaks < 1)
    marks = [(owner, place, SceneMark.MENTION) for place, owner in enumerate(owners) if owner >= 0]
    asked = np.array([(owner, min(place + 40, len(owners))) for owner, place, _ in marks])
    found = stories(sentences, paragraphs, marks).scenes(*asked.T)
    for row, (owner, cut) in enumerate(asked):
        places = naive_scene(sentences, paragraphs, np.flatnonzero(owners == owner), cut)
        assert found.words[row, found.is_read[row]].tolist() == [HEAD, *places]
        others = [each for each in owners[places][::-1] if each >= 0 and each != owner]
        assert [each for each in found.things[row] if each != NOBODY] == [*dict.fromkeys(others)]


def test_a_word_is_marked_by_what_it_is_to_the_character():
    # Nina did not thank him . He left
    marks = [(0, 0, SceneMark.MENTION), (1, 4, SceneMark.MENTION), (1, 6, SceneMark.MENTION)]
    marks += [(0, 3, SceneMark.AS_SUBJECT + DENIED), (1, 3, SceneMark.AS_OBJECT + DENIED)]
    marks += [(1, 7, SceneMark.AS_SUBJECT)]
    text = stories(np.array([0] * 6 + [1] * 2), np.zeros(8, int), marks)
    nina, him = text.scenes(np.arange(2), np.full(2, 8)).features[0, :, [1, 4, 5, 8]].T.tolist()
    assert nina == [
        SceneMark.MENTION,
        SceneMark.AS_SUBJECT + DENIED,
        SceneMark.OTHERS_MENTION,
        SceneMark.OTHERS_VERB,
    ]
    assert him == [
        SceneMark.OTHERS_MENTION,
        SceneMark.AS_OBJECT + DENIED,
        SceneMark.MENTION,
        SceneMark.AS_SUBJECT,
    ]
