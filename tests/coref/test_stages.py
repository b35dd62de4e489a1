"""One passage for each stage of the resolver, which is resolved wrongly if the stage is off.

The passages are model-written. Equal numbers mark mentions of one entity, and different numbers
mark different entities. Most tests replace the networks, so that retraining does not affect them.
"""

import pytest

from narrative_spacy.coref import mentions, rules
from narrative_spacy.coref.builtin import candidates, features, profiles, resolver
from narrative_spacy.coref.builtin.feature_ranker import FeatureRanker
from narrative_spacy.coref.cast import fragments, name_links, names, nouns, traits
from narrative_spacy.coref.rules import Draft
from narrative_spacy.coref.weights import bundled_weights
from tests.coref.passages import completed, heads, marked_groups, resolved


def cast_only(tree):
    return heads(Draft(tree))


def built_in(choose_antecedent, choose_host=lambda *_: 0):
    """The built-in resolver, with these choosers in place of two of its networks."""

    def clusters(tree):
        ranker = FeatureRanker(draft := Draft(tree), choose_antecedent)
        resolver.read(draft, ranker, bundled_weights().speakers.choose)
        draft.close(choose_host)
        return heads(draft)

    return clusters


def first_for_pronouns(options, found, mention):
    return int(mention.kind < mentions.NAME)


first_candidate = built_in(lambda *_: 1)
last_candidate = built_in(lambda options, found, mention: len(found))
no_candidate = built_in(lambda *_: 0)
pronouns_only = built_in(first_for_pronouns)
last_for_nouns = built_in(lambda *choice: first_for_pronouns(*choice) or len(choice[1]))
first_host = built_in(first_for_pronouns, lambda *_: 1)


def with_they_linked_to_first_word(tree):
    return completed(tree, [(tree.lower.index("they"), 0)])


class Unlinked(FeatureRanker):
    def __init__(self, draft):
        super().__init__(draft, lambda *_: 0)
        self.part = self.join_leftovers = lambda *_: 0


def returning(value):
    return lambda *args, **keywords: value


# fmt: off
STAGES = {
    # Mentions
    "coordinations": (mentions, "_with_groups", lambda tree, found: found, first_candidate,
        "The dogs1 barked. Hans and Greta fled. The ship sank. They2 hid."),
    "empty it": (mentions, "is_empty_it", returning(False), first_candidate,
        "Mia bought a coat1. It2 began to snow."),
    "an age for a person": (mentions, "_is_age", returning(False), first_candidate,
        "Police questioned Ann Holt1. They said the ten-year-old1 recovered quickly."),
    "styles of address": (mentions, "_normalise_key", returning(None), completed,
        "The queen1 rose. Then her majesty1 spoke."),
    # The cast, before the reading
    "short forms of a name": (name_links, "is_abbreviation", returning(False), cast_only,
        "Then Ida Brandt1 sang. We thanked Ida1. We paid Miss Brandt1."),
    "conflicting names": (names, "conflict", returning(False), cast_only,
        "We saw Miss Holt1. We saw Holt2."),
    "a title and a rank": (names.Names, "_has_rival_title", returning(False), cast_only,
        "We saw Mr. Holt1. We saw Captain Holt2. " * 3),
    "the eldest sister": (name_links.NameLinker, "_surname_weight", returning(1.0), cast_only,
        "We saw Ida Holt1. We saw Miss Ida1. " * 3 + "We saw Anne Holt2. " * 3
        + "We saw Miss Holt2."),
    "names in one sentence": (names, "count_cooccurrences", returning(None), cast_only,
        "We saw Ida Holt1. " + "Then Mr. Gray2 thanked John Gray3. " * 2),
    "nicknames": (name_links.NameLinker, "_link_nicknames", returning(None), cast_only,
        "Then Elizabeth1 came in. “Sit down, Lizzy1,” said Tom."),
    "maiden names": (name_links.NameLinker, "_link_maiden_names", returning(None), cast_only,
        "We saw Mary Brandt1. " * 3 + "We saw Mary Holt1. " * 3 + "We saw Mrs. Holt1."),
    "gender from pronouns": (traits, "_set_gender", returning(None), first_candidate,
        "Varnell1 waited. She2 was late. " + "Then Varnell1 raised his1 hat. " * 4),
    "places from prepositions": (traits.Traits, "is_used_as_place", returning(False),
        first_candidate, "Then Mary1 lived in Florence2. " + "It rained in Florence2. " * 3
        + "She1 left."),
    "frequent epithets": (rules, "link_frequent_epithets", returning(None), cast_only,
        "We met Professor Holt1. " + "Then the Professor1 spoke. " * 20),
    "aliases from tags": (rules, "link_aliases", returning(None), cast_only,
        "“Come in, Miss Holt1,” said Tom.\n\n“Thank you,” said Lucy1.\n\n" * 3),
    "singular they": (rules, "link_singular_they", returning(None), cast_only,
        "The guests2 left. Then Robin1 locked their1 door. They1 made themself1 a drink. "
        "The neighbours3 knocked. They4 shouted."),
    "appositions": (nouns, "_apposed", returning(None), cast_only,
        "We met Tom1, the baker1, at noon."),
    "predicate nouns": (nouns, "_subject_of_predicate", returning(None), cast_only,
        "My brother1 is a doctor1."),
    "naming verbs": (nouns, "_bearer", returning(None), cast_only,
        "We met a girl1 named Ida1."),
    # The reading
    "the encoder and the network": (resolver, "JointRanker", lambda draft, *_: Unlinked(draft),
        resolved,
        "The soldiers1 attacked the castle2. They1 burned it2."),
    "reflexives": (profiles, "_binder", returning(-1), no_candidate,
        "The king2 told the cook1 to hide himself1."),
    "subject is not object": (profiles, "coargument", returning(-1), pronouns_only,
        "The king1 slept. The cook2 woke him1."),
    "pronoun before its noun": (resolver, "_cataphoric_subject", returning(None), first_candidate,
        "Mary2 slept. Before she1 left, Agnes1 locked the shed."),
    "likely gender": (candidates, "_of_likely_gender", lambda found, _: found, first_candidate,
        "Tom1 waited for Mary2. He1 was cold."),
    "two people as they": (candidates, "_pair_before", returning(None), first_candidate,
        "The children1 sang. Tom married Mary. They2 moved to Leeds."),
    "new nouns": (candidates, "_is_always_new", returning(False), first_candidate,
        "A man1 entered. Another man2 left."),
    "contrasted modifiers": (candidates, "are_contrasted", returning(False), first_candidate,
        "The first soldier1 fired. The second soldier2 fled."),
    "different owners": (candidates, "have_different_owners", returning(False), first_candidate,
        "Ann shook her head1. Tom shook his head2."),
    "a new noun for a person": (candidates, "_under_other_nouns", returning([]), first_candidate,
        "A soldier1 came in. The man1 sat down."),
    "relatives by surname": (candidates, "family_fit", returning(0), last_for_nouns,
        "We saw Mrs. Holt1 and Miss Holt. We saw Ann, Jane, Sarah, Emma and Clara. "
        "Then Mary Holt wept. Her mother1 woke."),
    "those in the conversation": (candidates, "_in_conversation", returning([]), last_candidate,
        "Tom1 said, “Wait.” Then John, Peter, Paul, Henry, James and George left. He1 sat."),
    "the company": (candidates, "main_firm", returning(None), first_candidate,
        "Acme Steel Corp1 has sued Zenith Oil Corp2 again. The company1 lost."),
    "margins": (features.AntecedentOptions, "_margin", returning(0.0),
        built_in(lambda options, *_: int(options.margin < 0)),
        "A stone1 fell. It1 rolled. Tom2 ran. The cook3 laughed."),
    # After the reading
    "split epithets": (rules, "link_epithets", returning(None), first_candidate,
        "Then the Lion1 roared. " * 8 + "Another lion1 came. " + "Then the Lion1 roared. " * 8),
    "relatives": (rules, "link_relatives", returning(None), pronouns_only,
        "The miller1 kissed his1 wife2. She2 scolded her2 husband1."),
    "aliases from pronouns": (rules, "link_aliases", returning(None), pronouns_only,
        "“Come in, Miss Holt1,” said Tom.\n\nLucy1 smiled. “Thank you,” she1 said.\n\n" * 3),
    "fragments": (rules, "join_fragments", returning(None), first_host,
        "Mary1 came home. She1 sat down. The child1 took off her1 shoes. She1 sighed."),
    "fragments that are new": (fragments._Fragment, "_can_join", returning(True), first_host,
        "Mary1 came home. She1 sat down. A girl2 took off her2 shoes. She2 sighed."),
    "the last steps": (Draft, "close", returning(None), resolved,
        "“Come in, Miss Holt1,” said Tom.\n\nLucy1 smiled. “Thank you,” she1 said.\n\n" * 3),
    # In place of the reading, with coreferee
    "repeated nouns": (rules, "link_repeated_noun", returning(None), completed,
        "A ring1 fell. The ring1 rolled."),
    "they for a coordination": (rules, "_group_of", lambda tree, groups, member: member,
        with_they_linked_to_first_word, "Hans and Greta fled. The soldiers1 came. They2 hid."),
    "nearest person": (rules, "_link_nearest", returning(None), completed,
        "The king1 rose. He1 spoke."),
}
# fmt: on


@pytest.mark.parametrize("stage", STAGES)
def test_a_stage_is_needed_for_its_passage(nlp, monkeypatch, stage):
    owner, function, switched_off, resolve, passage = STAGES[stage]
    found, wanted = marked_groups(nlp, passage, resolve)
    assert found == wanted
    monkeypatch.setattr(owner, function, switched_off)
    found, wanted = marked_groups(nlp, passage, resolve)
    assert found != wanted, "the passage no longer tests this stage"
