from narrative_spacy import ScriptModel
from narrative_spacy.analysis.rules import search_rules


def test_telling_rules_come_before_twins_light_verbs_and_rare_sets():
    def chains(events, count):
        return [[tuple(f"{event}/nsubj".split("/")[:2]) for event in events.split()]] * count

    corpus = chains("hide hide/dobj", 90) + chains("say think", 80) + chains("a b c d e f", 2)
    corpus += chains("propose marry", 30) + chains("marry", 9) + chains("sow reap", 12)
    corpus += [chain for number in range(300) for chain in chains(f"v{number}", 1)]
    model = ScriptModel.train(corpus, rankers=["arm"], min_support=2)
    found = search_rules(model.rules, model.vocabulary)
    assert str(found[0]) == "propose/nsubj -> marry/nsubj"
    assert {found[1].consequent[0], found[1].antecedent[0][0]} == {"sow", "reap"}
    assert [rule.consequent[0] for rule in found[-2:]] == ["hide", "hide"]
    assert len(found) == len(model.rules)
