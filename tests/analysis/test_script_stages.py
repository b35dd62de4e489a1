"""For each stage of induction from shards, a small corpus that comes out wrong without it."""

import random

import pytest

from narrative_spacy import induce_scripts, read_events
from narrative_spacy.analysis.scripts.clauses import clauses_by_document
from narrative_spacy.analysis.scripts.routines import cluster_documents
from tests.analysis.stories import write_corpus

FRAME = "I zaa aa, I zab ab, {}, I zac ac, I zad ad"
"""Four steps that share no noun and no sense with any other."""


@pytest.fixture
def write(tmp_path):
    """A function from stories to shards. "#" is the story's number, so that none is a reprint."""

    def write(stories):
        numbered = {str(n): f"{s}, P# !sing".replace("#", str(n)) for n, s in enumerate(stories)}
        return write_corpus(tmp_path, numbered)

    return write


def wordings(chains):
    """The wordings of each step of the best script, apart from the steps of FRAME."""
    steps = [{words for words, _ in step.wordings} for step in induce_scripts(chains)[0].steps]
    return [step for step in steps if not min(step).startswith("z")]


def cluster_sizes(chains):
    return sorted(map(len, cluster_documents(list(clauses_by_document(read_events(chains))))))


def words(prefix, numbers):
    return ", ".join(f"I {prefix}{number}" for number in numbers)


@pytest.mark.parametrize("clause", ["I want soup", "I get", "I add"])
def test_a_state_or_a_bare_light_or_reporting_verb_is_no_step(write, clause):
    assert wordings(write([FRAME.format(clause)] * 10)) == []


def test_what_few_episodes_tell_is_no_step(write):
    assert wordings(write([FRAME.format("I sneeze")] * 4 + [FRAME.format("I v#")] * 36)) == []


def test_verbs_with_a_common_sense_are_one_step(write):
    stories = [FRAME.format("I buy"), FRAME.format("I purchase")] * 10
    assert wordings(write(stories)) == [{"buy", "purchase"}]


def test_verbs_with_one_object_at_one_time_are_one_step(write):
    stories = [FRAME.format("I grease pan"), FRAME.format("I xyz pan")] * 10
    assert wordings(write(stories)) == [{"grease pan", "xyz pan"}]


@pytest.mark.parametrize(
    "pair",
    [
        ("I raise stake", "I cut stake"),
        ("I turn+on tap", "I turn+off tap"),
        ("I accept offer", "I reject offer"),
        ("I make offer", "offer expire"),
    ],
)
def test_opposites_are_two_steps(write, pair):
    assert list(map(len, wordings(write(list(map(FRAME.format, pair)) * 10)))) == [1, 1]


def test_a_compound_that_is_misread_as_a_clause_is_no_step(write):
    stories = [FRAME.format("I post office")] * 5 + [FRAME.format("I v# post_office")] * 10
    assert wordings(write(stories)) == []


def test_what_other_documents_tell_as_often_is_no_step(write):
    routine = [FRAME.format("I come")] * 4 + [FRAME.format("I v#")] * 12
    assert wordings(write(routine + [f"I come, {words('v#x', range(4))}"] * 40)) == []


@pytest.mark.parametrize(
    ("clause", "label"),
    [("- arrest~arrested P#", "someone is arrested"), ("- bear~born P#", "someone is born")],
)
def test_a_passive_has_a_passive_label(write, clause, label):
    [script] = induce_scripts(write([FRAME.format(clause)] * 10))
    assert script.steps[2].label == label


def test_a_thing_that_acts_has_a_letter(write):
    [script] = induce_scripts(write(["n# bid, n# accept offer, n# merge"] * 10))
    assert [step.label for step in script.steps] == ["X bids", "X accepts offer", "X merges"]


@pytest.mark.parametrize("retold", ["Acme a0 PAD, Acme a1 PAD, Acme a2", "I a0, I a1, I a2"])
def test_one_story_told_many_times_comes_after_a_situation(write, retold):
    """The first has one name throughout, and the second is copied word for word."""
    stories = [retold.replace("PAD", "x" * n) for n in range(1, 21)]
    stories += [f"I b0 {'y' * n}, I b1, I b2" for n in range(1, 7)]
    stories += [words("v#x", range(4))] * 100
    assert [script.episodes for script in induce_scripts(write(stories))] == [6, 20]


def test_similar_clauses_that_the_same_episodes_tell_are_two_steps(write):
    stories = [FRAME.format("I shut door, I close door")] * 5 + [FRAME.format("I v#")] * 20
    assert wordings(write(stories)) == [{"shut door"}, {"close door"}]


def test_one_verb_at_two_times_is_two_steps(write):
    middle = FRAME.format("I v#")
    stories = [f"I walk to:stop, {middle}", f"{middle}, I walk to:office"] * 10
    assert wordings(write(stories)) == [{"walk to stop"}, {"walk to office"}]


def test_one_wording_at_two_times_is_one_step(write):
    middle = FRAME.format("I v#")
    assert wordings(write([f"I wait, {middle}", f"{middle}, I wait"] * 10)) == [{"wait"}]


def test_a_long_preamble_does_not_keep_paraphrases_apart(write):
    first, second = FRAME.format("I buy"), FRAME.format("I purchase")
    digression = words("v#x", range(6))
    stories = [f"{digression}, {first}", f"{second}, {digression}"] * 10
    assert wordings(write(stories)) == [{"buy", "purchase"}]


def test_two_ways_to_tell_one_routine_are_one_cluster(write):
    rng = random.Random(0)
    stories = [
        f"{words('shared', rng.sample(range(30), 6))}, I {variant}" for variant in "abcdef" * 10
    ]
    assert cluster_sizes(write(stories)) == [60]


def test_a_document_of_another_subject_stays_out_of_a_cluster(write):
    others = [words("v#x", range(5))] * 5
    assert cluster_sizes(write([FRAME.format("I v#")] * 10 + others)) == [10]


def test_documents_with_one_vocabulary_in_no_order_tell_no_routine(write):
    """Each rotation of the clauses is told, so that only neighbours have a usual order."""
    stories = [words("v", [(first + n) % 8 for n in range(8)]) for first in range(8)] * 5
    assert not any(len(script.steps) == 8 for script in induce_scripts(write(stories)))


def test_documents_that_are_mostly_about_other_things_tell_no_routine(write):
    story = f"I ?zaa, I ?zab, I ?zac, {words('v#x', range(20))}"
    assert induce_scripts(write([story] * 10)) == []


def roles(chains):
    [script] = induce_scripts(chains)
    return [dict(step.roles) for step in script.steps]


def test_arguments_that_corefer_are_one_role(write):
    found = roles(write(["I buy n#, I wrap n#, I post n#"] * 10))
    assert [step["dobj"] for step in found] == ["thing"] * 3


def test_arguments_with_one_noun_are_one_role_without_coreference(write):
    found = roles(write(["I buy egg, I crack eggs, I smile"] * 10))
    assert found[0]["dobj"] == found[1]["dobj"]


def test_a_steps_subject_and_object_are_two_roles(write):
    found = roles(write(["king greet kings, I smile, I nod"] * 10))
    assert found[0] == {"nsubj": "king", "dobj": "kings"}


def test_the_script_of_more_episodes_comes_first(write):
    stories = [words("rare", range(4))] * 5 + [words("common", range(4))] * 20
    stories += [words("v#x", range(4))] * 200
    assert [script.episodes for script in induce_scripts(write(stories))] == [20, 5]


def test_documents_that_mostly_tell_only_two_steps_tell_no_routine(write):
    stories = ["I ?zaa aa, I ?zab ab, I ?v#"] * 20 + ["I ?zaa aa, I ?zab ab, I ?zac"] * 10
    assert induce_scripts(write(stories)) == []


def test_documents_with_few_words_in_common_are_no_cluster(write):
    rng = random.Random(0)
    stories = [
        f"{words('a', range(4))}, {words('b', rng.sample(range(300), 30))}" for _ in range(60)
    ]
    assert 60 not in cluster_sizes(write(stories))


@pytest.mark.parametrize(
    ("verb", "happened"), [("pay", True), ("?pay", False), ("?pay~paid", True)]
)
def test_an_inflected_verb_happened_even_if_it_is_not_realis(write, verb, happened):
    [[clause]] = clauses_by_document(read_events(write([f"I {verb}"])))
    assert clause.happened == happened
